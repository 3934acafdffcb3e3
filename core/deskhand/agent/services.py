"""What every run of the loop shares."""

from deskhand.agent.budget import Budget
from deskhand.agent.thread import Thread
from deskhand.documents.reader import DocumentReader
from deskhand.library.library import Library
from deskhand.middleware.base import Scope
from deskhand.middleware.chain import Model
from deskhand.middleware.guards import Guards
from deskhand.models.registry import Models
from deskhand.tools.toolbox import Toolbox


class Services:
    def __init__(
        self, models: Models, guards: Guards, library: Library, reader: DocumentReader, toolbox: Toolbox
    ) -> None:
        self.reader = reader
        self.models, self.guards, self.library, self.toolbox = models, guards, library, toolbox
        self._budgets: dict[tuple[str, int], Budget] = {}

    async def open(self, name: str | None, scope: Scope) -> tuple[Model, Budget]:
        model, context = await self.guards.open(name, scope)
        return model, self._budgets.setdefault((model.info.id, context), Budget(context))

    async def collections(self, place: Thread) -> list[str]:
        """The agent's own that still exist, and the one with the conversation's attachments."""
        found = [
            await self.library.collections.find(key) for key in (*place.actor.collections, place.turn.conversation)
        ]
        return [collection.id for collection in found if collection]
