"""Runs an evaluation: each setting on the same questions."""

import asyncio
import contextlib
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from deskhand.agent.evidence import LOCAL_PASSAGES
from deskhand.evaluation import metrics, questions
from deskhand.evaluation.faithfulness import faithfulness
from deskhand.evaluation.questions import Question
from deskhand.inference.encoders.access import is_remote
from deskhand.library.library import MAX_TOP, Library
from deskhand.middleware.chain import Model
from deskhand.middleware.guards import Guards
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.evaluation import Evaluate, EvaluationProgress, Report, Scores, Setting, WriteQuestions
from deskhand.protocol.library import Collection
from deskhand.store.conversations import temporary_id
from deskhand.system import resources
from deskhand.system.text import estimate_tokens, quoted

JUDGED_ANSWERS = 20
HITS_PER_RANK = 3  # several passages may come from one document
MIN_PASSAGE_TOKENS = 40  # to be worth a question


class EvaluationCommands:
    def __init__(self, library: Library, models: Models, guards: Guards, emit: Callable[[Event], None]) -> None:
        self._library, self._models, self._guards, self._emit = library, models, guards, emit

    async def evaluate(self, command: Evaluate) -> Report:
        if not (0 < command.k <= 100 and command.limit > 0):
            raise DeskhandError("input", "k must be from 1 to 100, and the limit at least 1.")
        async with contextlib.AsyncExitStack() as cleanup:
            if command.dataset:
                scratch = tempfile.TemporaryDirectory(prefix="deskhand-")
                cleanup.push_async_callback(asyncio.to_thread, scratch.cleanup)
                folder = Path(scratch.name).resolve()
                asked = await asyncio.to_thread(questions.unpack, Path(command.dataset), folder)
                base, indexed = Collection("", "", (str(folder),)), {}
            else:
                shelf = (await self._library.open(command.collection)).shelf
                asked = questions.typed(command.questions, [file.path for file in await shelf.catalog.files()])
                base, indexed = shelf.collection, {"": shelf.collection.id}
            if not any(question.grades or command.faithfulness for question in asked):
                advice = "Write one a line, as: question | file | page."
                raise DeskhandError("input", "There is no question with a right answer to look for.", advice)
            asked = random.Random(0).sample(asked, min(command.limit, len(asked)))
            scores = []
            for setting in command.settings:
                if (embedder := setting.embedder or "") not in indexed:
                    indexed[embedder] = await self._index_copy(base, setting.embedder, command, cleanup)
                scores.append(await self._score(indexed[embedder], setting, asked, command))
            return Report(len(asked), tuple(scores))

    async def write_questions(self, command: WriteQuestions) -> str:
        collection = await self._library.collections.get(command.collection)
        model = await self._open(command.model, collection.id)
        hits, _ = await self._library.passages([collection.id], collection.roots, 3 * max(1, command.count))
        hits = [hit for hit in hits if estimate_tokens(hit.body) >= MIN_PASSAGE_TOKENS] or hits
        if not hits:
            raise DeskhandError("input", f"“{collection.name}” has no passages yet.", "Add files first.")
        lines, chosen = [], random.Random(0).sample(hits, min(max(1, command.count), len(hits)))
        for done, hit in enumerate(chosen):
            self._emit(EvaluationProgress("Writing questions", done, len(chosen)))
            if written := await model.complete(resources.prompt("question", passage=quoted(hit.text)), 80):
                lines.append(questions.line(written.split("\n")[0], hit))
        return "\n".join(lines)

    async def _open(self, model: str | None, collection: str) -> Model:
        roots = (await self._library.collections.get(collection)).roots
        local_only = (await self._guards.local_only.areas()).overlap(roots)
        return await self._guards.open_outside_chat(model, holds_local_only=local_only)

    async def _index_copy(
        self, base: Collection, embedder: str | None, command: Evaluate, cleanup: contextlib.AsyncExitStack
    ) -> str:
        if embedder and is_remote(embedder) and not await self._models.is_local(embedder):
            advice = "Make a collection with that embedder, and evaluate it."
            raise DeskhandError("input", f"Comparing with {embedder} would send every file to the cloud.", advice)
        name, options = temporary_id(), replace(base.options, embedder=embedder, chunk_context=False)
        copy = await self._library.collections.create(
            name, lambda new: replace(new, roots=base.roots, excluded=base.excluded, options=options, conversation=name)
        )
        cleanup.push_async_callback(self._library.delete, copy.id)
        indexer = await self._library.open(copy.id)
        await indexer.scan()
        await indexer.read_text()
        if any(setting.method.vectors or setting.method.rerank is not False for setting in command.settings):
            await indexer.enrich()
        if problem := indexer.shelf.problem:  # a score without the vectors would be the wrong setting's
            raise DeskhandError(problem.kind, problem.cause, problem.advice)
        return copy.id

    async def _score(self, collection: str, setting: Setting, asked: list[Question], command: Evaluate) -> Scores:
        model = await self._open(command.model, collection) if command.faithfulness or setting.method.hyde else None
        values: dict[str, list[float]] = defaultdict(list)
        seconds, top = 0.0, min(MAX_TOP, HITS_PER_RANK * command.k)
        await self._library.warm_up([collection])
        for done, question in enumerate(asked):
            self._emit(EvaluationProgress(setting.name, done, len(asked)))
            started, write = time.perf_counter(), model.complete if model else None
            hits = (await self._library.search([collection], question.text, top, setting.method, write=write)).hits
            seconds += time.perf_counter() - started
            if question.grades:
                for name, value in metrics.measure(question.ranking(hits), question.grades, command.k).items():
                    values[name].append(value)
            if model and command.faithfulness and done < JUDGED_ANSWERS:
                share = await faithfulness(model, question.text, hits[:LOCAL_PASSAGES])
                values["Faithfulness"] += [] if share is None else [share]
        means = {name: round(statistics.fmean(found), 4) for name, found in values.items() if found}
        return Scores(setting.name, means, round(1000 * seconds / len(asked), 1))
