"""Keeps what is in a local-only collection on the user's machines, whichever way it came into a conversation."""

import os
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from deskhand.common.paths import is_within
from deskhand.library.library import Library
from deskhand.middleware.base import Middleware, ModelCall, NextTool, Result, Scope, ToolUse
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Method
from deskhand.protocol.records import Finished, Guarded, Retrieved, Shown
from deskhand.store.items import Items
from deskhand.system import values

UNIT = "Local-only"
MARK = Guarded(UNIT, "marked", "results", "This chat now holds local-only content, so nothing from it may leave.")
WITHHELD = "The result holds local-only content, which cannot be shown here."
SHARED_BYTES = 40  # of letters and digits in a row, for a text to count as taken from a passage
SAMPLE_LENGTH, MAX_SAMPLES = 1500, 12
_KEYWORDS = Method(vectors=False, steering=False, rerank=False, hyde=False)


class Areas(Value):
    collections: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()  # case-folded: some disks ignore case

    def cover(self, path: str) -> bool:
        return any(is_within(path.casefold(), root) for root in self.roots)

    def overlap(self, roots: Sequence[str]) -> bool:
        return any(self.cover(root) or is_within(own, root.casefold()) for root in roots for own in self.roots)

    def named_in(self, text: str) -> bool:
        text, home = text.casefold().replace("\\\\", "/").replace("\\", "/"), os.path.expanduser("~").casefold()
        return any(
            form.replace("\\", "/") in text for root in self.roots for form in (root, root.replace(home, "~", 1))
        )


class LocalOnly(Middleware):
    def __init__(self, library: Library, copies: Items[bool]) -> None:
        """`copies` holds the files that were written from local-only content."""
        self._library, self._copies = library, copies

    async def areas(self) -> Areas:
        own = [found for found in await self._library.collections.all() if found.options.local_only]
        if not own:
            return Areas()
        roots = (*(root for collection in own for root in collection.roots), *await self._copies.all())
        return Areas(tuple(found.id for found in own), tuple(root.casefold() for root in roots))

    async def holds(self, scope: Scope) -> bool:
        """Also if the collection was marked only after it had been read."""
        if scope.private or _is_marked(scope.history):
            return True
        areas = await self.areas()
        return bool(areas.roots) and any(map(areas.cover, set(_paths(scope.history))))

    async def before_model(self, call: ModelCall) -> None:
        if not call.model.info.local and await self.holds(call.scope):
            await self._refuse(call.scope, call.model.info.provider, "Choose a local model, or start a new chat.")

    async def before_approval(self, use: ToolUse[Scope]) -> None:
        if use.leaves and await self.holds(use.scope):
            await self._refuse(use.scope, use.receiver or use.tool, "Do without it, or start a new chat.")

    async def around_tool(self, use: ToolUse[Scope], proceed: NextTool) -> Result:
        await self.before_approval(use)
        result = await proceed(use)
        if not (areas := await self.areas()).roots:
            return result
        open_hits = tuple(hit for hit in result.hits if not areas.cover(hit.path))
        read = any(map(areas.cover, result.sources)) or (use.opaque and await self._came_from(areas, use, result))
        if use.scope.exposed and (read or open_hits != result.hits):
            await use.scope.record(Guarded(UNIT, "withheld", "results", "Local-only content was kept from the model."))
            return (
                Result(WITHHELD, ok=False, untrusted=False, change=result.change)
                if read
                else replace(result, hits=open_hits)
            )
        if (read or open_hits != result.hits) and not _is_marked(use.scope.history):
            await use.scope.record(MARK)
        if result.change and (areas.cover(result.change.moved_from) or await self.holds(use.scope)):
            await self._copies.put(result.change.path, True)
        return result

    async def _came_from(self, areas: Areas, use: ToolUse[Scope], result: Result) -> bool:
        """Code and MCP servers do not say what they read, so their paths and their words have to."""
        if any(map(areas.named_in, (*values.texts(use.arguments), result.text))):
            return True
        text, squeezed = result.text, _squeezed(result.text)
        for start in range(0, len(text), max(SAMPLE_LENGTH, len(text) // MAX_SAMPLES)):
            found = await self._library.search(areas.collections, text[start : start + SAMPLE_LENGTH], 5, _KEYWORDS)
            for body in (_squeezed(hit.body) for hit in found.hits):
                starts = range(0, max(1, len(body) - SHARED_BYTES + 1), 4) if len(body) > 10 else ()
                if any(body[at : at + SHARED_BYTES] in squeezed for at in starts):
                    return True
        return False

    async def _refuse(self, scope: Scope, receiver: str, advice: str) -> None:
        cause = f"This holds content from a local-only collection, so it cannot go to {receiver}."
        await scope.record(Guarded(UNIT, "blocked", "model", cause))
        raise DeskhandError("blocked", cause, advice)


def _is_marked(history: Sequence[Turn]) -> bool:
    return any(record.action == MARK.action and record.unit == UNIT for turn in history for record in turn.all(Guarded))


def _paths(history: Sequence[Turn]) -> Iterator[str]:
    for turn, record in ((one, record) for one in history for record in one.records):
        if isinstance(record, Retrieved | Finished):
            yield from (passage.hit.path for passage in record.passages)
        if isinstance(record, Shown):
            yield from turn.question.attachments
        if isinstance(record, Finished):
            yield from record.sources


def _squeezed(text: str) -> bytes:
    return re.sub(r"\\[nrt]|[\W_]", "", text).casefold().encode()
