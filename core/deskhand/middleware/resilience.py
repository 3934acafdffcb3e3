"""Trying again, and trying another model. Neither happens once a word of the answer has been shown."""

import asyncio
import contextlib
import dataclasses
import itertools
import random

from deskhand.middleware.base import Middleware, ModelCall, NextModel, Scope
from deskhand.models.chat import ChatModel
from deskhand.models.interface import Delta, Stream
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Guarded
from deskhand.store.preferences import Preferences
from deskhand.system.http import StatusError

FIRST_WAIT, MAX_WAIT = 0.5, 20


class _UnansweredError(Exception):
    def __init__(self, error: DeskhandError) -> None:
        self.error = error


async def _attempt(call: ModelCall, proceed: NextModel) -> Stream:
    began = False
    try:
        async with contextlib.aclosing(proceed(call)) as parts:
            async for part in parts:
                began = began or part != Delta()
                yield part
    except DeskhandError as error:
        if began:
            raise
        raise _UnansweredError(error) from error


class Retries(Middleware):
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    async def around_model(self, call: ModelCall, proceed: NextModel) -> Stream:
        for attempt in itertools.count():
            try:
                async with contextlib.aclosing(_attempt(call, proceed)) as parts:
                    async for part in parts:
                        yield part
                return
            except _UnansweredError as unanswered:
                error = unanswered.error
            wait = getattr(error, "retry_after", None)
            wait = min(MAX_WAIT, FIRST_WAIT * 2**attempt * random.uniform(1, 1.3)) if wait is None else wait
            if attempt >= self._preferences.current.retries or wait > MAX_WAIT or not _may_pass(error, call.model):
                raise error
            await call.scope.record(
                Guarded("Retries", "retried", "model", f"After {wait:.1f} s. {error.problem.cause}")
            )
            await asyncio.sleep(wait)


def _may_pass(error: DeskhandError, model: ChatModel) -> bool:
    if isinstance(error, StatusError):
        return error.status in (408, 429, 500, 502, 503, 504, 529)
    return error.problem.kind == "unreachable" and not model.info.local  # a local server that is off stays off


class Fallback(Middleware):
    def __init__(self, preferences: Preferences, models: Models) -> None:
        self._preferences, self._models = preferences, models

    async def substitute(self, scope: Scope, failed: str | None, error: DeskhandError) -> ChatModel:
        """The model that the user chose for this case, or else the error."""
        name = self._preferences.current.fallback_model
        if not name or name == failed or error.problem.kind in ("too_long", "blocked", "input", "no_model"):
            raise error
        try:
            model = await self._models.open(name)
        except DeskhandError:
            raise error from None
        await scope.record(
            Guarded("Fallback", "switched", "model", f"{model.info.name} answers. {error.problem.cause}")
        )
        return model

    async def around_model(self, call: ModelCall, proceed: NextModel) -> Stream:
        try:
            async with contextlib.aclosing(_attempt(call, proceed)) as parts:
                async for part in parts:
                    yield part
            return
        except _UnansweredError as unanswered:
            error = unanswered.error
        model = await self.substitute(call.scope, call.model.info.id, error)
        async with contextlib.aclosing(proceed(dataclasses.replace(call, model=model))) as parts:
            async for part in parts:
                yield part
