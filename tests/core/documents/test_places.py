"""Stored places as messages."""

import pytest

from deskhand.common.places import describe
from deskhand.protocol.base import Message
from deskhand.protocol.library import Hit


def outline(text):
    """Each message as its id and arguments, and each untouched name as itself."""
    if not isinstance(text, Message):
        return text
    return [outline(part) for part in text.parts] or (text.id, *text.arguments.values())


@pytest.mark.parametrize(
    ("path", "page", "place", "expected"),
    [
        ("a.txt", None, "", ""),
        ("a.pdf", 12, "", ("place.page", 12)),
        ("a.pptx", 3, "slide 3", ("place.slide", 3)),
        ("a.docx", None, "picture 2", ("place.picture", 2)),
        ("a.py", None, "line 3", ("place.line", 3)),
        ("a.py", None, "lines 3-9", ("place.lines", 3, 9)),
        ("a.csv", None, "row 2", ("place.row", 2)),
        ("a.xlsx", None, "Sales, rows 2-40", ["Sales", ("place.rows", 2, 40)]),
        ("a.XLSX", None, "slide 3", "slide 3"),
        ("a.xlsx", None, "slide 3, rows 2-40", ["slide 3", ("place.rows", 2, 40)]),
        ("a.ods", None, "attachment A, row 1, row 7", ["attachment A, row 1", ("place.row", 7)]),
        ("a.eml", None, "attachment slide 3.pdf", ("place.attachment", "slide 3.pdf")),
        ("a.eml", None, "attachment {a}.csv, rows 1-2", [("place.attachment", "{a}.csv"), ("place.rows", 1, 2)]),
        ("a.ipynb", None, "cell 4", ("place.cell", 4)),
        ("a.zip", None, "file a, b.pdf, page 3", [("place.file", "a, b.pdf"), ("place.page", 3)]),
        ("a.mbox", None, "message 2, attachment a.pdf", [("place.message", 2), ("place.attachment", "a.pdf")]),
    ],
)
def test_a_place_is_described_and_names_are_left_alone(path, page, place, expected):
    hit = Hit(path, page, body="", score=1, place=place)
    assert outline(describe(hit)) == expected
    assert str(describe(hit)) == hit.where
