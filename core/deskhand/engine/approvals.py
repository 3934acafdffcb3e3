"""Commands for the calls that wait for the user, and for undoing what a call did."""

import asyncio
from collections.abc import Callable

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
        self._turns, self._toolbox, self._emit = turns, toolbox, emit

    async def find(self, command: calls.ListApprovals) -> tuple[Approval, ...]:
        places = dict.fromkeys((conversation, turn) for _, conversation, turn in await self._open_calls())
        found = []
        for conversation, number in (place for place in places if command.conversation in (None, place[0])):
            turn, live = await self._turns.look(conversation, number)
            title = (await self._turns.log(conversation).get(conversation)).title
            found += [
                Approval(conversation, title, call, state)
                for call in turn.calls.values()
                if (state := self._state(call, conversation, live))
            ]
        return tuple(found)

    async def decide(self, command: calls.Decide) -> str:
        key = command.call.strip().lower()
        if not (found := [row for row in await self._open_calls() if row[0] == key]):
            raise decisions.not_waiting(key)
        _, conversation, number = found[0]

        def waiting(turn: Turn, live: bool) -> Approval:
            if not (state := self._state(turn.calls[key], conversation, live)):
                raise decisions.not_waiting(key)
            return Approval(conversation, "", turn.calls[key], state)

        async def decided(turn: Turn, live: bool) -> list[Record]:
            return await decisions.decide(waiting(turn, live), command, self._toolbox.permissions)

        waiting(*await self._turns.look(conversation, number))  # at once: the lock may be held while the call runs
        await self._turns.amend(conversation, number, decided, go_on=True)
        return conversation

    async def undo(self, command: calls.UndoCall) -> None:
        async def undone(turn: Turn, live: bool) -> list[Record]:
            call = turn.calls.get(command.call)
            if not (call and call.finished and call.finished.change) or call.undone:
                raise DeskhandError("input", "That call has no file change to undo.")
            await asyncio.to_thread(self._toolbox.files.backups.undo, call.finished.change)
            return [Undone(call.id, thread=call.requested.thread)]

        await self._turns.amend(command.conversation, command.turn, undone, go_on=False)

    async def watch(self) -> None:
        """For what the command line or a server has asked or decided."""
        seen = await self._open_calls()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if seen != (seen := await self._open_calls()):
                self._emit(ApprovalsChanged())

    async def _open_calls(self) -> list[tuple[str, str, int]]:
        logs = (self._turns.saved, *(log for _, log in self._turns.temporary.values()))
        return [row for log in logs for row in await log.open_calls()]

    def _state(self, call: Call, conversation: str, live: bool) -> calls.State | None:
        if call.finished:
            return None
        if call.in_flight:
            running = call.id in self._toolbox.gate.running if conversation in self._turns.running else live
            return None if running else "unknown"
        return "pending" if call.held and not (call.decided and live) else None
