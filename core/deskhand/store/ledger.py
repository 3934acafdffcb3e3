"""Tokens used, by day and model. It holds no content, so it outlasts deleted and temporary chats."""

import datetime
from collections.abc import Mapping

from deskhand.protocol.activity import DayUsage
from deskhand.protocol.guardrails import Price
from deskhand.protocol.records import Usage
from deskhand.store.database import Database

_ADD = """
    INSERT INTO usage VALUES (?, ?, 1, ?, ?, ?) ON CONFLICT DO UPDATE SET requests = requests + 1,
    prompt = prompt + excluded.prompt, completion = completion + excluded.completion, cached = cached + excluded.cached
"""


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, model: str, usage: Usage) -> None:
        today = datetime.date.today().isoformat()
        await self._database.rows(_ADD, today, model, usage.prompt, usage.completion, usage.cached)

    async def since(self, first: datetime.date, prices: Mapping[str, Price]) -> list[DayUsage]:
        rows = await self._database.rows("SELECT * FROM usage WHERE day >= ? ORDER BY day, model", first.isoformat())
        days = []
        for day, model, requests, prompt, completion, cached in rows:
            cost = prices.get(model, Price()).cost(prompt, completion, cached)
            days.append(DayUsage(day, model, requests, prompt, completion, cached, cost))
        return days

    async def this_month(self, prices: Mapping[str, Price]) -> float:
        first = datetime.date.today().replace(day=1)
        return sum(day.cost for day in await self.since(first, prices))
