"""The turns before the one being answered. They have ended, so each is read from the log only once."""

from collections.abc import Iterable

from deskhand.protocol.chat import Turn
from deskhand.store.conversations import ConversationLog


class History:
    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.main_thread: list[Turn] = []  # the same turns, without their team members' threads

    async def catch_up(self, log: ConversationLog, turn: Turn) -> None:
        """Reads what is missing up to the turn's parent."""
        latest = await log.branch(turn.conversation, before=turn.id, limit=2)
        latest_ids = [earlier.id for earlier in latest]
        if self.turns and self.turns[-1].id in latest_ids:
            self.add(latest[latest_ids.index(self.turns[-1].id) + 1 :])
            return
        # An edit has started another branch, or another process has added turns.
        self.turns = []
        self.main_thread = []
        self.add(await log.branch(turn.conversation, before=turn.id))

    def add(self, turns: Iterable[Turn]) -> None:
        for turn in turns:
            self.turns.append(turn)
            self.main_thread.append(turn.thread(""))
