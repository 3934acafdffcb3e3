"""Gives a call's arguments the types that its tool's schema asks for, where that loses nothing."""

import json
from typing import Any

_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", list: "array", dict: "object", type(None): "null"}
# Some templates print earlier calls in Python's spelling, and their models follow suit.
PYTHON_CONSTANTS = {"True": True, "False": False, "None": None}


def typed(value: Any, schema: Any) -> Any:
    """For example 5 for "5" where only a number will do. What cannot be mended stays, for validation to refuse."""
    allowed = _allowed_types(schema)
    if isinstance(value, str) and allowed and "string" not in allowed:
        value = from_text(value, schema)
    elif type(value) is int and "string" in allowed and "integer" not in allowed:
        value = str(value)

    if isinstance(value, dict):
        return {name: typed(item, of_property(schema, name)) for name, item in value.items()}
    if isinstance(value, list):
        items: Any = next((choice["items"] for choice in _choices(schema) if "items" in choice), {})
        return [typed(item, items) for item in value]
    return value


def from_text(text: str, schema: Any) -> Any:
    """The value of an argument that was written without quotes, whatever its type."""
    try:
        value = PYTHON_CONSTANTS[text.strip()] if text.strip() in PYTHON_CONSTANTS else json.loads(text, strict=False)
    except ValueError:
        return text
    kind = "integer" if isinstance(value, float) and value.is_integer() else _JSON_TYPES.get(type(value))
    allowed = _allowed_types(schema) or set(_JSON_TYPES.values())
    return value if kind in allowed else text


def of_property(schema: Any, name: str) -> Any:
    for choice in _choices(schema):
        if name in choice.get("properties", {}):
            return choice["properties"][name]
    return next((choice["additionalProperties"] for choice in _choices(schema) if "additionalProperties" in choice), {})


def _allowed_types(schema: Any) -> set[str]:
    """Empty if the schema does not say."""
    allowed: set[str] = set()
    for choice in _choices(schema):
        named = choice.get("type", [])
        allowed.update(named if isinstance(named, list) else [named])
        listed = [choice["const"]] if "const" in choice else choice.get("enum")
        if isinstance(listed, list):
            allowed.update(_JSON_TYPES.get(type(value), "string") for value in listed)
    if "number" in allowed:
        allowed.add("integer")
    return allowed


def _choices(schema: Any) -> list[dict[str, Any]]:
    """The schema and all that it combines."""
    if not isinstance(schema, dict):
        return []
    choices = [schema]
    for keyword in ("anyOf", "oneOf", "allOf"):
        if isinstance(schema.get(keyword), list):
            choices += [choice for part in schema[keyword] for choice in _choices(part)]
    return choices
