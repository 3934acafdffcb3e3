"""Merges streamed pieces of tool calls. Providers differ in which of id, index and name each piece has."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from deskhand.models.interface import ToolCall, tool_call


@dataclass
class _Partial:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extra: Any = None


class CallFragments:
    def __init__(self) -> None:
        self._calls: list[_Partial] = []

    def add(self, fragment: dict[str, Any]) -> None:
        function = fragment.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments")
        call = self._owner(fragment.get("id") or "", fragment.get("index"), name)
        call.id, call.extra = call.id or fragment.get("id") or "", fragment.get("extra_content") or call.extra
        if name != call.name:  # some repeat the name with every piece, and some send it in pieces
            call.name += name
        if arguments is not None:
            call.arguments.append(arguments if isinstance(arguments, str) else msgspec.json.encode(arguments).decode())

    def calls(self) -> tuple[ToolCall, ...]:
        whole = (call for call in self._calls if call.name or "".join(call.arguments))
        return tuple(tool_call(call.name, "".join(call.arguments), call.id, call.extra) for call in whole)

    def _owner(self, id: str, index: int | None, name: str) -> _Partial:
        near = [call for call in self._calls if index is None or call.index in (index, None)]
        if known := [call for call in near if id and call.id == id]:
            return known[-1]
        if not near or (id and near[-1].id) or (name and near[-1].name and _is_complete(near[-1])):
            self._calls.append(_Partial(index))
            return self._calls[-1]
        return near[-1]


def _is_complete(call: _Partial) -> bool:
    text = "".join(call.arguments).strip()
    return text.endswith("}") and not tool_call("", text).fault
