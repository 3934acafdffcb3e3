"""Merges streamed pieces of tool calls. Providers differ in which of id, index and name each piece has."""

import json
from dataclasses import dataclass
from typing import Any

from deskhand.models.endpoints.surrogates import joined
from deskhand.models.interface import ToolCall, tool_call


@dataclass
class _Partial:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: str = ""
    extra: Any = None


class CallFragments:
    def __init__(self) -> None:
        self._calls: list[_Partial] = []
        self.characters = 0  # of all names and arguments so far

    def add(self, fragment: dict[str, Any]) -> None:
        function = fragment.get("function") or {}
        name = function.get("name") or ""
        call_id = fragment.get("id") or ""
        call = self._call_of(call_id, fragment.get("index"), name)
        call.id = call.id or call_id
        call.extra = fragment.get("extra_content") or call.extra
        if name != call.name:  # some repeat the name with every piece, and some send it in pieces
            call.name += name

        arguments = function.get("arguments")
        if arguments is None:
            arguments = ""
        elif not isinstance(arguments, str):
            arguments = json.dumps(arguments)
        call.arguments += arguments
        self.characters += len(name) + len(arguments)

    def calls(self, *, cut_off: bool = False) -> tuple[ToolCall, ...]:
        written = [call for call in self._calls if call.name or call.arguments]
        if cut_off and written and not written[-1].arguments:
            written.pop()  # it would pass for a call that needs no arguments
        return tuple(tool_call(joined(call.name), joined(call.arguments), call.id, call.extra) for call in written)

    def _call_of(self, call_id: str, index: int | None, name: str) -> _Partial:
        """The call that a fragment belongs to: by id, then by index, else the latest. Or a new one."""
        candidates = [call for call in self._calls if index is None or call.index in (index, None)]
        for call in reversed(candidates):
            if call_id and call.id == call_id:
                return call
        if candidates:
            latest = candidates[-1]
            has_other_id = call_id and latest.id
            names_the_next = name and latest.name and _is_complete(latest)
            if not (has_other_id or names_the_next):
                return latest
        self._calls.append(_Partial(index))
        return self._calls[-1]


def _is_complete(call: _Partial) -> bool:
    return call.arguments.rstrip().endswith("}") and not tool_call("", call.arguments).fault
