"""The words by which a statement and a line of a file are compared."""

import operator
import re
import unicodedata
from functools import lru_cache

from deskhand.system.terms import FUNCTION_WORDS, fold, is_foreign
from deskhand.system.text import CJK

STEM_LENGTH = 6
NEIGHBOURS = 2  # words on each side of a value
_NEIGHBOURHOOD = 40  # characters in which they are looked for
_CJK_RUN = re.compile(f"[{CJK}]+")
_TOKEN = re.compile(rf"[{CJK}]+|[^\W\d_{CJK}]+|(?<![\d.,])(?:19|20)\d\d(?![.,]?\d)")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_ACCENT = re.compile("[\u0300-\u036f]")
# They say how an answer is put, and not what it is about.
_FILLER = FUNCTION_WORDS | frozenset(
    """according additionally again all also although answer approximately based because both cannot context d doc
    document documents don doesn didn each either etc file files furthermore he her here him his however include
    included includes including instance isn just like ll m may mention mentioned mentions might more moreover most must
    no nor not note only overall passage passages provided re said says shall she some stated states still such
    t text therefore though through thus typically us ve very well whether while yes able actually certain
    different especially even example generally important indeed likely often really several simply specific
    specifically usually various""".split()
)
_CHINESE_FILLER = re.compile("根据|可以|能够|应当|文件|文档|段落|提到|请问|什么|多少|哪[些个里一]?|[的了是吗呢谁]")


def words(text: str) -> list[str]:
    """In order: stems, years, and each pair of Chinese characters."""
    found: list[str] = []
    for token in _TOKEN.findall(_CHINESE_FILLER.sub(" ", fold(text))):
        if not token.isascii() and _CJK_RUN.match(token):
            found += map(operator.add, token, token[1:])
        elif token not in _FILLER:
            found.append(stem(token))
    return found


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return _ENDING.sub("", without_accents(word))[:STEM_LENGTH]


def without_accents(word: str) -> str:
    return word if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", word))


def neighbours(text: str, start: int, end: int) -> frozenset[str]:
    """The words around a value, each with the side that it is on."""
    before = words(text[max(0, start - _NEIGHBOURHOOD) : start])[-NEIGHBOURS:]
    after = words(text[end : end + _NEIGHBOURHOOD])[:NEIGHBOURS]
    return frozenset([f"{word}<" for word in before] + [f">{word}" for word in after])


def years_in(some: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in some if word.isdigit())


def language(text: str) -> str:
    """One of "chinese", "english" and "other". A Chinese sentence may be mostly Latin names."""
    characters = sum(map(len, _CJK_RUN.findall(text)))
    if characters and 2 * characters >= len(re.findall("[A-Za-z]+", text)):
        return "chinese"
    return "other" if is_foreign(_CJK_RUN.sub("", text)) else "english"
