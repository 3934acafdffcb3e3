"""The ways in which models write a call.

A reader gets the text after the marker that opens a call. It returns the calls there and the text after them, or
raises ValueError if they are malformed or unfinished.
"""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from deskhand.models.formats import arguments
from deskhand.models.interface import ToolCall, tool_call
from deskhand.system.schemas import Schema

Schemas = Mapping[str, Schema]  # by the tool's name
Reader = Callable[[str, Schemas], tuple[list[ToolCall], str]]

# What a model may copy from our description of tools, if that tag is a special token of its vocabulary.
DEFUSED_TAG = "<\u200btool_call>"

_JSON = json.JSONDecoder(strict=False)  # models put real line breaks into strings
_CALL_KEYS = ("name", "type", "id", "arguments", "parameters")
_BEFORE_JSON = re.compile(rf"\s*(```json|```|{DEFUSED_TAG})?\s*")
_MISTRAL_HEAD = re.compile(r"\s*(?P<name>[^\s\[{]+)\s*(\[CALL_ID\](?P<id>[^\[]*))?(\[ARGS\])?")
_FUNCTION = re.compile(r"\s*(<function=)?(?P<name>[^\s<>]+)>")
# A value ends only at a closing tag that the next part of the call follows, so it can hold that tag itself.
_PARAMETER = re.compile(
    r"\s*<parameter=(?P<name>[^>\n]+)>\n?(?P<value>.*?)\n?</parameter>(?=\s*(<parameter=|</function>))", re.DOTALL
)
_FUNCTION_END = re.compile(r"\s*</function>")


def read_json(text: str, schemas: Schemas) -> tuple[list[ToolCall], str]:
    """{"name": "add", "arguments": {"a": 1}}, or a list of these. Llama says "parameters"."""
    value, rest = _json_at_start(text)
    calls = []
    for written in value if isinstance(value, list) else [value]:
        if not isinstance(written, dict) or not isinstance(written.get("name"), str):
            raise ValueError("a call has no name")
        given = written.get("arguments", written.get("parameters"))
        if given is None:  # they may stand beside the name
            given = {key: item for key, item in written.items() if key not in _CALL_KEYS}
        calls.append(made(written["name"], given, schemas, id=str(written.get("id") or "")))
    return calls, rest


def read_mistral(text: str, schemas: Schemas) -> tuple[list[ToolCall], str]:
    """add[CALL_ID]a1b2c3d4e[ARGS]{"a": 1}, where only some models write the id. Nemo writes a list in JSON."""
    head = _MISTRAL_HEAD.match(text)
    if not head:
        return read_json(text, schemas)
    given, rest = _json_at_start(text[head.end() :])
    return [made(head["name"], given, schemas, id=head["id"] or "")], rest


def read_addressed(text: str, schemas: Schemas) -> tuple[list[ToolCall], str]:
    """add {"a": 1}: the recipient of one of gpt-oss's messages, and its body."""
    name, _, body = text.partition(" ")
    given, rest = _json_at_start(body)
    return [made(name, given, schemas)], rest


def read_xml(text: str, schemas: Schemas) -> tuple[list[ToolCall], str]:
    """<function=add><parameter=a>1</parameter></function>, with each tag on a line of its own."""
    function = expect(_FUNCTION, text, 0)
    schema = schemas.get(function["name"], {})
    given = {}
    position = function.end()
    while parameter := _PARAMETER.match(text, position):
        name = parameter["name"]
        given[name] = arguments.from_text(parameter["value"], arguments.of_property(schema, name))
        position = parameter.end()
    end = expect(_FUNCTION_END, text, position).end()
    return [made(function["name"], given, schemas)], text[end:]


def made(name: str, given: Any, schemas: Schemas, id: str = "") -> ToolCall:
    """Through JSON, which refuses what no tool can be sent, such as an infinite number."""
    typed = arguments.typed(given, schemas.get(name, {"type": "object"}))
    return tool_call(name, json.dumps(typed), id)


def expect(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    found = pattern.match(text, position)
    if not found:
        raise ValueError(f"unexpected text at {position}")
    return found


def _json_at_start(text: str) -> tuple[Any, str]:
    value, end = _JSON.raw_decode(text, expect(_BEFORE_JSON, text, 0).end())
    return value, text[end:]
