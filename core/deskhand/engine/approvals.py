"""Commands for the calls that wait for the user, and for undoing what a call did."""

import asyncio
from collections.abc import Callable

from deskhand.common.messages import message
from deskhand.engine.turns import Turns
from deskhand.protocol import calls
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.calls import Approval, ApprovalsChanged, Call
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Record, Undone
from deskhand.tools import decisions
from deskhand.tools.toolbox import Toolbox

POLL_SECONDS = 2


class ApprovalCommands:
    def __init__(self, turns: Turns, toolbox: Toolbox, emit: Callable[[Event], None]) -> None:
        self._turns = turns
        self._toolbox = toolbox
        self._emit = emit

    async def find(self, command: calls.ListApprovals) -> tuple[Approval, ...]:
        open_calls = await self._open_calls()
        approvals = []
        for conversation, turn_id in dict.fromkeys(open_calls.values()):
            if command.conversation not in (None, conversation):
                continue
            turn, is_running = await self._turns.look(conversation, turn_id)
            stored = await self._turns.log(conversation).get(conversation)
            for call in turn.calls.values():
                if state := self._state(call, conversation, is_running):
                    approvals.append(Approval(conversation, stored.title, call, state))
        return tuple(approvals)

    async def decide(self, command: calls.Decide) -> str:
        call_id = command.call.strip().lower()
        open_calls = await self._open_calls()
        if call_id not in open_calls:
            raise decisions.not_waiting(call_id)
        conversation, turn_id = open_calls[call_id]

        def waiting(turn: Turn, is_running: bool) -> Approval:
            call = turn.calls[call_id]
            if state := self._state(call, conversation, is_running):
                return Approval(conversation, "", call, state)
            raise decisions.not_waiting(call_id)

        async def decided(turn: Turn, is_running: bool) -> list[Record]:
            return await decisions.decide(waiting(turn, is_running), command, self._toolbox.permissions)

        # Checked at once too, because the lock is held for as long as the call runs.
        waiting(*await self._turns.look(conversation, turn_id))
        await self._turns.amend(conversation, turn_id, decided, go_on=True)
        return conversation

    async def undo(self, command: calls.UndoCall) -> None:
        async def undone(turn: Turn, is_running: bool) -> list[Record]:
            call = turn.calls.get(command.call)
            if not (call and call.finished and call.finished.change) or call.undone:
                raise DeskhandError("input", message("chat.nothing_to_undo", "That call has no file change to undo."))
            await asyncio.to_thread(self._toolbox.files.backups.undo, call.finished.change)
            return [Undone(call.id, thread=call.requested.thread)]

        await self._turns.amend(command.conversation, command.turn, undone, go_on=False)

    async def watch(self) -> None:
        """For what the command line or a server has asked or decided."""
        seen = await self._open_calls()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            current = await self._open_calls()
            if current != seen:
                self._emit(ApprovalsChanged())
            seen = current

    async def _open_calls(self) -> dict[str, tuple[str, int]]:
        """The conversation and turn of each call that waits or may be having its effect."""
        logs = [self._turns.saved, *(chat.log for chat in self._turns.temporary.values())]
        found = {}
        for log in logs:
            for call_id, conversation, turn_id in await log.open_calls():
                found[call_id] = (conversation, turn_id)
        return found

    def _state(self, call: Call, conversation: str, turn_is_running: bool) -> calls.State | None:
        """None unless the call needs the user."""
        if call.finished:
            return None
        if call.in_flight:
            runs_here = conversation in self._turns.running
            call_is_running = call.id in self._toolbox.gate.running if runs_here else turn_is_running
            return None if call_is_running else "unknown"
        is_about_to_run = call.decided and turn_is_running
        return "pending" if call.held and not is_about_to_run else None
