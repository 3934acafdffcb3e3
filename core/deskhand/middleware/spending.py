"""Counts tokens, and stops requests to priced models at the monthly cap."""

from deskhand.common.messages import message
from deskhand.middleware.base import Middleware, ModelCall
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Price
from deskhand.protocol.records import Usage
from deskhand.store.ledger import Ledger
from deskhand.store.preferences import Preferences

FREE = Price()


class Spending(Middleware):
    def __init__(self, preferences: Preferences, ledger: Ledger) -> None:
        self._preferences = preferences
        self._ledger = ledger

    async def before_model(self, call: ModelCall) -> None:
        settings = self._preferences.current
        model = call.model.info
        price = settings.prices.get(model.id, FREE if model.local else None)
        if not settings.monthly_cap or price == FREE:
            return

        if price is None:  # counting it as free would make the cap an illusion
            cause = message(
                "guard.spending.no_price", "{model} has no price, so the spending cap cannot be kept.", model=model.name
            )
            advice = message("guard.spending.enter_price", "Enter its price on the Activity page.")
            raise DeskhandError("limit", cause, advice)

        spent = await self._ledger.this_month(settings.prices)
        if spent >= settings.monthly_cap:
            cause = message(
                "guard.spending.cap_reached",
                "This month's spending, {spent:.2f}, has reached the cap of {cap:.2f}.",
                spent=spent,
                cap=settings.monthly_cap,
            )
            advice = message("guard.spending.raise_cap", "Raise the cap on the Activity page, or use a local model.")
            raise DeskhandError("limit", cause, advice)

    async def after_model(self, call: ModelCall, usage: Usage) -> None:
        await self._ledger.add(call.model.info.id, usage)
