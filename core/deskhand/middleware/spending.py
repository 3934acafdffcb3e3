"""Counts tokens, and stops requests to priced models at the monthly cap."""

from deskhand.middleware.base import Middleware, ModelCall
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Price
from deskhand.protocol.records import Usage
from deskhand.store.ledger import Ledger
from deskhand.store.preferences import Preferences


class Spending(Middleware):
    def __init__(self, preferences: Preferences, ledger: Ledger) -> None:
        self._preferences, self._ledger = preferences, ledger

    async def before_model(self, call: ModelCall) -> None:
        settings, info = self._preferences.current, call.model.info
        price = settings.prices.get(info.id)
        if not settings.monthly_cap or (price is None and info.local) or price == Price():
            return
        if price is None:  # counting it as free would make the cap an illusion
            cause = f"{info.name} has no price, so the spending cap cannot be kept."
            raise DeskhandError("limit", cause, "Enter its price on the Activity page.")
        if (spent := await self._ledger.this_month(settings.prices)) >= settings.monthly_cap:
            cause = f"This month's spending, {spent:.2f}, has reached the cap of {settings.monthly_cap:.2f}."
            raise DeskhandError("limit", cause, "Raise the cap on the Activity page, or use a local model.")

    async def after_model(self, call: ModelCall, usage: Usage) -> None:
        await self._ledger.add(call.model.info.id, usage)
