"""Tables and columns in scans, read by the real OCR models."""

import io

import numpy as np
import pymupdf
import pytest
from PIL import Image

from deskhand.documents import parsing, scans
from deskhand.documents.blocks import UnreadableError
from deskhand.inference.ocr import OCR, spacing
from deskhand.inference.ocr.skew import skew
from tests.support import files

HEADER = ("Day", "Vessel", "Landed", "Sold")
ROWS = [
    ("04 June", "Kittiwake", "310.50", ""),
    ("08 June", "Sandpiper", "", "275.00"),
    ("23 June", "Turnstone", "96.20", "84.00"),
]
LEFTS = (20, 90, 190, 260)
WIDTH = 330
HEIGHT = 130


def scanned(texts):
    """A small picture of (x, y, text) items."""
    with pymupdf.open() as document:
        page = document.new_page(width=WIDTH, height=HEIGHT)
        for x, y, text in texts:
            page.insert_text((x, y), text, fontsize=10)
        return page.get_pixmap(dpi=150).pil_image()


def table(rows):
    cells = [(x, 35 + 20 * index, text) for index, row in enumerate(rows) for x, text in zip(LEFTS, row, strict=True)]
    return scanned(cells)


@pytest.mark.parametrize(("turn", "crooked"), [(0, 0), (90, 3)])
def test_a_scanned_table_has_rows_columns_and_boxes(tmp_path, turn, crooked):
    table([HEADER, *ROWS]).rotate(crooked, Image.Resampling.BICUBIC, fillcolor="white").rotate(turn, expand=True).save(
        tmp_path / "a.png"
    )
    document = scans.read(OCR, tmp_path / "a.png", 1)
    (found,) = document.tables
    assert (found.columns, [row.cells for row in found.rows]) == (HEADER, ROWS)
    left, top, right, bottom = document.blocks[-1].box
    near, far = (left, right) if turn else (top, bottom)
    assert 0.55 < near < 92 / HEIGHT < far < 0.85


def test_a_table_keeps_its_header_on_the_next_scanned_page(tmp_path):
    table([HEADER, *ROWS]).save(tmp_path / "a.tif", save_all=True, append_images=[table(ROWS[::-1])])
    (found,) = scans.read(OCR, tmp_path / "a.tif", 2).tables
    assert (found.columns, [row.cells for row in found.rows]) == (HEADER, ROWS[::-1])
    assert {row.page for row in found.rows} == {2}


def test_a_table_in_a_documents_picture(tmp_path):
    picture = io.BytesIO()
    table([HEADER, *ROWS]).save(picture, "png")
    document = scans.read(OCR, files.docx(tmp_path / "a.docx", "Catch", "", [], [picture.getvalue()]), 1)
    assert {(block.place, block.box) for block in document.blocks} == {("picture 1", None)}
    assert document.blocks[2].text == "08 June | Sandpiper | | 275.00"


def test_scanned_columns_are_read_one_after_the_other(tmp_path):
    first = ["The ferry leaves the outer pier", "at dawn and calls at each of the", "islands before it turns for home."]
    second = ["Bicycles travel free of charge", "on the lower deck, except in the", "busiest weeks of the summer."]
    columns = ((15, first), (175, second))
    lines = [(x, 35 + 13 * index, text) for x, column in columns for index, text in enumerate(column)]
    scanned(lines).save(tmp_path / "a.png")
    blocks = scans.read(OCR, tmp_path / "a.png", 1).blocks
    assert " ".join(block.text for block in blocks).split() == " ".join(first + second).split()


@pytest.mark.parametrize(
    ("text", "gap", "expected"),
    [("26July", 9, ["26 July"]), ("26July", 2, ["26July"]), ("264500", 9, ["264500"]), ("264500", 40, ["26", "4500"])],
)
def test_a_gap_in_the_ink_restores_a_space_or_parts_two_cells(text, gap, expected):
    grey = np.full((30, 200), 255, np.uint8)
    characters = []
    left = 5
    for index, letter in enumerate(text):
        grey[5:25, left : left + 8] = 0
        characters.append(spacing.Character(letter, left + 4))
        left += 8 + (gap if index == 1 else 2)
    assert [stretch.text for stretch in spacing.stretches(characters, grey)] == expected


def test_short_cells_tell_the_skew_by_their_rows():
    slope = np.tan(np.radians(2))
    level_box = np.array([(0, 0), (60, 0), (60, 30), (0, 30)])
    corners = np.array([level_box + np.array((x, y + x * slope)) for y in range(0, 250, 50) for x in (0, 500, 1100)])
    assert skew(corners) == pytest.approx(2, abs=0.1)


def test_a_files_tables_say_that_its_scans_are_not_among_them(tmp_path):
    path = files.pdf(tmp_path / "a.pdf", ["A scanned page"], scanned=[1])
    with pytest.raises(UnreadableError, match=r"scanned pages or pictures \(1\)"):
        parsing.read_tables(path)
    with pymupdf.open(path) as document:
        page = document.new_page()
        for index, row in enumerate([HEADER, *ROWS]):
            for x, text in zip(LEFTS, row, strict=True):
                page.insert_text((x, 35 + 20 * index), text)
        document.saveIncr()
    (found,) = parsing.read_tables(path)
    assert "scanned pages or pictures (1)" in str(found.doubts[-1])
