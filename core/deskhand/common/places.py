"""Where in its file a passage is, as a message that the window can translate.

`Hit.place` is stored in the index and in chats, in a fixed form: a section ("slide 3", "picture 2", "attachment NAME"
or a sheet's name), a range ("row 2", "rows 2-40", "line 3", "lines 3-9"), or both with a comma between them.
"""

import re

from deskhand.common.messages import listing, message
from deskhand.protocol.base import Text
from deskhand.protocol.library import Hit

# In these files a section is a sheet's own name, whatever it looks like.
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".et")

_RANGE = re.compile(r"(?:^|, )(?P<unit>row|line)s? (?P<first>[0-9]+)(?:-(?P<last>[0-9]+))?\Z")


def describe(hit: Hit) -> Text:
    """Empty for a passage that has neither a place nor a page. In English it is the same as `hit.where`."""
    if not hit.place:
        return message("place.page", "page {number}", number=hit.page) if hit.page else ""
    if span := _RANGE.search(hit.place):
        section = hit.place[: span.start()]
        return listing([_section(section, hit.path), _range(span)])
    return _section(hit.place, hit.path)


def _section(section: str, path: str) -> Text:
    if path.lower().endswith(WORKBOOK_SUFFIXES):
        return section
    kind, _, name = section.partition(" ")
    if kind == "attachment":
        return message("place.attachment", "attachment {name}", name=name)
    if kind == "slide" and name.isdecimal():
        return message("place.slide", "slide {number}", number=int(name))
    if kind == "picture" and name.isdecimal():
        return message("place.picture", "picture {number}", number=int(name))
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
