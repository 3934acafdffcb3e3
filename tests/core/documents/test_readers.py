import datetime
import json
import subprocess
from email.message import EmailMessage
from pathlib import Path

import pymupdf
import pytest

from deskhand.common.places import WORKBOOK_SUFFIXES
from deskhand.documents import formats, limits, parsing, scans, viewing
from deskhand.documents.blocks import UnreadableError
from deskhand.inference.ocr import OCR
from deskhand.library.chunker import chunk
from deskhand.protocol.library import Hit, TextView
from tests.support import files, real

RULE = "Visitors must wear a helmet <always> & sign in."
ROWS = [["Item", "Price"], ["Rope", "12"]]
CHINESE = "仓库的访客必须佩戴安全帽，并在门口登记。夜间值班人员每两小时巡查一次。"
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "table")
)
HTML = "<h1>Safety</h1><p>Visitors must wear a <b>helmet</b> &lt;always&gt; &amp; sign in.</p><script>no()</script>"
HTML += "<table><tr><th>Item<th>Price<tr><td>Rope<td>12</table>"


def passages(path):
    return [
        Hit(str(path), passage.page, passage.body, score=1, heading=passage.heading, place=passage.place)
        for passage in chunk(parsing.read(path))
    ]


def text_of(path):
    return "\n".join(hit.text for hit in passages(path))


def odf_row(cells):
    content = "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in cells)
    return f"<table:table-row>{content}</table:table-row>"


def make(path):
    suffix = path.suffix
    xml_rule = RULE.replace("&", "&amp;").replace("<", "&lt;")
    if suffix == ".docx":
        files.docx(path, "Safety", RULE, ROWS)
    elif suffix == ".odt":
        table = "".join(map(odf_row, ROWS))
        body = f"<text:h>Safety</text:h><text:p>{xml_rule}</text:p><table:table>{table}</table:table>"
        content = f"<office:document-content {ODF}><office:body><office:text>{body}</office:text></office:body>"
        files.zipped(path, {"content.xml": f"{content}</office:document-content>"})
    elif suffix == ".epub":
        package = '<package><manifest><item id="a" href="one%201.xhtml"/></manifest><spine><itemref idref="a"/></spine>'
        container = '<container><rootfile full-path="book/a.opf"/></container>'
        chapter = f"<html><head><title/></head><body>{HTML}</body></html>"
        files.zipped(
            path,
            {"META-INF/container.xml": container, "book/a.opf": f"{package}</package>", "book/one 1.xhtml": chapter},
        )
    elif suffix == ".md":
        path.write_text(f"# Safety\n\n{RULE}\n\n| Item | Price |\n|---|---|\n| Rope | 12 |\n")
    else:
        path.write_text(HTML)
    return path


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.epub", "a.md", "a.HTML"])
def test_headings_text_and_tables_are_kept_and_highlighted(tmp_path, name):
    (hit,) = passages(make(tmp_path / name))
    assert hit.text.startswith(f"Safety\n{RULE}\n\nItem | Price\nRope | 12")
    view = viewing.view(hit, None, 800)
    assert isinstance(view, TextView)
    marked = []
    for block in view.blocks:
        marked += [block.cells[cell][start:end] for cell, start, end in block.highlights]
    assert marked[:5] == [RULE, "Item", "Price", "Rope", "12"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gb18030", "gbk"])
@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.csv"])
def test_any_encoding_gives_the_same_text(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(f"Notes for the night shift\r\n{CHINESE.replace('，', '。')}\r\n".encode(encoding))
    assert CHINESE.replace("，", "。") in text_of(tmp_path / name)


def test_one_accent_deep_in_a_long_file_is_decoded(tmp_path):
    (tmp_path / "a.txt").write_text("plain words here. " * 20_000 + "© Café", "utf-8")
    assert text_of(tmp_path / "a.txt").endswith("© Café")


@pytest.mark.parametrize(
    "text",
    [
        'Name,Note,Price\nRope,"long, dry","1,5"\nHook,small,"2,5"\n',
        "Name;Note;Price\r\nRope;long, dry;1,5\r\n\r\n;;\r\nHook;small;2,5",
        "Stock list, spring\n\nName\tNote\tPrice\nRope\tlong, dry\t1,5\nHook\tsmall\t2,5\n",
        "sep=;\n;Name; Note;Price;\n;Rope;long, dry;1,5;\n;Hook;small;2,5;\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    (hit,) = passages(tmp_path / "a.csv")
    assert hit.body == "Name | Note | Price\nRope | long, dry | 1,5\nHook | small | 2,5"


def test_the_last_row_of_a_long_sheet_has_its_header_and_place(tmp_path):
    rows = [[f"order {n}", n + 0.5, datetime.date(2024, 1, 31)] for n in range(5000)]
    last = passages(files.xlsx(tmp_path / "a.xlsx", Sales=[["Spring sales"], [], ["Order", "Total", "Day"], *rows]))[-1]
    assert last.heading == "Sales › Spring sales\nOrder | Total | Day"
    assert last.body.endswith("order 4999 | 4999.5 | 2024-01-31")
    assert last.place.startswith("Sales, rows")
    assert last.place.endswith("-5003")
    assert viewing.view(last, None, 800).blocks[0].cells == ("Order", "Total", "Day")


def test_slides_mail_json_rtf_and_code(tmp_path):
    deck = passages(files.pptx(tmp_path / "a.pptx", [("Plan", "Build it"), ("Risks", RULE)]))
    assert (deck[1].page, deck[1].place, deck[1].text) == (2, "slide 2", f"Risks\n{RULE}")

    message = EmailMessage()
    message["Subject"] = "值班安排"
    message["From"] = "desk@example.com"
    message.set_content(CHINESE, charset="gb2312")
    message.add_attachment(b"Item;Price\nRope;12", maintype="text", subtype="csv", filename="价格.csv")
    (tmp_path / "a.eml").write_bytes(bytes(message))
    letter, attachment = passages(tmp_path / "a.eml")
    assert letter.text == f"值班安排\nFrom: desk@example.com\n\n{CHINESE}"
    assert attachment.place.startswith("attachment 价格.csv")
    assert "Rope | 12" in attachment.body

    (tmp_path / "a.json").write_text(json.dumps({"sites": [{"name": "仓库", "area": 1.10}]}))
    assert text_of(tmp_path / "a.json") == "sites[0].name: 仓库\nsites[0].area: 1.1"
    (tmp_path / "a.rtf").write_text(r"{\rtf1\ansi\ansicpg936 Site: \'b2\'d6\'bf\'e2\par}")
    assert text_of(tmp_path / "a.rtf") == "Site: 仓库"
    (tmp_path / "a.py").write_text("def f():\n\n    return 1\n")
    assert (passages(tmp_path / "a.py")[0].place, text_of(tmp_path / "a.py")) == ("lines 1-3", "def f():\n    return 1")


def test_pdf_tables_keep_their_rows_and_passages_their_headings(tmp_path):
    with pymupdf.open() as document:
        page = document.new_page()
        page.insert_text((72, 60), "Price List", fontname="hebo", fontsize=16)
        for line, row in enumerate(ROWS):
            for column, cell in enumerate(row):
                page.insert_text((72 + 200 * column, 100 + 20 * line), cell)
        document.save(tmp_path / "table.pdf")
    assert text_of(tmp_path / "table.pdf") == "Price List\nItem | Price\nRope | 12"
    book = files.pdf(
        tmp_path / "book.pdf", [f"Page {n}" for n in range(1, 71)], outline=[(1, "Rules", 1), (2, "Pets", 60)]
    )
    last = list(chunk(parsing.read(book, 1)))[-1]
    assert (last.page, last.heading, last.body) == (70, "Rules › Pets", "Page 70")


@pytest.mark.parametrize("rotation", [0, 90])
def test_the_highlight_lies_on_the_passage(tmp_path, rotation):
    with pymupdf.open(files.pdf(tmp_path / "a.pdf", ["First line here.\n" + "\n" * 12 + RULE])) as document:
        document[0].set_rotation(rotation)
        document.save(tmp_path / "b.pdf")
        expected = document[0].search_for(RULE)[0] * document[0].rotation_matrix
        width, height = document[0].rect.br
    ((left, top, right, bottom),) = viewing.view(Hit(str(tmp_path / "b.pdf"), 1, RULE, 1), None, 800).highlights
    assert (left * width, top * height, right * width, bottom * height) == pytest.approx(tuple(expected), abs=1)


@pytest.mark.parametrize("turned", [0, 90, 180, 270])
def test_only_scanned_pages_need_ocr(tmp_path, turned):
    path = files.pdf(
        tmp_path / "a.pdf",
        [RULE, "Night guards walk the yard.\nThey report every hour.", ""],
        scanned=[2],
        turned=turned,
    )
    assert parsing.read(path).scans == (2,)
    assert "\n".join(block.text for block in scans.read(OCR, path, 2).blocks).splitlines() == [
        "Night guards walk the yard.",
        "They report every hour.",
    ]


def test_ocr_reads_chinese_in_images_slides_and_documents(tmp_path):
    picture = files.picture(CHINESE)
    (tmp_path / "a.png").write_bytes(picture)
    deck = files.pptx(tmp_path / "a.pptx", [("Photo", picture)])
    for path in (tmp_path / "a.png", deck, files.docx(tmp_path / "a.docx", "Scan", "", ROWS, [picture])):
        assert parsing.read(path).scans == (1,)
        assert "必须佩戴安全帽" in scans.read(OCR, path, 1).blocks[0].text


def test_old_office_files_go_through_libreoffice(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(RULE)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        [real.program("soffice"), profile, "--headless", "--convert-to", "doc", "a.txt"], cwd=tmp_path, check=True
    )
    assert text_of(tmp_path / "a.doc") == RULE
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    with pytest.raises(UnreadableError, match="install LibreOffice"):
        parsing.read(tmp_path / "a.doc")


@pytest.mark.parametrize(
    ("name", "data", "message_id", "english"),
    [
        *(
            (f"a.{suffix}", b"not what it claims", "document.damaged", "damaged")
            for suffix in "pdf docx xlsx xls pptx odt epub png msg".split()
        ),
        (
            "a.docx",
            bytes.fromhex("d0cf11e0") + "EncryptedPackage".encode("utf-16-le"),
            "document.password",
            "encrypted",
        ),
        ("a.WAV", b"RIFF\0\0\0\0\x01", "document.unsupported", r"unsupported: \.wav files are not read$"),
        ("a.txt", b"MZ\0\0\0\0\x01", "document.not_text", "unsupported: it is not text$"),
        ("notes.txt", b"-----BEGIN OPENSSH PRIVATE KEY-----\n" + b"A" * 70, "document.private_key", "skipped"),
    ],
)
def test_a_refusal_gives_its_reason(tmp_path, name, data, message_id, english):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UnreadableError, match=f"^{english}") as raised:
        parsing.read(tmp_path / name)
    assert raised.value.reason.id == message_id


def test_every_format_names_functions_that_exist_and_suffixes_of_its_own():
    for file_format in formats.FORMATS:
        names = [name for name in (file_format.reader, file_format.pictures, file_format.page_view) if name]
        assert all(callable(formats.function(name)) for name in names)
        assert all(formats.BY_SUFFIX[suffix] is file_format for suffix in file_format.suffixes.split())
        if file_format.reader == "workbooks.reader:read":
            assert set(file_format.suffixes.split()) <= set(WORKBOOK_SUFFIXES)


def test_locked_and_oversized_files_are_refused(tmp_path, monkeypatch):
    locked = files.pdf(tmp_path / "a.pdf", [RULE], encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")
    with pytest.raises(UnreadableError, match=r"^encrypted"):
        parsing.read(locked)
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_MARKUP_BYTES", 5000)
    (tmp_path / "a.txt").write_text("word " * 300)
    for path in (tmp_path / "a.txt", files.zipped(tmp_path / "a.docx", {"word/document.xml": " " * 9000})):
        with pytest.raises(UnreadableError, match=r"^too large"):
            parsing.read(path)


@pytest.mark.parametrize("name", ["R-data.pdf", "debian-reference.zh-cn.pdf"])
def test_every_passage_of_a_real_manual_is_highlighted(name):
    folders = (Path("/usr/share/doc/r-doc-pdf/manual"), Path("/usr/share/debian-reference"))
    copies = [folder / name for folder in folders if (folder / name).exists()]
    if not copies:
        real.lacking("Debian's r-doc-pdf and debian-reference-zh-cn")
    hits = passages(copies[0])
    assert len(hits) > 50
    assert [hit.label for hit in hits if len(hit.body) > 60 and not viewing.view(hit, None, 100).highlights] == []


def test_a_table_of_contents_is_left_out_but_other_dotted_lines_stay(tmp_path):
    path = files.pdf(
        tmp_path / "a.pdf", ["1 Pets . . . . . . 2\nDeposit . . . . . . 900", "Pets"], outline=[(1, "Pets", 2)]
    )
    assert passages(path)[0].body == "Deposit | 900"
