"""Word, RTF and OpenDocument text keep their meaning."""

import subprocess

import pytest

from deskhand.documents import parsing
from tests.support import files, real

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    f'xmlns:m="{OFFICE}/math" xmlns:r="{OFFICE}/relationships"'
)
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def links(targets):
    entries = [
        f'<Relationship Id="{kind}" Type="{OFFICE}/relationships/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    ]
    return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(entries)}</Relationships>'


def docx(folder, body, **parts):
    entries = {f"word/{kind}.xml": f"<w:{kind} {NAMESPACES}>{xml}</w:{kind}>" for kind, xml in parts.items()}
    entries["word/document.xml"] = f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>"
    entries["word/_rels/document.xml.rels"] = links({kind: f"{kind}.xml" for kind in parts})
    entries["_rels/.rels"] = links({"officeDocument": "word/document.xml"})
    entries["[Content_Types].xml"] = (
        f'<Types xmlns="{PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{WORD_TYPE}.document.main+xml"/></Types>'
    )
    return files.zipped(folder / "a.docx", entries)


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(content)}</w:p>"


def item(text, list_id=1, depth=0):
    return paragraph(run(text), settings=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')


def level(depth, number_format, pattern, more=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{number_format}"/>{more}<w:lvlText w:val="{pattern}"/>'
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def numbering(*levels):
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    lists = [
        f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="0"/>{override}</w:num>'
        for list_id, override in ((1, ""), (2, ""), (3, restart))
    ]
    return f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>{"".join(lists)}'


def cell(text, settings="", more=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{paragraph(run(text), more)}</w:tc>"


def form_field(data):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="a"/>{data}</w:ffData></w:fldChar></w:r>'
    code = "FORMCHECKBOX" if "checkBox" in data else "FORMDROPDOWN"
    return f'{begin}<w:r><w:instrText> {code} </w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


def lines(path):
    return [block.text for block in parsing.read(path).blocks]


@pytest.fixture(scope="module")
def contract(tmp_path_factory):
    """One document with most kinds of formatting."""
    change = 'w:id="1" w:author="Ada" w:date="2020-01-01T00:00:00Z"'
    down = '<w:vMerge w:val="restart"/>'
    rows = [
        "<w:trPr><w:tblHeader/></w:trPr>" + cell("Port", down) + cell("Spring", '<w:gridSpan w:val="2"/>'),
        cell("", "<w:vMerge/>") + cell("Plan") + cell("Actual"),
        cell("East", down) + cell("") + cell("12"),
        cell("", "<w:vMerge/>") + cell("5") + cell("7"),
    ]
    grid = '<w:gridCol w:w="2000"/>' * 3
    body = [
        item("Hire"),
        item("Boats", depth=1),
        item("Oars", depth=2),
        item("Fees"),
        item("Deposit", depth=1),
        paragraph(run("Area 10"), run("4", '<w:vertAlign w:val="superscript"/>'), run(" secret", "<w:vanish/>")),
        paragraph(run("Within "), run("2", "<w:strike/>"), run("0", "<w:strike/><w:b/>"), run("25 days")),
        paragraph(
            run("Pay "),
            f"<w:del {change}><w:r><w:delText>60</w:delText></w:r></w:del><w:ins {change}>{run('65')}</w:ins>",
        ),
        paragraph('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', run(" Milk")),
        paragraph(
            run("Size: "),
            form_field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="S"/><w:listEntry w:val="L"/></w:ddList>'),
        ),
        paragraph("<w:r><w:t>ware</w:t><w:softHyphen/><w:t>house non</w:t><w:noBreakHyphen/><w:t>stop</w:t></w:r>"),
        paragraph(run("Costs $60"), '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        paragraph(run("Ends in May"), '<w:r><w:commentReference w:id="0"/></w:r>'),
        paragraph(run("Sales by port")),
        f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>",
        paragraph(run("Signed")),
    ]
    folder = tmp_path_factory.mktemp("contract")
    separators = '<w:footnote w:type="separator" w:id="0"><w:p/></w:footnote>'
    separators += '<w:footnote w:type="continuationSeparator" w:id="1"><w:p/></w:footnote>'
    return docx(
        folder,
        "".join(body),
        numbering=numbering(
            level(0, "chineseCounting", "第%1条"),
            level(1, "upperRoman", "%2."),
            level(2, "lowerLetter", "(%3)"),
        ),
        footnotes=f'{separators}<w:footnote w:id="2">{paragraph(run("Before tax."))}</w:footnote>',
        comments=f'<w:comment w:id="0" w:author="Ada">{paragraph(run("Now June."))}</w:comment>',
    )


@pytest.mark.parametrize("suffix", ["docx", "odt", "rtf"])
def test_a_document_says_the_same_in_each_format(contract, suffix):
    if suffix != "docx":
        profile = f"-env:UserInstallation={contract.with_name('profile').as_uri()}"
        command = [real.program("soffice"), profile, "--headless", "--convert-to", suffix, contract.name]
        subprocess.run(command, cwd=contract.parent, check=True)
    document = parsing.read(contract.with_suffix(f".{suffix}"))
    assert [block.text for block in document.blocks] == [
        "第一条 Hire",
        "I. Boats",
        "(a) Oars",
        "第二条 Fees",
        "I. Deposit",
        "Area 10⁴",
        "Within [struck out: 20] 25 days",
        "Pay [struck out: 60] 65",
        "☑ Milk",
        "Size: L",
        "warehouse non-stop",
        "Costs $60¹",
        "[Note 1: Before tax.]",
        "Ends in May",
        "[Comment by Ada: Now June.]",
        "Sales by port",
        "Port | Spring Plan | Spring Actual",
        "East | | 12",
        "East | 5 | 7",
        "Signed",
    ]
    assert [table.title for table in document.tables] == ["Sales by port"]


def test_word_counts_on_across_lists_restarts_and_skips_what_was_deleted(tmp_path):
    deleted = item("").replace("</w:pPr>", "<w:rPr><w:del/></w:rPr></w:pPr>")
    body = [item("a"), item("b", depth=1), deleted, item("c", 2), item("d", 2, 1), item("e", 3), item("f", 3)]
    levels = numbering(level(0, "upperRoman", "Article %1"), level(1, "decimal", "%1.%2", "<w:isLgl/>"))
    expected = ["Article I a", "1.1 b", "Article II c", "2.1 d", "Article VII e", "Article VIII f"]
    assert lines(docx(tmp_path, "".join(body), numbering=levels)) == expected


def test_word_numbers_headings_through_their_styles(tmp_path):
    styles = (
        '<w:style w:styleId="1"><w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
        '</w:style><w:style w:styleId="Sub"><w:basedOn w:val="1"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
    )
    levels = numbering(level(0, "chineseCounting", "%1、"), level(1, "decimal", "(%2)", '<w:pStyle w:val="Sub"/>'))
    body = [paragraph(run("总则"), settings=f'<w:pStyle w:val="{style}"/>') for style in ("1", "Sub", "1")]
    blocks = parsing.read(docx(tmp_path, "".join(body), styles=styles, numbering=levels)).blocks
    assert [(block.level, block.text) for block in blocks] == [(1, "一、 总则"), (2, "(1) 总则"), (1, "二、 总则")]


def control(settings, content):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


TEXT_BOX = f"<w:pict><w:txbxContent>{paragraph(run('Boxed'))}</w:txbxContent></w:pict>"
TWO_FORMS = f"<mc:Choice>{TEXT_BOX}</mc:Choice><mc:Fallback>{TEXT_BOX}</mc:Fallback>"
HALF = "<m:f><m:num><m:r><m:t>a+b</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', run("x")) + run("Tea"), ["☑ Tea"]),
        (form_field("<w:checkBox><w:checked/></w:checkBox>") + run("Tea") + form_field("<w:checkBox/>"), ["☑ Tea ☐"]),
        (run("Name: ") + control("<w:showingPlcHdr/><w:text/>", run("Click here")), ["Name:"]),
        (control('<w:alias w:val="Skipper"/><w:text/>', run("Ada")), ["Skipper: Ada"]),
        (run("Pay 3") + "<w:del><w:r><w:delText>0</w:delText></w:r></w:del>" + run("5"), ["Pay 35"]),
        (run("Mean") + f"<m:oMath>{HALF}</m:oMath>" + run("here"), ["Mean ((a+b)/2) here"]),
        (f"<w:r><mc:AlternateContent>{TWO_FORMS}</mc:AlternateContent></w:r>" + run("Beside"), ["Beside", "Boxed"]),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), ["5 μg"]),
    ],
)
def test_what_a_word_paragraph_holds(tmp_path, content, expected):
    assert lines(docx(tmp_path, paragraph(content))) == expected


def test_notes_and_tables_inside_cells_follow_their_table(tmp_path):
    inner = f"<w:tbl><w:tr>{cell('Part')}{cell('Count')}</w:tr><w:tr>{cell('Pin')}{cell('4')}</w:tr></w:tbl>"
    kit = f"<w:tc>{paragraph(run('Kit'))}{inner}</w:tc>"
    price = cell("12", more='<w:r><w:commentReference w:id="0"/></w:r>')
    body = f"<w:tbl><w:tr>{cell('Item')}{cell('Price')}</w:tr><w:tr>{kit}{price}</w:tr></w:tbl>"
    path = docx(tmp_path, body, comments=f'<w:comment w:id="0">{paragraph(run("Check"))}</w:comment>')
    assert lines(path) == ["Item | Price", "Kit | 12", "Part | Count", "Pin | 4", "[Comment: Check]"]


def test_html_that_word_would_merge_in_is_read(tmp_path):
    entries = {
        "word/document.xml": f'<w:document {NAMESPACES}><w:body><w:altChunk r:id="aFChunk"/></w:body></w:document>',
        "word/_rels/document.xml.rels": links({"aFChunk": "page.html"}),
        "word/page.html": "<p>Exported report</p>",
    }
    assert lines(files.zipped(tmp_path / "a.docx", entries)) == ["Exported report"]


def test_repeated_cells_and_rows_of_opendocument(tmp_path):
    def text_cell(text, repeats=1):
        return f'<table-cell number-columns-repeated="{repeats}"><p>{text}</p></table-cell>'

    rows = (
        f"<table-row>{''.join(map(text_cell, ['Port', 'May', 'June']))}</table-row>"
        f'<table-row number-rows-repeated="2">{text_cell("East")}{text_cell("4", 2)}{text_cell("", 16000)}</table-row>'
        f'<table-row number-rows-repeated="1000000">{text_cell("", 16000)}</table-row>'
    )
    path = files.zipped(tmp_path / "a.odt", {"content.xml": f"<d><body><text><table>{rows}</table></text></body></d>"})
    assert lines(path) == ["Port | May | June", "East | 4 | 4", "East | 4 | 4"]


def test_rtf_text_is_in_the_code_page_of_its_font(tmp_path):
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}}"
    (tmp_path / "a.rtf").write_text(rf"{{\rtf1\deff0{fonts}caf\'e9 {{\f1\'b2\'d6\'bf\'e2}} \u-10179?\u-8704?\par}}")
    assert lines(tmp_path / "a.rtf") == ["café 仓库 😀"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}}Tea", ["☑ Tea"]),
        (r"Mean{\mmath{\*\moMath{\mf{\mfPr}{\mnum{\i{\mr\msty2 1}}}{\mden{\mr 2}}}}{\mmathPict x}}", ["Mean (1/2)"]),
        (
            r"\trowd\cellx400\cellx900 Item\cell Price\cell\row\trowd\cellx400\cellx900 Rope\cell 12\cell\row\pard End",
            ["Item | Price", "Rope | 12", "End"],
        ),
    ],
)
def test_what_rtf_holds(tmp_path, body, expected):
    (tmp_path / "a.rtf").write_text(rf"{{\rtf1 {body}}}", "utf-8")
    assert lines(tmp_path / "a.rtf") == expected
