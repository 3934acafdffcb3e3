"""Finds chosen kinds of personal detail together with the user's own words and patterns."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from deskhand.common.personal import KINDS
from deskhand.guardrails import personal
from deskhand.guardrails.personal import Detail
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Personal, Rule
from deskhand.system.text import CJK

MAX_ENTRIES = 20_000
PATTERN_SECONDS = 1  # for each 100 KB
OWN_KINDS = ("NAME", "CUSTOM")
_LETTER = rf"[^\W_{CJK}]"  # a word in unspaced Chinese has no edges to look for


class Finder:
    def __init__(self, kinds: frozenset[str], words: tuple[str, ...], patterns: tuple[str, ...]) -> None:
        if len(words) + len(patterns) > MAX_ENTRIES:
            raise DeskhandError("input", f"A list may have {MAX_ENTRIES:,} entries at most.")
        self._kinds = kinds
        self._words = _word_pattern(words)
        self._patterns = [_compiled(pattern) for pattern in patterns if pattern.strip()]
        self.find = lru_cache(maxsize=4096)(self._find)  # each request repeats the messages of the one before

    def _find(self, text: str) -> list[Detail]:
        plain = personal.plain(text)
        return personal.merged([*personal.candidates(plain, self._kinds), *self._own(text, plain)])

    def _own(self, text: str, plain: str) -> Iterator[Detail]:
        if self._words:
            yield from (Detail(match.start(), match.end(), "NAME") for match in self._words.finditer(plain))
        for pattern in self._patterns:
            try:
                for form in {text, plain}:
                    found = pattern.finditer(form, timeout=PATTERN_SECONDS * (1 + len(text) / 100_000))
                    yield from (Detail(match.start(), match.end(), "CUSTOM") for match in found if match[0])
            except TimeoutError as error:
                cause = f"The pattern “{pattern.pattern}” takes too long, so this text could not be checked."
                raise DeskhandError("blocked", cause, "Simplify it on the Guardrails page.") from error


def _compiled(pattern: str) -> Any:
    import regex

    try:
        # ASCII classes, as in the built-in patterns: \b must find the edge between 单号 and PRJ-7.
        return regex.compile(pattern.strip(), regex.ASCII)
    except regex.error as error:
        raise DeskhandError("input", f"“{pattern}” is not a valid pattern: {error}.") from error


def _word_pattern(words: tuple[str, ...]) -> Any:
    """As a tree of prefixes, so that the time does not grow with the list."""
    import re

    tree: dict[str, Any] = {}
    for word in filter(None, (" ".join(personal.plain(word).lower().split())[:200] for word in words)):
        node = tree
        for character in word:
            node = node.setdefault(character, {})
        node[""] = {}

    def branches(node: dict[str, Any], last: str) -> str:
        options = [
            (rf"(?<!{_LETTER})" if not last and re.match(_LETTER, key) else "")
            + (r"\s+" if key == " " else re.escape(key))
            + branches(child, key)
            for key, child in node.items()
            if key
        ]
        if "" in node:
            options.append(rf"(?!{_LETTER})" if re.match(_LETTER, last) else "")
        return options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"

    return re.compile(branches(tree, ""), re.IGNORECASE) if tree else None


@lru_cache(maxsize=4)
def for_cloud(own: Personal) -> Finder:
    return for_rule(Rule("", kinds=tuple(kind for kind in KINDS if kind not in own.skipped)), own)


@lru_cache(maxsize=32)
def for_rule(rule: Rule, own: Personal) -> Finder:
    words = rule.words + own.words * ("NAME" in rule.kinds)
    return Finder(frozenset(rule.kinds), words, rule.patterns + own.patterns * ("CUSTOM" in rule.kinds))
