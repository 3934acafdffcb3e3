"""What a Word paragraph or run takes from its own properties and from its styles."""

from typing import Any

from deskhand.documents.flow.paragraphs import Look, heading_level_of_style
from deskhand.documents.flow.symbols import symbol_font
from deskhand.documents.readers.safe_xml import attribute, by_id, children, integer
from deskhand.protocol.base import Value

_BODY_TEXT = 9  # the outline level of what is no heading
_OFF = ("0", "false", "off")
_RAISED_FROM = 6  # half points above the line; less only adjusts how a character sits

Properties = dict[str, str]  # each setting's value, by its element's name


class Style(Value):
    id: str
    name: str
    paragraph: Properties
    run: Properties


class Styles:
    def __init__(self, root: Any) -> None:
        self._elements = by_id(root, "style", "styleId")
        self._resolved: dict[str, Style] = {}

    def style(self, style_id: str) -> Style:
        """With all that it inherits."""
        if style_id not in self._resolved:
            element = self._elements.get(style_id)
            own = properties(element)
            self._resolved[style_id] = Style(style_id, own.get("name", style_id), {}, {})  # ends a circle of styles
            if element is not None:
                base = self.style(own["basedOn"]) if "basedOn" in own else self._resolved[style_id]
                paragraph = base.paragraph | properties(element.find("{*}pPr"))
                run = base.run | properties(element.find("{*}rPr"))
                self._resolved[style_id] = Style(style_id, own.get("name", style_id), paragraph, run)
        return self._resolved[style_id]

    def look(self, run_properties: Any, paragraph_style: Style, deleted: bool) -> Look:
        own = properties(run_properties)
        settings = paragraph_style.run | self.style(own.get("rStyle", "")).run | own
        position = settings.get("vertAlign")
        return Look(
            raised=position == "superscript" or integer(settings.get("position"), 0) >= _RAISED_FROM,
            lowered=position == "subscript",
            struck=is_on(settings, "strike") or is_on(settings, "dstrike"),
            deleted=deleted,
            hidden=is_on(settings, "vanish"),
            font=symbol_font(settings.get("rFonts")),
        )


def properties(element: Any) -> Properties:
    found: Properties = {}
    for name, setting in children(element):
        if name == "numPr":
            found |= properties(setting)
        elif name == "rFonts":
            if font := attribute(setting, "ascii"):
                found[name] = font
        else:
            found[name] = attribute(setting, "val")
    return found


def is_on(settings: Properties, name: str) -> bool:
    return settings.get(name, "0") not in _OFF


def heading_level(style: Style, settings: Properties) -> int:
    """0 for body text."""
    if level := heading_level_of_style(style.name):
        return level
    level = integer(settings.get("outlineLvl"), _BODY_TEXT)
    return level + 1 if 0 <= level < _BODY_TEXT else 0
