"""The first stage: decides what a message needs from the library, and gathers the best passages or whole files."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import zip_longest

from msgspec.structs import replace

from deskhand.agent import images, selection
from deskhand.agent.budget import Budget
from deskhand.agent.dependencies import Dependencies
from deskhand.agent.planning import comparisons, file_sets, needs, plan, scope
from deskhand.agent.planning.follow_ups import Question, is_follow_up
from deskhand.agent.planning.names import FileWords
from deskhand.agent.planning.plan import Plan
from deskhand.agent.selection import Selection
from deskhand.agent.whole_files import WholeFiles, screened
from deskhand.common.messages import message
from deskhand.common.paths import files_at
from deskhand.library.rows import Found
from deskhand.middleware.chain import Model
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Hit, Method
from deskhand.protocol.records import Answered, Noted, Planned, Retrieved
from deskhand.run.context import RunContext
from deskhand.tools.tables.names import SPREADSHEET_SUFFIXES

LOCAL_PASSAGES = 5  # a laptop reads a prompt slowly
CLOUD_PASSAGES = 8
PER_PART = 2  # of a comparison, at least
SEARCH_SHARE = 0.45  # of the room in the context
WEAKEST = 0.15  # of the best hit's score
SET_HITS = 500  # by which the files of a set are found and put in order

_SURE_ONLY = ("nothing", "tools")  # needs that get passages only if those are sure to help
_KEYWORDS_ONLY = Method(vectors=False, rerank=False, hyde=False, steering=False)


async def gather_evidence(deps: Dependencies, context: RunContext, model: Model | None, budget: Budget) -> None:
    """Records the images and passages for a question. Passages are found even if there is no model to read them."""
    turn = context.own_turn
    if turn.last(Planned) or turn.last(Retrieved) or turn.last(Answered):  # the turn is going on after a wait
        return
    if model:
        await images.show(deps, context, model)
    if plan.needs_no_files(context):
        await context.record(Planned("nothing", turn.asked_text))
        return
    context.working("searching")
    collections = await _searchable_collections(deps, context)
    await _Retrieval(deps, context, model, budget, collections).run()


async def _searchable_collections(deps: Dependencies, context: RunContext) -> list[str]:
    """Also tells the user what will not be searched."""
    if unread := await deps.library.settle(context.collections):
        text = message(
            "agent.unread_files",
            "Not searched, because they have not been read yet: {count:,} of your files.",
            count=unread,
        )
        await context.record(Noted(text))
    if not context.access.leaves:
        return list(context.collections)

    local_only = (await deps.guards.local_only.areas()).collections
    if set(local_only).intersection(context.collections):
        text = message(
            "agent.local_only_not_searched",
            "Local-only collections were not searched, because the answer leaves this computer.",
        )
        await context.record(Noted(text))
    return [key for key in context.collections if key not in local_only]


class _Retrieval:
    def __init__(
        self, deps: Dependencies, context: RunContext, model: Model | None, budget: Budget, collections: Sequence[str]
    ) -> None:
        self._deps = deps
        self._library = deps.library
        self._context = context
        self._model = model
        self._budget = budget
        self._collections = collections
        self._asked = context.own_turn.question
        self._top = LOCAL_PASSAGES if model and model.info.local else CLOUD_PASSAGES
        self._whole_files = WholeFiles(deps, context, model, budget, collections) if model else None

    async def run(self) -> None:
        """Records nothing if there is nothing to search."""
        if self._asked.approach == "rest":
            await self._read_the_rest()
            return
        if not await self._library.has_passages(self._collections):
            await self._library.read_scans_first(self._collections, self._context.own_turn.asked_text, Found([]))
        changed = await self._library.days_changed(self._collections)
        if not (changed or self._asked.scope):
            return
        planned = await plan.make(self._context, self._model, changed)
        await self._note_period(planned)

        found = await self._search_with_scans(planned)
        planned = await asyncio.to_thread(_given_the_files, planned, found, list(changed))
        retrieved = await self._read_whole(planned, found, list(changed))
        if not retrieved:
            retrieved = await self._best_passages(planned, found, FileWords(changed))
            if planned.need == "files" or (planned.need == "nothing" and retrieved.passages):
                planned = replace(planned, need="passages")
        # Together, so that a turn which is resumed finds both or neither.
        record = planned.as_record(found.named)
        if planned.need in _SURE_ONLY and not retrieved.passages:
            await self._context.record(record)
        else:
            await self._context.record(record, retrieved)

    async def _read_the_rest(self) -> None:
        for turn in reversed(self._context.visible_turns[:-1]):
            planned = turn.last(Planned)
            before = turn.last(Retrieved)
            if not (planned and before and before.unread):
                continue
            rest = await self._whole_files.read(before.unread, planned.question) if self._whole_files else None
            await self._context.record(planned, rest or Retrieved(()))
            return
        raise DeskhandError("input", message("agent.no_rest", "No earlier answer in this chat left files unread."))

    async def _note_period(self, planned: Plan) -> None:
        period = planned.scope.period
        if not period:
            return
        text = message(
            "agent.period",
            "Limited to the files last changed from {first} to {last}. There are {count:,}.",
            first="…" if period.first == date.min else period.first.isoformat(),
            last=period.last.isoformat(),
            count=len(planned.scope.files or ()),
        )
        await self._context.record(Noted(text))

    async def _search_with_scans(self, planned: Plan) -> Found:
        """Scanned pages that the answer needs are read first, for as long as the user can be kept waiting."""
        text = planned.question.text
        found = await self._search(planned, planned.question)
        if await self._library.read_scans_first(self._collections, text, found):
            found = await self._search(planned, planned.question)
        if pages := await self._library.count_unread_scans(self._collections, text, found):
            note = message(
                "agent.unread_scans",
                "Scanned pages that may matter here have not been read yet: {count:,}.",
                count=pages,
            )
            await self._context.record(Noted(note))
        return found

    async def _search(self, planned: Plan, question: Question) -> Found:
        model = self._model
        # Without this chat's model there is no hypothetical answer: the default model may be in the cloud.
        method = await self._deps.toolbox.library_tools.method(self._context, hyde=None if model else False)
        return await self._library.search(
            self._collections,
            question.text,
            self._top,
            method,
            earlier=question.earlier,
            write=model.complete if model else None,
            within=planned.scope.files,
        )

    async def _best_passages(self, planned: Plan, found: Found, file_words: FileWords) -> Retrieved:
        is_one_file = len(planned.scope.files or planned.scope.named) == 1
        compared = comparisons.parts(planned.question.text, file_words)
        if not compared or planned.need in (*_SURE_ONLY, "table") or (planned.need == "calculation" and is_one_file):
            chosen = await self._select(planned, planned.question, found)
        else:
            chosen = await self._select_for_each(planned, compared)
        if planned.need in _SURE_ONLY and not chosen.sure:
            return Retrieved(())
        fitting = next(self._budget.groups(chosen.hits, lambda hit: hit.text, SEARCH_SHARE), [])
        return Retrieved(
            self._context.number(fitting), sure=chosen.sure, best_lines=chosen.best_lines, nearest=tuple(chosen.nearest)
        )

    async def _select(self, planned: Plan, question: Question, found: Found) -> Selection:
        strong = [hit for hit in found.hits if hit.score >= WEAKEST * found.hits[0].score]
        allowed = await screened(self._deps, self._context, strong)
        is_pointed_to = bool(found.named or self._asked.attachments or planned.scope.files)
        # The words of a sum are rarely in the passage with its figures, so relevance says little.
        is_worked_out = planned.need in ("table", "calculation") and self._model and await self._model.needs_guidance()
        # Where only sure passages count, it spares the model a decision about weak ones.
        insist = bool(is_worked_out or planned.need in _SURE_ONLY or self._asked.approach == "nearest")
        return await selection.select(
            self._library,
            self._model,
            self._collections,
            question.whole,
            allowed,
            is_pointed_to=is_pointed_to,
            insist=insist,
        )

    async def _select_for_each(self, planned: Plan, compared: Sequence[str]) -> Selection:
        selections = []
        for text in compared:
            question = replace(planned.question, text=text)
            selections.append(await self._select(planned, question, await self._search(planned, question)))
        if not any(one.hits for one in selections):
            return Selection(nearest=_in_turn(one.nearest for one in selections)[: selection.NEAREST])
        share = max(PER_PART, self._top // len(compared))
        hits = _in_turn(one.hits[:share] or one.nearest[:1] for one in selections)
        return Selection(hits, sure=all(one.sure for one in selections))

    async def _read_whole(self, planned: Plan, found: Found, files: Sequence[str]) -> Retrieved | None:
        """The files that the question wants whole, or attachments that fit. None if a search is to do."""
        if not self._whole_files:
            return None
        if planned.need == "files":
            paths = await self._files_meant(planned, found, files)
            return await self._whole_files.read(paths, planned.question.whole) if paths else None
        if self._asked.attachments and not self._asked.scope:
            return await self._whole_files.read_if_short(self._asked.attachments)
        return None

    async def _files_meant(self, planned: Plan, found: Found, files: Sequence[str]) -> Sequence[str]:
        pointed_to = [*files_at(self._asked.attachments, files), *planned.scope.named]
        unknown = scope.unknown_names(planned.question.text, pointed_to)
        is_set = planned.guess.chance("set") > planned.guess.chance("summary", "rework")
        if unknown and not is_set:
            text = message(
                "agent.unknown_files",
                "Not among the files that can be searched here: {names}",
                names=", ".join(unknown),
            )
            await self._context.record(Noted(text))
        if pointed_to or (unknown and not is_set):  # no other file stands in for one that is not there
            return list(dict.fromkeys(pointed_to))
        if planned.scope.files is not None:
            files = planned.scope.files
        if is_set and not planned.scope.period:
            return await self._set_meant(planned, found, files)
        if found.named and not planned.scope.period:
            return found.named
        if planned.scope.files is not None:
            return files
        if is_follow_up(self._context.own_turn.asked_text):
            if current := file_sets.current(self._context.visible_turns[:-1], files):
                return current
            if len(files) == 1:
                return files
        chosen = await self._select(planned, planned.question, found)
        is_about_it = chosen.sure or file_sets.speaks_of_files(planned.question.text)
        return [chosen.hits[0].path] if chosen.hits and is_about_it else ()

    async def _set_meant(self, planned: Plan, found: Found, files: Sequence[str]) -> Sequence[str]:
        """Every file that may belong to it, the likeliest first."""
        question = planned.question.whole
        if planned.scope.files is None:
            of_the_sort, sort = await asyncio.to_thread(file_sets.of_the_sort, question, files)
            if of_the_sort:  # others may be of that sort without its being in their names
                files = list(dict.fromkeys([*of_the_sort, *await self._files_with_words(sort, files)]))
            elif not file_sets.speaks_of_files(question):
                chosen = await self._select(planned, planned.question, found)
                if not (chosen.hits or chosen.nearest):  # as with "List all the planets"
                    return ()
        return list(dict.fromkeys([*await self._files_with_words(question, files), *files]))

    async def _files_with_words(self, text: str, files: Sequence[str]) -> list[str]:
        found = await self._library.search(self._collections, text, SET_HITS, _KEYWORDS_ONLY, within=files)
        return [hit.path for hit in found.hits]


def _given_the_files(planned: Plan, found: Found, files: Sequence[str]) -> Plan:
    """The plan, with the need that its words have in this library."""
    pointed_to = planned.scope.named or planned.scope.files or found.named
    paths = pointed_to or [hit.path for hit in found.hits]
    are_sheets = [path.lower().endswith(SPREADSHEET_SUFFIXES) for path in paths]
    deciding = are_sheets if pointed_to or planned.need == "files" else are_sheets[:1]
    need = needs.given_the_files(
        planned.need,
        planned.guess,
        leads_to_sheet=bool(deciding) and all(deciding),
        has_sheet=any(are_sheets) or not paths,  # a query can do without a passage
    )
    if need == "passages" and planned.guess.chance("set") >= needs.SET_IF_AT_HAND and not planned.scope.named:
        of_the_sort, _ = file_sets.of_the_sort(planned.question.text, files)
        if len(of_the_sort) > 1:
            need = "files"
    return replace(planned, need=need)


def _in_turn(groups: Iterable[Sequence[Hit]]) -> list[Hit]:
    """The first of each, then the second of each, so that a cut leaves some of all. Each passage comes once."""
    hits: dict[tuple[str, str], Hit] = {}
    for row in zip_longest(*groups):
        for hit in filter(None, row):
            hits.setdefault((hit.path, hit.text), hit)
    return list(hits.values())
