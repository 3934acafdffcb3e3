"""PowerPoint and OpenDocument slides keep their meaning."""

import zipfile

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from deskhand.documents import parsing
from tests.support import files


def add_text(slide, text, left, top, width=8):
    box = slide.shapes.add_textbox(Cm(left), Cm(top), Cm(width), Cm(1))
    box.text_frame.text = text
    return box.text_frame


def add_slide(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = title
    return slide


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    deck = pptx.Presentation()
    slide = add_slide(deck, "Choices")
    for text, left, top in [("Costly", 12, 8), ("Buy", 12, 6), ("Cheap", 1, 8), ("Hire", 1, 6)]:
        add_text(slide, text, left, top)
    add_text(slide, "Two ways", 1, 4, width=20)

    slide = add_slide(deck, "Steps")
    frame = add_text(slide, "Measure 10\nPay ", 1, 5)
    for paragraph, (text, setting, value) in zip(
        frame.paragraphs, [("4", "baseline", "30000"), ("20", "strike", "sngStrike")], strict=True
    ):
        run = paragraph.add_run()
        run.text = text
        run.font._element.set(setting, value)
        settings = paragraph._p.get_or_add_pPr()
        numbers = settings.tag.replace("pPr", "buAutoNum")
        settings.append(settings.makeelement(numbers, {"type": "alphaLcParenR", "startAt": "2"}))
    slide.notes_slide.notes_text_frame.text = "Speak slowly"

    slide = add_slide(deck, "Draft")
    slide._element.set("show", "0")
    table = slide.shapes.add_table(3, 2, Cm(1), Cm(5), Cm(10), Cm(3)).table
    table.cell(1, 0).merge(table.cell(2, 0))
    for row, column, text in [(0, 0, "Port"), (0, 1, "Ships"), (1, 0, "East"), (1, 1, "4"), (2, 1, "6")]:
        table.cell(row, column).text = text

    figures = CategoryChartData()
    figures.categories = ["May", "June"]
    figures.add_series("Cargo", [12.5, 14])
    add_slide(deck, "").shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, Cm(1), Cm(5), Cm(9), Cm(9), figures)
    path = tmp_path_factory.mktemp("deck") / "a.pptx"
    deck.save(path)
    return path


def test_powerpoint_keeps_order_formatting_tables_and_charts(deck):
    document = parsing.read(deck)

    def lines(number):
        return "\n".join(block.text for block in document.blocks if block.page == number).split("\n")

    assert lines(1) == ["Choices", "Two ways", "Hire", "Cheap", "Buy", "Costly"]
    assert lines(2) == ["Steps", "b) Measure 10⁴", "c) Pay [struck out: 20]", "Speak slowly"]
    assert lines(3) == ["Draft [hidden slide]", "Port | Ships", "East | 4", "East | 6"]
    assert lines(4)[0] == "Slide 4"
    table, chart = document.tables
    assert (table.place, table.hidden) == ("slide 3", True)
    assert (chart.columns[1], [row.cells for row in chart.rows]) == ("Cargo", [("May", "12.5"), ("June", "14")])


def test_smartart_and_both_kinds_of_comment_are_read(tmp_path):
    with zipfile.ZipFile(files.pptx(tmp_path / "plain.pptx", [("Crew", "")])) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}

    def add(source, kind, name, xml):
        entries[f"ppt/{name}.xml"] = xml
        link = f'<Relationship Id="{name}" Type="http://example.com/{kind}" Target="/ppt/{name}.xml"/>'
        entries[source] = entries[source].replace(b"</Relationships>", f"{link}</Relationships>".encode())

    def body(tag, text):
        return f"<{tag}><p><r><t>{text}</t></r></p></{tag}>"

    slide = "ppt/slides/_rels/slide1.xml.rels"
    points = "".join(f'<pt modelId="{name}">{body("t", name)}</pt>' for name in ("Cook", "Mate", "Skipper"))
    below = '<cxn srcId="Skipper" destId="Cook" srcOrd="1"/><cxn srcId="Skipper" destId="Mate" srcOrd="0"/>'
    add(slide, "diagramData", "diagram", f"<dataModel><ptLst>{points}</ptLst><cxnLst>{below}</cxnLst></dataModel>")
    add(slide, "comments", "older", '<cmLst><cm authorId="0"><text>Add a bosun</text></cm></cmLst>')
    reply = f'<replyLst><reply authorId="B">{body("txBody", "Yes")}</reply></replyLst>'
    add(slide, "comments", "modern", f'<cmLst><cm authorId="B">{reply}{body("txBody", "Two cooks?")}</cm></cmLst>')
    presentation = "ppt/_rels/presentation.xml.rels"
    add(presentation, "commentAuthors", "older_authors", '<cmAuthorLst><cmAuthor id="0" name="Ada"/></cmAuthorLst>')
    add(presentation, "authors", "authors", '<authorLst><author id="B" name="Bo"/></authorLst>')
    frame = b'<p:graphicFrame><a:graphic><a:graphicData><relIds r:dm="diagram"/></a:graphicData></a:graphic>'
    name = "ppt/slides/slide1.xml"
    entries[name] = entries[name].replace(b"</p:spTree>", frame + b"</p:graphicFrame></p:spTree>")

    assert [block.text for block in parsing.read(files.zipped(tmp_path / "a.pptx", entries)).blocks] == [
        "Crew",
        "- Skipper\n  - Mate\n  - Cook",
        "[Comment by Ada: Add a bosun]",
        "[Comment by Bo: Two cooks?]",
        "[Comment by Bo: Yes]",
    ]


def test_opendocument_slides_keep_order_numbers_charts_and_comments(tmp_path):
    def frame(content, top, more=""):
        return f'<frame x="1cm" y="{top}" width="9cm" height="1cm" {more}>{content}</frame>'

    styles = (
        '<style name="off" family="drawing-page"><drawing-page-properties visibility="hidden"/></style>'
        '<list-style name="L"><list-level-style-number level="1" num-format="i" num-suffix=")"/></list-style>'
    )
    steps = '<list style-name="L"><list-item><p>Moor</p></list-item><list-item><p>Unload</p></list-item></list>'
    shapes = [
        frame('<object href="./Chart"/>', "4in"),
        frame(f"<text-box>{steps}</text-box>", "5cm"),
        frame("<text-box><p>Steps</p></text-box>", "1cm", 'class="title"'),
        "<annotation><creator>Ada</creator><date>2020</date><p>Too short</p></annotation>",
    ]
    body = f'<body><presentation><page style-name="off">{"".join(shapes)}</page></presentation></body>'
    rows = "".join(
        f"<table-row><table-cell><p>{label}</p></table-cell><table-cell><p>{value}</p></table-cell></table-row>"
        for label, value in [("Month", "Cargo"), ("May", "12.5")]
    )
    entries = {
        "content.xml": f"<content><automatic-styles>{styles}</automatic-styles>{body}</content>",
        "Chart/content.xml": f"<content><body><chart><chart><table>{rows}</table></chart></chart></body></content>",
    }
    assert [block.text for block in parsing.read(files.zipped(tmp_path / "a.odp", entries)).blocks] == [
        "Steps [hidden slide]",
        "i) Moor",
        "ii) Unload",
        "Month | Cargo",
        "May | 12.5",
        "[Comment by Ada: Too short]",
    ]
