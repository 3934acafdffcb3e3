"""What a team's diagram shows: its members in columns, the arrows between them, and how far each has got."""

import itertools
from typing import Literal

from deskhand.common.agents import member_name, names
from deskhand.protocol.agents import END, AgentSpec, Graph
from deskhand.protocol.base import Value
from deskhand.protocol.calls import HAND_OFF
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered, Asked, Finished

State = Literal["idle", "active", "waiting", "done"]


class Arrow(Value):
    source: str
    target: str
    conditional: bool


class TeamGraph(Value):
    columns: list[list[str]] = []  # the names in each, from left to right
    arrows: list[Arrow] = []


def lay_out(spec: AgentSpec) -> TeamGraph:
    if spec.graph:
        arrows = _arrows(spec.graph)
        return TeamGraph(_columns(names(spec.graph.start), arrows), arrows)
    members = [member_name(member) for member in spec.members]
    if spec.team == "supervisor":
        arrows = [Arrow(spec.name, member, conditional=False) for member in members]
        return TeamGraph([[spec.name], members], arrows)
    arrows = [Arrow(source, target, conditional=True) for source, target in itertools.permutations(members, 2)]
    return TeamGraph([[member] for member in members], arrows)


def _arrows(graph: Graph) -> list[Arrow]:
    arrows = []
    for edge in graph.edges:
        for source, target in itertools.product(names(edge.source), names(edge.to)):
            if target != END:
                arrows.append(Arrow(source, target, conditional=edge.when is not None))
    return arrows


def _columns(start: list[str], arrows: list[Arrow]) -> list[list[str]]:
    """Groups the nodes by their distance from the start."""
    columns = []
    placed: set[str] = set()
    column = start
    while column:
        columns.append(column)
        placed.update(column)
        reached = [arrow.target for arrow in arrows if arrow.source in column and arrow.target not in placed]
        column = list(dict.fromkeys(reached))
    return columns


def member_states(spec: AgentSpec, turn: Turn, *, running: bool) -> dict[str, State]:
    """The state of each member or node that the turn has reached."""
    unfinished: State = "idle"
    if running:
        unfinished = "active"
    elif turn.waiting:
        unfinished = "waiting"
    if spec.team == "swarm":
        return _swarm_states(turn, unfinished)
    states = _thread_states(spec, turn, unfinished)
    if not spec.graph:
        is_supervisors_move = unfinished != "idle" and unfinished not in states.values()
        states[spec.name] = unfinished if is_supervisors_move else "done"
    return states


def _swarm_states(turn: Turn, unfinished: State) -> dict[str, State]:
    states: dict[str, State] = {}
    speaker = None
    for record in turn.thread("").records:
        if isinstance(record, Answered):
            speaker = record.agent
            states[speaker] = "done"
        elif isinstance(record, Finished) and HAND_OFF in record.data:
            speaker = record.data[HAND_OFF]
    if speaker is not None and unfinished != "idle":
        states[speaker] = unfinished
    return states


def _thread_states(spec: AgentSpec, turn: Turn, unfinished: State) -> dict[str, State]:
    states: dict[str, State] = {}
    for task in turn.all(Asked):
        if not task.thread:
            continue
        thread = turn.thread(task.thread)
        result = thread.final if task.agent else thread.last(Finished)
        name = task.node if spec.graph else task.agent
        states[name] = "done" if result else unfinished
    return states
