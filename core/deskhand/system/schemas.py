"""JSON Schemas for tool arguments: mending, checking, and the forms that models need."""

import hashlib
import json
from functools import lru_cache
from typing import Any

from deskhand.common.messages import message
from deskhand.protocol.base import Text
from deskhand.system.text import shorten

Schema = dict[str, Any]

MAX_NODES = 5000  # references can multiply a small schema
MAX_DEPTH = 24
_BY_NAME = ("properties", "patternProperties")
_NESTED = ("items", "prefixItems", "anyOf", "oneOf", "allOf", "not", "additionalProperties", "if", "then", "else")
_TYPES = {"string", "number", "integer", "boolean", "array", "object", "null"}
_SPELLINGS = {
    "dict": "object",
    "list": "array",
    "tuple": "array",
    "float": "number",
    "int": "integer",
    "str": "string",
    "bool": "boolean",
}
# Providers refuse a parameter without a type, so one that may be anything lists them.
_NOT_ARRAYS: list[Schema] = [{"type": name} for name in ("string", "number", "boolean", "object")]
_ANYTHING: list[Schema] = [*_NOT_ARRAYS, {"type": "array", "items": {"anyOf": _NOT_ARRAYS}}]


def parameters(*required: str, **properties: str | Schema) -> Schema:
    """The schema of a tool's arguments. A property given as a text is a string with that description."""
    typed = {name: _string(value) if isinstance(value, str) else value for name, value in properties.items()}
    return {"type": "object", "properties": typed, "required": list(required), "additionalProperties": False}


def _string(description: str) -> Schema:
    return {"type": "string", "description": description} if description else {"type": "string"}


def mended(schema: Any) -> Schema:
    """What servers really send, as a schema that every provider takes. References are inlined, and never fetched."""
    root = schema if isinstance(schema, dict) else {}
    return {"properties": {}, **_Mender(root).mend(root, followed=(), depth=0, needs_type=False), "type": "object"}


class _Mender:
    def __init__(self, root: Schema) -> None:
        self._root = root
        self._nodes_left = MAX_NODES

    def mend(self, node: Any, followed: tuple[str, ...], depth: int, needs_type: bool) -> Any:
        """`followed` holds the references that led here, so that a recursive one ends."""
        if isinstance(node, list):
            return [self.mend(item, followed, depth, needs_type) for item in node]
        if isinstance(node, bool):
            return node
        if not isinstance(node, dict) or depth > MAX_DEPTH or self._nodes_left == 0:
            return {"anyOf": _ANYTHING}
        self._nodes_left -= 1
        reference = node.get("$ref")
        if isinstance(reference, str):
            target = {} if reference in followed else _pointed_to(self._root, reference)
            rest = {key: value for key, value in node.items() if key != "$ref"}
            return self.mend(target | rest, (*followed, reference), depth + 1, needs_type)
        return _with_type(self._mend_keywords(node, followed, depth + 1), needs_type)

    def _mend_keywords(self, node: Schema, followed: tuple[str, ...], depth: int) -> Schema:
        node = {key: value for key, value in node.items() if not key.startswith("$") and key != "definitions"}
        for key in _BY_NAME:
            if key in node:
                named = node[key] if isinstance(node[key], dict) else {}
                node[key] = {name: self.mend(value, followed, depth, needs_type=True) for name, value in named.items()}
        if isinstance(node.get("items"), list):  # the older drafts' way to describe a tuple
            node["prefixItems"] = node.pop("items")
        for key in _NESTED:
            if key in node:
                node[key] = self.mend(node[key], followed, depth, needs_type=key == "items")
        if not isinstance(node.get("required", []), list):
            del node["required"]
        return node


def _pointed_to(root: Schema, reference: str) -> Schema:
    """The part of `root` that a reference names. Empty if there is none, or if it lies in another document."""
    if not reference.startswith("#"):
        return {}
    node: Any = root
    for part in reference.split("/")[1:]:
        key = part.replace("~1", "/").replace("~0", "~")
        if isinstance(node, dict):
            node = node.get(key)
        elif isinstance(node, list) and key.isdecimal() and int(key) < len(node):
            node = node[int(key)]
        else:
            return {}
    return node if isinstance(node, dict) else {}


def _with_type(node: Schema, needs_type: bool) -> Schema:
    types = _known_types(node.pop("type", []))
    if not types and needs_type and not node.keys() & {"anyOf", "oneOf", "allOf", "const"}:
        implied = _implied_type(node)
        if not implied:
            return node | {"anyOf": _ANYTHING}
        types = [implied]
    if not types:
        return node
    if "array" in types and "prefixItems" not in node:
        node.setdefault("items", {"anyOf": _ANYTHING})
    return node | {"type": types[0] if len(types) == 1 else types}


def _known_types(given: Any) -> list[str]:
    """The value of a "type" keyword, in JSON Schema's spelling and without names that mean nothing."""
    names = given if isinstance(given, list) else [given]
    lower_case = [str(name).lower() for name in names]
    respelt = [_SPELLINGS.get(name, name) for name in lower_case]
    return [name for name in respelt if name in _TYPES]


def _implied_type(node: Schema) -> str | None:
    if "properties" in node:
        return "object"
    if "items" in node:
        return "array"
    if node.get("enum") and all(isinstance(value, str) for value in node["enum"]):
        return "string"
    return None


def fault(schema: Schema, value: Any) -> Text:
    """What is wrong with `value`, or an empty string. The first call imports a slow library."""
    from jsonschema.exceptions import best_match

    try:
        error = best_match(_validator(json.dumps(schema)).iter_errors(value))
    except Exception as broken:  # a keyword with a value that makes no sense
        reason = shorten(str(broken), length=100)
        return message("schema.unusable", "The tool's own schema cannot be used ({reason}).", reason=reason)
    if error is None:
        return ""
    path = ".".join(str(part) for part in error.absolute_path)
    return shorten(f"{path}: {error.message}" if path else error.message, length=300)


@lru_cache(maxsize=256)
def _validator(schema: str) -> Any:
    from jsonschema import Draft202012Validator
    from referencing import Registry

    return Draft202012Validator(json.loads(schema), registry=Registry())


def for_decoding(node: Any) -> Schema:
    """The part of a mended schema that every grammar compiler handles."""
    if not isinstance(node, dict):
        return {"type": "string"}
    if "const" in node:
        return {"enum": [node["const"]]}
    if node.get("enum"):
        return {"enum": node["enum"]}
    if choices := node.get("anyOf") or node.get("oneOf"):
        return {"anyOf": [for_decoding(choice) for choice in choices]}
    if conditions := node.get("allOf"):
        return {"anyOf": [for_decoding(conditions[0])]}
    kind = node.get("type", "string")
    if isinstance(kind, list):
        return {"anyOf": [for_decoding(node | {"type": name}) for name in kind]}
    if kind == "array":
        return {"type": kind, "items": for_decoding(node.get("items"))}
    if kind == "object" and "properties" in node:
        properties = {name: for_decoding(value) for name, value in node["properties"].items()}
        required = [name for name in node.get("required", ()) if name in properties]
        return {"type": kind, "properties": properties, "required": required, "additionalProperties": False}
    return {"type": kind}


def signature(node: Any) -> str:
    """A schema in about half the tokens of its JSON."""
    if not isinstance(node, dict):
        return "any"
    if "enum" in node or "const" in node:
        allowed = node.get("enum") or [node.get("const")]
        return "|".join(json.dumps(value, ensure_ascii=False) for value in allowed)
    if choices := node.get("anyOf") or node.get("oneOf"):
        return "any" if choices == _ANYTHING else "|".join(signature(choice) for choice in choices)
    kind = node.get("type", "any")
    if kind == "array":
        return f"[{signature(node.get('items'))}]"
    if "properties" not in node:
        return "|".join(kind) if isinstance(kind, list) else str(kind)
    required = node.get("required", ())
    fields = [_field_signature(name, field, required=name in required) for name, field in node["properties"].items()]
    return "{" + ", ".join(fields) + "}"


def _field_signature(name: str, field: Any, required: bool) -> str:
    text = f"{name}: {signature(field)}" if required else f"{name}?: {signature(field)}"
    description = shorten(str(field.get("description") or ""), length=200) if isinstance(field, dict) else ""
    return f"{text} ({description})" if description else text


def digest(*values: object) -> str:
    """A short hash of JSON values, the same in every run."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]
