"""JSON Schemas for tool arguments: mending, checking, and the forms that models need."""

import hashlib
import json
from functools import lru_cache
from typing import Any

from deskhand.system.text import shorten

Schema = dict[str, Any]

MAX_NODES = 5000  # references can multiply a small schema
MAX_DEPTH = 24
_BY_NAME = ("properties", "patternProperties")
_NESTED = ("items", "prefixItems", "anyOf", "oneOf", "allOf", "not", "additionalProperties", "if", "then", "else")
_TYPES = {"string", "number", "integer", "boolean", "array", "object", "null"}
_SPELLINGS = {"dict": "object", "list": "array", "tuple": "array", "float": "number", "int": "integer"}
_SPELLINGS |= {"str": "string", "bool": "boolean"}
# Providers refuse a parameter without a type, so one that may be anything lists them.
_ANYTHING: list[Schema] = [{"type": name} for name in ("string", "number", "boolean", "object")]
_ANYTHING.append({"type": "array", "items": {"anyOf": list(_ANYTHING)}})


def parameters(*required: str, **properties: str | Schema) -> Schema:
    """A property given as a text is a string with that description."""
    typed = {
        name: ({"type": "string"} | ({"description": value} if value else {})) if isinstance(value, str) else value
        for name, value in properties.items()
    }
    return {"type": "object", "properties": typed, "required": list(required), "additionalProperties": False}


def mended(schema: Any) -> Schema:
    """What servers really send, as a schema that every provider takes. References are inlined, and never fetched."""
    left = MAX_NODES

    def mend(node: Any, seen: tuple[str, ...], depth: int, typed: bool) -> Any:
        nonlocal left
        if isinstance(node, list):
            return [mend(item, seen, depth, typed) for item in node]
        if not isinstance(node, dict) or depth > MAX_DEPTH or (left := left - 1) < 0:
            return node if isinstance(node, bool) else {"anyOf": _ANYTHING}
        if isinstance(reference := node.get("$ref"), str):
            target = {} if reference in seen else _pointed_to(schema, reference)
            rest = {key: value for key, value in node.items() if key != "$ref"}
            return mend(target | rest, (*seen, reference), depth + 1, typed)
        new = {key: value for key, value in node.items() if not key.startswith("$") and key != "definitions"}
        for key in _BY_NAME:
            if key in new:
                named = new[key] if isinstance(new[key], dict) else {}
                new[key] = {name: mend(value, seen, depth + 1, True) for name, value in named.items()}
        if isinstance(new.get("items"), list):
            new["prefixItems"] = new.pop("items")
        for key in new.keys() & _NESTED:
            new[key] = mend(new[key], seen, depth + 1, key == "items")
        if not isinstance(new.get("required", []), list):
            del new["required"]
        return _with_type(new, typed)

    return {"properties": {}} | mend(schema if isinstance(schema, dict) else {}, (), 0, False) | {"type": "object"}  # type: ignore[no-any-return]


def _pointed_to(root: Any, reference: str) -> Schema:
    for part in reference.split("/")[1:]:
        key = part.replace("~1", "/").replace("~0", "~")
        root = dict(enumerate(root)).get(int(key)) if isinstance(root, list) and key.isdecimal() else root.get(key)
        if not isinstance(root, dict | list):
            return {}
    return root if reference.startswith("#") and isinstance(root, dict) else {}


def _with_type(node: Schema, needed: bool) -> Schema:
    given = node.pop("type", [])
    spelt = (str(name).lower() for name in (given if isinstance(given, list) else [given]))
    kinds = [kind for name in spelt if (kind := _SPELLINGS.get(name, name)) in _TYPES]
    if not kinds and needed and not node.keys() & {"anyOf", "oneOf", "allOf", "const"}:
        if node.keys() & {"properties", "items"}:
            kinds = ["object" if "properties" in node else "array"]
        elif node.get("enum") and all(isinstance(value, str) for value in node["enum"]):
            kinds = ["string"]
        else:
            return node | {"anyOf": _ANYTHING}
    if "array" in kinds and "prefixItems" not in node:
        node.setdefault("items", {"anyOf": _ANYTHING})
    return node | {"type": kinds[0] if len(kinds) == 1 else kinds} if kinds else node


def fault(schema: Schema, value: Any) -> str:
    """What is wrong with `value`, or nothing. The first call imports a slow library."""
    from jsonschema.exceptions import best_match

    try:
        error = best_match(_validator(json.dumps(schema)).iter_errors(value))
    except Exception as broken:  # a keyword with a value that makes no sense
        return f"The tool's own schema cannot be used ({shorten(str(broken), 100)})."
    if error is None:
        return ""
    where = ".".join(map(str, error.absolute_path))
    return shorten(f"{where}: {error.message}" if where else error.message, 300)


@lru_cache(maxsize=256)
def _validator(schema: str) -> Any:
    from jsonschema import Draft202012Validator
    from referencing import Registry

    return Draft202012Validator(json.loads(schema), registry=Registry())


def for_decoding(node: Any) -> Schema:
    """The part of a mended schema that every grammar compiler handles."""
    if not isinstance(node, dict):
        return {"type": "string"}
    if "const" in node or node.get("enum"):
        return {"enum": [node["const"]] if "const" in node else node["enum"]}
    if choices := node.get("anyOf") or node.get("oneOf") or (node.get("allOf") or ())[:1]:
        return {"anyOf": [for_decoding(choice) for choice in choices]}
    kind = node.get("type", "string")
    if isinstance(kind, list):
        return {"anyOf": [for_decoding(node | {"type": one}) for one in kind]}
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
        return "|".join(json.dumps(value, ensure_ascii=False) for value in node.get("enum") or [node.get("const")])
    if choices := node.get("anyOf") or node.get("oneOf"):
        return "any" if choices == _ANYTHING else "|".join(map(signature, choices))
    if node.get("type") == "array":
        return f"[{signature(node.get('items'))}]"
    if "properties" not in node:
        return "|".join(kind) if isinstance(kind := node.get("type", "any"), list) else str(kind)
    fields = []
    for name, value in node["properties"].items():
        about = shorten(str(value.get("description") or ""), 200) if isinstance(value, dict) else ""
        optional = "" if name in node.get("required", ()) else "?"
        fields.append(f"{name}{optional}: {signature(value)}" + (f" ({about})" if about else ""))
    return "{" + ", ".join(fields) + "}"


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]
