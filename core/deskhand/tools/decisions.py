"""The user's decision about a call, checked and turned into records."""

import asyncio

from msgspec.structs import replace

from deskhand.common.messages import listing, message, sentences
from deskhand.protocol.base import DeskhandError, Message, Text
from deskhand.protocol.calls import Approval, Decide
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Decided, Decision, Finished, Outcome, Record
from deskhand.protocol.tools import ANY_TARGET
from deskhand.system import schemas
from deskhand.system.text import storable
from deskhand.tools.permissions import Permissions

UNKNOWN = message(
    "gate.outcome_unknown", "The call was cut short, so nobody knows whether it took effect. It was not run again."
)
DECISION_WORDS: dict[Decision, Message] = {
    "approve": message("gate.decision.approve", "approve"),
    "edit": message("gate.decision.edit", "edit"),
    "reject": message("gate.decision.reject", "reject"),
    "respond": message("gate.decision.respond", "respond"),
}


def not_run(call_id: str, outcome: Outcome, reason: Text) -> Finished:
    """The end of a call that has no result of its own: the model and the user both get the reason."""
    translatable = reason if isinstance(reason, Message) else None
    return Finished(call_id, outcome, storable(str(reason)), message=translatable)


def not_waiting(call_id: str) -> DeskhandError:
    cause = message("gate.not_waiting", "No call with the id {call} is waiting for a decision.", call=call_id)
    return DeskhandError(
        "input", cause, message("gate.list_waiting", "`deskhand approvals list` shows those that are.")
    )


def invalid_arguments(fault: Text) -> Message:
    return message("gate.invalid_arguments", "The arguments are not valid: {fault}.", fault=fault)


async def decide(approval: Approval, command: Decide, permissions: Permissions) -> list[Record]:
    """The records for a decision, in the call's thread."""
    if approval.state == "unknown":
        records = _decide_unknown(approval.id, command)
    elif approval.call.decided and command.decision == "approve":  # the approval stands from before a crash
        records = []
    else:
        records = await _decide_pending(approval, command, permissions)
    return [replace(record, thread=approval.call.requested.thread) for record in records]


def abandon(turn: Turn) -> list[Record]:
    """Settles the calls of a turn that will not go on."""
    records: list[Record] = []
    for call in turn.calls.values():
        if call.finished:
            continue
        if call.in_flight:
            ending = not_run(call.id, "unknown", UNKNOWN)
        else:
            ending = not_run(
                call.id, "stopped", message("gate.turn_ended", "The turn ended before this call was done.")
            )
        records.append(replace(ending, thread=call.requested.thread))
    return records


def _decide_unknown(call_id: str, command: Decide) -> list[Record]:
    if command.decision == "reject":
        return [Decided(call_id, "reject"), not_run(call_id, "unknown", sentences(UNKNOWN, _users_words(command)))]
    if command.decision == "approve" and command.again:
        return [Decided(call_id, "approve")]
    cause = message("gate.may_have_run", "This call may have run already.")
    advice = message("gate.check_first", "Check, then reject it, or approve it with --again.")
    raise DeskhandError("input", cause, advice)


async def _decide_pending(approval: Approval, command: Decide, permissions: Permissions) -> list[Record]:
    call_id = approval.id
    words = _users_words(command)
    if command.decision not in approval.held.decisions:
        offered = listing(DECISION_WORDS[decision] for decision in approval.held.decisions)
        raise DeskhandError("input", message("gate.decisions", "For this call you can: {offered}.", offered=offered))

    match command.decision:
        case "approve":
            if command.remember:
                await _remember(approval, command, permissions)
            return [Decided(call_id, "approve")]
        case "edit":
            if fault := await asyncio.to_thread(schemas.fault, approval.held.schema, command.arguments):
                raise DeskhandError("input", invalid_arguments(fault))
            return [Decided(call_id, "edit", arguments=command.arguments)]
        case "reject":
            rejected = message("gate.rejected", "The user rejected this call.")
            reason = message("gate.users_reason", "Their reason: {reason}", reason=words) if words else ""
            return [Decided(call_id, "reject"), not_run(call_id, "rejected", sentences(rejected, reason))]
        case "respond":
            if not words:
                raise DeskhandError("input", message("gate.empty_response", "The response is empty."))
            return [Decided(call_id, "respond"), Finished(call_id, "answered", words)]


async def _remember(approval: Approval, command: Decide, permissions: Permissions) -> None:
    target = approval.held.target if command.remember == "target" else ANY_TARGET
    if not (approval.held.grantable and target):
        cause = message("gate.not_grantable", "An approval of this call cannot be remembered in that way.")
        raise DeskhandError("input", cause)
    requested = approval.call.requested
    await permissions.grant(requested.tool, target, requested.definition)


def _users_words(command: Decide) -> str:
    return storable(command.text.strip())
