"""What an agent works with in one turn: its tools, what its model is told of them, and its instructions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from deskhand.agent import offer
from deskhand.agent.budget import Budget
from deskhand.agent.notes import note_once
from deskhand.agent.offer import Offer
from deskhand.common.messages import message, sentences
from deskhand.middleware.chain import Model
from deskhand.protocol.records import Planned
from deskhand.run.context import RunContext
from deskhand.system import resources
from deskhand.tools.tool import Tool, is_given
from deskhand.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Equipment:
    tools: Mapping[str, Tool]  # all that it may call
    offer: Offer
    instructions: str
    temperature: float | None
    focused: bool = False  # it has only to read the passages: see `focus`
    is_brief: bool = False  # its answer is ended after a few sentences


async def equip(toolbox: Toolbox, context: RunContext, budget: Budget, team_tools: Sequence[Tool] = ()) -> Equipment:
    await _wait_for_servers(toolbox, context)
    skills = await toolbox.skill_tools.given(context)
    tools = {tool.name: tool for tool in team_tools}
    tools |= await toolbox.given(context.agent.tools, skills)

    useful = await toolbox.worth_offering(tools, skills, context)
    loadable_skills = skills if toolbox.skill_tools.load.name in useful else []
    made, finder = await offer.make(
        toolbox.router, context, budget, tools=useful, team_tools=team_tools, skills=loadable_skills
    )
    if finder:
        tools[finder.name] = finder
    return Equipment(tools, made, await _instructions(toolbox, context), context.agent.temperature)


async def for_reading(toolbox: Toolbox, context: RunContext, model: Model) -> Equipment:
    """No tools. A small model copies best without sampling, but one that reasons first may then go round in circles."""
    is_small = not await model.calls_tools()
    temperature = context.agent.temperature
    if temperature is None and is_small:
        temperature = 0
    plan = context.own_turn.last(Planned)
    is_brief = bool(is_small and plan and plan.need != "files")
    return Equipment({}, Offer(), await _instructions(toolbox, context), temperature, focused=True, is_brief=is_brief)


async def for_talking(toolbox: Toolbox, context: RunContext) -> Equipment:
    """The whole conversation, and no tools."""
    no_offer = Offer(system="talking_system")
    return Equipment({}, no_offer, await _instructions(toolbox, context), context.agent.temperature)


async def _wait_for_servers(toolbox: Toolbox, context: RunContext) -> None:
    """The user is told of those that do not start, but not in every turn."""
    recent_turns = context.history[-2:]
    problems = []
    if names := await toolbox.servers_for(context.agent.tools):
        context.working("connecting")
        for server in await toolbox.servers.started(names):
            if server.state != "ready" and not server.offer.tools:
                missing = message("agent.server_down", "The tools of {server} are not available.", server=server.name)
                why = server.problem or message("agent.server_starting", "It is still starting.")
                problems.append(sentences(missing, why))
    if context.agent.tools and toolbox.servers.problem:
        problems.append(toolbox.servers.problem)
    for problem in problems:
        await note_once(context, problem, within=recent_turns)


async def _instructions(toolbox: Toolbox, context: RunContext) -> str:
    """With the remembered facts, for an agent that may add to them."""
    instructions = context.agent.instructions
    if context.origin == "caller" or not is_given(toolbox.memory.tool.name, context.agent.tools):
        return instructions
    facts = await toolbox.memory.facts.all()
    if not facts:
        return instructions
    listed = "\n".join(f"- {fact}" for fact in facts.values())
    return f"{instructions}\n\n{resources.prompt('facts', facts=listed)}"
