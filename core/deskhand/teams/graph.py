"""Runs a graph in steps. The route depends only on results, which are in the log, so a restart retraces it."""

from collections import Counter
from functools import partial
from typing import Any

from deskhand.agent import prompt
from deskhand.agent.thread import Thread
from deskhand.common.agents import names
from deskhand.models.interface import ToolCall
from deskhand.protocol.agents import END, AgentSpec, Graph
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Answered, Asked
from deskhand.system import values
from deskhand.teams import state
from deskhand.teams.team import QUESTION, Team, call_once, conclude, members
from deskhand.tools.gate import together

HISTORY_TURNS = 5


async def run(team: Team, spec: AgentSpec, place: Thread) -> Answered:
    graph = spec.graph
    assert graph
    earlier = [f"User: {turn.asked_text}\nAssistant: {turn.answer}" for turn in place.turns[:-1] if turn.answer]
    shared: dict[str, Any] = {"input": place.own.asked_text, "history": earlier[-HISTORY_TURNS:]}
    route, active = _Route(graph), names(graph.start)
    place.working("calling")
    for step in range(1, spec.limits.steps + 1):
        results = await together(partial(_node, team, spec, place, name, step, dict(shared)) for name in active)
        for name, result in zip(active, results, strict=True):
            key = graph.nodes[name].output or name
            shared[key] = state.REDUCERS[graph.state.get(key, "overwrite")](shared.get(key), name, result)
        if not (active := route.after(active, shared)):
            text = state.filled(graph.answer, shared) if graph.answer else "\n\n".join(results)
            return await conclude(team, place, text, "Graph", local=True)
    raise DeskhandError("limit", f"The graph reached its limit of {spec.limits.steps} steps.", "Raise “limits: steps”.")


class _Route:
    """Of the edges from one place, the first that applies is taken. A join's place is all of its nodes."""

    def __init__(self, graph: Graph) -> None:
        self._edges, self._taken = graph.edges, Counter[int]()
        self._arrived: dict[frozenset[str], set[str]] = {frozenset(names(edge.source)): set() for edge in graph.edges}

    def after(self, done: list[str], shared: dict[str, Any]) -> list[str]:
        following = []
        for sources, arrived in self._arrived.items():
            arrived |= sources.intersection(done)
            if arrived != sources:
                continue
            arrived.clear()
            for at, edge in enumerate(self._edges):
                if (
                    set(names(edge.source)) == sources
                    and self._taken[at] != edge.limit
                    and state.holds(edge.when, shared)
                ):
                    self._taken[at] += 1
                    following += names(edge.to)
                    break
        return [name for name in dict.fromkeys(following) if name != END]


async def _node(team: Team, spec: AgentSpec, place: Thread, name: str, step: int, shared: dict[str, Any]) -> str:
    assert spec.graph
    node, thread = spec.graph.nodes[name], f"{place.thread}/{step} {name}"
    if node.agent:
        member = next(one for known, one in members(spec).items() if known.casefold() == node.agent.casefold())
        return (await team.delegate(member, place, thread, state.filled(node.task, shared), place.actor, name)).text
    own, toolbox = Thread(place.session, thread, place.actor), team.services.toolbox
    if not own.own.records:
        await own.record(Asked("", node=name))
    if node.ask:
        asked = await call_once(
            team, own, 0, QUESTION, ToolCall(QUESTION.name, {"question": state.filled(node.ask, shared)})
        )
        return asked.text if asked.outcome != "rejected" else ""
    await toolbox.servers.started(await toolbox.servers_for([node.tool]))
    own.collections = await team.services.collections(own)
    own.skills = await toolbox.given_skills(spec.skills)
    if not (tool := (await toolbox.given(spec.tools, own)).get(node.tool)):
        raise DeskhandError(
            "input", f"The node {name} needs the tool {node.tool}, which is not available.", "See the Tools page."
        )
    arguments = values.rewritten(node.arguments, lambda text: state.filled(text, shared))
    finished = await call_once(team, own, 0, tool, ToolCall(tool.name, arguments))
    if finished.outcome not in ("ok", "answered", "unknown"):  # the user has checked an unknown one
        raise DeskhandError("input", f"The node {name} did not succeed. {finished.text}")
    return "\n\n".join(filter(None, (prompt.listing(finished.passages), finished.text)))
