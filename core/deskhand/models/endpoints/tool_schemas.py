"""Tools' schemas with less in them, for a server that refuses the whole. Arguments are still checked against that."""

from collections.abc import Callable, Collection
from typing import Any

from deskhand.models.endpoints.providers import Json

_PLAIN_KEYWORDS = ("type", "description", "properties", "required", "items", "enum", "anyOf")
_HOLD_SCHEMAS = ("items", "prefixItems", "anyOf", "oneOf", "allOf", "not", "additionalProperties", "if", "then", "else")


def without(schema: Json, keywords: Collection[str]) -> Json:
    """A property that has the name of a keyword stays."""
    filtered: Json = _filtered(schema, keeps=lambda keyword: keyword not in keywords)
    return filtered


def plain(schema: Json) -> Json:
    """With only what every server takes. OpenAI and Claude allow no choice at the top."""
    filtered: Json = _filtered(schema, keeps=lambda keyword: keyword in _PLAIN_KEYWORDS)
    return {keyword: value for keyword, value in filtered.items() if keyword not in ("anyOf", "enum")}


def _filtered(node: Any, keeps: Callable[[str], bool]) -> Any:
    if isinstance(node, list):
        return [_filtered(item, keeps) for item in node]
    if not isinstance(node, dict):
        return node
    kept: Json = {}
    for keyword, value in _reworded(node, keeps).items():
        if not keeps(keyword):
            continue
        if keyword == "properties":
            kept[keyword] = {name: _filtered(schema, keeps) for name, schema in value.items()}
        elif keyword in _HOLD_SCHEMAS:
            kept[keyword] = _filtered(value, keeps)
        else:
            kept[keyword] = value
    return kept


def _reworded(node: Json, keeps: Callable[[str], bool]) -> Json:
    """Says with other keywords what would be lost."""
    if isinstance(node.get("const"), str) and not keeps("const"):
        node = {"type": "string", "enum": [node["const"]]} | node
    if "oneOf" in node and not keeps("oneOf"):
        node = {"anyOf": node["oneOf"]} | node
    if node.get("type") == "array" and "items" not in node and not keeps("prefixItems"):
        node = node | {"items": {"anyOf": node.get("prefixItems") or [{"type": "string"}]}}
    return node
