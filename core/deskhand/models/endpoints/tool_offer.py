"""Which tools a server takes, and in what form. What it refuses is found by trying."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.models.endpoints import tool_schemas
from deskhand.models.interface import NoToolsError, ToolSpec
from deskhand.protocol.base import Text
from deskhand.system.schemas import parameters

Tools = tuple[ToolSpec, ...]
Trial = Callable[[Tools], Awaitable[bool]]  # whether the server takes a tiny request with these tools

_SIMPLEST_TOOL = ToolSpec("echo", "Repeats a text.", parameters("text", text=""))
# As in "tools[3]", "tools.3" and Gemini's "tools[0].function_declarations[3]".
_POSITION = re.compile(r"(?:function_declarations|tools)[\[.](\d+)(?!\]\.function_declarations)")


@dataclass(frozen=True)
class ToolOffer:
    """The tools that a server refused as they are. Once a tool has changed, it is tried anew."""

    simplified: Tools = ()
    left_out: Tools = ()

    def sent(self, tools: Tools, rejected_keywords: Sequence[str]) -> Tools:
        sent = []
        for tool in self.remaining(tools):
            if tool in self.simplified:
                tool = _plain(tool)
            if rejected_keywords:
                tool = replace(tool, schema=tool_schemas.without(tool.schema, rejected_keywords))
            sent.append(tool)
        return tuple(sent)

    def remaining(self, tools: Tools) -> Tools:
        return tuple(tool for tool in tools if tool not in self.left_out)

    def after_refusal_of(self, refused: Tools) -> "ToolOffer":
        """A tool is first simplified, and left out if that does not help."""
        hopeless = tuple(tool for tool in refused if tool in self.simplified or _plain(tool) == tool)
        return ToolOffer(simplified=self.simplified + refused, left_out=self.left_out + hopeless)

    def notes(self, tools: Tools, server: str) -> Iterator[Text]:
        for tool in tools:
            if tool in self.left_out:
                yield message(
                    "model.tool_left_out",
                    "{server} refuses the tool {tool}, so it was left out.",
                    server=server,
                    tool=tool.name,
                )
            elif tool in self.simplified:
                yield message(
                    "model.tool_simplified",
                    "{server} refuses part of the schema of the tool {tool}, so it got a simpler one.",
                    server=server,
                    tool=tool.name,
                )


def named_in(error: str, tools: Tools) -> Tools:
    """The tools that an error points at, by their position or by their name in quotes."""
    positions = {int(position) for position in _POSITION.findall(error)}
    quoted = set(re.findall(r"""['"`]([\w-]+)(?=\\?['"`])""", error))
    return tuple(tool for position, tool in enumerate(tools) if position in positions or tool.name in quoted)


async def refused_among(tools: Tools, is_taken: Trial) -> Tools:
    """The tools that the server refuses, if tools are the trouble. Raises NoToolsError if it takes none at all."""
    if await is_taken((_plain(_SIMPLEST_TOOL),)):
        return await _by_halving(tools, is_taken)
    if await is_taken(()):
        raise NoToolsError
    return ()


async def _by_halving(tools: Tools, is_taken: Trial) -> Tools:
    if await is_taken(tools):
        return ()
    if len(tools) == 1:
        return tools
    half = len(tools) // 2
    return await _by_halving(tools[:half], is_taken) + await _by_halving(tools[half:], is_taken)


def _plain(tool: ToolSpec) -> ToolSpec:
    return replace(tool, schema=tool_schemas.plain(tool.schema))
