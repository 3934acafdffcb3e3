"""Counts tokens, and stops requests to priced models at the monthly cap."""

from deskhand.common.messages import message
from deskhand.middleware.base import Middleware, ModelCall
from deskhand.models.connected import ConnectedEndpoints
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Price
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Usage
from deskhand.store.ledger import Ledger
from deskhand.store.preferences import Preferences


class Spending(Middleware):
    """Embedders and rerankers on a server do not pass the chain, and call `check` and `count` themselves."""

    def __init__(self, preferences: Preferences, endpoints: ConnectedEndpoints, ledger: Ledger) -> None:
        self._preferences = preferences
        self._endpoints = endpoints
        self._ledger = ledger

    async def before_model(self, call: ModelCall) -> None:
        await self.check(call.model.info)

    async def after_model(self, call: ModelCall, usage: Usage) -> None:
        await self.count(call.model.info, usage)

    async def check(self, model: ModelInfo) -> None:
        settings = self._preferences.current
        if not settings.monthly_cap or await self._is_free(model):
            return
        spent = await self._ledger.this_month(settings)
        if spent >= settings.monthly_cap:
            cause = message(
                "guard.spending.cap_reached",
                "This month's spending, {spent:.2f}, has reached the cap of {cap:.2f}.",
                spent=spent,
                cap=settings.monthly_cap,
            )
            advice = message("guard.spending.raise_cap", "Raise the cap on the Activity page, or use a local model.")
            raise DeskhandError("limit", cause, advice)

    async def count(self, model: ModelInfo, usage: Usage) -> None:
        await self._ledger.add(model.id, usage, dollars=await self._endpoints.dollars(model.id, usage))

    async def _is_free(self, model: ModelInfo) -> bool:
        """Raises if the price is not known: counting the model as free would make the cap an illusion."""
        facts = (await self._endpoints.facts([model.id]))[model.id]
        if facts.own_price:
            return _costs_nothing(facts.own_price)
        if model.local:
            return True
        if facts.listed_price is None:
            cause = message(
                "guard.spending.no_price", "{model} has no price, so the spending cap cannot be kept.", model=model.name
            )
            advice = message("guard.spending.enter_price", "Enter its price on the Activity page.")
            raise DeskhandError("limit", cause, advice)
        if _costs_nothing(facts.listed_price):
            return True
        if self._preferences.current.currency is None:
            cause = message(
                "guard.spending.no_currency",
                "The price of {model} is in US dollars, and the spending cap's currency is not known.",
                model=model.name,
            )
            advice = message("guard.spending.name_currency", "Name it under Prices on the Activity page.")
            raise DeskhandError("limit", cause, advice)
        return False


def _costs_nothing(price: Price) -> bool:
    return not (price.prompt or price.completion or price.cached)
