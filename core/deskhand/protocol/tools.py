"""Tools, their policies and grants, MCP servers and skills."""

from typing import Any, Literal

from deskhand.protocol.base import Command, Event, Text, Value
from deskhand.protocol.records import DECISIONS, Decision, Resource

Mode = Literal["allow", "ask", "forbid"]
ANY_TARGET = "*"


class Access(Value):
    """What a call may do. `tools/approval.py` decides from it whether the user is asked.

    Reading, writing and the network have no defaults, so that no tool is trusted by omission.
    """

    reads: Literal[
        "chat",  # only what its agent was given: collections, skills and earlier results
        "folders",  # those that the user granted
        "local_only",  # content that must stay on the user's machines
        "user",  # the call is a question, and its result is the user's answer
        "anything",  # Deskhand cannot see what
    ]
    writes: Literal[
        "nothing",
        "folders",  # in a way that can be undone
        "memory",  # the facts that every chat is told
        "remote",  # whatever its receiver does with the request
        "anything",
    ]
    network: Literal[
        "never",
        "unknown",  # Deskhand cannot see whether it sends anything
        "always",  # what it is given leaves this machine
    ]
    receiver: str = ""  # a remote agent, which gets placeholders as a cloud model does
    runs_code: bool = False  # its arguments are a program, so no approval can cover another call

    @property
    def leaves(self) -> bool:
        return self.network == "always"

    @property
    def has_no_effect(self) -> bool:
        return self.writes == "nothing" and self.network == "never"


WITHIN_CHAT = Access(reads="chat", writes="nothing", network="never")


class Policy(Value):
    tool: str
    mode: Mode
    decisions: tuple[Decision, ...] = DECISIONS
    definition: str = ""  # "allow" lapses when the tool's definition changes


class Grant(Value):
    tool: str
    target: str
    definition: str
    time: float

    @property
    def key(self) -> str:
        return f"{self.tool} {self.target}"


class ToolInfo(Value):
    name: str
    title: str
    description: Text
    server: str  # empty for a built-in tool
    access: Access
    policy: Policy


class ServerInfo(Value):
    name: str
    address: str  # the command line or the URL
    state: Literal["off", "starting", "signing_in", "ready", "restarting", "failed"]
    trusted: bool
    problem: Text = ""
    log: str = ""
    protocol: str = ""
    open_secrets: bool = False  # mcp.json holds secrets that belong in the keyring


class ToolOverview(Value):
    tools: tuple[ToolInfo, ...]
    servers: tuple[ServerInfo, ...]
    grants: tuple[Grant, ...]
    problem: Text = ""  # with mcp.json


class ServerPrompt(Value):
    server: str
    name: str
    description: str
    schema: dict[str, Any]  # of its arguments


class ServerResource(Value):
    server: str
    name: str
    uri: str  # may be a template, with {variables}


class ServerContent(Value):
    prompts: tuple[ServerPrompt, ...]
    resources: tuple[ServerResource, ...]


class Fact(Value):
    id: str
    text: str


class SkillInfo(Value):
    name: str
    description: str
    folder: str
    own: bool  # in the data folder, so it can be removed
    enabled: bool = True
    problem: Text = ""  # it cannot be used
    warning: Text = ""


class ListTools(Command[ToolOverview]):
    """Starts the servers."""

    wait: bool = False


class SetPolicy(Command[None]):
    tool: str
    mode: Mode | None  # None: the tool's default
    decisions: tuple[Decision, ...] = DECISIONS


class RevokeGrant(Command[None]):
    key: str


class AddServers(Command[Text | None]):
    """From `mcpServers` JSON. Returns a warning if there is no keyring for their secrets."""

    text: str
    replace: bool = False


class ReadServer(Command[str]):
    """Its entry in mcp.json, as AddServers takes it."""

    name: str


class FindServers(Command[dict[str, str]]):
    """The `mcpServers` JSON of other programs on this computer, by program."""


class ChangeServer(Command[None]):
    name: str
    change: Literal["enable", "disable", "trust", "distrust", "restart", "remove"]


class ListServerContent(Command[ServerContent]):
    pass


class ExpandPrompt(Command[str]):
    server: str
    name: str
    arguments: dict[str, str] = {}


class ReadResource(Command[Resource]):
    resource: ServerResource
    variables: dict[str, str] = {}


class AnswerForm(Command[None]):
    form: str
    action: Literal["accept", "decline", "cancel"]
    values: dict[str, Any] = {}


class GrantFolder(Command[None]):
    path: str
    granted: bool = True


class SetWebSearch(Command[Text | None]):
    """Returns a warning if there is no keyring for the key."""

    provider: Literal["", "searxng", "brave"]
    url: str = ""
    key: str = ""


class ListFacts(Command[tuple[Fact, ...]]):
    pass


class SaveFact(Command[None]):
    """Without text, the fact is forgotten."""

    text: str
    id: str = ""


class ListSkills(Command[tuple[SkillInfo, ...]]):
    pass


class InstallSkills(Command[tuple[str, ...]]):
    """From a folder or a zip file. Returns their names."""

    path: str


class ReadSkill(Command[str]):
    name: str


class SaveSkill(Command[None]):
    """A skill from elsewhere is first copied into the data folder."""

    text: str
    name: str = ""  # empty for a new one


class ChangeSkill(Command[None]):
    name: str
    change: Literal["enable", "disable", "remove"]


class ToolsChanged(Event):
    pass


class FormWanted(Event):
    """An MCP server asks the user for something."""

    form: str
    server: str
    message: str
    schema: dict[str, Any]


class FormClosed(Event):
    form: str


class SignInWanted(Event):
    """The shell should open this address in the user's browser."""

    server: str
    url: str
