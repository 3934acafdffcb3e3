"""Facts that the user lets the assistant keep across chats."""

import uuid

from deskhand.middleware.base import Result
from deskhand.middleware.local_only import LocalOnly
from deskhand.protocol.base import DeskhandError
from deskhand.store.items import Items
from deskhand.system.schemas import parameters
from deskhand.system.text import storable
from deskhand.tools.tool import Preview, Tool, Use

MAX_FACT, MAX_TOTAL = 1000, 12_000  # characters: every prompt holds them all


class Memory:
    def __init__(self, facts: Items[str], local_only: LocalOnly) -> None:
        self.facts, self._local_only = facts, local_only
        about = "Keep a lasting fact about the user for later chats, when they ask you to."
        self.tool = Tool("remember", about, parameters("fact", fact=""), self._run, self._preview, "change")

    async def save(self, text: str, key: str = "") -> None:
        others = [fact for other, fact in (await self.facts.all()).items() if other != key]
        if not (text := storable(" ".join(text.split()))) or text in others:
            return await self.facts.delete(key)
        if len(text) > MAX_FACT or len(text) + sum(map(len, others)) > MAX_TOTAL:
            cause = f"A fact may have {MAX_FACT:,} characters, and all together {MAX_TOTAL:,}."
            raise DeskhandError("input", cause, "Shorten it, or remove some on the Tools page.")
        await self.facts.put(key or uuid.uuid4().hex, text)

    async def _preview(self, use: Use) -> Preview:
        if await self._local_only.holds(use.scope):
            raise DeskhandError("blocked", "This chat holds local-only content, and facts go to every model.")
        return Preview(f"Remember in every chat: {use.arguments['fact']}")

    async def _run(self, use: Use) -> Result:
        await self.save(use.arguments["fact"])
        return Result("Remembered.", untrusted=False)
