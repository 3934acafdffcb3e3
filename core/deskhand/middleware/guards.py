"""Puts the units on the chain, and opens models behind it."""

from deskhand.library.library import Library
from deskhand.middleware.chain import Chain, Model
from deskhand.middleware.cloud_masking import CloudMasking
from deskhand.middleware.local_only import LocalOnly
from deskhand.middleware.resilience import Fallback, Retries
from deskhand.middleware.review import Reviews
from deskhand.middleware.rules import Rules
from deskhand.middleware.spending import Spending
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.tools import WITHIN_CHAT, Access
from deskhand.run.context import RunContext, new_context
from deskhand.run.recorder import Recorder
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.store.ledger import Ledger
from deskhand.store.preferences import Preferences


class Guards(Chain):
    def __init__(self, models: Models, library: Library, preferences: Preferences, database: Database) -> None:
        self._models = models
        self._library = library
        self._preferences = preferences
        self._fallback = Fallback(preferences, models)
        self.rules = Rules(preferences)
        self.reviews = Reviews(preferences, models, self)
        self.local_only = LocalOnly(library, Items(database, "local_copy", bool))
        self.masking = CloudMasking(preferences)
        self.spending = Spending(preferences, models.endpoints, Ledger(database))
        # Masking is inside the fallback, so that it sees which model really gets a request.
        self.units = (
            self.rules,
            self.reviews,
            self._fallback,
            Retries(preferences),
            self.spending,
            self.local_only,
            self.masking,
        )

    def names(self) -> set[str]:
        """Of the rules and reviews that an agent can ask for."""
        rules = {rule.name for rule in self._preferences.current.rules}
        reviews = {review.name for review in self.reviews.all()}
        return rules | reviews

    async def open(self, name: str | None, context: RunContext) -> tuple[Model, int]:
        """The model, loaded, and its context size. If it cannot be loaded, the user's fallback model."""
        try:
            model = await self._models.open(name)
            size = await model.context_size()
        except DeskhandError as error:
            model = await self._fallback.substitute(context, name, error)
            size = await model.context_size()
        return Model(self, model, context), size

    async def open_outside_chat(self, name: str | None, *, holds_local_only: bool) -> Model:
        """For background work. With `holds_local_only`, no request reaches the cloud, not even by a fallback."""
        access = Access(reads="local_only", writes="nothing", network="never") if holds_local_only else WITHIN_CHAT
        context = await new_context(self._library.collections, Recorder.in_memory(), access=access)
        model, _ = await self.open(name, context)
        return model
