"""What the words of a line say about its part on the page."""

import re
from collections.abc import Sequence
from functools import lru_cache

from deskhand.common.notation import is_figure
from deskhand.documents.tables.units import units_in
from deskhand.system.text import CJK

CURRENCY_SIGNS = frozenset(["$", "€", "£", "¥", "￥", "US$", "HK$", "($", "$("])
CLOSING_SIGNS = frozenset(["%", ")", ")%", "%)", "％"])

_DASHES = frozenset("-–—−")
_AROUND_FIGURE = " $€£¥￥%*†⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾"
_NOTE_MARK = re.compile(r"\(\d\)")
_LEADING_FIGURE = re.compile(r"[-($€£¥]*\d[\d.,:/-]*[)%]?(?= |$)")
_YEAR = re.compile(r"(19|20)\d\d")
_LIST_MARK = re.compile(
    r"[-–—•·∙●○◦▪■□◆◇►▸➢➤✓✔*§o†\ue000-\uf8ff]|[(（\[]?(\d{1,3}|[a-zA-Z]|[ivx]{2,4}|[一二三四五六七八九十]+)[.)）、\]]"
    r"|\d{1,2}(\.\d{1,2})+\.?|[⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾]+|第.{1,5}[条章节]|(?i:item|article|section) \d[\w()]{0,4}\."
)
_OPEN_END = re.compile(r"([,&/，、]|\w-|\b(a|an|and|at|by|for|from|in|of|on|or|the|to|with))$")
_SENTENCE = re.compile(r" \S*[a-z]{5}\.$|。$|.{70}")
_WIDE = re.compile(f"[{CJK}\u3000-\u303f\uff00-\uffef]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@lru_cache(maxsize=2048)
def is_amount(text: str) -> bool:
    """A figure, or the dash that stands for none."""
    bare = text.strip(_AROUND_FIGURE)
    return bare in _DASHES or is_figure(bare)


def leading_figure(text: str) -> str:
    """Its first word, if that is a figure or a date."""
    found = _LEADING_FIGURE.match(text)
    return found[0] if found else ""


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text.strip(_AROUND_FIGURE)))


def has_data(row: Sequence[str]) -> bool:
    """Whether it has figures beside its label. Years name columns."""
    for text in row[1:]:
        if is_amount(text) and not is_year(text):
            is_note_among_names = len(row) > 3 and _NOTE_MARK.fullmatch(text) and sum(map(is_amount, row)) == 1
            return not is_note_among_names
    return False


def are_names(row: Sequence[str]) -> bool:
    """Whether these could name columns: they are neither figures nor sentences."""
    return not has_data(row) and not any(_SENTENCE.search(text) for text in row[1:])


def is_list_mark(text: str) -> bool:
    return bool(_LIST_MARK.fullmatch(text))


def is_label(text: str) -> bool:
    return text.endswith((":", "："))


def is_units(text: str) -> bool:
    return not text.endswith((".", "。")) and bool(units_in(text))


def ends_open(text: str) -> bool:
    """No phrase ends like this, so the next line goes on with it."""
    return bool(_OPEN_END.search(text[-6:])) or text.count("(") > text.count(")")


def is_wide(character: str) -> bool:
    """Of a script that sets no spaces between its words."""
    return not character.isascii() and bool(_WIDE.match(character))


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and bool(_RIGHT_TO_LEFT.search(text))


def length(text: str) -> int:
    """In Latin letters, of which a Chinese character is as wide as two."""
    return len(text) if text.isascii() else len(text) + len(_WIDE.findall(text))
