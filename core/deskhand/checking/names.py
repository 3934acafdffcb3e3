"""The names in a text. Latin ones are told by their capitals, and Chinese ones by how names are formed."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from deskhand.checking.words import without_accents, words
from deskhand.common.notation import MONTHS
from deskhand.system.terms import fold
from deskhand.system.text import CJK

_WORD = re.compile(rf"(?:[A-Z]\.){{2,}}|[^\W\d_{CJK}]+")
_OPENS_A_PHRASE = re.compile(r"(?:^|[:;.!?\"“‘(|>—–]|\s[-'])[\W\d]*$")
_TITLES = frozenset("mr mrs ms miss dr prof professor sir inc ltd llc co corp plc usd eur gbp rmb cny ok".split())
_FORM_ENDING = re.compile(r"(?<=\w{4})(?:ians?|ans?|ese|ia|[aesy])$|(?<=\w\w)s$")  # Italy and Italian are one name
_CAPITALISED_RUN = re.compile(r"\b[A-Z][a-z]+(?:[- ](?:(?:of|and|for|the) )*[A-Z][a-z]+)+")
_FULL_NAME = re.compile(r"\b(?!The )[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_HAN_RUN = re.compile("[\u4e00-\u9fff]+")
_SURNAMES = (
    "王李张刘陈杨赵黄吴徐孙胡朱郭林罗郑梁谢宋唐韩冯邓曹彭肖潘袁蔡蒋杜叶苏魏吕丁沈姚卢姜崔谭汪廖贾韦邹孟秦邱薛侯郝龚邵"
)
_SOUNDS = frozenset("斯尔克德特拉尼亚罗卡布里姆伊阿巴萨洛诺娜莉维奥兰森弗曼瓦夫莱纳塔鲁")  # that spell foreign names
_KIND_OF_NAME = re.compile("公司|集团|银行|大学|学院|医院|先生|女士|[省市县镇村州]")
_LONGEST_PERSON = 3
_LONGEST_ACRONYM = 6


@dataclass(frozen=True)
class Name:
    written: str  # one word
    start: int
    end: int
    key: str
    is_sure: bool  # at the start of a phrase, any word has a capital
    acronym: str = ""  # of the longer name that it is part of


def names_in(text: str) -> list[Name]:
    acronyms = {
        position: _initials(run[0]) for run in _CAPITALISED_RUN.finditer(text) for position in range(*run.span())
    }
    names = []
    for match in _WORD.finditer(text):
        word = match[0]
        if len(word) < 2 or word.lower() in _TITLES or word.lower() == word:
            continue
        is_acronym = word.isupper()
        if is_acronym or words(word):
            opens = _OPENS_A_PHRASE.search(text[max(0, match.start() - 12) : match.start()])
            name = Name(
                written=word,
                start=match.start(),
                end=match.end(),
                key=key_of(word),
                is_sure=is_acronym or not opens,
                acronym=acronyms.get(match.start(), ""),
            )
            names.append(name)
    return names


def key_of(word: str) -> str:
    plain = without_accents(word.lower()).replace(".", "")
    if plain in MONTHS:
        return f"{plain}."  # kept apart from words with the same stem
    return _FORM_ENDING.sub("", plain)


def keys_in(text: str) -> frozenset[str]:
    """Of every word, since a source may write a name in lower case, and of the acronyms that its names make."""
    keys = {key_of(word) for word in set(_WORD.findall(text))}
    for run in _CAPITALISED_RUN.findall(text):
        keys |= _acronyms(run)
    return frozenset(keys)


def acronyms_in(text: str) -> frozenset[str]:
    return frozenset(word.replace(".", "") for word in _WORD.findall(text) if word.isupper())


def full_names(text: str) -> list[list[str]]:
    """The names of several words, each as its words."""
    return [run.split() for run in _FULL_NAME.findall(text)]


def unknown_chinese_names(text: str, is_known: Callable[[str], bool]) -> list[str]:
    """The runs of characters that look like a name, and that no pair of characters in the source accounts for."""
    folded = fold(text)
    unknown = []
    for run in _HAN_RUN.finditer(folded):
        characters = list(run[0])
        for position in range(len(run[0]) - 1):
            if is_known(run[0][position : position + 2]):
                characters[position : position + 2] = "  "
        for part in re.finditer("[^ 的了是在由和与为于被年]{2,}", "".join(characters)):
            start, end = run.start() + part.start(), run.start() + part.end()
            if _looks_like_a_name(folded, start, end):
                unknown.append(part[0])
    return unknown


def _looks_like_a_name(text: str, start: int, end: int) -> bool:
    part = text[start:end]
    if part[0] in _SURNAMES and len(part) <= _LONGEST_PERSON:
        return True
    is_title = text[start - 1 : start] == "《" or text[end : end + 1] == "》"
    is_foreign = sum(character in _SOUNDS for character in part) >= 2
    return is_title or is_foreign or bool(_KIND_OF_NAME.search(text, start + 2, end + 2))


def _initials(run: str) -> str:
    return "".join(re.findall("[A-Z]", run.removeprefix("The ")))


def _acronyms(run: str) -> frozenset[str]:
    initials = _initials(run)
    lengths = range(2, _LONGEST_ACRONYM + 1)
    return frozenset(
        key_of(initials[start : start + length]) for start in range(len(initials) - 1) for length in lengths
    )
