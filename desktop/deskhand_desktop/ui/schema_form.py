"""Fields for a JSON Schema: a server's form, a prompt's arguments, or a call's arguments to edit."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from deskhand.protocol.base import DeskhandError
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Flow, Scroller, column, panel
from deskhand_desktop.ui.widgets import Label, choice, code_area, field

Schema = Mapping[str, Any]

_UNSET = object()  # the value of a property that is left out
LONG_TEXT = 70  # characters, from which a text gets several lines
SHOWN_DESCRIPTION = 400  # characters


class _Option(NamedTuple):
    title: str
    value: Any


class _Editor(NamedTuple):
    widget: QWidget
    read: Callable[[], Any]


class SchemaForm(Scroller):
    def __init__(self, schema: Schema, given: Mapping[str, Any] | None = None) -> None:
        """With `given`, defaults are not filled in: what is left alone stays exactly as it was."""
        self.fields: dict[str, QWidget] = {}
        self._readers: dict[str, Callable[[], Any]] = {}
        declared = schema.get("properties") or {}
        undeclared = [name for name in given or () if name not in declared]
        rows = column(gap=12)
        for name in (*declared, *undeclared):
            subschema = declared[name] if isinstance(declared.get(name), dict) else {}
            value = subschema.get("default", _UNSET) if given is None else given.get(name, _UNSET)
            required = name in schema.get("required", ())
            title = str(subschema.get("title") or name)
            editor = _editor(title, subschema, value, required)
            editor.widget.setAccessibleName(title)
            self.fields[name] = editor.widget
            self._readers[name] = editor.read
            labels = [Label(f"{title} *" if required else title, "heading")]
            if description := subschema.get("description"):
                labels.append(Label(str(description)[:SHOWN_DESCRIPTION], "muted"))
            rows.addLayout(column(*labels, editor.widget, gap=3))
        super().__init__(rows)

    def values(self) -> dict[str, Any]:
        values = {name: read() for name, read in self._readers.items()}
        return {name: value for name, value in values.items() if value is not _UNSET}


def _editor(title: str, schema: Schema, value: Any, required: bool) -> _Editor:
    kind = schema.get("type")
    if kind == "boolean":
        return _single_choice([_Option(tr("Yes"), True), _Option(tr("No"), False)], value, required)
    if options := _options(schema):
        return _single_choice(options, value, required)
    item_options = _options(schema.get("items"))
    if kind == "array" and item_options:
        return _multiple_choice(item_options, value, required)
    return _typed_value(title, kind, value, required)


def _options(schema: Any) -> list[_Option]:
    """The values that a schema allows, if it lists them."""
    if not isinstance(schema, dict):
        return []
    if values := schema.get("enum"):
        titles = schema.get("enumNames") or values
        return [_Option(str(title), value) for title, value in zip(titles, values, strict=False)]
    options = []
    for alternative in schema.get("oneOf") or schema.get("anyOf") or ():
        if isinstance(alternative, dict) and "const" in alternative:
            value = alternative["const"]
            options.append(_Option(str(alternative.get("title", value)), value))
    return options


def _single_choice(options: list[_Option], value: Any, required: bool) -> _Editor:
    if value is _UNSET or not required:
        options = [_Option("", _UNSET), *options]
    values = [option.value for option in options]
    box = choice((option.title, index) for index, option in enumerate(options))
    if value in values:
        box.setCurrentIndex(values.index(value))
    return _Editor(box, lambda: values[box.currentIndex()])


def _multiple_choice(options: list[_Option], value: Any, required: bool) -> _Editor:
    boxes = []
    for option in options:
        box = QCheckBox(option.title.replace("&", "&&"))
        box.setChecked(isinstance(value, list) and option.value in value)
        boxes.append(box)

    def read() -> Any:
        checked = [option.value for option, box in zip(options, boxes, strict=True) if box.isChecked()]
        if not checked and not required and value is _UNSET:
            return _UNSET
        return checked

    return _Editor(panel(Flow(*boxes)), read)


def _typed_value(title: str, kind: Any, value: Any, required: bool) -> _Editor:
    """A string is typed as it is, and anything else as JSON."""
    is_string = kind == "string" or (kind is None and isinstance(value, str))
    if value is _UNSET:
        text = ""
    elif is_string:
        text = str(value)
    else:
        text = json.dumps(value, ensure_ascii=False, indent=2)
    widget = code_area(text, lines=8) if len(text) > LONG_TEXT or "\n" in text else field(text)
    current_text = widget.toPlainText if isinstance(widget, QPlainTextEdit) else widget.text
    untouched = current_text()  # not `text`, since Qt changes some characters

    def read() -> Any:
        typed = current_text()
        if typed == untouched:
            return value
        if is_string:
            return typed if typed or required else _UNSET
        return _parse(title, kind, typed) if typed.strip() else _UNSET

    return _Editor(widget, read)


def _parse(title: str, kind: Any, typed: str) -> Any:
    try:
        return json.loads(typed)
    except ValueError as error:
        if kind is None:
            return typed
        wanted = tr("a number") if kind in ("number", "integer") else "JSON"
        raise DeskhandError("input", tr("“{}” must be {}.").format(title, wanted)) from error
