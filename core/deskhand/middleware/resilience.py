"""Trying again, and trying another model. Neither happens once a word of the answer has been shown."""

import asyncio
import contextlib
import dataclasses
import itertools
import random

from deskhand.common.messages import message
from deskhand.middleware.base import Middleware, ModelCall, NextModel
from deskhand.models.chat import ChatModel
from deskhand.models.interface import Delta, Stream
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Guarded
from deskhand.run.context import RunContext
from deskhand.store.preferences import Preferences
from deskhand.system.http import StatusError

FIRST_WAIT = 0.5  # seconds
MAX_WAIT = 20
JITTER = 1.3
PASSING_STATUSES = (408, 429, 500, 502, 503, 504, 529)
NO_FALLBACK_KINDS = ("too_long", "blocked", "input", "no_model")  # another model would meet these too


class _UnansweredError(Exception):
    """A model failed before it had written anything."""

    def __init__(self, error: DeskhandError) -> None:
        self.error = error


async def _attempt(call: ModelCall, proceed: NextModel) -> Stream:
    began = False
    try:
        async with contextlib.aclosing(proceed(call)) as parts:
            async for part in parts:
                if part != Delta():
                    began = True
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

            wait = _seconds_to_wait(error, attempt)
            if attempt >= self._preferences.current.retries or wait > MAX_WAIT or not _may_pass(error, call.model):
                raise error
            detail = message("guard.retried", "After {wait:.1f} s. {cause}", wait=wait, cause=error.problem.cause)
            await call.context.record(Guarded(message("guard.retries", "Retries"), "retried", "model", detail))
            await asyncio.sleep(wait)


def _seconds_to_wait(error: DeskhandError, attempt: int) -> float:
    if isinstance(error, StatusError) and error.retry_after is not None:
        return error.retry_after
    return min(MAX_WAIT, FIRST_WAIT * 2.0**attempt * random.uniform(1, JITTER))


def _may_pass(error: DeskhandError, model: ChatModel) -> bool:
    if isinstance(error, StatusError):
        return error.status in PASSING_STATUSES
    return error.problem.kind == "unreachable" and not model.info.local  # a local server that is off stays off


class Fallback(Middleware):
    def __init__(self, preferences: Preferences, models: Models) -> None:
        self._preferences = preferences
        self._models = models

    async def substitute(self, context: RunContext, failed: str | None, error: DeskhandError) -> ChatModel:
        """The model that the user chose for this case. Raises `error` if there is none."""
        name = self._preferences.current.fallback_model
        if not name or name == failed or error.problem.kind in NO_FALLBACK_KINDS:
            raise error
        try:
            model = await self._models.open(name)
        except DeskhandError:
            raise error from None
        detail = message("guard.switched", "{model} answers. {cause}", model=model.info.name, cause=error.problem.cause)
        await context.record(Guarded(message("guard.fallback", "Fallback"), "switched", "model", detail))
        return model

    async def around_model(self, call: ModelCall, proceed: NextModel) -> Stream:
        try:
            async with contextlib.aclosing(_attempt(call, proceed)) as parts:
                async for part in parts:
                    yield part
            return
        except _UnansweredError as unanswered:
            error = unanswered.error

        model = await self.substitute(call.context, call.model.info.id, error)
        async with contextlib.aclosing(proceed(dataclasses.replace(call, model=model))) as parts:
            async for part in parts:
                yield part
