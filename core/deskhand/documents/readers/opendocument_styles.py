"""OpenDocument's styles: how text looks, and how lists and headings are numbered."""

import re
from typing import Any

from msgspec.structs import replace

from deskhand.documents.flow import symbols
from deskhand.documents.flow.numerals import numeral
from deskhand.documents.flow.paragraphs import BULLET, Look
from deskhand.documents.readers.safe_xml import attribute, children, integer

OUTLINE = "\0outline"  # the list style of headings, under a name that no file can use
_COUNTER = re.compile(r"%(\d{1,2})%")
_MAX_DEPTH = 10  # of a list's levels


class Styles:
    def __init__(self, *roots: Any) -> None:
        """Later roots win."""
        self._styles: dict[tuple[str, str], Any] = {}
        self._lists: dict[str, dict[int, Any]] = {}
        self._resolved: dict[tuple[str, str], dict[str, str]] = {}
        for root in roots:
            for group in root.iterchildren("{*}styles", "{*}automatic-styles"):
                for name, style in children(group):
                    if name == "style":
                        self._styles[attribute(style, "family"), attribute(style, "name")] = style
                    elif name in ("list-style", "outline-style"):
                        levels = {integer(attribute(level, "level"), 1): level for _, level in children(style)}
                        self._lists[OUTLINE if name == "outline-style" else attribute(style, "name")] = levels

    def settings(self, family: str, element: Any) -> dict[str, str]:
        """Of an element's style, with all that it inherits."""
        return self._settings(family, attribute(element, "style-name"))

    def look(self, family: str, element: Any, outer: Look) -> Look:
        settings = self.settings(family, element)
        look = outer
        if position := settings.get("text-position"):
            height = integer(position, 0)
            is_raised = position.startswith("super") or height > 0
            look = replace(look, raised=is_raised, lowered=position.startswith("sub") or height < 0)
        if line := settings.get("text-line-through-style"):
            look = replace(look, struck=line != "none")
        if display := settings.get("display"):
            look = replace(look, hidden=display == "none")
        if font := settings.get("font-name"):
            look = replace(look, font=symbols.symbol_font(font))
        return look

    def next_marker(self, list_style: str, counters: dict[int, int], depth: int, restart: int | None) -> str:
        """Counts an item, and returns its number or bullet. `depth` counts from 1."""
        levels = self._lists.get(list_style, {})
        depth = min(depth, _MAX_DEPTH)
        for other in range(1, _MAX_DEPTH + 1):
            start = integer(attribute(levels.get(other), "start-value"), 1)
            if other < depth:
                counters.setdefault(other, start)
            elif other > depth:
                counters.pop(other, None)
            else:
                counters[other] = counters.get(other, start - 1) + 1 if restart is None else restart
        return _marker(levels, counters, depth)

    def _settings(self, family: str, name: str) -> dict[str, str]:
        if (family, name) not in self._resolved:
            self._resolved[family, name] = {}  # ends a circle of styles
            if (style := self._styles.get((family, name))) is not None:
                settings = dict(self._settings(family, attribute(style, "parent-style-name")))
                for element in (style, *style.iterchildren("{*}text-properties", "{*}drawing-page-properties")):
                    settings |= {key.rpartition("}")[2]: value for key, value in element.items()}
                self._resolved[family, name] = settings
        return self._resolved[family, name]


def _marker(levels: dict[int, Any], counters: dict[int, int], depth: int) -> str:
    level = levels.get(depth)
    if level is None or level.tag.endswith(("bullet", "image")):
        font = attribute(None if level is None else level.find("{*}text-properties"), "font-name")
        return symbols.box_bullet(attribute(level, "bullet-char"), symbols.symbol_font(font)) or BULLET

    def counter(shown_depth: int) -> str:
        style = attribute(levels.get(shown_depth), "num-format").partition(",")[0]  # as in "一, 二, 三, ..."
        if style in ("a", "A") and attribute(levels.get(shown_depth), "num-letter-sync") == "true":
            style += style
        if style and shown_depth < depth and attribute(level, "is-legal") == "true":
            style = "1"
        return numeral(counters.get(shown_depth, 1), style) if style else ""

    if not counter(depth):
        return ""
    if pattern := attribute(level, "num-list-format"):
        return _COUNTER.sub(lambda match: counter(int(match[1])), pattern).strip()
    first = max(1, depth + 1 - integer(attribute(level, "display-levels"), 1))
    numbers = ".".join(filter(None, map(counter, range(first, depth + 1))))
    return f"{attribute(level, 'num-prefix')}{numbers}{attribute(level, 'num-suffix')}".strip()
