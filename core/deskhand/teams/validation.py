"""What must hold for an agent, a team or a graph before it may run."""

import graphlib
from collections.abc import Iterator

from deskhand.common.agents import member_name, names
from deskhand.protocol.agents import END, AgentSpec, Condition, Graph
from deskhand.protocol.base import DeskhandError
from deskhand.system import values
from deskhand.system.http import checked_url
from deskhand.teams import state
from deskhand.tools.tool import is_given

Place = tuple[str | int, ...]
MAX_MEMBERS = 50


class Fault(Exception):
    def __init__(self, place: Place, message: str) -> None:
        self.place, self.message = place, message


def faults(spec: AgentSpec, place: Place) -> Iterator[Fault]:
    members = [member_name(member).casefold() for member in spec.members]
    if not spec.name.strip() or not spec.name.replace("\u200d", "").isprintable():
        yield Fault((*place, "name"), "The name must be one line of text")
    if spec.members and not spec.team:
        yield Fault((*place, "members"), "Members need “team: swarm”, “supervisor” or “graph”")
    if spec.team and not ({"swarm": 2, "supervisor": 1, "graph": 0}[spec.team] <= len(members) <= MAX_MEMBERS):
        yield Fault(
            (*place, "team"), f"A supervisor needs a member, a swarm two, and no team may have over {MAX_MEMBERS}"
        )
    if (spec.team == "graph") != bool(spec.graph):
        yield Fault((*place, "graph" if spec.graph else "team"), "“team: graph” and “graph:” go together")
    if spec.remote:
        try:
            checked_url(spec.remote)
        except DeskhandError as error:
            yield Fault((*place, "remote"), str(error))
        if spec.team or spec.tools or spec.skills or spec.model or spec.instructions:
            yield Fault((*place, "remote"), "A remote agent has its own model, instructions, tools and team")
    for at, member in enumerate(spec.members):
        if members.index(members[at]) != at or members[at] == spec.name.casefold():
            yield Fault((*place, "members", at), f"The name “{member_name(member)}” is used twice")
        if not isinstance(member, str):
            yield from faults(member, (*place, "members", at))
    if spec.graph:
        for check in (_nodes, _edges, _routes):
            yield from check(spec, spec.graph, (*place, "graph"))


def _keys(graph: Graph) -> set[str]:
    return {*state.GIVEN, *(node.output or name for name, node in graph.nodes.items())}


def _nodes(spec: AgentSpec, graph: Graph, place: Place) -> Iterator[Fault]:
    members, keys = {member_name(member).casefold() for member in spec.members}, _keys(graph)
    for name, node in graph.nodes.items():
        here = (*place, "nodes", name)
        if name == END or sum(map(bool, (node.agent, node.tool, node.ask))) != 1:
            yield Fault(here, f"A node needs exactly one of “agent”, “tool” and “ask”, and a name other than “{END}”")
        if node.agent and node.agent.casefold() not in members:
            yield Fault((*here, "agent"), f"“{node.agent}” is not among the members")
        if node.tool and not any(is_given(name, spec.tools) for name in (node.tool, node.tool.partition("__")[0])):
            yield Fault((*here, "tool"), f"“{node.tool}” is not among the team's tools")
        for field in ("task", "ask", "arguments"):
            for key in {key for text in values.texts(getattr(node, field)) for key in state.mentioned(text)} - keys:
                yield Fault((*here, field), f"No node writes “{key}”")
    for key in set(state.mentioned(graph.answer)) - keys:
        yield Fault((*place, "answer"), f"No node writes “{key}”")
    for key, reducer in graph.state.items():
        if reducer not in state.REDUCERS:
            yield Fault((*place, "state", key), f"A reducer is one of: {', '.join(state.REDUCERS)}")
        if key not in keys:
            yield Fault((*place, "state", key), f"No node writes “{key}”")


def _edges(spec: AgentSpec, graph: Graph, place: Place) -> Iterator[Fault]:
    settled = set()
    ends: list[tuple[Place, list[str]]] = [((*place, "start"), names(graph.start))]
    for at, edge in enumerate(graph.edges):
        here, sources = (*place, "edges", at), frozenset(names(edge.source))
        ends += [((*here, "from"), sorted(sources)), ((*here, "to"), [name for name in names(edge.to) if name != END])]
        if sources in settled:
            yield Fault(here, "This edge is never taken: an earlier one from the same place always is")
        if not (edge.when or edge.limit):
            settled.add(sources)
        if edge.when and (edge.when.key not in _keys(graph) or edge.when == Condition(edge.when.key)):
            yield Fault((*here, "when"), "A condition needs a key that a node writes, and a test")
    for here, listed in ends:
        for name in set(listed) - graph.nodes.keys():
            yield Fault(here, f"There is no node “{name}”")
        if not listed and here[-1] != "to":
            yield Fault(here, "It names no node")
        outputs = [graph.nodes[name].output or name for name in listed if here[-1] != "from"]
        for key in (
            key for key in outputs if outputs.count(key) > 1 and graph.state.get(key, "overwrite") == "overwrite"
        ):
            yield Fault(here, f"These nodes run together and would overwrite each other's “{key}”; give it a reducer")


def _routes(spec: AgentSpec, graph: Graph, place: Place) -> Iterator[Fault]:
    reached, count = set(names(graph.start)), 0
    while count < (count := len(reached)):
        reached |= {name for edge in graph.edges if reached.issuperset(names(edge.source)) for name in names(edge.to)}
    for name in graph.nodes.keys() - reached:
        yield Fault((*place, "nodes", name), f"Nothing leads to “{name}”")
    order = graphlib.TopologicalSorter[str]()
    for edge in (edge for edge in graph.edges if not edge.limit):
        for name in names(edge.to):
            order.add(name, *names(edge.source))
    try:
        order.prepare()
    except graphlib.CycleError as cycle:
        yield Fault((*place, "edges"), f"The loop {' → '.join(cycle.args[1])} needs an edge with a “limit”")
