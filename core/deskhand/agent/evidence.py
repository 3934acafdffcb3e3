"""Gathers what a question needs from the library: the best passages, or whole files."""

import asyncio
from collections.abc import Sequence

from deskhand.agent import citations, excerpts, intent
from deskhand.agent.budget import Budget
from deskhand.agent.prompt import listing
from deskhand.agent.services import Services
from deskhand.agent.thread import Thread
from deskhand.library.rows import Found
from deskhand.middleware.base import Result, ToolUse
from deskhand.middleware.chain import Model
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Noted, Passage, Retrieved
from deskhand.system import resources

LOCAL_PASSAGES, CLOUD_PASSAGES = 5, 8  # a laptop reads a prompt slowly
SEARCH_SHARE, WHOLE_SHARE = 0.45, 0.65  # of the room in the context
WEAKEST = 0.15  # of the best hit's score
MAX_WHOLE_PASSAGES = 500  # about 300 pages; a longer text is sampled
MAX_PARTS = 40


class Evidence:
    def __init__(self, services: Services, place: Thread, model: Model | None, budget: Budget) -> None:
        self._services, self._place, self._model, self._budget = services, place, model, budget

    async def gather(self) -> None:
        place, model, library = self._place, self._model, self._services.library
        place.working("searching")
        if unread := await library.settle(place.collections):
            await place.record(Noted(f"Not searched, because they have not been read yet: {unread:,} of your files."))
        if not await library.filled(collections := await self._searchable()):
            return
        question, earlier = place.own.asked_text, intent.followed_up(intent.questions(place.turns))
        top = LOCAL_PASSAGES if model and model.info.local else CLOUD_PASSAGES
        # Without this chat's model there is no hypothetical answer: the default model may be in the cloud.
        method = await self._services.toolbox.documents.method(place, None if model else False)
        found = await library.search(collections, question, top, method, earlier, model.complete if model else None)
        whole = intent.wants_whole_file(question)
        paths = self._whole_files(found) if whole else place.own.question.attachments
        if model and paths:
            hits, complete = await library.passages(collections, paths, MAX_WHOLE_PASSAGES)
            if whole or len(self._parts(hits, WHOLE_SHARE)) == 1:
                parts = self._parts(await self._guarded(hits), WHOLE_SHARE)
                if len(parts) > 1:
                    return await self._take_notes(model, parts, complete)
                if parts:
                    return await place.record(Retrieved(place.number(parts[0]), "whole" if complete else "excerpts"))
        strong = [hit for hit in found.hits if hit.score >= WEAKEST * found.hits[0].score]
        strong = list(await self._guarded(strong))
        if model and model.is_on_this_computer:
            strong = await asyncio.to_thread(
                excerpts.condensed, f"{question} {earlier}", strong, self._budget.quick_read
            )
        best = self._parts(strong, SEARCH_SHARE)
        await place.record(Retrieved(place.number(best[0]) if best else ()))

    async def _searchable(self) -> list[str]:
        place = self._place
        closed = (await self._services.guards.local_only.areas()).collections if place.exposed else ()
        if set(closed).intersection(place.collections):
            await place.record(
                Noted("Local-only collections were not searched, because the answer leaves this computer.")
            )
        return [key for key in place.collections if key not in closed]

    async def _guarded(self, hits: Sequence[Hit]) -> Sequence[Hit]:
        """To the guardrails, passages are the result of a tool."""

        async def found(_: object) -> Result:
            return Result(hits=tuple(hits))

        return (await self._services.guards.call_tool(ToolUse(self._place, "retrieval", {}), found)).hits

    def _parts(self, hits: Sequence[Hit], share: float) -> list[list[Hit]]:
        return list(self._budget.groups(hits, lambda hit: hit.text, share))

    def _whole_files(self, found: Found) -> Sequence[str]:
        *earlier, turn = self._place.turns
        if named := turn.question.attachments or found.named[:3]:
            return named
        if not intent.means_current_file(turn.asked_text):
            return ()
        for previous in reversed(earlier):
            if recent := previous.question.attachments or [passage.hit.path for passage in previous.citations[:1]]:
                return recent
        return [hit.path for hit in found.hits[:1]] or found.only

    async def _take_notes(self, model: Model, parts: list[list[Hit]], complete: bool) -> None:
        """The text is longer than the context, so the model reads it part by part."""
        place = self._place
        if len(parts) > MAX_PARTS:
            parts, complete = [parts[at * len(parts) // MAX_PARTS] for at in range(MAX_PARTS)], False
        limit = min(500, int(SEARCH_SHARE * self._budget.room / len(parts)))
        notes: list[str] = []
        cited: list[Passage] = []
        for number, part in enumerate(map(place.number, parts), 1):
            place.working("reading", number, len(parts))
            written = await self._notes(model, part, f"{number} of {len(parts)}", limit)
            note, used = citations.checked(written, {passage.number: passage for passage in part})
            notes.append(f"Part {number}: {note}")
            cited += used or part[:1]
        if not complete:
            await place.record(Noted("The text is too long to read whole, so evenly spread parts of it were read."))
        await place.record(Retrieved(tuple(cited), "notes", "\n\n".join(notes)))

    async def _notes(self, model: Model, passages: Sequence[Passage], part: str, limit: int) -> str:
        values = {"part": part, "words": limit // 2, "question": self._place.own.asked_text}
        try:
            return await model.complete(resources.prompt("notes", passages=listing(passages), **values), limit)
        except DeskhandError as error:
            if error.problem.kind != "too_long" or not (half := len(passages) // 2):
                raise
        return " ".join(
            [await self._notes(model, some, part, limit // 2) for some in (passages[:half], passages[half:])]
        )
