"""Keeps what is in a local-only collection on the user's machines, whichever way it came into a conversation."""

import os
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.common.paths import folded, is_within
from deskhand.library.library import Library
from deskhand.middleware.base import Content, Middleware, ModelCall, NextTool, Result, ToolUse, Withheld
from deskhand.protocol.base import DeskhandError, Message, Value
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Method
from deskhand.protocol.records import Finished, Guarded, Retrieved, Shown
from deskhand.run.context import RunContext
from deskhand.store.items import Items

WITHHELD = message("guard.local_only.withheld", "The result holds local-only content, which cannot be shown here.")
_UNIT = message("guard.local_only", "Local-only")
_MARKED = message("guard.local_only.marked", "This chat now holds local-only content, so nothing from it may leave.")
_KEPT_FROM_MODEL = message("guard.local_only.kept_from_model", "Local-only content was kept from the model.")

# A text of unknown origin is searched for in samples, and compared with the hits.
SAMPLE_LENGTH = 1500
MAX_SAMPLES = 12
HITS_PER_SAMPLE = 5
SHARED_BYTES = 40  # of letters and digits in a row, for a text to count as taken from a passage
COMPARISON_STEP = 4
SHORTEST_PASSAGE = 10  # bytes; a shorter one would be found in any text
_KEYWORDS_ONLY = Method(vectors=False, steering=False, rerank=False, hyde=False)


class Areas(Value):
    """Where local-only content lies."""

    collections: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()  # as `folded` spells them

    def cover(self, path: str) -> bool:
        return any(is_within(folded(path), root) for root in self.roots)

    def overlap(self, folders: Sequence[str]) -> bool:
        """Whether any of the folders lies in an area, or holds one."""
        for folder in folders:
            if self.cover(folder) or any(is_within(root, folded(folder)) for root in self.roots):
                return True
        return False

    def named_in(self, text: str) -> bool:
        """Whether the text has an area's path in it, with either kind of slash, escaped, or shortened with ~."""
        text = folded(text).replace("\\\\", "/").replace("\\", "/")
        home = folded(os.path.expanduser("~"))
        spellings = [*self.roots, *(root.replace(home, "~", 1) for root in self.roots)]
        return any(spelling.replace("\\", "/") in text for spelling in spellings)


class LocalOnly(Middleware):
    def __init__(self, library: Library, copies: Items[bool]) -> None:
        """`copies` holds the files that were written from local-only content."""
        self._library = library
        self._copies = copies

    async def areas(self) -> Areas:
        closed = [collection for collection in await self._library.collections.all() if collection.options.local_only]
        if not closed:
            return Areas()
        roots = list(await self._copies.all())
        for collection in closed:
            roots += collection.roots
        return Areas(
            collections=tuple(collection.id for collection in closed),
            roots=tuple(folded(root) for root in roots),
        )

    async def holds(self, context: RunContext) -> bool:
        """Whether a run has read local-only content, also if the collection was made local-only afterwards."""
        if context.access.reads == "local_only" or _is_marked(context.history):
            return True
        areas = await self.areas()
        if not areas.roots:
            return False
        return any(areas.cover(path) for path in set(_paths_read(context.history)))

    async def refuse(self, context: RunContext, receiver: str, advice: Message) -> DeskhandError:
        """Records that something was not sent, and returns the error that says so."""
        cause = message(
            "guard.local_only.blocked",
            "This holds content from a local-only collection, so it cannot go to {receiver}.",
            receiver=receiver,
        )
        await context.record(Guarded(_UNIT, "blocked", "model", cause))
        return DeskhandError("blocked", cause, advice)

    async def before_model(self, call: ModelCall) -> None:
        if not call.model.info.local and await self.holds(call.context):
            advice = message("guard.local_only.choose_local", "Choose a local model, or start a new chat.")
            raise await self.refuse(call.context, call.model.info.provider, advice)

    async def screen(self, context: RunContext, content: Content) -> Content | Withheld:
        areas = await self.areas()
        if not areas.roots:
            return content
        open_hits = tuple(hit for hit in content.hits if not areas.cover(hit.path))
        is_local_only = await self._comes_from(areas, content)
        if not is_local_only and open_hits == content.hits:
            return content

        if not context.access.leaves:
            if not _is_marked(context.history):
                await context.record(Guarded(_UNIT, "marked", "results", _MARKED))
            return content

        await context.record(Guarded(_UNIT, "withheld", "results", _KEPT_FROM_MODEL))
        if is_local_only:
            return Withheld(WITHHELD, is_failure=True)
        return replace(content, hits=open_hits)

    async def around_tool(self, use: ToolUse, proceed: NextTool) -> Result:
        """A file that is written or moved from local-only content is local-only too."""
        result = await proceed(use)
        if result.change:
            areas = await self.areas()
            if areas.roots and (areas.cover(result.change.moved_from) or await self.holds(use.context)):
                await self._copies.put(result.change.path, True)
        return result

    async def _comes_from(self, areas: Areas, content: Content) -> bool:
        if any(areas.cover(path) for path in content.sources):
            return True
        if content.clues is None:
            return False
        # Code and MCP servers do not say what they read, so their paths and their words have to.
        if any(areas.named_in(text) for text in (*content.clues, content.text)):
            return True
        return await self._quotes(areas, content.text)

    async def _quotes(self, areas: Areas, text: str) -> bool:
        squeezed = _squeezed(text)
        for start in range(0, len(text), max(SAMPLE_LENGTH, len(text) // MAX_SAMPLES)):
            sample = text[start : start + SAMPLE_LENGTH]
            found = await self._library.search(areas.collections, sample, HITS_PER_SAMPLE, _KEYWORDS_ONLY)
            if any(_shares_a_run(_squeezed(hit.body), squeezed) for hit in found.hits):
                return True
        return False


def _is_marked(history: Sequence[Turn]) -> bool:
    return any(record.action == "marked" for turn in history for record in turn.all(Guarded))


def _paths_read(history: Sequence[Turn]) -> Iterator[str]:
    for turn in history:
        for record in turn.records:
            if isinstance(record, Retrieved | Finished):
                yield from (passage.hit.path for passage in record.passages)
            if isinstance(record, Finished):
                yield from record.sources
            if isinstance(record, Shown):
                yield from turn.question.attachments


def _squeezed(text: str) -> bytes:
    """Only the letters and digits, so that line breaks, escapes and punctuation make no difference."""
    return re.sub(r"\\[nrt]|[\W_]", "", text).casefold().encode()


def _shares_a_run(passage: bytes, text: bytes) -> bool:
    if len(passage) <= SHORTEST_PASSAGE:
        return False
    starts = range(0, max(1, len(passage) - SHARED_BYTES + 1), COMPARISON_STEP)
    return any(passage[start : start + SHARED_BYTES] in text for start in starts)
