"""Tokens used, by day and model. It holds no content, so it outlasts deleted and temporary chats."""

import datetime
import time

from deskhand.protocol.activity import DayUsage
from deskhand.protocol.records import Usage
from deskhand.protocol.settings import Settings
from deskhand.store.database import Database

_ADD = """
    INSERT INTO usage (day, model, requests, prompt, completion, cached, dollars, last_used)
    VALUES (?, ?, 1, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET
        requests = requests + 1,
        prompt = prompt + excluded.prompt,
        completion = completion + excluded.completion,
        cached = cached + excluded.cached,
        dollars = dollars + excluded.dollars,
        last_used = excluded.last_used
"""
_SINCE = "SELECT day, model, requests, prompt, completion, cached, dollars FROM usage WHERE day >= ? ORDER BY 1, 2"
_RECENT = "SELECT model FROM usage GROUP BY model ORDER BY max(day) DESC, max(last_used) DESC"


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, model: str, usage: Usage, dollars: float = 0) -> None:
        """`dollars` is the cost at the listed price. It is kept, since that price may change or be gone later."""
        today = datetime.date.today().isoformat()
        tokens = (usage.prompt, usage.completion, usage.cached)
        await self._database.rows(_ADD, today, model, *tokens, dollars, time.time())

    async def since(self, first: datetime.date, settings: Settings) -> list[DayUsage]:
        """Costs are in the user's currency. While that is not known, only the user's own prices count."""
        days = []
        rows = await self._database.rows(_SINCE, first.isoformat())
        for day, model, requests, prompt, completion, cached, dollars in rows:
            if model in settings.prices:
                cost = settings.prices[model].cost(prompt, completion, cached)
            else:
                cost = settings.from_dollars(dollars)
            days.append(DayUsage(day, model, requests, prompt, completion, cached, cost))
        return days

    async def this_month(self, settings: Settings) -> float:
        first = datetime.date.today().replace(day=1)
        return sum(day.cost for day in await self.since(first, settings))

    async def recent_models(self) -> list[str]:
        """The one used last comes first."""
        return [model for (model,) in await self._database.rows(_RECENT)]
