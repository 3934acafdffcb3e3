"""The little of CSS that changes what a page says: struck, raised and hidden text, and the numbers of lists."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from deskhand.documents.flow.paragraphs import Look
from deskhand.documents.flow.symbols import symbol_font

_COMMENT = re.compile(r"/\*.*?(\*/|\Z)|<!--|-->", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"\w*\.[\w-]+")
_HIDING = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_TAG_STYLES = {
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    "s": {"text-decoration": "line-through"},
    "del": {"text-decoration": "line-through"},
    "strike": {"text-decoration": "line-through"},
}
_NUMERALS = {
    "decimal": "1",
    "decimal-leading-zero": "01",
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
    "cjk-ideographic": "一",
    "simp-chinese-informal": "一",
    "trad-chinese-informal": "一",
    "simp-chinese-formal": "壹",
    "cjk-heavenly-stem": "甲",
}
_NOT_NUMBERED = ("none", "disc", "circle", "square")


class Styles:
    """Of a style sheet, only rules for one class count, which is how word processors export their formatting."""

    def __init__(self, css: str) -> None:
        self._rules: dict[str, dict[str, str]] = defaultdict(dict)
        depth = 0  # rules inside @media and the like hold only at times
        for rule in _COMMENT.sub("", css).split("}"):
            *heads, body = rule.split("{")
            if len(heads) == 1 and depth == 0:
                for selector in map(str.strip, heads[0].rpartition(";")[2].split(",")):
                    if _SIMPLE_SELECTOR.fullmatch(selector):
                        self._rules[selector] |= _declarations(body)
            depth = max(0, depth + len(heads) - 1)

    def look(self, element: Element, outer: Look) -> Look:
        if _is_hidden(element):
            return Look(hidden=True)
        style = self._style(element)
        if not style:
            return outer
        position = style.get("vertical-align", "")
        decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
        font = style.get("font-family")
        return replace(
            outer,
            raised=outer.raised or position == "super",
            lowered=outer.lowered or position == "sub",
            struck=outer.struck or "line-through" in decoration,
            font=symbol_font(font.partition(",")[0]) if font else outer.font,
        )

    def numbering(self, element: Element) -> str | None:
        """The style of numerals that a list or an item asks for."""
        style = self._style(element)
        for word in style.get("list-style-type", style.get("list-style", "")).split():
            if word in _NUMERALS or word in _NOT_NUMBERED:
                return _NUMERALS.get(word)
        if element.get("type") in ("1", "a", "A", "i", "I"):
            return element.get("type")
        return "1" if element.tag == "ol" else None

    def _style(self, element: Element) -> dict[str, str]:
        style = dict(_TAG_STYLES.get(element.tag, ()))
        for name in element.get("class", "").split():
            style.update(self._rules.get(f".{name}", ()))
            style.update(self._rules.get(f"{element.tag}.{name}", ()))
        if face := element.get("face"):
            style["font-family"] = face
        if own := element.get("style"):
            style |= _declarations(own)
        return style


def _is_hidden(element: Element) -> bool:
    """Only by its own attributes: what a class hides, another class or a script often shows."""
    if element.tag in ("html", "body") or element.find("math") is not None:  # hidden until loaded, or beside a picture
        return False
    return element.get("hidden") not in (None, "until-found") or bool(_HIDING.search(element.get("style", "")))


def _declarations(text: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in text.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}
