"""Runs a graph in steps. The route depends only on results, which are in the log, so a restart retraces it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from deskhand.agent.turn_messages import as_dialogue, listing
from deskhand.common.agents import names
from deskhand.common.messages import message, sentences
from deskhand.protocol.agents import END, AgentSpec, Edge, Graph, Node
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Answered, Asked
from deskhand.run.context import RunContext, new_context
from deskhand.system import values
from deskhand.teams import state
from deskhand.teams.team import Team, ask_user, call_once, conclude, members
from deskhand.tools.gate import together

HISTORY_TURNS = 5


async def run(team: Team, spec: AgentSpec, context: RunContext) -> Answered:
    graph = spec.graph
    assert graph
    earlier = [as_dialogue(turn) for turn in context.visible_turns[:-1] if turn.answer]
    shared: dict[str, Any] = {"input": context.own_turn.asked_text, "history": earlier[-HISTORY_TURNS:]}
    route = _Route(graph)
    active = names(graph.start)
    context.working("calling")

    for step in range(1, spec.limits.steps + 1):
        results = await together(_run_node(team, spec, context, name, step, shared) for name in active)
        for name, result in zip(active, results, strict=True):
            key = graph.nodes[name].output or name
            reducer = state.REDUCERS[graph.state.get(key, "overwrite")]
            shared[key] = reducer(shared.get(key), name, result)

        active = route.after(active, shared)
        if not active:
            text = state.filled(graph.answer, shared) if graph.answer else "\n\n".join(results)
            return await conclude(team, context, text, provider="Graph", local=True)

    cause = message("team.step_limit", "The graph reached its limit of {count} steps.", count=spec.limits.steps)
    raise DeskhandError("limit", cause, message("team.raise_steps", "Raise “limits: steps”."))


class _Route:
    """Of the edges from one source, the first that applies is taken. A join's source is all of its nodes."""

    def __init__(self, graph: Graph) -> None:
        self._edges = graph.edges
        self._times_taken: Counter[int] = Counter()
        self._arrived: dict[frozenset[str], set[str]] = {frozenset(names(edge.source)): set() for edge in graph.edges}

    def after(self, done: Sequence[str], shared: dict[str, Any]) -> list[str]:
        """The nodes of the next step."""
        following = []
        for source, arrived in self._arrived.items():
            arrived.update(source.intersection(done))
            if arrived == source:
                arrived.clear()
                if edge := self._take_edge(source, shared):
                    following += names(edge.to)
        return [name for name in dict.fromkeys(following) if name != END]

    def _take_edge(self, source: frozenset[str], shared: dict[str, Any]) -> Edge | None:
        for number, edge in enumerate(self._edges):
            is_used_up = self._times_taken[number] == edge.limit
            if set(names(edge.source)) == source and not is_used_up and state.holds(edge.when, shared):
                self._times_taken[number] += 1
                return edge
        return None


async def _run_node(
    team: Team, spec: AgentSpec, above: RunContext, name: str, step: int, shared: dict[str, Any]
) -> str:
    assert spec.graph
    node = spec.graph.nodes[name]
    thread = f"{above.thread}/{step} {name}"
    if node.agent:
        by_folded_name = {member_name.casefold(): member for member_name, member in members(spec).items()}
        member = by_folded_name[node.agent.casefold()]
        final = await team.delegate(member, above, thread, state.filled(node.task, shared), node=name)
        return final.text

    collections = team.deps.library.collections
    context = await new_context(collections, above.recorder, above.agent, thread=thread, access=above.access)
    if not context.own_turn.records:
        await context.record(Asked("", node=name))
    if node.ask:
        reply = await ask_user(team, context, 0, state.filled(node.ask, shared))
        return "" if reply.outcome == "rejected" else reply.text
    return await _call_tool(team, context, name, node, shared)


async def _call_tool(team: Team, context: RunContext, name: str, node: Node, shared: dict[str, Any]) -> str:
    toolbox = team.deps.toolbox
    await toolbox.servers.started(await toolbox.servers_for([node.tool]))
    tools = await toolbox.given(context.agent.tools, await toolbox.skill_tools.given(context))
    if node.tool not in tools:
        cause = message(
            "team.tool_missing",
            "The node {node} needs the tool {tool}, which is not available.",
            node=name,
            tool=node.tool,
        )
        raise DeskhandError("input", cause, message("team.see_tools", "See the Tools page."))

    arguments = values.rewritten(node.arguments, lambda text: state.filled(text, shared))
    finished = await call_once(team, context, 0, tools[node.tool], arguments)
    if finished.outcome not in ("ok", "answered", "unknown"):  # the user has checked an unknown one
        cause = message("team.node_failed", "The node {node} did not succeed.", node=name)
        raise DeskhandError("input", sentences(cause, finished.message or finished.text))
    return "\n\n".join(part for part in (listing(finished.passages), finished.text) if part)
