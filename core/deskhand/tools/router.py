"""Chooses among many tools and skills, so that a prompt holds only the relevant few.

A conversation's first choice is declared to the model and never changes, which keeps the cached prefix valid.
Later choices are described at the end of the prompt, and called through use_tool.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from deskhand.inference.encoders.access import Encoders
from deskhand.middleware.base import Result
from deskhand.models.interface import ToolCall, ToolSpec, tool_call
from deskhand.protocol.records import Offered
from deskhand.protocol.tools import SkillInfo
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, Use, says

ALL_UP_TO, FEW, FEW_SKILLS = 22, 8, 5
EVIDENT = 0.55  # the cosine between a question and a description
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
        best_tools = await self._encoders.rank(query, [f"{tool.name}: {tool.description}" for tool in tools], FEW)
        best_skills = await self._encoders.rank(query, [f"{one.name}: {one.description}" for one in skills], FEW_SKILLS)
        return Offered(agent, tuple(tools[at].name for at in best_tools), tuple(skills[at].name for at in best_skills))

    async def warm_up(self) -> None:
        await self._encoders.likeness("tool", [])

    async def evident(self, query: str, tools: Sequence[ToolSpec]) -> tuple[str, ...]:
        """The tool that a question all but names, if there is one."""
        order = "" if query.rstrip().endswith(("?", "？")) else "_".join(query.casefold().split()[:8])
        if named := [tool.name for tool in tools if order.startswith(f"{tool.name.casefold()}_")]:  # "Run Python to…"
            return (max(named, key=len),)
        scores = await self._encoders.likeness(query, [f"{tool.name}: {tool.description}" for tool in tools])
        best = max(range(len(tools)), key=scores.__getitem__)
        return (tools[best].name,) if scores[best] >= EVIDENT else ()

    def finder(self, tools: Mapping[str, Tool], skills: Sequence[SkillInfo]) -> Tool:
        async def run(use: Use) -> Result:
            found = await self.choose("", use.arguments["need"], list(tools.values()), skills)
            lines = [tools[name].spec.line for name in found.tools]
            lines += [f"- The skill {one.name}: {one.description}" for one in skills if one.name in found.skills]
            return Result("\n".join(lines), untrusted=any(tools[name].server for name in found.tools))

        about = "There are more tools and skills. Find them by saying in English what you need."
        return Tool(FIND, about, parameters("need", need=""), run, says("Look for a tool: {need}"), confined=True)


def direct(wish: ToolCall) -> ToolCall:
    """A call through use_tool, as the call that it stands for."""
    if wish.name != USE.name or wish.fault:
        return wish
    inner = tool_call(wish.arguments.get("name"), wish.arguments.get("arguments"))
    return replace(inner, id=wish.id, extra=wish.extra)
