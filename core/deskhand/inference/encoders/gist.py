"""Leaves out of a passage what costs an encoder time and tells it nothing. Keyword search covers all of it."""

import re

# Figures take most of a table's tokens.
_FIGURE_CELL = re.compile(r" \|(?: [-–—+$€£¥( ]*[\d.,]*[ %)]*)?(?= \||$)", re.MULTILINE)
_DECIMAL = r"(?<![\w.,-])\d+[.,][\d.,]*\d(?!\w)"
_PUNCTUATION = r"""[,;:()\[\]"“”|$•›/]|[.](?!\w)|(?<=[a-z])-(?=[a-z])|['’]s\b"""
# Not the words that turn a meaning round, such as "not", "without" or "before".
_GLUE_WORDS = """a an and are as at be been by for from had has have in is it its of on or our such that the their these
    this to was we were which with""".split()
_FILLER = re.compile(rf"{_DECIMAL}|{_PUNCTUATION}|\b(?:{'|'.join(_GLUE_WORDS)})\b", re.IGNORECASE)


def without_figures(text: str) -> str:
    return _FIGURE_CELL.sub("", text)


def gist(text: str) -> str:
    return _FILLER.sub(" ", without_figures(text))
