"""Runs an evaluation: each setting on the same questions."""

import asyncio
import contextlib
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from deskhand.agent.evidence import LOCAL_PASSAGES
from deskhand.common.messages import message
from deskhand.common.paths import is_remote
from deskhand.evaluation import beir, metrics, questions
from deskhand.evaluation.faithfulness import faithfulness
from deskhand.evaluation.questions import Question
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

T = TypeVar("T")

MAX_K = 100
JUDGED_ANSWERS = 20
HITS_PER_RANK = 3  # several passages may come from one document
PASSAGES_PER_QUESTION = 3  # to choose from, as some are too short
MIN_PASSAGE_TOKENS = 40  # to be worth a question
QUESTION_TOKENS = 80


class EvaluationCommands:
    def __init__(self, library: Library, models: Models, guards: Guards, emit: Callable[[Event], None]) -> None:
        self._library = library
        self._models = models
        self._guards = guards
        self._emit = emit

    async def evaluate(self, command: Evaluate) -> Report:
        if not (0 < command.k <= MAX_K and command.limit > 0):
            cause = message("evaluation.bad_limits", "k must be from 1 to 100, and the limit at least 1.")
            raise DeskhandError("input", cause)
        async with contextlib.AsyncExitStack() as cleanup:
            indexed: dict[str | None, str] = {}  # the collection for each embedder; None is the collection's own
            if command.dataset:
                folder = _scratch_folder(cleanup)
                asked = await asyncio.to_thread(beir.unpack, Path(command.dataset), folder)
                source = Collection(id="", name="", roots=(str(folder),))
            else:
                source = await self._library.collections.get(command.collection)
                files = await self._library.files(source.id)
                asked = questions.parse(command.questions, [file.path for file in files])
                indexed[None] = source.id
            if not any(question.grades or command.faithfulness for question in asked):
                raise DeskhandError(
                    "input",
                    message("evaluation.no_questions", "There is no question with a right answer to look for."),
                    message("evaluation.write_questions", "Write one a line, as: question | file | page."),
                )
            asked = _sample(asked, command.limit)
            scores = []
            for setting in command.settings:
                embedder = setting.embedder or None
                if embedder not in indexed:
                    indexed[embedder] = await self._index_copy(source, embedder, command, cleanup)
                scores.append(await self._score(indexed[embedder], setting, asked, command))
            return Report(questions=len(asked), scores=tuple(scores))

    async def write_questions(self, command: WriteQuestions) -> str:
        collection = await self._library.collections.get(command.collection)
        model = await self._open_model(command.model, collection.id)
        count = max(1, command.count)
        hits, _ = await self._library.passages([collection.id], collection.roots, PASSAGES_PER_QUESTION * count)
        if not hits:
            cause = message("evaluation.no_passages", "“{name}” has no passages yet.", name=collection.name)
            raise DeskhandError("input", cause, message("evaluation.add_files", "Add files first."))
        long_enough = [hit for hit in hits if estimate_tokens(hit.body) >= MIN_PASSAGE_TOKENS]
        chosen = _sample(long_enough or hits, count)
        lines = []
        for done, hit in enumerate(chosen):
            self._emit(EvaluationProgress(message("evaluation.writing", "Writing questions"), done, len(chosen)))
            if reply := await model.complete(resources.prompt("question", passage=quoted(hit.text)), QUESTION_TOKENS):
                first_line = reply.split("\n")[0]
                lines.append(questions.as_line(first_line, hit))
        return "\n".join(lines)

    async def _open_model(self, model: str | None, key: str) -> Model:
        collection = await self._library.collections.get(key)
        local_only = await self._guards.local_only.areas()
        return await self._guards.open_outside_chat(model, holds_local_only=local_only.overlap(collection.roots))

    async def _index_copy(
        self, source: Collection, embedder: str | None, command: Evaluate, cleanup: contextlib.AsyncExitStack
    ) -> str:
        """Index the same files in a hidden collection, which `cleanup` deletes. Returns its id."""
        if embedder and is_remote(embedder) and not await self._models.is_local(embedder):
            cause = message(
                "evaluation.cloud_embedder",
                "Comparing with {embedder} would send every file to the cloud.",
                embedder=embedder,
            )
            advice = message("evaluation.make_collection", "Make a collection with that embedder, and evaluate it.")
            raise DeskhandError("input", cause, advice)
        name = temporary_id()
        options = replace(source.options, embedder=embedder, chunk_context=False)

        def fill(new: Collection) -> Collection:
            return replace(new, roots=source.roots, excluded=source.excluded, options=options, conversation=name)

        copy = await self._library.collections.create(name, fill)
        cleanup.push_async_callback(self._library.delete, copy.id)
        indexer = await self._library.open(copy.id)
        await indexer.scan()
        await indexer.read_text()
        if any(setting.method.vectors or setting.method.rerank is not False for setting in command.settings):
            await indexer.enrich()
        if problem := indexer.collection.problem:  # a score without the vectors would be the wrong setting's
            raise DeskhandError(problem.kind, problem.cause, problem.advice)
        return copy.id

    async def _score(self, key: str, setting: Setting, asked: list[Question], command: Evaluate) -> Scores:
        model = await self._open_model(command.model, key) if command.faithfulness or setting.method.hyde else None
        write = model.complete if model else None
        top = min(MAX_TOP, HITS_PER_RANK * command.k)
        values: dict[str, list[float]] = defaultdict(list)
        seconds = 0.0
        await self._library.warm_up([key])
        for done, question in enumerate(asked):
            self._emit(EvaluationProgress(setting.name, done, len(asked)))
            started = time.perf_counter()
            result = await self._library.search([key], question.text, top, setting.method, write=write)
            seconds += time.perf_counter() - started
            if question.grades:
                for name, value in metrics.measure(question.ranking(result.hits), question.grades, command.k).items():
                    values[name].append(value)
            if model and command.faithfulness and done < JUDGED_ANSWERS:
                share = await faithfulness(model, question.text, result.hits[:LOCAL_PASSAGES])
                if share is not None:
                    values["Faithfulness"].append(share)
        means = {name: round(statistics.fmean(measured), 4) for name, measured in values.items()}
        return Scores(setting.name, means, milliseconds=round(1000 * seconds / len(asked), 1))


def _scratch_folder(cleanup: contextlib.AsyncExitStack) -> Path:
    folder = tempfile.TemporaryDirectory(prefix="deskhand-", ignore_cleanup_errors=True)
    cleanup.push_async_callback(asyncio.to_thread, folder.cleanup)
    return Path(folder.name).resolve()


def _sample(items: Sequence[T], count: int) -> list[T]:
    """At most `count` of them, the same ones each time."""
    return random.Random(0).sample(items, min(count, len(items)))
