"""The first stage: gathers what a question needs from the library, which is the best passages or whole files."""

from collections.abc import Sequence

from deskhand.agent import citations, images, intent, selection
from deskhand.agent.budget import Budget, evenly_spread
from deskhand.agent.dependencies import Dependencies
from deskhand.agent.turn_messages import listing
from deskhand.common.messages import message
from deskhand.library.rows import Found
from deskhand.middleware.base import Content, Withheld
from deskhand.middleware.chain import Model
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Answered, Noted, Passage, Planned, Retrieved
from deskhand.run.context import RunContext
from deskhand.run.numbering import by_number
from deskhand.system import resources

LOCAL_PASSAGES = 5  # a laptop reads a prompt slowly
CLOUD_PASSAGES = 8
SEARCH_SHARE = 0.45  # of the room in the context
WHOLE_SHARE = 0.65
WEAKEST = 0.15  # of the best hit's score
MAX_WHOLE_FILES = 3
MAX_WHOLE_PASSAGES = 500  # about 300 pages; a longer text is sampled
MAX_PARTS = 40
MAX_NOTE_TOKENS = 500


async def gather_evidence(deps: Dependencies, context: RunContext, model: Model | None, budget: Budget) -> None:
    """Records the images and passages for a question. Passages are found even if there is no model to read them."""
    turn = context.own_turn
    if turn.last(Retrieved) or turn.last(Answered):  # the turn is going on after a wait
        return
    if model:
        await images.show(deps, context, model)
    if retrieved := await _Retrieval(deps, context, model, budget).run():
        await context.record(retrieved)


class _Retrieval:
    def __init__(self, deps: Dependencies, context: RunContext, model: Model | None, budget: Budget) -> None:
        self._deps = deps
        self._context = context
        self._model = model
        self._budget = budget
        self._question = context.own_turn.asked_text

    async def run(self) -> Retrieved | None:
        """None if there is nothing to search."""
        self._context.working("searching")
        collections = await self._searchable_collections()
        library = self._deps.library
        if not await library.has_passages(collections):
            await library.read_scans_first(collections, self._question, Found([]))
            if not await library.has_passages(collections):
                return None
        earlier_questions = intent.followed_up(intent.questions(self._context.visible_turns))
        found = await self._search(collections, earlier_questions)
        if await library.read_scans_first(collections, self._question, found):
            found = await self._search(collections, earlier_questions)
        if self._model and (whole := await self._read_whole_files(self._model, collections, found)):
            await self._context.record(Planned("files", self._question))
            return whole
        await self._context.record(Planned("passages", self._question))
        return await self._best_passages(collections, found, f"{earlier_questions} {self._question}".strip())

    async def _searchable_collections(self) -> list[str]:
        """Also tells the user what will not be searched."""
        context = self._context
        if unread := await self._deps.library.settle(context.collections):
            text = message(
                "agent.unread_files",
                "Not searched, because they have not been read yet: {count:,} of your files.",
                count=unread,
            )
            await context.record(Noted(text))
        if not context.access.leaves:
            return list(context.collections)

        local_only = (await self._deps.guards.local_only.areas()).collections
        if set(local_only).intersection(context.collections):
            text = message(
                "agent.local_only_not_searched",
                "Local-only collections were not searched, because the answer leaves this computer.",
            )
            await context.record(Noted(text))
        return [key for key in context.collections if key not in local_only]

    async def _search(self, collections: Sequence[str], earlier_questions: str) -> Found:
        model = self._model
        top = LOCAL_PASSAGES if model and model.info.local else CLOUD_PASSAGES
        # Without this chat's model there is no hypothetical answer: the default model may be in the cloud.
        method = await self._deps.toolbox.library_tools.method(self._context, hyde=None if model else False)
        write = model.complete if model else None
        return await self._deps.library.search(collections, self._question, top, method, earlier_questions, write)

    async def _best_passages(self, collections: Sequence[str], found: Found, question: str) -> Retrieved:
        asked = self._context.own_turn.question
        strong = await self._screened([hit for hit in found.hits if hit.score >= WEAKEST * found.hits[0].score])
        insist = bool(found.named or asked.attachments or asked.scope) or asked.approach == "nearest"
        chosen = await selection.select(self._deps.library, self._model, collections, question, strong, insist=insist)
        parts = self._parts(chosen.hits, SEARCH_SHARE)
        passages = self._context.number(parts[0]) if parts else ()
        return Retrieved(passages, sure=chosen.sure, nearest=tuple(chosen.nearest))

    async def _read_whole_files(self, model: Model, collections: Sequence[str], found: Found) -> Retrieved | None:
        """The files that the question wants whole, or attachments that fit. None if a search is to do."""
        wanted_whole = intent.wants_whole_file(self._question)
        paths = self._files_meant(found) if wanted_whole else self._context.own_turn.question.attachments
        if not paths:
            return None
        hits, complete = await self._deps.library.passages(collections, paths, MAX_WHOLE_PASSAGES)
        if not wanted_whole and len(self._parts(hits, WHOLE_SHARE)) != 1:
            return None

        parts = self._parts(await self._screened(hits), WHOLE_SHARE)
        if not parts:
            return None
        if len(parts) > 1:
            return await self._take_notes(model, parts, complete)
        return Retrieved(self._context.number(parts[0]), coverage="whole" if complete else "excerpts")

    def _files_meant(self, found: Found) -> Sequence[str]:
        *earlier, turn = self._context.visible_turns
        if turn.question.attachments:
            return turn.question.attachments
        if found.named:
            return found.named[:MAX_WHOLE_FILES]
        if not intent.means_current_file(self._question):
            return ()
        for previous in reversed(earlier):
            if previous.question.attachments:
                return previous.question.attachments
            if previous.citations:
                return [previous.citations[0].hit.path]
        return [found.hits[0].path] if found.hits else found.only

    async def _screened(self, hits: Sequence[Hit]) -> Sequence[Hit]:
        screened = await self._deps.guards.screen(self._context, Content(hits=tuple(hits)))
        return () if isinstance(screened, Withheld) else screened.hits

    def _parts(self, hits: Sequence[Hit], share: float) -> list[list[Hit]]:
        return list(self._budget.groups(hits, lambda hit: hit.text, share))

    async def _take_notes(self, model: Model, parts: list[list[Hit]], complete: bool) -> Retrieved:
        """The text is longer than the context, so the model reads it part by part."""
        if len(parts) > MAX_PARTS:
            parts = evenly_spread(parts, MAX_PARTS)
            complete = False
        max_tokens = min(MAX_NOTE_TOKENS, int(SEARCH_SHARE * self._budget.room / len(parts)))
        notes: list[str] = []
        cited: list[Passage] = []
        for number, hits in enumerate(parts, 1):
            self._context.working("reading", number, len(parts))
            passages = self._context.number(hits)
            written = await self._notes_on(model, passages, f"{number} of {len(parts)}", max_tokens)
            note, used = citations.checked(written, by_number(passages))
            notes.append(f"Part {number}: {note}")
            cited += used or passages[:1]
        if not complete:
            text = message(
                "agent.sampled", "The text is too long to read whole, so evenly spread parts of it were read."
            )
            await self._context.record(Noted(text))
        return Retrieved(tuple(cited), coverage="notes", notes="\n\n".join(notes))

    async def _notes_on(self, model: Model, passages: Sequence[Passage], part: str, max_tokens: int) -> str:
        """If the passages turn out not to fit, each half is read by itself."""
        request = resources.prompt(
            "notes", passages=listing(passages), part=part, words=max_tokens // 2, question=self._question
        )
        try:
            return await model.complete(request, max_tokens)
        except DeskhandError as error:
            if error.problem.kind != "too_long" or len(passages) < 2:
                raise
        half = len(passages) // 2
        first = await self._notes_on(model, passages[:half], part, max_tokens // 2)
        second = await self._notes_on(model, passages[half:], part, max_tokens // 2)
        return f"{first} {second}"
