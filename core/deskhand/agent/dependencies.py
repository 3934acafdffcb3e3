"""The parts of the engine that every run of an agent uses."""

import weakref

from deskhand.agent.budget import Budget
from deskhand.agent.prompt import EarlierMessages
from deskhand.documents.reader import DocumentReader
from deskhand.library.library import Library
from deskhand.middleware.guards import Guards
from deskhand.models.registry import Models
from deskhand.protocol.models import ModelInfo
from deskhand.run.context import RunContext
from deskhand.run.history import History
from deskhand.tools.toolbox import Toolbox


class Dependencies:
    def __init__(
        self, models: Models, guards: Guards, library: Library, reader: DocumentReader, toolbox: Toolbox
    ) -> None:
        self.models = models
        self.guards = guards
        self.library = library
        self.reader = reader
        self.toolbox = toolbox
        self._budgets: dict[tuple[str, int], Budget] = {}
        self._earlier: weakref.WeakKeyDictionary[History, EarlierMessages] = weakref.WeakKeyDictionary()

    def budget(self, model: ModelInfo, context_size: int) -> Budget:
        """Always the same one for a model, because a budget learns from each request."""
        return self._budgets.setdefault((model.id, context_size), Budget(context_size))

    def earlier_messages(self, context: RunContext) -> EarlierMessages:
        """They are kept for as long as the conversation's history is."""
        if context.thread:  # a team member sees no earlier turns
            return EarlierMessages()
        return self._earlier.setdefault(context.recorder.history, EarlierMessages())
