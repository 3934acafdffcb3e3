"""Which of an agent's tools and skills its model is told about, and where in the prompt."""

from collections.abc import Mapping

from deskhand.agent import intent
from deskhand.agent.budget import Budget
from deskhand.agent.thread import Thread
from deskhand.models.interface import ToolSpec
from deskhand.protocol.base import Value
from deskhand.protocol.records import Offered
from deskhand.system import resources
from deskhand.tools import router
from deskhand.tools.tool import Tool
from deskhand.tools.toolbox import Toolbox

TOOL_SHARE, SKILL_SHARE = 0.35, 0.12  # of the room in the context


class Offer(Value):
    agent: str = ""
    declared: tuple[ToolSpec, ...] = ()
    guide: str = ""  # for the system prompt
    more_tools: Mapping[str, str] = {}  # the lines for those that the router may bring up later, by name
    more_skills: Mapping[str, str] = {}


async def make(toolbox: Toolbox, place: Thread, tools: dict[str, Tool], budget: Budget) -> Offer:
    """Adds find_tools to `tools` if they are many."""
    useful = await toolbox.worth_offering(tools, place)
    skills = {skill.name: f"- {skill.name}: {skill.description}" for skill in place.skills if "load_skill" in useful}
    room = TOOL_SHARE * budget.room
    many_tools = len(useful) > router.ALL_UP_TO or budget.tool_size(tool.spec for tool in useful.values()) > room
    many_skills = len(skills) > router.ALL_UP_TO or budget.tokens("".join(skills.values())) > SKILL_SHARE * budget.room
    declared, optional = [tool.spec for tool in useful.values()], dict[str, Tool]()
    if many_tools or many_skills:
        optional = {name: tool for name, tool in useful.items() if tool.server and many_tools}
        routed = [skill for skill in place.skills if many_skills and skill.name in skills]
        if (optional or routed) and not any(offered.agent == place.agent for offered in place.own.all(Offered)):
            query = f"{place.own.asked_text} {intent.followed_up(intent.questions(place.turns))}"
            await place.record(await toolbox.router.choose(place.agent, query, list(optional.values()), routed))
        first = next((one.tools for turn in place.turns for one in turn.all(Offered) if one.agent == place.agent), ())
        wanted = [*place.actor.team_tools, *(optional[name] for name in first if name in optional)]
        wanted += [tool for name, tool in useful.items() if name not in optional and tool not in wanted]
        # The router's choice comes last, as it is the first part of the prompt in which chats differ.
        declared = sorted(_fitting([tool.spec for tool in wanted], budget, room), key=lambda spec: spec.name in first)
        optional = {name: tool for name, tool in useful.items() if tool.spec not in declared}
        tools[router.FIND] = toolbox.router.finder(optional, routed)
        declared += [tools[router.FIND].spec, router.USE]
    guide = [resources.prompt("using_tools")] * bool(declared)
    guide += [resources.prompt("skills", skills="\n".join(skills.values()))] * bool(skills and not many_skills)
    lines = {name: tool.spec.line for name, tool in optional.items() if budget.room > 4000}
    return Offer(
        place.agent, tuple(declared), "\n\n".join(guide), lines, skills if many_skills and budget.room > 2000 else {}
    )


def _fitting(specs: list[ToolSpec], budget: Budget, room: float) -> list[ToolSpec]:
    kept: list[ToolSpec] = []
    for spec in specs:
        if budget.tool_size([*kept, spec]) <= room or not kept:
            kept.append(spec)
    return kept
