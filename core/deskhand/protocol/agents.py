"""Agents and teams as their YAML files define them, with their versions, triggers and publishing."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from deskhand.protocol.base import Command, Event, Text, Value
from deskhand.protocol.models import Effort, Temperature

END = "end"
Count = Annotated[int, Meta(ge=1, le=1000)]


class Strict(Value, forbid_unknown_fields=True, omit_defaults=True):
    """Written by hand, so a misspelt key is an error."""


class Limits(Strict):
    rounds: Count = 20  # of tool calls, for one agent in one turn
    handoffs: Count = 6
    steps: Count = 30  # of a graph
    model_calls: Count = 100  # for a whole turn, at every depth
    tokens: Annotated[int, Meta(ge=1)] | None = None  # likewise


class Condition(Strict):
    """A test of one value in a graph's state. All that are given must hold."""

    key: str
    equals: str | None = None
    contains: str | None = None
    starts_with: str | None = None
    above: float | None = None
    below: float | None = None


class Node(Strict):
    """Exactly one of `agent`, `tool` and `ask`. In texts, {{key}} stands for a value in the state."""

    agent: str = ""
    task: str = "{{input}}"
    tool: str = ""
    arguments: dict[str, Any] = {}
    ask: str = ""
    output: str = ""  # the key that the result goes to; the node's name by default


class Edge(Strict):
    source: str | list[str] = field(name="from")  # several: a join, which waits for all
    to: str | list[str] = END  # several: a fan-out
    when: Condition | None = None
    limit: Count | None = None  # the times that it may be taken


class Graph(Strict):
    start: str | list[str]
    nodes: dict[str, Node]
    edges: tuple[Edge, ...] = ()
    state: dict[str, str] = {}  # the reducer of each key; "overwrite" by default
    answer: str = ""  # the last result by default


class AgentSpec(Strict):
    name: Annotated[str, Meta(min_length=1, max_length=60)]
    description: str = ""
    instructions: str = ""
    model: str | None = None  # None: the team's, or the chat's
    temperature: Temperature | None = None  # likewise
    effort: Effort | None = None  # likewise
    collections: tuple[str, ...] | None = None  # likewise
    tools: tuple[str, ...] = ()  # names, in which * matches anything
    skills: tuple[str, ...] = ()
    guardrails: tuple[str, ...] = ()  # rules and reviews, beyond those that are on for everyone
    limits: Limits = Limits()
    team: Literal["swarm", "supervisor", "graph"] | None = None
    members: tuple["str | AgentSpec", ...] = ()
    graph: Graph | None = None
    remote: str = ""  # the URL of an A2A agent


class AgentInfo(Value):
    name: str
    spec: AgentSpec | None  # None if the file is bad
    problem: Text = ""
    example: bool = False  # it ships with Deskhand, and has not been changed


class Version(Value):
    number: int
    time: float
    text: str


class Rollout(Value):
    """A share of new conversations goes to another version than the live one."""

    version: int
    share: Annotated[float, Meta(ge=0, le=1)]


class VersionReport(Value):
    version: Version
    live: bool
    share: float | None  # set on the version that is on trial
    turns: int = 0
    errors: int = 0
    liked: int = 0
    disliked: int = 0
    cost: float = 0


class Case(Value):
    question: str
    text: str = ""  # expected in the answer
    tool: str = ""  # expected to be called
    source: str = ""  # expected in the name of a cited file


class CaseResult(Value):
    case: Case
    version: int
    answer: str
    failures: tuple[Text, ...]
    seconds: float


class Card(Value):
    name: str
    description: str
    skills: tuple[tuple[str, str], ...]
    streaming: bool


class Trigger(Value):
    """Exactly one of `schedule` and `folder`."""

    name: str
    task: str
    agent: str | None = None
    schedule: str = ""  # cron, in local time
    folder: str = ""
    pattern: str = "*"
    enabled: bool = True


class TriggerInfo(Value):
    trigger: Trigger
    next: float | None
    problem: Text = ""


class Published(Value):
    url: str
    token: str
    agent: str | None


class ListAgents(Command[tuple[AgentInfo, ...]]):
    pass


class ReadAgent(Command[str]):
    name: str
    version: int | None = None


class CheckAgent(Command[AgentSpec]):
    """What a text defines, with the members that it names written out."""

    text: str


class SaveAgent(Command[str]):
    """Returns its name. A trial is a new version that is not live."""

    text: str
    replaces: str = ""
    trial: bool = False


class DeleteAgent(Command[None]):
    name: str


class ReadCard(Command[Card]):
    url: str
    token: str = ""  # empty: the one that is stored


class AddRemoteAgent(Command[str]):
    url: str
    token: str = ""


class ListVersions(Command[tuple[VersionReport, ...]]):
    name: str


class MakeLive(Command[None]):
    """Promote a version, or roll back to one. Either ends a trial."""

    name: str
    version: int


class SetRollout(Command[None]):
    name: str
    rollout: Rollout | None


class ListCases(Command[tuple[Case, ...]]):
    name: str


class SaveCases(Command[None]):
    name: str
    cases: tuple[Case, ...]


class RunCases(Command[tuple[CaseResult, ...]]):
    """Each case on each version, with effects stubbed."""

    name: str
    versions: tuple[int, ...]


class ListTriggers(Command[tuple[TriggerInfo, ...]]):
    pass


class SaveTrigger(Command[None]):
    trigger: Trigger
    replaces: str = ""


class DeleteTrigger(Command[None]):
    name: str


class FireTrigger(Command[str]):
    """Run a scheduled trigger now. Returns the conversation."""

    name: str


class WatchTriggers(Command[None]):
    """Run triggers until cancelled. The window does this unasked."""


class Publish(Command[Published]):
    """Serve an agent over A2A, on loopback."""

    port: int
    agent: str | None = None
    collections: tuple[str, ...] = ()


class Unpublish(Command[None]):
    pass


class ShowPublished(Command[Published | None]):
    pass


class ServeLibrary(Command[None]):
    """Serve collections over MCP on standard input and output, until the input ends."""

    collections: tuple[str, ...]


class AgentsChanged(Event):
    pass


class Notice(Event):
    """Something happened in a conversation that the user did not start."""

    title: str
    text: Text
    conversation: str = ""
