"""Turns text into search terms. LanceDB then splits at spaces and punctuation, stems and drops stop words."""

import operator
import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from deskhand.system.text import CJK

_CJK_RUN = re.compile(f"[{CJK}]+")
_PIECES = re.compile(r"[^\W\d_]+|\d+")
# Part numbers, identifiers and figures: AB-1234, FY2018, max_length, read.table, 1,577.
_COMPOUND = re.compile(r"[a-z0-9][-_./,a-z0-9]*[a-z0-9]")
_MAX_COMPOUND = 40


@cache
def _converter(name: str) -> Any:
    import opencc

    return opencc.OpenCC(name)


def fold(text: str) -> str:
    """Lower case, ordinary widths and Simplified characters."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).lower()
    return str(_converter("t2s").convert(text)) if _CJK_RUN.search(text) else text


def terms(text: str) -> str:
    """Chinese becomes single characters and pairs, which needs no dictionary and finds new words too."""
    folded, extra = fold(text), []
    if not folded.isascii() and (runs := _CJK_RUN.findall(folded)):
        extra = _grams(runs)
        if runs != _CJK_RUN.findall(text):  # Traditional: also find the mainland's word, 软件 for 軟體
            known = set(extra)
            extra += [gram for gram in _grams(_CJK_RUN.findall(_converter("tw2sp").convert(text))) if gram not in known]
        folded = _CJK_RUN.sub(" ", folded)
    for word in folded.split():
        if not word[:-1].isalpha() or word[-1].isdigit():
            extra += _forms(word)
    return f"{folded} {' '.join(extra)}" if extra else folded


def _grams(runs: list[str]) -> list[str]:
    return [gram for run in runs for gram in (*run, *map(operator.add, run, run[1:]))]


@lru_cache(maxsize=20_000)
def _forms(word: str) -> list[str]:
    """A compound is also indexed joined up and in pieces, so that any spelling finds it and the exact one wins."""
    forms = []
    for part in _COMPOUND.findall(word):
        if len(part) <= _MAX_COMPOUND and len(pieces := _PIECES.findall(part)) > 1:
            joined = "".join(pieces)
            if joined != part:
                forms.append(joined)
            if not (joined.isalpha() or joined.isdigit()):
                forms += [piece for piece in pieces if len(piece) > 1]
    return forms


def is_foreign(text: str) -> bool:
    """Whether this is clearly not English. A stray accent or Greek letter does not count."""
    sample = text[:2000]
    if sample.isascii():
        return False
    letters = [letter for letter in sample if letter.isalpha()]
    other = sum(not letter.isascii() and not "Ͱ" <= letter <= "Ͽ" for letter in letters)
    return other >= 2 and other > 0.02 * len(letters)
