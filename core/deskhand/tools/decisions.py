"""The user's decision about a call, checked and turned into records."""

import asyncio

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import Approval, Call, Decide
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Decided, Finished, Record
from deskhand.protocol.tools import ANY_TARGET
from deskhand.system import schemas
from deskhand.system.text import storable
from deskhand.tools.permissions import Permissions

UNKNOWN = "The call was cut short, so nobody knows whether it took effect. It was not run again."
_LIST = "`deskhand approvals list` shows those that are."


def not_waiting(call: str) -> DeskhandError:
    return DeskhandError("input", f"No call with the id {call} is waiting for a decision.", _LIST)


async def decide(approval: Approval, given: Decide, permissions: Permissions) -> list[Record]:
    call, held, thread = approval.id, approval.held, approval.call.requested.thread
    text = storable(given.text.strip())
    if approval.state == "unknown":
        if given.decision == "reject":
            return [
                Decided(call, "reject", thread=thread),
                Finished(call, "unknown", f"{UNKNOWN} {text}".strip(), thread=thread),
            ]
        if given.decision != "approve" or not given.again:
            raise DeskhandError(
                "input", "This call may have run already.", "Check, then reject it, or approve it with --again."
            )
        return [Decided(call, "approve", thread=thread)]
    if approval.call.decided and given.decision == "approve":  # it stands from before a crash
        return []
    if given.decision not in held.decisions:
        raise DeskhandError("input", f"For this call you can: {', '.join(held.decisions)}.")
    if given.decision == "edit":
        if fault := await asyncio.to_thread(schemas.fault, held.schema, given.arguments):
            raise DeskhandError("input", f"The arguments are not valid: {fault}.")
        return [Decided(call, "edit", arguments=given.arguments, thread=thread)]
    if given.decision == "respond" and not text:
        raise DeskhandError("input", "The response is empty.")
    if given.remember and given.decision == "approve":
        if not (held.grantable and (held.target or given.remember == "tool")):
            raise DeskhandError("input", "An approval of this call cannot be remembered in that way.")
        requested = approval.call.requested
        await permissions.grant(
            requested.tool, held.target if given.remember == "target" else ANY_TARGET, requested.definition
        )
    records: list[Record] = [Decided(call, given.decision, thread=thread)]
    if given.decision == "reject":
        reason = f" Their reason: {text}" if text else ""
        records.append(Finished(call, "rejected", f"The user rejected this call.{reason}", thread=thread))
    elif given.decision == "respond":
        records.append(Finished(call, "answered", text, thread=thread))
    return records


def abandon(turn: Turn) -> list[Record]:
    """Settles the calls of a turn that will not go on."""

    def ending(call: Call) -> Finished:
        thread = call.requested.thread
        if call.in_flight:
            return Finished(call.id, "unknown", UNKNOWN, thread=thread)
        return Finished(call.id, "stopped", "The turn ended before this call was done.", thread=thread)

    return [ending(call) for call in turn.calls.values() if not call.finished]
