"""A turn that has not been asked yet. It shows what the prompt will begin with, and stores nothing."""

from deskhand.agent.history import History
from deskhand.agent.session import TurnSession
from deskhand.protocol.chat import ChatSetup, Turn
from deskhand.protocol.records import Asked, Record
from deskhand.store.conversations import ConversationLog

_AFTER_ALL = 1 << 62


class Rehearsal(TurnSession):
    def __init__(self, log: ConversationLog, conversation: str, setup: ChatSetup) -> None:
        super().__init__(log, Turn(_AFTER_ALL, conversation, (Asked(""),)), setup, History(), lambda _: None)

    async def load_history(self) -> None:
        self.history.add(turn for turn in await self._log.branch(self.turn.conversation) if turn.ended)
        self.turns[:-1] = self.history.turns

    async def record(self, *records: Record) -> None:
        self.show(*records)
