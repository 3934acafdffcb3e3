"""An agent's YAML text as a checked AgentSpec. Every error names its line."""

import contextlib
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec

from deskhand.protocol.agents import AgentSpec, Node
from deskhand.protocol.base import DeskhandError
from deskhand.system.text import unfenced
from deskhand.teams.validation import Fault, Place, faults

MAX_LENGTH, MAX_VALUES, MAX_DEPTH = 500_000, 20_000, 30
_LISTS = ("collections", "tools", "skills", "guardrails", "members")
_QUESTION_MARK = "\U0010fffd"  # stands in while parsing: PyYAML refuses {ask: Why?}, which YAML allows
_USER_KEYS = ("nodes", "state")  # whose own keys are names, and keep their case


@lru_cache(maxsize=256)
def parse(text: str, source: str = "The agent") -> AgentSpec:
    import yaml

    def error(line: int, message: str) -> DeskhandError:
        return DeskhandError("input", f"{source}, line {line}: {message.rstrip('.')}.")

    if len(text) > MAX_LENGTH:
        raise DeskhandError("input", f"{source} has over {MAX_LENGTH:,} characters.")
    reader = _Reader()
    try:
        root = yaml.compose(unfenced(text).replace("\xa0", " ").replace("?", _QUESTION_MARK), yaml.BaseLoader)
        data = reader.value(root, ()) if root else None
        if not isinstance(data, dict):
            raise Fault((), "It must have lines such as “name: Helper”")
        for place, node in _graph_nodes(data, ()):  # msgspec's paths leave out a mapping's keys
            _convert(node, Node, place)
        spec: AgentSpec = _convert(data, AgentSpec, ())
        for fault in faults(spec, ()):
            raise fault
    except yaml.YAMLError as broken:
        mark, problem = getattr(broken, "problem_mark", None), getattr(broken, "problem", None) or str(broken)
        hint = "; put text with a colon in quotes" if "mapping values" in problem else ""
        hint = "; indent with spaces, not tabs" if "\\t" in problem else hint
        hint = "; put * in quotes" if "alias" in str(broken) else hint
        raise error(mark.line + 1 if mark else 1, problem + hint) from broken
    except RecursionError as broken:
        raise error(1, "It is nested too deeply") from broken
    except Fault as fault:
        known = (fault.place[:size] for size in range(len(fault.place), -1, -1))
        raise error(
            next((reader.lines[place] for place in known if place in reader.lines), 1), fault.message
        ) from fault
    return spec


def as_text(spec: AgentSpec) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        pass

    Dumper.add_representer(
        str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
    )
    return yaml.dump(
        json.loads(msgspec.json.encode(spec)), Dumper=Dumper, allow_unicode=True, sort_keys=False, width=110
    )


class _Reader:
    """Values stay text until their field says otherwise, so that `name: 2024` and `equals: no` mean what they say."""

    def __init__(self) -> None:
        self.lines: dict[Place, int] = {}

    def value(self, node: Any, place: Place) -> Any:
        self.lines.setdefault(place, node.start_mark.line + 1)
        if len(self.lines) > MAX_VALUES or len(place) > MAX_DEPTH:  # aliases can multiply a small file
            raise Fault(place, f"It has over {MAX_VALUES:,} values, or is nested over {MAX_DEPTH} deep")
        if node.id == "sequence":
            return [self.value(item, (*place, at)) for at, item in enumerate(node.value)]
        if node.id == "mapping":
            return self._mapping(node, place)
        if "arguments" in place and not node.style:
            with contextlib.suppress(ValueError):
                return json.loads(node.value)
        return None if not node.style and node.value in ("", "~", "null") else node.value.replace(_QUESTION_MARK, "?")

    def _mapping(self, node: Any, place: Place) -> dict[str, Any]:
        own, found = "arguments" in place or bool(place and place[-1] in _USER_KEYS), dict[str, Any]()
        for name, item in node.value:
            key = name.value if own or name.id != "scalar" else name.value.strip().lower()
            if name.id != "scalar":
                raise Fault(place, "Put text that begins with {{ in quotes")
            key = key.replace(_QUESTION_MARK, "?")
            self.lines[*place, key] = name.start_mark.line + 1
            if key in found:
                raise Fault((*place, key), f"“{key}” is given twice")
            found[key] = value = self.value(item, (*place, key))
            if isinstance(value, str) and not own and key in _LISTS:
                found[key] = [part.strip() for part in re.split("[,，]", value) if part.strip()]
            elif isinstance(value, str) and not own and key == "team":
                found[key] = value.lower()
        return {key: value for key, value in found.items() if value is not None or "arguments" in place}


def _graph_nodes(data: dict[str, Any], place: Place) -> Iterator[tuple[Place, Any]]:
    if isinstance(graph := data.get("graph"), dict) and isinstance(nodes := graph.get("nodes"), dict):
        yield from (((*place, "graph", "nodes", name), node) for name, node in nodes.items())
    for at, member in enumerate(members if isinstance(members := data.get("members"), list) else ()):
        if isinstance(member, dict):
            yield from _graph_nodes(member, (*place, "members", at))


def _convert(data: Any, shape: type, place: Place) -> Any:
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        message, _, path = str(error).partition(" - at `$")
        place += tuple(name or int(index) for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", path))
        if unknown := re.search(r"unknown field `(.*)`", message):
            raise Fault((*place, unknown[1]), f"“{unknown[1]}” is not a setting") from error
        if missing := re.search(r"required field `(.*)`", message):
            raise Fault(place, f"“{missing[1]}” is missing") from error
        raise Fault(place, f"“{place[-1] if place else ''}” is not valid: {message}") from error
