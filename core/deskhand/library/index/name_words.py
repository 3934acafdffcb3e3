"""The words by which a question can name a file."""

import re
from collections.abc import Set

from deskhand.system.terms import FUNCTION_WORDS, fold
from deskhand.system.text import CJK

Candidates = dict[str, tuple[str, ...]]  # possible names, each with the words that it was joined from

MAX_QUESTION_WORDS = 400
MAX_JOINED_WORDS = 3
_WORD = re.compile(f"[{CJK}]+|[^\\W_{CJK}]+")
_LATIN_WORD = re.compile(f"[^\\W_{CJK}]+(?:['’]s)?")
_CJK_START = re.compile(f"[{CJK}]")
_DATED = re.compile(r"^([a-z]*|q[1-4])((?:19|20)\d\d)([a-z]+|[qh][1-4]|\d{2}|\d{4})?$")
_FISCAL_YEAR = re.compile(r"\bfy ?'?(\d\d)\b")


def words(text: str) -> list[str]:
    """With Chinese as pairs of characters, and a year apart from what is attached to it."""
    result: list[str] = []
    for word in _WORD.findall(_FISCAL_YEAR.sub(r"20\1", fold(text))):
        if _CJK_START.match(word):
            result += [word[start : start + 2] for start in range(max(1, len(word) - 1))]
        elif dated := _DATED.match(word):
            result += [part for part in dated.groups() if part]
        else:
            result.append(word)
    return result


def squashed(text: str) -> str:
    """Only the letters and digits."""
    return "".join(_WORD.findall(fold(text)))


def candidates(question: str) -> Candidates:
    """The question's words, and neighbours joined up: "Best Buy" names BESTBUY_2023.pdf."""
    question_words = words(question)[:MAX_QUESTION_WORDS]
    result: Candidates = {}
    for size in range(2, MAX_JOINED_WORDS + 1):
        for start in range(len(question_words) - size + 1):
            neighbours = tuple(question_words[start : start + size])
            result["".join(neighbours)] = neighbours
    for word in question_words:
        if word not in FUNCTION_WORDS and len(word) > 1:
            result[word] = (word,)
    return result


def without(question: str, names: Set[str]) -> str:
    def unless_name(word: re.Match[str]) -> str:
        return word[0] if names.isdisjoint(words(word[0])) else ""

    question = _LATIN_WORD.sub(unless_name, fold(question))
    for name in names:
        if _CJK_START.match(name):
            question = question.replace(name, " ")
    return " ".join(question.split())
