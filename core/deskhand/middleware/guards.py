"""Puts the units on the chain, and opens models behind it."""

from deskhand.library.library import Library
from deskhand.middleware.base import Scope
from deskhand.middleware.chain import Chain, Model
from deskhand.middleware.cloud_masking import CloudMasking
from deskhand.middleware.local_only import LocalOnly
from deskhand.middleware.resilience import Fallback, Retries
from deskhand.middleware.review import Reviews
from deskhand.middleware.rules import Rules
from deskhand.middleware.spending import Spending
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.store.ledger import Ledger
from deskhand.store.preferences import Preferences


class Guards(Chain):
    def __init__(self, models: Models, library: Library, preferences: Preferences, database: Database) -> None:
        self._models, self._fallback = models, Fallback(preferences, models)
        self._preferences = preferences
        self.rules, self.reviews = Rules(preferences), Reviews(preferences, models, self)
        self.local_only, self.masking = (
            LocalOnly(library, Items(database, "local_copy", bool)),
            CloudMasking(preferences),
        )
        spending = Spending(preferences, Ledger(database))
        # The door is inside the fallback, so that it sees which model really gets a request.
        self.units = (
            self.rules,
            self.reviews,
            self._fallback,
            Retries(preferences),
            spending,
            self.local_only,
            self.masking,
        )

    def names(self) -> set[str]:
        """Those that an agent can ask for."""
        return {rule.name for rule in self._preferences.current.rules} | {review.name for review in self.reviews.all()}

    async def open_outside_chat(self, name: str | None, *, holds_local_only: bool) -> Model:
        """For background work. With `holds_local_only`, no request reaches the cloud, not even by a fallback."""
        scope = Scope()
        scope.private = holds_local_only
        return (await self.open(name, scope))[0]

    async def open(self, name: str | None, scope: Scope | None = None) -> tuple[Model, int]:
        """The model, loaded, and its context size."""
        scope = scope or Scope()
        try:
            model = await self._models.open(name)
            return Model(self, model, scope), await model.context_size()
        except DeskhandError as error:
            model = await self._fallback.substitute(scope, name, error)
        return Model(self, model, scope), await model.context_size()
