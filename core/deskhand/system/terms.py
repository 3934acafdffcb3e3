"""Turns text into search terms. LanceDB then splits at spaces and punctuation, stems and drops stop words."""

import operator
import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from deskhand.system.text import CJK

TOKEN = re.compile(r"[^\W_]+")
MAX_QUERY_TERMS = 400
STEM_LENGTH = 5
_ENGLISH_FUNCTION_WORDS = frozenset(
    """a about am an and any are as at be been being but by can could did do does explain for from give had has have
    how i if in into is it its many me much my of on or our please s should so tell than that the their them then there
    these they this those to was we were what when where which who whom whose why will with would you your""".split()
)
# Only as single characters: pairs with them still count.
_CHINESE_FUNCTION_WORDS = frozenset("的了是在我你他她它们有和与及或也都就还要会能可以该这那个吧啊把被对为么不")
FUNCTION_WORDS = _ENGLISH_FUNCTION_WORDS | _CHINESE_FUNCTION_WORDS

_CJK_RUN = re.compile(f"[{CJK}]+")
_RAISED_AFTER_FIGURE = re.compile(r"(?<=[0-9])(?=[⁰¹²³⁴⁵⁶⁷⁸⁹])")  # $40¹ is found as 40, and not as 401
_FOREIGN_LETTER = re.compile(r"[^\x00-\x7f\u0370-\u03ff\W\d²³¹¼-¾\u2070-\u2189\u2460-\u24ff]")
_PIECES = re.compile(r"[^\W\d_]+|\d+")
# Part numbers and identifiers: AB-1234, FY2018, max_length, read.table.
_COMPOUND = re.compile(r"[a-z0-9][-_./a-z0-9]*[a-z0-9]")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_QUESTION_WORDS = re.compile(
    "[请請][问問]|[为為]?什[么麼]|怎[么麼][样樣办辦]?|怎[样樣]|如何|是否|哪[些个個里裡儿]|多少|[吗嗎呢谁誰]"
)
_MAX_COMPOUND = 40  # characters
_MIN_IDENTIFIER = 5
_SHORT_QUERY = 4  # characters; so short a query keeps its question words
_LANGUAGE_SAMPLE = 2000  # characters
_MIN_FOREIGN_LETTERS = 2
_MIN_FOREIGN_SHARE = 0.02


@cache
def _converter(name: str) -> Any:
    import opencc

    return opencc.OpenCC(name)


def fold(text: str) -> str:
    """Lower case, ordinary widths and Simplified characters."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", _RAISED_AFTER_FIGURE.sub(" ", text)).lower()
    return str(_converter("t2s").convert(text)) if _CJK_RUN.search(text) else text


def terms(text: str) -> str:
    """The text as it is indexed.

    Chinese becomes single characters and pairs, which needs no dictionary and finds new words too.
    """
    folded = fold(text)
    extra = []
    if not folded.isascii() and _CJK_RUN.search(folded):
        extra = _chinese_terms(text, folded)
        folded = _CJK_RUN.sub(" ", folded)
    folded = _THOUSANDS.sub("", folded)
    for word in folded.split():
        # Letters with at most a punctuation mark after them are no compound, and most words are like that.
        if not word[:-1].isalpha() or word[-1].isdigit():
            extra += _compound_forms(word)
    return f"{folded} {' '.join(extra)}" if extra else folded


def _chinese_terms(text: str, folded: str) -> list[str]:
    runs = _CJK_RUN.findall(folded)
    grams = _characters_and_pairs(runs)
    if runs != _CJK_RUN.findall(text):  # Traditional: also find the mainland's word, 软件 for 軟體
        known = set(grams)
        mainland_runs = _CJK_RUN.findall(_converter("tw2sp").convert(text))
        grams += [gram for gram in _characters_and_pairs(mainland_runs) if gram not in known]
    return grams


def _characters_and_pairs(runs: list[str]) -> list[str]:
    grams: list[str] = []
    for run in runs:
        grams.extend(run)
        grams.extend(map(operator.add, run, run[1:]))
    return grams


@lru_cache(maxsize=20_000)
def _compound_forms(word: str) -> list[str]:
    """A compound joined up and in pieces, so that any spelling finds it and the exact one wins."""
    forms = []
    for compound in _COMPOUND.findall(word):
        if len(compound) > _MAX_COMPOUND:
            continue
        pieces = _PIECES.findall(compound)
        if len(pieces) < 2:
            continue
        joined = "".join(pieces)
        is_decimal = joined.isdigit() and compound.count(".") == 1  # 1.5 is not 15
        if joined != compound and not is_decimal:
            forms.append(joined)
        if not (joined.isalpha() or joined.isdigit()):
            forms += [piece for piece in pieces if len(piece) > 1]
    return forms


def is_foreign(text: str) -> bool:
    """Whether this is clearly not English. A stray accent or Greek letter does not count."""
    sample = text[:_LANGUAGE_SAMPLE]
    foreign = len(_FOREIGN_LETTER.findall(sample))
    return foreign >= _MIN_FOREIGN_LETTERS and foreign > _MIN_FOREIGN_SHARE * sum(map(str.isalpha, sample))


def query_terms(text: str) -> list[str]:
    """The terms to search for, without words such as "what": rare in documents, they would count for a lot."""
    if len(text) > _SHORT_QUERY:
        text = _QUESTION_WORDS.sub(" ", text)
    all_terms = TOKEN.findall(terms(text))[:MAX_QUERY_TERMS]
    return [term for term in all_terms if term not in FUNCTION_WORDS] or all_terms


def stems(indexed: str) -> list[str]:
    """The beginnings of the words in what `terms` gave, without function words."""
    return [word[:STEM_LENGTH] for word in TOKEN.findall(indexed) if word not in FUNCTION_WORDS]


def identifiers(text: str) -> list[str]:
    """The joined-up terms of part numbers and the like. A passage that has one is very likely the one meant."""
    joined_terms = []
    for compound in _COMPOUND.findall(fold(text)):
        if compound.replace("-", "").isalpha():
            continue
        pieces = _PIECES.findall(compound)
        joined = "".join(pieces)
        if len(pieces) > 1 and len(joined) >= _MIN_IDENTIFIER and not joined.isdigit():
            joined_terms.append(joined)
    return joined_terms
