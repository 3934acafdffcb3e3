"""Answers a question about a table with a query that goes through the gate, as a model's own would."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskhand.agent.deciding import decide
from deskhand.agent.dependencies import Dependencies
from deskhand.agent.notes import note_once
from deskhand.agent.planning import kinds, needs
from deskhand.agent.queries import replies, vocabulary
from deskhand.agent.queries.query import Query, Reading, Undecided, Unplaced
from deskhand.agent.queries.sql import as_sql
from deskhand.agent.queries.wording import Wording, as_text
from deskhand.middleware.chain import Model
from deskhand.models.interface import ChatMessage, ToolCall
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Answered, Arguments, Finished, Planned, Retrieved
from deskhand.protocol.statements import Calculation, Quote, Statement
from deskhand.protocol.tables import QueryResult
from deskhand.run.context import RunContext
from deskhand.system import resources, schemas
from deskhand.system.terms import query_terms, stems, terms
from deskhand.system.text import quoted
from deskhand.system.worker import RemoteModule
from deskhand.tools.tables.names import is_spreadsheet
from deskhand.tools.tables.tool import MAX_OPENED
from deskhand.tools.tool import is_given

if TYPE_CHECKING:
    from deskhand.agent.queries import interpreting
else:
    interpreting = RemoteModule("deskhand.agent.queries.interpreting")

DECISION_TOKENS = 40
MAX_DECISIONS = 3


async def answer_by_query(deps: Dependencies, context: RunContext, model: Model) -> Answered | None:
    """None leaves the answer to the model. After a wait or a crash, it finds its own calls in the records."""
    turn = context.own_turn
    tool = deps.toolbox.tables.tool
    if turn.question.approach != "usual" or not is_given(tool.name, context.agent.tools):
        return None
    if any(call.requested.tool != tool.name for call in turn.calls.values()) or not await model.needs_guidance():
        return None

    answers = await _take_reply(context)
    plan = context.own_turn.last(Planned)
    if not plan or not _may_be_about_a_table(plan, context):
        return None
    if (await deps.toolbox.permissions.policy(tool)).mode == "forbid":
        return None
    return await _TableQuestion(deps, context, model, plan, answers).answer()


async def _take_reply(context: RunContext) -> list[str]:
    """How the user wants tables read. A message that says so asks the question before it again."""
    *earlier, turn = context.visible_turns
    answers = replies.given_earlier(earlier)
    question = replies.open_question(earlier[-1]) if earlier else None
    option = replies.chosen(question, turn.asked_text) if question else None
    if option is None or not (asked := earlier[-1].last(Planned)):
        return answers
    plan = replace(asked, need="table", files=earlier[-1].all(Finished)[-1].sources)
    if turn.last(Planned) != plan:
        await context.record(plan)
    return [*answers, option.id]


def _hits(context: RunContext) -> list[Hit]:
    """Those of the search. A later record has the rows of a result."""
    searches = context.own_turn.all(Retrieved)[:1]
    return [hit for one in searches for hit in (*(passage.hit for passage in one.passages), *one.nearest)]


def _may_be_about_a_table(plan: Planned, context: RunContext) -> bool:
    """Rows read so little like a question that a search often finds none of them relevant."""
    if plan.need in ("nothing", "tools"):
        return False
    if plan.need == "table":
        return True
    hits = _hits(context)
    if hits and is_spreadsheet(hits[0].path):
        return True
    if hits and hits[0].path in plan.files:  # a document that the question names may hold a list
        return kinds.guess(plan.question).chance("table") >= needs.POSSIBLE
    if hits and (context.own_turn.all(Retrieved)[0].sure or _has_most_words(hits[0], plan.question)):
        return False
    # A document that merely shares a word with the question must not hide a table that fits all of it.
    return bool(vocabulary.COMPUTING.search(plan.question.lower()))


def _has_most_words(hit: Hit, question: str) -> bool:
    asked = set(stems(" ".join(query_terms(question))))
    return len(asked.intersection(stems(terms(hit.text)))) > len(asked) / 2


def _with_those_it_follows(turns: Sequence[Turn]) -> list[str]:
    """The last turn's question, after those that it leans on."""
    texts: list[str] = []
    plans = (turn.last(Planned) for turn in reversed(turns))
    for plan in filter(None, plans):
        text = plan.question.removeprefix(plan.earlier).strip()
        if plan.need != "nothing" and text not in texts[:1]:  # a reply repeats the question that it settles
            texts.insert(0, text)
            if not plan.earlier:
                break
    return texts


class _TableQuestion:
    def __init__(
        self, deps: Dependencies, context: RunContext, model: Model, plan: Planned, answers: list[str]
    ) -> None:
        self._tables = deps.toolbox.tables
        self._gate = deps.toolbox.gate
        self._context = context
        self._model = model
        self._plan = plan
        self._answers = answers
        self._wording = Wording(plan.question)

    async def answer(self) -> Answered | None:
        files = await self._candidates()
        decided: dict[str, str] = {}
        reading = await self._interpret(files, decided)
        while isinstance(reading, Undecided):
            if reading.topic == "rows" and self._may_count_in_a_document():
                return None
            if len(decided) == MAX_DECISIONS or not await self._look_at(files[reading.source.path]):
                return None
            if not (choice := await self._decide(reading)):
                return None
            decided[reading.key] = choice
            reading = await self._interpret(files, decided)

        if isinstance(reading, Query):
            return await self._run(reading)
        if reading and await self._is_worth_saying(reading) and await self._look_at(files[reading.source.path]):
            return Answered(self._wording.unplaced(reading), self._model.info, found=False)
        return None

    def _may_count_in_a_document(self) -> bool:
        """Then a word that the table lacks, as in "how many apprentices", is not taken to mean its rows."""
        hits = _hits(self._context)
        if not hits or self._plan.need == "table":
            return False
        return not (is_spreadsheet(hits[0].path) or hits[0].path in self._plan.files)

    async def _candidates(self) -> dict[str, str]:
        """By path, the names in a query of the files that it may be about, the likeliest first."""
        files = await self._tables.files(self._context)
        paths = self._plan.files or [path for path in files if is_spreadsheet(path)]
        allowed = set(paths).intersection(files)
        found = [hit.path for hit in _hits(self._context)]
        ordered = [path for path in dict.fromkeys([*found, *paths]) if path in allowed]
        return {path: files[path] for path in ordered[:MAX_OPENED]}

    async def _interpret(self, files: dict[str, str], decided: dict[str, str]) -> Reading | None:
        if not files:
            return None
        texts = _with_those_it_follows(self._context.visible_turns)
        return await self._tables.worker.call(interpreting.interpret, files, texts, decided)

    async def _is_worth_saying(self, unplaced: Unplaced) -> bool:
        """A model that can write SQL may know what an unknown word means. No other does better than to say so."""
        hits = _hits(self._context)
        likely_files = [unplaced.source.path, *(hit.path for hit in hits[:1])]
        if not all(map(is_spreadsheet, likely_files)):  # the answer may be in a document's text
            return False
        points_to_table = bool(hits or vocabulary.TABLE_WORDS.search(self._plan.question.lower()))
        if self._plan.need != "table" and not (unplaced.computes and points_to_table):
            return False
        return unplaced.is_name or not await self._model.calls_tools()

    async def _look_at(self, file: str) -> bool:
        """The names of its columns are about to be shown, so the rules on reading the file must have their say."""
        finished = await self._call({"file": file})
        return finished is not None and finished.outcome == "ok"

    async def _decide(self, undecided: Undecided) -> str | None:
        kind = "table_rows" if undecided.topic == "rows" else "table_column"
        task = resources.prompt(
            f"table_{undecided.topic}_task",
            question=self._plan.question,
            word=undecided.word,
            table=undecided.source.label,
            columns=", ".join(undecided.source.columns),
            options=", ".join(undecided.options),
        )
        decision = await decide(
            self._model,
            opening=[ChatMessage("system", resources.prompt(kind))],
            task=quoted(task),
            shape={"title": kind, **schemas.parameters("choice", choice={"enum": list(undecided.options)})},
            max_tokens=DECISION_TOKENS,
        )
        return decision["choice"] if decision else None

    async def _run(self, query: Query) -> Answered | None:
        arguments = {"sql": as_sql(query)}
        if self._answers:
            arguments["answers"] = " ".join(self._answers)
        finished = await self._call(arguments)
        if finished is None or finished.table is None:  # refused, failed, or changed by a guardrail
            return None
        if finished.table.questions:
            return Answered(self._wording.question(finished.table.questions[0]), self._model.info)
        return await self._report(query, finished.table)

    async def _call(self, arguments: Arguments) -> Finished | None:
        """None if the user has edited the call. Raises WaitingError while it waits for them."""
        context = self._context
        tool = self._tables.tool
        tools = {tool.name: tool}
        if not any(call.requested.arguments == arguments for call in context.own_turn.calls.values()):
            requested, verdict = await self._gate.request(context, tools, ToolCall(tool.name, arguments))
            calling = Answered("", self._model.info, calls=(requested.call,), agent=context.agent.name)
            await context.record(calling, requested, *verdict)
        context.working("calling")
        await self._gate.settle(context, tools, context.own_turn.calls.values())
        call = next(call for call in context.own_turn.calls.values() if call.requested.arguments == arguments)
        return call.finished if call.arguments == arguments else None

    async def _report(self, query: Query, result: QueryResult) -> Answered:
        context = self._context
        passages = context.number(result.sources)
        await context.record(Retrieved(passages, sure=True))

        worded = self._wording.result(query, result)
        cited = worded.sentence + "".join(f"[{passage.number}]" for passage in passages)
        statement = Statement(
            text=worded.sentence,
            support="computed",
            start=0,
            end=len(cited),
            quotes=tuple(Quote(passage.number, passage.hit.body) for passage in passages),
            calculation=Calculation(as_sql(query), worded.result),
        )
        remarks = self._wording.remarks(query, result)
        for note in result.notes:
            if self._wording.is_chinese:  # only the window can translate it
                await note_once(context, note, within=[context.turn])
            else:
                remarks.append(as_text(note))
        text = "\n\n".join(filter(None, [cited, worded.table, " ".join(remarks)]))
        return Answered(text, self._model.info, citations=passages, statements=(statement,), found=True)
