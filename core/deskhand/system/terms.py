"""Turns text into search terms. LanceDB then splits at spaces and punctuation, stems and drops stop words."""

import operator
import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from deskhand.system.text import CJK

_CJK_RUN = re.compile(f"[{CJK}]+")
_PIECES = re.compile(r"[^\W\d_]+|\d+")
# Part numbers and identifiers: AB-1234, FY2018, max_length, read.table.
_COMPOUND = re.compile(r"[a-z0-9][-_./a-z0-9]*[a-z0-9]")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
TOKEN = re.compile(r"[^\W_]+")
_QUESTION_WORDS = re.compile(
    "[请請][问問]|[为為]?什[么麼]|怎[么麼][样樣办辦]?|怎[样樣]|如何|是否|哪[些个個里裡儿]|多少|[吗嗎呢谁誰]"
)
MAX_QUERY_TERMS = 400
FUNCTION_WORDS = frozenset(
    """a about am an and any are as at be been being but by can could did do does explain for from give had has have
    how i if in into is it its many me much my of on or our please s should so tell than that the their them then there
    these they this those to was we were what when where which who whom whose why will with would you your""".split()
) | frozenset(
    "的了是在我你他她它们有和与及或也都就还要会能可以该这那个吧啊把被对为么不"
)  # alone; pairs with them still count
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
    folded = _THOUSANDS.sub("", folded)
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
            if joined != part and not (joined.isdigit() and part.count(".") == 1):  # 1.5 is not 15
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


def query_terms(text: str) -> list[str]:
    """Words such as "what" and "please" are rare in documents, so left in they would count for a lot."""
    found = TOKEN.findall(terms(_QUESTION_WORDS.sub(" ", text)) if len(text) > 4 else terms(text))[:MAX_QUERY_TERMS]
    return [term for term in found if term not in FUNCTION_WORDS] or found


def identifiers(text: str) -> list[str]:
    """The joined-up terms of part numbers and the like. A passage that has one is very likely the one meant."""
    found = [_PIECES.findall(part) for part in _COMPOUND.findall(fold(text)) if not part.replace("-", "").isalpha()]
    return [
        joined for pieces in found if len(pieces) > 1 and len(joined := "".join(pieces)) > 4 and not joined.isdigit()
    ]
