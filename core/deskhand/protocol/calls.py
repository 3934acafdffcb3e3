"""A tool call as its records tell it, and the user's decisions about it."""

from typing import Literal

from msgspec.structs import replace

from deskhand.protocol.base import Command, Event, Value
from deskhand.protocol.records import Arguments, Decided, Decision, Finished, Held, Requested, Started, Undone

State = Literal["pending", "unknown"]
ASK_USER = "ask_user"  # the call that is a question, and not a request for approval
HAND_OFF = "hand_off"


class Call(Value):
    requested: Requested
    held: Held | None = None
    decided: Decided | None = None
    started: Started | None = None
    finished: Finished | None = None
    undone: bool = False
    edited: Arguments | None = None

    @property
    def id(self) -> str:
        return self.requested.call

    @property
    def arguments(self) -> Arguments:
        return self.requested.arguments if self.edited is None else self.edited

    @property
    def in_flight(self) -> bool:
        """It may be having its effect. If no process is running it, nobody knows whether it did."""
        return bool(self.started and not self.started.repeatable and not self.finished)

    def after(self, record: Held | Decided | Started | Finished | Undone) -> "Call":
        """The call with its next record."""
        match record:
            case Held():
                return replace(self, held=record)
            case Decided():
                edited = self.edited if record.arguments is None else record.arguments
                return replace(self, decided=record, started=None, edited=edited)
            case Started():
                return replace(self, started=record)
            case Finished():
                return replace(self, finished=record)
            case Undone():
                return replace(self, undone=True)


class Approval(Value):
    conversation: str
    title: str
    call: Call
    state: State

    @property
    def id(self) -> str:
        return self.call.id

    @property
    def held(self) -> Held:
        return self.call.held or Held(self.id)

    @property
    def is_question(self) -> bool:
        return self.call.requested.tool == ASK_USER


class ListApprovals(Command[tuple[Approval, ...]]):
    """Oldest first."""

    conversation: str | None = None


class Decide(Command[str]):
    """Carries the turn on, and returns its conversation."""

    call: str
    decision: Decision
    text: str = ""  # the reason, or the response in the tool's place
    arguments: Arguments | None = None  # for "edit"
    remember: Literal["", "target", "tool"] = ""
    again: bool = False  # needed to run an unknown call once more


class UndoCall(Command[None]):
    conversation: str
    turn: int
    call: str


class ApprovalsChanged(Event):
    pass


class CallProgress(Event):
    conversation: str
    call: str
    text: str
