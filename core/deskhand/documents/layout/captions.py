"""A table's title and units, from the text above it."""

import re

from deskhand.documents.layout import wording
from deskhand.documents.layout.lines import Line
from deskhand.documents.tables.units import is_only_units, units_in
from deskhand.system.text import shorten

# In sizes of the type.
_REACH = 5  # from the table
_NEXT_LINE = 2

_MAX_LINES = 4
_MAX_TITLE = 200  # characters
_SENTENCE_END = re.compile(r"(?<=[a-z)]\.) (?=[A-Z])|(?<=。)(?=.)")
_NUMBERED = re.compile(r"(table|表) ?\d", re.IGNORECASE)


def captions_above(top: float, paragraphs: list[tuple[list[Line], str]]) -> list[str]:
    """The short lines right above a table, or else the sentence that leads into it."""
    captions: list[str] = []
    reach = _REACH
    for lines, text in reversed(paragraphs):
        last = lines[-1]
        if not -last.size < top - last.bottom < reach * last.size:
            break
        if _NUMBERED.match(text):
            return [text, *captions]
        if text.endswith((".", ":", "。", "：")) or len(text) > _MAX_TITLE:
            lead = _SENTENCE_END.split(" ".join(text.split()))[-1]
            if wording.is_label(lead) and all(map(is_only_units, captions)):
                captions.insert(0, lead)
            break
        if len(captions) + len(lines) > _MAX_LINES or wording.is_list_mark(text.partition(" ")[0][:1]):
            break
        captions[:0] = [line.text for line in lines]
        top = lines[0].top
        reach = _REACH if all(map(is_only_units, captions)) else _NEXT_LINE
    return captions


def title_of(captions: list[str]) -> str:
    return shorten(" ".join(text for text in captions if not is_only_units(text)), _MAX_TITLE)


def units_of(captions: list[str]) -> str:
    """The last that are named, since these are nearest."""
    return next(filter(None, map(units_in, reversed(captions))), "")
