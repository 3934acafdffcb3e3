"""Where in its file a passage is, as a message that the window can translate.

`Hit.place` is stored in the index and in chats, in a fixed form: a section ("slide 3", "picture 2", "attachment NAME"
or a sheet's name), a range ("row 2", "rows 2-40", "line 3", "lines 3-9"), or both with a comma between them.
Inside a container, sections follow one another: "message 12, attachment a.zip, file b.pdf, page 3".
"""

import re

from deskhand.common.messages import listing, message
from deskhand.protocol.base import Text
from deskhand.protocol.library import Hit

# In these files a section is a sheet's own name, whatever it looks like.
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".et")

_RANGE = re.compile(r"(?:^|, )(?P<unit>row|line)s? (?P<first>[0-9]+)(?:-(?P<last>[0-9]+))?\Z")

_NEXT_SECTION = re.compile(r", (?=(?:attachment|file) |(?:slide|picture|page|message|cell) [0-9]+(?:, |\Z))")


def describe(hit: Hit) -> Text:
    """Empty for a passage that has neither a place nor a page. In English it is the same as `hit.where`."""
    if not hit.place:
        return message("place.page", "page {number}", number=hit.page) if hit.page else ""
    if span := _RANGE.search(hit.place):
        section = hit.place[: span.start()]
        return listing([*_sections(section, hit.path), _range(span)])
    return listing(_sections(hit.place, hit.path))


def _sections(place: str, path: str) -> list[Text]:
    if path.lower().endswith(WORKBOOK_SUFFIXES):
        return [place]
    return [_section(section) for section in _NEXT_SECTION.split(place)]


def _section(section: str) -> Text:
    kind, _, name = section.partition(" ")
    if kind == "attachment":
        return message("place.attachment", "attachment {name}", name=name)
    if kind == "file":
        return message("place.file", "file {name}", name=name)
    if not name.isdecimal():
        return section
    match kind:
        case "slide":
            return message("place.slide", "slide {number}", number=int(name))
        case "picture":
            return message("place.picture", "picture {number}", number=int(name))
        case "page":
            return message("place.page", "page {number}", number=int(name))
        case "message":
            return message("place.message", "message {number}", number=int(name))
        case "cell":
            return message("place.cell", "cell {number}", number=int(name))
    return section


def _range(span: re.Match[str]) -> Text:
    first = int(span["first"])
    if span["last"] is None:
        if span["unit"] == "row":
            return message("place.row", "row {number}", number=first)
        return message("place.line", "line {number}", number=first)
    last = int(span["last"])
    if span["unit"] == "row":
        return message("place.rows", "rows {first}-{last}", first=first, last=last)
    return message("place.lines", "lines {first}-{last}", first=first, last=last)
