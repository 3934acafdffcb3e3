import pymupdf

from deskhand.documents import viewing
from deskhand.documents.locating import scanned_boxes
from deskhand.protocol.library import Hit
from deskhand.protocol.statements import Quote
from tests.support import files

ROWS = "Flat | Rent | Deposit\nBig attic | -900 | -900\nattic | -900 | -900"


def marked(path, body, *quotes):
    view = viewing.view(Hit(str(path), None, body, score=1), None, 600, quotes)
    return [
        (index, cell, block.cells[cell][start:end])
        for index, block in enumerate(view.blocks)
        for cell, start, end in block.highlights
    ]


def test_only_the_quoted_sentences_are_marked_and_else_the_passage(tmp_path):
    body = "Rent is due monthly. Pets need consent. Keys are returned."
    path = tmp_path / "rules.txt"
    path.write_text(f"Keys are returned.\n\n{body}")
    quotes = [Quote(1, "Rent is due monthly."), Quote(1, "Keys are returned.")]
    assert [text for *_, text in marked(path, body, *quotes)] == [quote.text for quote in quotes]
    assert len({index for index, *_ in marked(path, body, *quotes)}) == 1
    assert [text for *_, text in marked(path, body, Quote(1, "Since removed."))] == [body]


def test_a_cell_is_told_from_its_equals(tmp_path):
    path = tmp_path / "rents.csv"
    path.write_text(ROWS.replace(" | ", ","))
    assert marked(path, ROWS, Quote(1, "attic | -900 | -900", cell=2)) == [(2, 2, "-900")]


def test_a_page_marks_the_cell_or_the_chinese_sentence(tmp_path):
    def words_under(path, body, quote):
        (box,) = viewing.view(Hit(str(path), 1, body, score=1), None, 300, [quote]).highlights
        with pymupdf.open(path) as document:
            page = document[0]
            area = pymupdf.Rect(box) * pymupdf.Matrix(page.rect.width, page.rect.height)
            return page.get_textbox(area + pymupdf.Rect(2, 2, -2, -2))

    table = files.pdf(tmp_path / "table.pdf", ["Attic    900    1,800"])
    assert words_under(table, "Attic | 900 | 1,800", Quote(1, "Attic | 900 | 1,800", cell=1)) == "900"
    body = "租金按月支付。养宠物需要同意。钥匙须归还。"
    assert (
        words_under(files.pdf(tmp_path / "租约.pdf", [body]), body, Quote(1, "养宠物需要同意。")) == "养宠物需要同意。"
    )


def test_a_scan_marks_the_quoted_row():
    boxes = tuple((0, top, 1, top + 0.1) for top in (0.1, 0.2, 0.3))
    hit = Hit("scan.png", None, ROWS, score=1, boxes=boxes)
    assert scanned_boxes(hit, [Quote(1, "attic | -900 | -900", cell=1)]) == boxes[2:]
    assert scanned_boxes(hit, []) == boxes
