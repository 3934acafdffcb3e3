"""Chooses among many tools and skills, so that a prompt holds only the relevant few.

A conversation's first choice is declared to the model and never changes, which keeps the cached prefix valid.
Later choices are described at the end of the prompt, and called through use_tool.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.inference.encoders.access import Encoders
from deskhand.middleware.base import Result, ToolUse
from deskhand.models.interface import ToolCall, ToolSpec, tool_call
from deskhand.protocol.base import Message
from deskhand.protocol.records import Arguments, Offered
from deskhand.protocol.tools import WITHIN_CHAT, SkillInfo
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, summary_only

ALL_UP_TO = 22  # with no more than these, nothing is routed
FEW = 8
FEW_SKILLS = 5
FIND = "find_tools"
USE = ToolSpec(
    "use_tool",
    "Call a tool that find_tools or a message described.",
    parameters("name", "arguments", name="", arguments={"type": "object"}),
)


class Router:
    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders

    async def choose(self, agent: str, query: str, tools: Sequence[Tool], skills: Sequence[SkillInfo]) -> Offered:
        best_tools = await self._encoders.rank(query, _described(tools), FEW)
        best_skills = await self._encoders.rank(query, _described(skills), FEW_SKILLS)
        return Offered(
            agent,
            tools=tuple(tools[position].name for position in best_tools),
            skills=tuple(skills[position].name for position in best_skills),
        )

    def finder(self, tools: Mapping[str, Tool], skills: Sequence[SkillInfo]) -> Tool:
        """The tool with which a model looks among those that it was not told about."""

        async def run(use: ToolUse) -> Result:
            found = await self.choose("", use.arguments["need"], list(tools.values()), skills)
            lines = [tools[name].spec.line for name in found.tools]
            lines += [
                f"- The skill {skill.name}: {skill.description}" for skill in skills if skill.name in found.skills
            ]
            return Result("\n".join(lines), untrusted=any(tools[name].server for name in found.tools))

        return Tool(
            name=FIND,
            description="There are more tools and skills. Find them by saying in English what you need.",
            schema=parameters("need", need=""),
            access=WITHIN_CHAT,
            run=run,
            preview=summary_only(_find_summary),
        )


def direct(call: ToolCall) -> ToolCall:
    """A call through use_tool, as the call that it stands for."""
    if call.name != USE.name or call.fault:
        return call
    inner = tool_call(call.arguments.get("name"), call.arguments.get("arguments"))
    return replace(inner, id=call.id, extra=call.extra)


def _described(candidates: Sequence[Tool | SkillInfo]) -> list[str]:
    return [f"{candidate.name}: {candidate.description}" for candidate in candidates]


def _find_summary(arguments: Arguments) -> Message:
    return message("tool.find_tools.summary", "Look for a tool: {need}", need=arguments["need"])
