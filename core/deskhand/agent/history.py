"""The turns before the one being answered. They have ended, so what follows from them is worked out once."""

from collections.abc import Iterable

from deskhand.agent.prompt import Past
from deskhand.protocol.chat import Turn
from deskhand.store.conversations import ConversationLog


class History:
    def __init__(self) -> None:
        self._start()

    async def reach(self, log: ConversationLog, turn: Turn) -> None:
        """Up to the turn's parent. After an edit, or another process's turns, that means reading it all again."""
        latest = await log.branch(turn.conversation, before=turn.id, limit=2)
        ids, last = [one.id for one in latest], self.turns[-1].id if self.turns else None
        if last and ids[-1:] == [last]:  # a retry, or the same turn going on: only the turn itself may differ
            self.past = Past()
            return
        if not (last and len(ids) == 2 and ids[0] == last):
            self._start()
            return self.add(await log.branch(turn.conversation, before=turn.id))
        self.add(latest[1:])

    def _start(self) -> None:
        self.turns: list[Turn] = []
        self.own: list[Turn] = []  # without their members' threads
        self.past = Past()

    def add(self, turns: Iterable[Turn]) -> None:
        for turn in turns:
            self.turns.append(turn)
            self.own.append(turn.thread(""))
