"""Reads files from start to end: as they are if they fit in the context, and otherwise in parts, taking notes."""

from collections.abc import Sequence
from pathlib import PurePath

from msgspec.structs import replace

from deskhand.agent import citations, runaway
from deskhand.agent.budget import Budget, evenly_spread
from deskhand.agent.dependencies import Dependencies
from deskhand.agent.turn_messages import listing
from deskhand.common.messages import message
from deskhand.middleware.base import Content, Withheld
from deskhand.middleware.chain import Model
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Noted, Passage, Retrieved
from deskhand.run.context import RunContext
from deskhand.run.numbering import by_number
from deskhand.system import resources

# Shares of the room in the context.
WHOLE_SHARE = 0.65
NOTES_SHARE = 0.45

MAX_PASSAGES = 500  # about 300 pages; a longer text is sampled
MAX_PARTS = 40
MAX_LOCAL_PARTS = 8  # before a further file is left for later, since a laptop takes half a minute over each
MAX_NOTE_TOKENS = 1000


async def screened(deps: Dependencies, context: RunContext, hits: Sequence[Hit]) -> Sequence[Hit]:
    """Those that the guardrails let the model see."""
    content = await deps.guards.screen(context, Content(hits=tuple(hits)))
    return () if isinstance(content, Withheld) else content.hits


class WholeFiles:
    def __init__(
        self, deps: Dependencies, context: RunContext, model: Model, budget: Budget, collections: Sequence[str]
    ) -> None:
        self._deps = deps
        self._context = context
        self._model = model
        self._budget = budget
        self._collections = collections

    async def read_if_short(self, paths: Sequence[str]) -> Retrieved | None:
        hits, is_complete = await self._deps.library.passages(self._collections, paths, MAX_PASSAGES)
        if not is_complete or len(self._parts(hits)) != 1:
            return None
        allowed = await screened(self._deps, self._context, hits)
        return Retrieved(self._context.number(allowed), coverage="whole") if allowed else None

    async def read(self, paths: Sequence[str], question: str) -> Retrieved | None:
        """As many of the files as the limits allow, in their order. None if there is nothing that may be read."""
        most_parts = max(1, min(MAX_PARTS, runaway.calls_left(self._context) - 1))  # one call is for the answer
        hits, is_complete = await self._first_files(paths, most_parts)
        parts = self._parts(await screened(self._deps, self._context, hits))
        if not parts:
            return None
        if len(parts) > most_parts:
            parts = evenly_spread(parts, most_parts)
            is_complete = False

        if len(parts) > 1:
            retrieved = await self._take_notes(parts, question)
        else:
            retrieved = Retrieved(self._context.number(parts[0]), coverage="whole" if is_complete else "excerpts")
        if not is_complete:
            retrieved = await self._saying_sampled(retrieved, paths[0])
        read = dict.fromkeys(hit.path for part in parts for hit in part)
        return replace(retrieved, read=tuple(read), unread=tuple(path for path in paths if path not in read))

    async def _first_files(self, paths: Sequence[str], most_parts: int) -> tuple[list[Hit], bool]:
        """Their passages, and whether those are all. Only the first file is ever taken in part."""
        if self._model.is_on_this_computer:
            most_parts = min(most_parts, MAX_LOCAL_PARTS)
        hits: list[Hit] = []
        tokens = 0.0
        for path in paths:
            own, is_complete = await self._deps.library.passages(self._collections, [path], MAX_PASSAGES)
            if not is_complete and not hits:
                return own, False
            tokens += sum(self._budget.item_tokens(hit.text) for hit in own)
            is_too_much = len(hits) + len(own) > MAX_PASSAGES or tokens > most_parts * WHOLE_SHARE * self._budget.room
            if hits and (is_too_much or not is_complete):
                break
            hits += own
        # Parts are never quite full, so the last files may not fit after all.
        while len(self._parts(hits)) > most_parts and hits[0].path != hits[-1].path:
            hits = [hit for hit in hits if hit.path != hits[-1].path]
        return hits, True

    async def _saying_sampled(self, retrieved: Retrieved, path: str) -> Retrieved:
        text = message(
            "agent.sampled_file",
            "{name} is too long to read whole, so evenly spread parts of it were read.",
            name=PurePath(path).name,
        )
        await self._context.record(Noted(text))
        if not retrieved.notes:
            return retrieved
        return replace(retrieved, notes=f"{retrieved.notes}\n\n{resources.prompt('notes_sampled')}")

    def _parts(self, hits: Sequence[Hit]) -> list[list[Hit]]:
        return list(self._budget.groups(hits, lambda hit: hit.text, WHOLE_SHARE))

    async def _take_notes(self, parts: list[list[Hit]], question: str) -> Retrieved:
        max_tokens = min(MAX_NOTE_TOKENS, int(NOTES_SHARE * self._budget.room / len(parts)))
        notes: list[str] = []
        cited: list[Passage] = []
        for number, hits in enumerate(parts, 1):
            self._context.working("reading", number, len(parts))
            passages = self._context.number(hits)
            written = await self._notes_on(passages, question, f"{number} of {len(parts)}", max_tokens)
            note, used = citations.checked(written, by_number(passages))
            notes.append(f"Part {number}: {note}")
            cited += used or passages[:1]
        return Retrieved(tuple(cited), coverage="notes", notes="\n\n".join(notes))

    async def _notes_on(self, passages: Sequence[Passage], question: str, part: str, max_tokens: int) -> str:
        """If the passages turn out not to fit, each half is read by itself."""
        runaway.check_budget(self._context)
        request = resources.prompt(
            "notes", passages=listing(passages), part=part, words=max_tokens // 2, question=question
        )
        try:
            return await self._model.complete(request, max_tokens)
        except DeskhandError as error:
            if error.problem.kind != "too_long" or len(passages) < 2:
                raise
        half = len(passages) // 2
        first = await self._notes_on(passages[:half], question, part, max_tokens // 2)
        second = await self._notes_on(passages[half:], question, part, max_tokens // 2)
        return f"{first} {second}"
