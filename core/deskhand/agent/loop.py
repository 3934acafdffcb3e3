"""Answers one turn. However it ends, the log says how."""

import asyncio
import contextlib
import logging
import time

from deskhand.agent import attachments, citations, compaction, prompt
from deskhand.agent.budget import Budget
from deskhand.agent.evidence import Evidence
from deskhand.agent.session import TurnSession
from deskhand.library.library import Library
from deskhand.models.chat import ChatModel
from deskhand.models.interface import Delta, Finish, Request, too_long
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError, explain
from deskhand.protocol.chat import ChatSetup
from deskhand.protocol.records import Answered, Ended, Noted, Record

log = logging.getLogger(__name__)

NO_MODEL_CONTEXT = 32_768  # without a model, this only bounds the passages shown


class Agent:
    def __init__(self, models: Models, library: Library) -> None:
        self.models, self.library = models, library
        self._budgets: dict[tuple[str, int], Budget] = {}

    async def answer(self, session: TurnSession, setup: ChatSetup) -> None:
        await _Run(self, session, setup).run()

    async def open(self, name: str | None) -> tuple[ChatModel, Budget]:
        model = await self.models.open(name)
        context = await model.context_size()
        return model, self._budgets.setdefault((model.info.id, context), Budget(context))


class _Run:
    def __init__(self, agent: Agent, session: TurnSession, setup: ChatSetup) -> None:
        self._agent, self._session, self._setup = agent, session, setup
        self._model: ChatModel | None = None
        self._prompt: prompt.Prompt | None = None
        self._started = time.monotonic()

    async def run(self) -> None:
        session = self._session
        try:
            await self._respond(await self._prepare())
            return
        except asyncio.CancelledError:
            ended = Ended("stopped")
        except Exception as error:
            log.log(
                logging.DEBUG if isinstance(error, DeskhandError) else logging.WARNING, "Turn failed", exc_info=True
            )
            ended = Ended("failed", explain(error))
        if not session.turn.ended:
            records = (*self._answered(Finish()), ended)
            try:
                await session.record(*records)
            except Exception as error:  # with a full disk, the user still gets to see the answer and the cause
                session.show(*records[:-1], Ended("failed", explain(error)))

    async def _prepare(self) -> Budget:
        """Passages are found even if there is no model to read them."""
        session, library = self._session, self._agent.library
        await session.load_history()
        collections = [key for key in self._setup.collections if await library.collections.find(key)]
        collections += await attachments.attach(library, session)
        session.working("loading")
        opened, _ = await asyncio.gather(
            self._agent.open(self._setup.model), library.warm_up(collections), return_exceptions=True
        )
        self._model, budget = (None, Budget(NO_MODEL_CONTEXT)) if isinstance(opened, BaseException) else opened
        await Evidence(library, session, self._model, budget).gather(collections)
        if isinstance(opened, BaseException):
            raise opened
        return budget

    async def _respond(self, budget: Budget) -> None:
        session, model = self._session, self._model
        assert model
        while True:
            self._prompt = built = prompt.build(session.turns, self._setup.instructions)
            size = budget.size(built.messages)
            if size > budget.room and await compaction.shrink(session, built, model, budget):
                continue
            if size > budget.context:
                raise too_long(f"it has about {size:,.0f} tokens, and the context holds {budget.context:,}")
            try:
                finish = await self._stream(model, Request(built.messages))
                break
            except DeskhandError as error:
                if error.problem.kind != "too_long" or session.draft.text:
                    raise
                budget.refused(built.messages)
                if not await compaction.shrink(session, built, model, budget):
                    raise
        budget.learn(built.messages, finish.usage.prompt)
        if not session.draft.text.strip():
            cause = "The model ran out of room while reasoning." if finish.cut_off else "The model gave no answer."
            raise DeskhandError("server", cause, "Retry, or choose another model.")
        await session.record(*self._answered(finish), *_warnings(finish, size), Ended("done"))

    async def _stream(self, model: ChatModel, request: Request) -> Finish:
        self._session.working("thinking")
        finish = Finish()
        async with contextlib.aclosing(model.stream(request)) as parts:
            async for part in parts:
                if isinstance(part, Delta):
                    self._session.stream(part.text, part.reasoning)
                else:
                    finish = part
        return finish

    def _answered(self, finish: Finish) -> list[Record]:
        draft = self._session.draft
        if not (self._model and self._prompt and (draft.text or draft.reasoning)):
            return []
        text, cited = citations.checked(draft.text.strip(), self._prompt.given)
        seconds = round(time.monotonic() - self._started, 2)
        return [Answered(text, self._model.info, draft.reasoning.strip(), cited, finish.usage, seconds, finish.masked)]


def _warnings(finish: Finish, prompt_size: float) -> list[Noted]:
    notes = [Noted("The answer reached the model's length limit and was cut off.")] if finish.cut_off else []
    if finish.looped:
        notes.append(Noted("The model began to repeat itself, so the answer was ended."))
    # Some compatible servers drop the start of a long prompt and say nothing; their count gives it away.
    if 1000 < finish.usage.prompt < 0.5 * prompt_size:
        cause = f"The server read only {finish.usage.prompt:,} of about {prompt_size:,.0f} prompt tokens."
        notes.append(Noted(f"{cause} Set this endpoint's real context size on the Models page, then retry."))
    return notes
