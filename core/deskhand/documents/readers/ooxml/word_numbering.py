"""Word's automatic numbers, which a file does not store: they are counted as Word counts them."""

import re
from collections import defaultdict
from typing import Any

from deskhand.documents.flow import symbols
from deskhand.documents.flow.numerals import numeral
from deskhand.documents.flow.paragraphs import BULLET
from deskhand.documents.readers.ooxml.word_styles import Properties, Style, Styles, is_on, properties
from deskhand.documents.readers.safe_xml import attribute, by_id, children, integer
from deskhand.protocol.base import Value

_COUNTER = re.compile(r"%([1-9])")
NUMERALS = {
    "decimalZero": "01",
    "lowerLetter": "aa",
    "upperLetter": "AA",
    "lowerRoman": "i",
    "upperRoman": "I",
    "ordinal": "1st",
    "cardinalText": "One",
    "ordinalText": "First",
    "chineseCounting": "一",
    "chineseCountingThousand": "一",
    "japaneseCounting": "一",
    "taiwaneseCounting": "一",
    "taiwaneseCountingThousand": "一",
    "ideographDigital": "一〇",
    "chineseLegalSimplified": "壹",
    "ideographLegalTraditional": "壹",
    "ideographTraditional": "甲",
    "ideographZodiac": "子",
    "ideographEnclosedCircle": "㈠",
    "decimalEnclosedCircle": "①",
    "decimalEnclosedCircleChinese": "①",
    "decimalEnclosedParen": "⑴",
}


class _List(Value):
    definition: str  # lists of one definition go on counting where the last left off
    levels: dict[int, Properties]
    restarts: dict[int, int]  # by level: the number at which this list begins anew, until it has


class Numbering:
    def __init__(self, root: Any, styles: Styles) -> None:
        self._styles = styles
        self._definitions = by_id(root, "abstractNum", "abstractNumId")
        self._instances = by_id(root, "num", "numId")
        self._lists: dict[str, _List] = {}
        self._counters: dict[str, dict[int, int]] = defaultdict(dict)

    def next_marker(self, settings: Properties, style: Style) -> str:
        """Counts a paragraph, and returns its number or bullet."""
        list_id = settings.get("numId", "0")
        if list_id not in self._instances:
            return ""
        if list_id not in self._lists:
            self._lists[list_id] = self._load(list_id)
        current = self._lists[list_id]
        of_style = [depth for depth, level in current.levels.items() if level.get("pStyle") == style.id]
        depth = integer(settings.get("ilvl"), of_style[0] if of_style else 0)
        if of_style and settings.get("ilvl") == style.paragraph.get("ilvl"):  # the list's link to a style wins
            depth = of_style[0]
        if depth not in current.levels:
            return ""
        self._count(current, depth)
        return self._marker(current, depth)

    def _count(self, current: _List, depth: int) -> None:
        counters = self._counters[current.definition]
        if depth in current.restarts:
            counters[depth] = current.restarts.pop(depth)
        else:
            counters[depth] = counters[depth] + 1 if depth in counters else _start(current.levels[depth])
        for other, level in current.levels.items():
            if other < depth and other not in counters:  # a level that was skipped counts as begun
                counters[other] = current.restarts.pop(other, _start(level))
            elif other > depth and depth < integer(level.get("lvlRestart"), other):
                counters.pop(other, None)

    def _marker(self, current: _List, depth: int) -> str:
        level = current.levels[depth]
        pattern = level.get("lvlText", "")
        if level.get("numFmt") == "bullet":
            return symbols.box_bullet(pattern, symbols.symbol_font(level.get("rFonts"))) or BULLET

        def counter(match: re.Match[str]) -> str:
            shown_depth = int(match[1]) - 1
            number_format = current.levels.get(shown_depth, {}).get("numFmt", "")
            if number_format in ("none", "bullet"):
                return ""
            style = NUMERALS.get(number_format, "1")
            if is_on(level, "isLgl") and style != "01":  # "Article IV" has a "Section 4.1"
                style = "1"
            return numeral(self._counters[current.definition].get(shown_depth, 1), style)

        return _COUNTER.sub(counter, pattern).strip()

    def _load(self, list_id: str) -> _List:
        instance = self._instances[list_id]
        definition = properties(instance).get("abstractNumId", "")
        if list_style := properties(self._definitions.get(definition)).get("numStyleLink"):
            linked = self._instances.get(self._styles.style(list_style).paragraph.get("numId", ""))
            definition = properties(linked).get("abstractNumId", definition)
        levels = _levels(self._definitions.get(definition))
        restarts = {}
        for override in instance.iterchildren("{*}lvlOverride"):
            depth = integer(attribute(override, "ilvl"), 0)
            levels |= _levels(override)
            if (start := properties(override).get("startOverride")) and depth in levels:
                restarts[depth] = integer(start, 1)
                levels[depth]["start"] = start
        return _List(definition, levels, restarts)


def _levels(parent: Any) -> dict[int, Properties]:
    levels = {}
    for name, level in children(parent):
        if name == "lvl":
            settings = properties(level.find("{*}rPr")) | properties(level)
            # A custom format stands in an AlternateContent, whose last form is a standard one.
            for number_format in level.iter("{*}numFmt"):
                settings["numFmt"] = attribute(number_format, "val")
            levels[integer(attribute(level, "ilvl"), 0)] = settings
    return levels


def _start(level: Properties) -> int:
    return integer(level.get("start"), 0)
