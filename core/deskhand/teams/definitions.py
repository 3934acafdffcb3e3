"""An agent's YAML text as a checked AgentSpec. Every error names its line."""

import contextlib
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from deskhand.common.messages import message
from deskhand.common.sampling import checked_effort, checked_temperature
from deskhand.protocol.agents import AgentSpec, Node
from deskhand.protocol.base import DeskhandError, Text
from deskhand.system.text import unfenced
from deskhand.teams.validation import Fault, KeyPath, validate

T = TypeVar("T")

MAX_LENGTH = 500_000
MAX_VALUES = 20_000
MAX_DEPTH = 30
LINE_WIDTH = 110
_UNNAMED = message("agent_file.the_agent", "The agent")
_QUESTION_MARK = "\U0010fffd"  # stands in while parsing: PyYAML refuses {ask: Why?}, which YAML allows
_NULLS = ("", "~", "null")
_LIST_SETTINGS = ("collections", "tools", "skills", "guardrails", "members")
_SAMPLING_CHECKS = {"temperature": checked_temperature, "effort": checked_effort}
_KEYED_BY_NAMES = ("nodes", "state")  # their keys are the user's names, not settings
_PATH_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")  # in msgspec's errors: $.members[0].name


@lru_cache(maxsize=256)
def parse(text: str, source: Text = _UNNAMED) -> AgentSpec:
    """`source` names the text in an error."""
    import yaml

    if len(text) > MAX_LENGTH:
        cause = message("agent_file.too_long", "{source} has over {most:,} characters.", source=source, most=MAX_LENGTH)
        raise DeskhandError("input", cause)
    prepared = unfenced(text).replace("\xa0", " ").replace("?", _QUESTION_MARK)
    reader = _Reader()
    try:
        root = yaml.compose(prepared, yaml.BaseLoader)
        return _spec(reader.value(root, path=()) if root else None)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        raise _error(source, line, Fault((), _syntax_problem(error))) from error
    except RecursionError as error:
        fault = Fault((), message("agent_file.too_deep", "It is nested too deeply"))
        raise _error(source, line=1, fault=fault) from error
    except Fault as fault:
        raise _error(source, reader.line_of(fault.path), fault) from fault


def as_text(spec: AgentSpec) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        """Our own, so that the representer below is not added to every user of the library."""

    def represent_text(dumper: Dumper, text: str) -> yaml.ScalarNode:
        return dumper.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)

    Dumper.add_representer(str, represent_text)
    data = json.loads(msgspec.json.encode(spec))
    return yaml.dump(data, Dumper=Dumper, allow_unicode=True, sort_keys=False, width=LINE_WIDTH)


class _Reader:
    """Turns YAML nodes into plain data, and notes the line of each value.

    Values stay text until their field says otherwise, so that `name: 2024` and `equals: no` mean what they say.
    """

    def __init__(self) -> None:
        self._lines: dict[KeyPath, int] = {}

    def line_of(self, path: KeyPath) -> int:
        """For a value that is not in the file, the line of the nearest one around it."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    def value(self, node: Any, path: KeyPath) -> Any:
        self._lines.setdefault(path, node.start_mark.line + 1)
        if len(self._lines) > MAX_VALUES or len(path) > MAX_DEPTH:  # aliases can multiply a small file
            text = message(
                "agent_file.too_large",
                "It has over {values:,} values, or is nested over {depth} deep",
                values=MAX_VALUES,
                depth=MAX_DEPTH,
            )
            raise Fault(path, text)
        if node.id == "sequence":
            return [self.value(item, (*path, index)) for index, item in enumerate(node.value)]
        if node.id == "mapping":
            return self._mapping(node, path)
        return _scalar(node, path)

    def _mapping(self, node: Any, path: KeyPath) -> dict[str, Any]:
        in_arguments = "arguments" in path
        keyed_by_names = len(path) > 0 and path[-1] in _KEYED_BY_NAMES
        keys_are_settings = not in_arguments and not keyed_by_names
        mapping: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if key_node.id != "scalar":  # an unquoted {{slot}} reads as a mapping whose key is a mapping
                raise Fault(path, message("agent_file.quote_braces", "Put text that begins with {{{{ in quotes"))
            key = key_node.value.replace(_QUESTION_MARK, "?")
            if keys_are_settings:
                key = key.strip().lower()
            self._lines[*path, key] = key_node.start_mark.line + 1
            if key in mapping:
                raise Fault((*path, key), message("agent_file.key_twice", "“{key}” is given twice", key=key))
            value = self.value(value_node, (*path, key))
            mapping[key] = _setting(key, value, (*path, key)) if keys_are_settings else value
        if in_arguments:
            return mapping
        return {key: value for key, value in mapping.items() if value is not None}


def _scalar(node: Any, path: KeyPath) -> Any:
    is_plain = not node.style  # neither quoted nor a block
    if is_plain and "arguments" in path:  # a tool may want a number or a boolean
        with contextlib.suppress(ValueError):
            return json.loads(node.value)
    if is_plain and node.value in _NULLS:
        return None
    return node.value.replace(_QUESTION_MARK, "?")


def _setting(key: str, value: Any, path: KeyPath) -> Any:
    """Accepts a list that is written with commas, a decimal comma, and a choice in any letter case."""
    if value is not None and key in _SAMPLING_CHECKS:
        try:
            return _SAMPLING_CHECKS[key](value)
        except DeskhandError as error:
            raise Fault(path, error.problem.cause, has_full_stop=True) from error
    if isinstance(value, str) and key in _LIST_SETTINGS:
        return [part.strip() for part in re.split("[,，]", value) if part.strip()]
    if isinstance(value, str) and key == "team":
        return value.lower()
    return value


def _spec(data: Any) -> AgentSpec:
    if not isinstance(data, dict):
        raise Fault((), message("agent_file.not_a_mapping", "It must have lines such as “name: Helper”"))
    for path, node in _graph_nodes(data, path=()):  # first and singly: msgspec's paths leave out a mapping's keys
        _convert(node, Node, path)
    spec = _convert(data, AgentSpec, path=())
    validate(spec)
    return spec


def _graph_nodes(data: dict[str, Any], path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """Yields the nodes of an agent's graph and of its members' graphs, each after its path."""
    graph = data.get("graph")
    if isinstance(graph, dict) and isinstance(graph.get("nodes"), dict):
        for name, node in graph["nodes"].items():
            yield (*path, "graph", "nodes", name), node
    members = data.get("members")
    if isinstance(members, list):
        for index, member in enumerate(members):
            if isinstance(member, dict):
                yield from _graph_nodes(member, (*path, "members", index))


def _convert(data: Any, shape: type[T], path: KeyPath) -> T:
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        raise _conversion_fault(error, path) from error


def _conversion_fault(error: msgspec.ValidationError, path: KeyPath) -> Fault:
    """msgspec says what is wrong, and where, only in the text of its error."""
    problem, _, location = str(error).partition(" - at `$")
    path += tuple(name or int(index) for name, index in _PATH_STEP.findall(location))
    if unknown := re.search(r"unknown field `(.*)`", problem):
        key = unknown[1]
        return Fault((*path, key), message("agent_file.unknown_setting", "“{key}” is not a setting", key=key))
    if missing := re.search(r"required field `(.*)`", problem):
        return Fault(path, message("agent_file.missing_setting", "“{key}” is missing", key=missing[1]))
    setting = path[-1] if path else ""
    text = message("agent_file.bad_value", "“{key}” is not valid: {problem}", key=setting, problem=problem.rstrip("."))
    return Fault(path, text)


def _syntax_problem(error: Exception) -> Text:
    """Returns PyYAML's words, with a hint for the usual mistakes."""
    problem: str = getattr(error, "problem", None) or str(error)
    if "alias" in str(error):
        return message("agent_file.quote_star", "{problem}; put * in quotes", problem=problem)
    if "\\t" in problem:
        return message("agent_file.no_tabs", "{problem}; indent with spaces, not tabs", problem=problem)
    if "mapping values" in problem:
        return message("agent_file.quote_colon", "{problem}; put text with a colon in quotes", problem=problem)
    return problem.rstrip(".")


def _error(source: Text, line: int, fault: Fault) -> DeskhandError:
    fields = {"source": source, "line": line, "fault": fault.text}
    if fault.has_full_stop:
        return DeskhandError(
            "input", message("agent_file.sentence_at_line", "{source}, line {line}: {fault}", **fields)
        )
    return DeskhandError("input", message("agent_file.fault_at_line", "{source}, line {line}: {fault}.", **fields))
