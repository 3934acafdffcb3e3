"""What must hold for an agent, a team or a graph before it may run."""

import graphlib
from collections.abc import Iterable, Sequence

from deskhand.common.agents import member_name, names
from deskhand.common.messages import message, problem_text
from deskhand.protocol.agents import END, AgentSpec, Condition, Graph, Node
from deskhand.protocol.base import DeskhandError, Text
from deskhand.system import values
from deskhand.system.http import checked_url
from deskhand.teams import state
from deskhand.tools.tool import is_given

KeyPath = tuple[str | int, ...]  # the keys and list positions that lead to a value in the YAML file
MIN_MEMBERS = {"swarm": 2, "supervisor": 1, "graph": 0}
MAX_MEMBERS = 50


class Fault(Exception):
    """A mistake in an agent's file. Its text has no full stop at the end, unless `has_full_stop` says so."""

    def __init__(self, path: KeyPath, text: Text, has_full_stop: bool = False) -> None:
        super().__init__(path, text)
        self.path = path
        self.text = text
        self.has_full_stop = has_full_stop


def validate(spec: AgentSpec, path: KeyPath = ()) -> None:
    """Raises a Fault for the first mistake."""
    without_joiners = spec.name.replace("\u200d", "")  # emoji use them, and they do not count as printable
    if not spec.name.strip() or not without_joiners.isprintable():
        raise Fault((*path, "name"), message("agent_file.bad_name", "The name must be one line of text"))
    _check_team(spec, path)
    if spec.remote:
        _check_remote(spec, (*path, "remote"))
    _check_members(spec, (*path, "members"))
    if spec.graph:
        graph_path = (*path, "graph")
        for name, node in spec.graph.nodes.items():
            _check_node(spec, name, node, _state_keys(spec.graph), (*graph_path, "nodes", name))
        _check_state(spec.graph, graph_path)
        _check_edges(spec.graph, graph_path)
        _check_edge_ends(spec.graph, graph_path)
        _check_reachable(spec.graph, graph_path)
        _check_loops(spec.graph, graph_path)


def _check_team(spec: AgentSpec, path: KeyPath) -> None:
    if spec.members and not spec.team:
        text = message("agent_file.members_without_team", "Members need “team: swarm”, “supervisor” or “graph”")
        raise Fault((*path, "members"), text)
    if spec.team and not MIN_MEMBERS[spec.team] <= len(spec.members) <= MAX_MEMBERS:
        text = message(
            "agent_file.team_size",
            "A supervisor needs a member, a swarm two, and no team may have over {most}",
            most=MAX_MEMBERS,
        )
        raise Fault((*path, "team"), text)
    if (spec.team == "graph") != (spec.graph is not None):
        key = "graph" if spec.graph else "team"
        raise Fault((*path, key), message("agent_file.graph_and_team", "“team: graph” and “graph:” go together"))


def _check_remote(spec: AgentSpec, path: KeyPath) -> None:
    try:
        checked_url(spec.remote)
    except DeskhandError as error:
        raise Fault(path, problem_text(error.problem), has_full_stop=True) from error
    if spec.team or spec.tools or spec.skills or spec.model or spec.instructions:
        text = message("agent_file.remote_settings", "A remote agent has its own model, instructions, tools and team")
        raise Fault(path, text)


def _check_members(spec: AgentSpec, path: KeyPath) -> None:
    taken = {spec.name.casefold()}
    for index, member in enumerate(spec.members):
        name = member_name(member)
        if name.casefold() in taken:
            raise Fault((*path, index), message("agent_file.name_twice", "The name “{name}” is used twice", name=name))
        taken.add(name.casefold())
        if isinstance(member, AgentSpec):
            validate(member, (*path, index))


def _output_key(graph: Graph, name: str) -> str:
    return graph.nodes[name].output or name


def _state_keys(graph: Graph) -> set[str]:
    return set(state.GIVEN) | {_output_key(graph, name) for name in graph.nodes}


def _check_written(keys: Iterable[str], state_keys: set[str], path: KeyPath) -> None:
    for key in keys:
        if key not in state_keys:
            raise Fault(path, message("agent_file.key_not_written", "No node writes “{key}”", key=key))


def _check_node(spec: AgentSpec, name: str, node: Node, state_keys: set[str], path: KeyPath) -> None:
    jobs = [job for job in (node.agent, node.tool, node.ask) if job]
    if name == END or len(jobs) != 1:
        text = message(
            "agent_file.bad_node",
            "A node needs exactly one of “agent”, “tool” and “ask”, and a name other than “{end}”",
            end=END,
        )
        raise Fault(path, text)
    members = {member_name(member).casefold() for member in spec.members}
    if node.agent and node.agent.casefold() not in members:
        text = message("agent_file.not_a_member", "“{agent}” is not among the members", agent=node.agent)
        raise Fault((*path, "agent"), text)
    server, _, _ = node.tool.partition("__")
    if node.tool and not (is_given(node.tool, spec.tools) or is_given(server, spec.tools)):
        text = message("agent_file.tool_not_given", "“{tool}” is not among the team's tools", tool=node.tool)
        raise Fault((*path, "tool"), text)
    for field, value in (("task", node.task), ("ask", node.ask), ("arguments", node.arguments)):
        for template in values.texts(value):
            _check_written(state.mentioned(template), state_keys, (*path, field))


def _check_state(graph: Graph, path: KeyPath) -> None:
    state_keys = _state_keys(graph)
    _check_written(state.mentioned(graph.answer), state_keys, (*path, "answer"))
    for key, reducer in graph.state.items():
        if reducer not in state.REDUCERS:
            text = message("agent_file.bad_reducer", "A reducer is one of: {names}", names=", ".join(state.REDUCERS))
            raise Fault((*path, "state", key), text)
        _check_written([key], state_keys, (*path, "state", key))


def _check_edges(graph: Graph, path: KeyPath) -> None:
    state_keys = _state_keys(graph)
    settled: set[frozenset[str]] = set()  # sources with an edge that is always taken
    for index, edge in enumerate(graph.edges):
        edge_path = (*path, "edges", index)
        sources = frozenset(names(edge.source))
        if sources in settled:
            text = message(
                "agent_file.edge_never_taken", "This edge is never taken: an earlier one from the same place always is"
            )
            raise Fault(edge_path, text)
        if not edge.when and not edge.limit:
            settled.add(sources)
        if edge.when and (edge.when.key not in state_keys or not _has_test(edge.when)):
            text = message("agent_file.bad_condition", "A condition needs a key that a node writes, and a test")
            raise Fault((*edge_path, "when"), text)


def _has_test(condition: Condition) -> bool:
    return condition != Condition(key=condition.key)


def _check_edge_ends(graph: Graph, path: KeyPath) -> None:
    start = names(graph.start)
    _check_some_nodes(graph, start, (*path, "start"))
    _check_parallel_outputs(graph, start, (*path, "start"))
    for index, edge in enumerate(graph.edges):
        edge_path = (*path, "edges", index)
        _check_some_nodes(graph, names(edge.source), (*edge_path, "from"))
        targets = [name for name in names(edge.to) if name != END]
        if targets:
            _check_some_nodes(graph, targets, (*edge_path, "to"))
            _check_parallel_outputs(graph, targets, (*edge_path, "to"))


def _check_some_nodes(graph: Graph, nodes: Sequence[str], path: KeyPath) -> None:
    """There must be at least one, and each must exist."""
    if not nodes:
        raise Fault(path, message("agent_file.no_node_named", "It names no node"))
    for name in nodes:
        if name not in graph.nodes:
            raise Fault(path, message("agent_file.unknown_node", "There is no node “{name}”", name=name))


def _check_parallel_outputs(graph: Graph, nodes: Sequence[str], path: KeyPath) -> None:
    outputs = [_output_key(graph, name) for name in nodes]
    for key in outputs:
        if outputs.count(key) > 1 and graph.state.get(key, "overwrite") == "overwrite":
            text = message(
                "agent_file.parallel_overwrite",
                "These nodes run together and would overwrite each other's “{key}”; give it a reducer",
                key=key,
            )
            raise Fault(path, text)


def _check_reachable(graph: Graph, path: KeyPath) -> None:
    reached: set[str] = set()
    frontier = set(names(graph.start))
    while frontier:
        reached |= frontier
        for edge in graph.edges:
            if reached.issuperset(names(edge.source)):
                frontier.update(names(edge.to))
        frontier -= reached
    for name in graph.nodes:
        if name not in reached:
            text = message("agent_file.unreachable_node", "Nothing leads to “{name}”", name=name)
            raise Fault((*path, "nodes", name), text)


def _check_loops(graph: Graph, path: KeyPath) -> None:
    """Without the edges that have a limit, the graph must have no cycle."""
    order: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for edge in graph.edges:
        if not edge.limit:
            for target in names(edge.to):
                order.add(target, *names(edge.source))
    try:
        order.prepare()
    except graphlib.CycleError as error:
        _, cycle = error.args
        text = message(
            "agent_file.endless_loop", "The loop {loop} needs an edge with a “limit”", loop=" → ".join(cycle)
        )
        raise Fault((*path, "edges"), text) from error
