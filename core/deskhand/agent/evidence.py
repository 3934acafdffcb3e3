"""Gathers what a question needs from the library: the best passages, or whole files."""

from collections.abc import Sequence

from deskhand.agent import citations, intent
from deskhand.agent.budget import Budget
from deskhand.agent.prompt import listing
from deskhand.agent.session import TurnSession
from deskhand.library.library import Library
from deskhand.library.rows import Found
from deskhand.models.chat import ChatModel
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Method
from deskhand.protocol.records import Noted, Passage, Retrieved
from deskhand.system import resources

LOCAL_PASSAGES, CLOUD_PASSAGES = 5, 8  # a laptop reads a prompt slowly
SEARCH_SHARE, WHOLE_SHARE = 0.45, 0.65  # of the room in the context
WEAKEST = 0.15  # of the best hit's score
MAX_WHOLE_PASSAGES = 500  # about 300 pages; a longer text is sampled
MAX_PARTS = 40


class Evidence:
    def __init__(self, library: Library, session: TurnSession, model: ChatModel | None, budget: Budget) -> None:
        self._library, self._session, self._model, self._budget = library, session, model, budget

    async def gather(self, collections: Sequence[str]) -> None:
        session, model = self._session, self._model
        session.working("searching")
        if unread := await self._library.settle(collections):
            await session.record(Noted(f"Not searched, because they have not been read yet: {unread:,} of your files."))
        if not await self._library.filled(collections):
            return
        question = session.turn.question
        earlier = intent.followed_up([turn.question.text for turn in session.turns])
        top = LOCAL_PASSAGES if model and model.info.local else CLOUD_PASSAGES
        # Without this chat's model there is no hypothetical answer: the default model may be in the cloud.
        method, write = (Method(), model.complete) if model else (Method(hyde=False), None)
        found = await self._library.search(collections, question.text, top, method, earlier, write)
        whole = intent.wants_whole_file(question.text)
        paths = self._whole_files(found) if whole else question.attachments
        if model and paths:
            hits, complete = await self._library.passages(collections, paths, MAX_WHOLE_PASSAGES)
            parts = self._parts(citations.numbered(hits, session.turns), WHOLE_SHARE)
            if len(parts) == 1:
                return await session.record(Retrieved(tuple(parts[0]), "whole" if complete else "excerpts"))
            if parts and whole:
                return await self._take_notes(model, parts, complete)
        strong = [hit for hit in found.hits if hit.score >= WEAKEST * found.hits[0].score]
        best = self._parts(citations.numbered(strong, session.turns), SEARCH_SHARE)
        await session.record(Retrieved(tuple(best[0]) if best else ()))

    def _parts(self, passages: Sequence[Passage], share: float) -> list[list[Passage]]:
        return list(self._budget.groups(passages, lambda passage: passage.hit.text, share))

    def _whole_files(self, found: Found) -> Sequence[str]:
        *earlier, turn = self._session.turns
        if named := turn.question.attachments or found.named[:3]:
            return named
        if not intent.means_current_file(turn.question.text):
            return ()
        for previous in reversed(earlier):
            if recent := previous.question.attachments or [passage.hit.path for passage in previous.citations[:1]]:
                return recent
        return [hit.path for hit in found.hits[:1]] or found.only

    async def _take_notes(self, model: ChatModel, parts: list[list[Passage]], complete: bool) -> None:
        """The text is longer than the context, so the model reads it part by part."""
        session = self._session
        if len(parts) > MAX_PARTS:
            parts, complete = [parts[at * len(parts) // MAX_PARTS] for at in range(MAX_PARTS)], False
        limit = min(500, int(SEARCH_SHARE * self._budget.room / len(parts)))
        notes: list[str] = []
        cited: list[Passage] = []
        for number, part in enumerate(parts, 1):
            session.working("reading", number, len(parts))
            written = await self._notes(model, part, f"{number} of {len(parts)}", limit)
            note, used = citations.checked(written, {passage.number: passage for passage in part})
            notes.append(f"Part {number}: {note}")
            cited += used or part[:1]
        if not complete:
            await session.record(Noted("The text is too long to read whole, so evenly spread parts of it were read."))
        await session.record(Retrieved(tuple(cited), "notes", "\n\n".join(notes)))

    async def _notes(self, model: ChatModel, passages: list[Passage], part: str, limit: int) -> str:
        values = {"part": part, "words": limit // 2, "question": self._session.turn.question.text}
        try:
            return await model.complete(resources.prompt("notes", passages=listing(passages), **values), limit)
        except DeskhandError as error:
            if error.problem.kind != "too_long" or not (half := len(passages) // 2):
                raise
        return " ".join(
            [await self._notes(model, some, part, limit // 2) for some in (passages[:half], passages[half:])]
        )
