"""Finds chosen kinds of personal detail together with the user's own words and patterns."""

import re
from functools import lru_cache
from typing import Any

from deskhand.common.messages import message
from deskhand.common.personal import KINDS
from deskhand.guardrails import personal
from deskhand.guardrails.personal import Detail
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Personal, Rule
from deskhand.system.text import CJK

MAX_ENTRIES = 20_000
PATTERN_SECONDS = 1  # and as much again for each `_CHARACTERS_PER_SECOND` of text
USER_KINDS = ("NAME", "CUSTOM")  # of the user's words, and of the user's patterns
_CHARACTERS_PER_SECOND = 100_000
_MAX_WORD = 200  # characters
_LETTER = rf"[^\W_{CJK}]"  # a word in unspaced Chinese has no edges to look for

# Words as a tree of their characters. The key `_END` marks where a word ends.
_Trie = dict[str, "_Trie"]
_END = ""


class Finder:
    def __init__(self, kinds: frozenset[str], words: tuple[str, ...], patterns: tuple[str, ...]) -> None:
        if len(words) + len(patterns) > MAX_ENTRIES:
            cause = message("rule.too_many_entries", "A list may have {count:,} entries at most.", count=MAX_ENTRIES)
            raise DeskhandError("input", cause)
        self._kinds = kinds
        self._words = _word_pattern(words)
        self._patterns = [_compiled(pattern) for pattern in patterns if pattern.strip()]
        self.find = lru_cache(maxsize=4096)(self._find)  # each request repeats the messages of the one before

    def _find(self, text: str) -> list[Detail]:
        plain = personal.plain(text)
        details = list(personal.candidates(plain, self._kinds))
        if self._words:
            details += [Detail(match.start(), match.end(), "NAME") for match in self._words.finditer(plain)]
        for pattern in self._patterns:
            for form in {text, plain}:  # the user may have written the pattern for either
                details += _matches(pattern, form)
        return personal.merged(details)


@lru_cache(maxsize=4)
def for_cloud(settings: Personal) -> Finder:
    """Finds what is masked before it goes to the cloud."""
    kinds = tuple(kind for kind in KINDS if kind not in settings.skipped)
    return for_rule(Rule(name="", kinds=kinds), settings)


@lru_cache(maxsize=32)
def for_rule(rule: Rule, settings: Personal) -> Finder:
    words = rule.words
    if "NAME" in rule.kinds:
        words += settings.words
    patterns = rule.patterns
    if "CUSTOM" in rule.kinds:
        patterns += settings.patterns
    return Finder(frozenset(rule.kinds), words, patterns)


def _compiled(pattern: str) -> Any:
    """With the `regex` library, which can stop a search that takes too long."""
    import regex

    try:
        # ASCII classes, as in the built-in patterns: \b must find the edge between 单号 and PRJ-7.
        return regex.compile(pattern.strip(), regex.ASCII)
    except regex.error as error:
        cause = message(
            "rule.bad_pattern", "“{pattern}” is not a valid pattern: {reason}.", pattern=pattern, reason=error
        )
        raise DeskhandError("input", cause) from error


def _matches(pattern: Any, text: str) -> list[Detail]:
    seconds = PATTERN_SECONDS * (1 + len(text) / _CHARACTERS_PER_SECOND)
    try:
        matches = pattern.finditer(text, timeout=seconds)
        return [Detail(match.start(), match.end(), "CUSTOM") for match in matches if match[0]]
    except TimeoutError as error:
        cause = message(
            "rule.slow_pattern",
            "The pattern “{pattern}” takes too long, so this text could not be checked.",
            pattern=pattern.pattern,
        )
        raise DeskhandError(
            "blocked", cause, message("rule.simplify", "Simplify it on the Guardrails page.")
        ) from error


def _word_pattern(words: tuple[str, ...]) -> re.Pattern[str] | None:
    """One pattern for all the words. It branches as their prefixes do, so its time does not grow with the list."""
    trie: _Trie = {}
    for word in words:
        normalised = " ".join(personal.plain(word).lower().split())[:_MAX_WORD]
        if not normalised:
            continue
        node = trie
        for character in normalised:
            node = node.setdefault(character, {})
        node[_END] = {}
    return re.compile(_branches(trie, previous=""), re.IGNORECASE) if trie else None


def _branches(node: _Trie, previous: str) -> str:
    """The pattern for whatever may follow the character `previous`, which is empty at the start of a word."""
    options = []
    for character, child in node.items():
        if character == _END:
            continue
        option = r"\s+" if character == " " else re.escape(character)
        if not previous and re.match(_LETTER, character):
            option = rf"(?<!{_LETTER}){option}"
        options.append(option + _branches(child, previous=character))
    if _END in node:  # last, so that the longer of two words wins
        options.append(rf"(?!{_LETTER})" if re.match(_LETTER, previous) else "")
    return options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"
