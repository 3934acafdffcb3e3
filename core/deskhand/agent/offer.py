"""Which of an agent's tools and skills its model is told about, and where in the prompt."""

from collections.abc import Mapping, Sequence

from deskhand.agent.budget import Budget
from deskhand.agent.planning import follow_ups
from deskhand.agent.planning.names import FileWords
from deskhand.models.interface import ToolSpec
from deskhand.protocol.base import Value
from deskhand.protocol.records import Offered
from deskhand.protocol.tools import SkillInfo
from deskhand.run.context import RunContext
from deskhand.system import resources
from deskhand.tools import router
from deskhand.tools.router import Router
from deskhand.tools.tool import Tool

# Shares of the room in the context.
TOOL_SHARE = 0.35
SKILL_SHARE = 0.12

# With less room than this, in tokens, the router's later choices are not described.
ROOM_FOR_MORE_TOOLS = 4000
ROOM_FOR_MORE_SKILLS = 2000


class Offer(Value):
    agent: str = ""
    declared: tuple[ToolSpec, ...] = ()
    guide: str = ""  # for the system prompt
    more_tools: Mapping[str, str] = {}  # the lines for those that the router may bring up later, by name
    more_skills: Mapping[str, str] = {}
    system: str = "system"  # the name of the system prompt


async def make(
    chooser: Router,
    context: RunContext,
    budget: Budget,
    *,
    tools: Mapping[str, Tool],
    team_tools: Sequence[Tool],
    skills: Sequence[SkillInfo],
) -> tuple[Offer, Tool | None]:
    """The offer, and the tool that finds the rest if there is too much to declare."""
    agent = context.agent.name
    skill_lines = {skill.name: f"- {skill.name}: {skill.description}" for skill in skills}
    specs = [tool.spec for tool in tools.values()]
    many_tools = len(tools) > router.ALL_UP_TO or budget.tool_size(specs) > TOOL_SHARE * budget.room
    skill_tokens = budget.tokens("".join(skill_lines.values()))
    many_skills = len(skills) > router.ALL_UP_TO or skill_tokens > SKILL_SHARE * budget.room
    if not (many_tools or many_skills):
        return Offer(agent, tuple(specs), _guide(specs, skill_lines)), None

    routed_tools = {name: tool for name, tool in tools.items() if tool.server} if many_tools else {}
    routed_skills = skills if many_skills else []
    if routed_tools or routed_skills:
        await _route(chooser, context, list(routed_tools.values()), routed_skills)

    declared = _declared(context, budget, tools, team_tools, routed_tools)
    undeclared = {name: tool for name, tool in tools.items() if tool.spec not in declared}
    finder = chooser.finder(undeclared, routed_skills)
    declared += [finder.spec, router.USE]

    tool_lines = {name: tool.spec.line for name, tool in undeclared.items()}
    offer = Offer(
        agent,
        tuple(declared),
        guide=_guide(declared, {} if many_skills else skill_lines),
        more_tools=tool_lines if budget.room > ROOM_FOR_MORE_TOOLS else {},
        more_skills=skill_lines if many_skills and budget.room > ROOM_FOR_MORE_SKILLS else {},
    )
    return offer, finder


async def _route(chooser: Router, context: RunContext, tools: Sequence[Tool], skills: Sequence[SkillInfo]) -> None:
    """Records the router's choice for this turn, unless that was done before a wait."""
    agent = context.agent.name
    if any(offered.agent == agent for offered in context.own_turn.all(Offered)):
        return
    followed = follow_ups.followed_turns(context.visible_turns)
    query = follow_ups.with_context(context.own_turn.asked_text, followed, FileWords()).whole
    await context.record(await chooser.choose(agent, query, tools, skills))


def _declared(
    context: RunContext,
    budget: Budget,
    tools: Mapping[str, Tool],
    team_tools: Sequence[Tool],
    routed: Mapping[str, Tool],
) -> list[ToolSpec]:
    """As many as fit of the team's tools, the router's first choice and the built-in ones, in that order of need."""
    first_choice = _first_choice(context)
    wanted = [*team_tools, *(routed[name] for name in first_choice if name in routed)]
    wanted += [tool for name, tool in tools.items() if name not in routed and tool not in wanted]

    declared: list[ToolSpec] = []
    for tool in wanted:
        if not declared or budget.tool_size([*declared, tool.spec]) <= TOOL_SHARE * budget.room:
            declared.append(tool.spec)
    # The router's choice comes last, as it is the first part of the prompt in which chats differ.
    return sorted(declared, key=lambda spec: spec.name in first_choice)


def _first_choice(context: RunContext) -> tuple[str, ...]:
    for turn in context.visible_turns:
        for offered in turn.all(Offered):
            if offered.agent == context.agent.name:
                return offered.tools
    return ()


def _guide(declared: Sequence[ToolSpec], skill_lines: Mapping[str, str]) -> str:
    parts = []
    if declared:
        parts.append(resources.prompt("using_tools"))
    if skill_lines:
        parts.append(resources.prompt("skills", skills="\n".join(skill_lines.values())))
    return "\n\n".join(parts)
