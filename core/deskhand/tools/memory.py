"""Facts that the user lets the assistant keep across chats."""

import uuid

from deskhand.common.messages import message
from deskhand.middleware.base import Result, ToolUse
from deskhand.middleware.local_only import LocalOnly
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.tools import Access
from deskhand.store.items import Items
from deskhand.system.schemas import parameters
from deskhand.system.text import storable
from deskhand.tools.tool import Preview, Tool

# In characters. Every prompt holds all the facts.
MAX_FACT = 1000
MAX_TOTAL = 12_000


class Memory:
    def __init__(self, facts: Items[str], local_only: LocalOnly) -> None:
        self.facts = facts
        self._local_only = local_only
        self.tool = Tool(
            name="remember",
            description=message(
                "tool.remember", "Keep a lasting fact about the user for later chats, when they ask you to."
            ),
            schema=parameters("fact", fact=""),
            access=Access(reads="chat", writes="memory", network="never"),
            run=self._run,
            preview=self._preview,
        )

    async def save(self, text: str, key: str = "") -> None:
        """Adds a fact, or replaces the one with this key. An empty or repeated text removes that one."""
        text = storable(" ".join(text.split()))
        others = [fact for other_key, fact in (await self.facts.all()).items() if other_key != key]
        if not text or text in others:
            await self.facts.delete(key)
            return
        if len(text) > MAX_FACT or len(text) + sum(map(len, others)) > MAX_TOTAL:
            cause = message(
                "tool.fact_too_long",
                "A fact may have {each:,} characters, and all together {total:,}.",
                each=MAX_FACT,
                total=MAX_TOTAL,
            )
            advice = message("tool.shorten_fact", "Shorten it, or remove some on the Tools page.")
            raise DeskhandError("input", cause, advice)
        await self.facts.put(key or uuid.uuid4().hex, text)

    async def _preview(self, use: ToolUse) -> Preview:
        if await self._local_only.holds(use.context):
            cause = message("tool.fact_local_only", "This chat holds local-only content, and facts go to every model.")
            raise DeskhandError("blocked", cause)
        return Preview(message("tool.remember.summary", "Remember in every chat: {fact}", fact=use.arguments["fact"]))

    async def _run(self, use: ToolUse) -> Result:
        await self.save(use.arguments["fact"])
        return Result.success(message("tool.remembered", "Remembered."))
