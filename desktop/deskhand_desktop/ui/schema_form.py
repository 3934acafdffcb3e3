"""Fields for a JSON Schema: a server's form, a prompt's arguments, or a call's arguments to edit."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from deskhand.protocol.base import DeskhandError
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Flow, Scroller, column, panel
from deskhand_desktop.ui.widgets import Label, choice, code_area, field

_UNSET = object()
_LONG = 70  # characters, from which a text gets several lines


class SchemaForm(Scroller):
    def __init__(self, schema: Mapping[str, Any], given: Mapping[str, Any] | None = None) -> None:
        """With `given`, defaults are not filled in: what is left alone stays exactly as it was."""
        self.fields: dict[str, QWidget] = {}
        self._readers: dict[str, Callable[[], Any]] = {}
        declared, parts = schema.get("properties") or {}, []
        for name in dict.fromkeys((*declared, *(given or ()))):
            about = declared[name] if isinstance(declared.get(name), dict) else {}
            value = about.get("default", _UNSET) if given is None else given.get(name, _UNSET)
            required = name in schema.get("required", ())
            self.fields[name], self._readers[name] = _editor(name, about, value, required)
            self.fields[name].setAccessibleName(title := str(about.get("title") or name))
            hints = [Label(str(about["description"])[:400], "muted")] if about.get("description") else []
            parts.append(column(Label(title + " *" * required, "heading"), *hints, self.fields[name], gap=3))
        super().__init__(column(*parts, gap=12))

    def values(self) -> dict[str, Any]:
        return {name: value for name, read in self._readers.items() if (value := read()) is not _UNSET}


def _options(about: Any) -> list[tuple[str, Any]]:
    if not isinstance(about, dict):
        return []
    if about.get("enum"):
        return [
            (str(title), value)
            for title, value in zip(about.get("enumNames") or about["enum"], about["enum"], strict=False)
        ]
    listed = about.get("oneOf") or about.get("anyOf") or ()
    return [
        (str(one.get("title", one["const"])), one["const"])
        for one in listed
        if isinstance(one, dict) and "const" in one
    ]


def _editor(name: str, about: Mapping[str, Any], value: Any, required: bool) -> tuple[QWidget, Callable[[], Any]]:
    kind = about.get("type")
    options: list[tuple[str, Any]] = [(tr("Yes"), True), (tr("No"), False)] if kind == "boolean" else _options(about)
    if options:
        options[:0] = [("", _UNSET)] * (value is _UNSET or not required)
        box = choice((title, at) for at, (title, _) in enumerate(options))
        box.setCurrentIndex(next((at for at, (_, one) in enumerate(options) if one == value), 0))
        return box, lambda: options[box.currentIndex()][1]
    if kind == "array" and (options := _options(about.get("items"))):
        boxes = [(QCheckBox(title.replace("&", "&&")), one) for title, one in options]
        for check, one in boxes:
            check.setChecked(isinstance(value, list) and one in value)
        empty = [] if required or value is not _UNSET else _UNSET
        return panel(
            Flow(*(check for check, _ in boxes))
        ), lambda: [one for check, one in boxes if check.isChecked()] or empty
    is_text = kind == "string" or (kind is None and isinstance(value, str))
    text = "" if value is _UNSET else str(value) if is_text else json.dumps(value, ensure_ascii=False, indent=2)
    editor = code_area(text, lines=8) if len(text) > _LONG or "\n" in text else field(text)
    current = editor.toPlainText if hasattr(editor, "toPlainText") else editor.text
    shown = current()

    def read() -> Any:
        if (typed := current()) == shown:
            return value
        if is_text or not typed.strip():
            return typed if is_text and (typed or required) else _UNSET
        try:
            return json.loads(typed)
        except ValueError as error:
            if kind is None:
                return typed
            wanted = tr("a number") if kind in ("number", "integer") else "JSON"
            raise DeskhandError("input", tr("“{}” must be {}.").format(about.get("title") or name, wanted)) from error

    return editor, read
