"""The beginning and the end of a turn, whoever answers it. However it ends, the log says how."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from deskhand.agent import attachments
from deskhand.agent.dependencies import Dependencies
from deskhand.common.errors import explain
from deskhand.common.messages import message
from deskhand.middleware.base import Content, Withheld
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Asked, Assigned, Ended, Guarded, Record, Resource
from deskhand.run.context import RunContext
from deskhand.run.recorder import Recorder
from deskhand.tools import decisions
from deskhand.tools.tool import WaitingError

log = logging.getLogger(__name__)


async def run_turn(recorder: Recorder, answer: Callable[[Recorder], Awaitable[None]], quitting: asyncio.Event) -> None:
    """Returns when the turn has ended or waits for the user. Called again, it goes on from the log."""
    try:
        await recorder.load_history()
        await answer(recorder)
        await recorder.record(Ended("done"))
    except WaitingError:
        pass
    except asyncio.CancelledError:
        # Quitting is not the user's Stop: the next start finds such a turn as it is.
        goes_on_later = recorder.turn.waiting or recorder.setup.origin == "caller"
        if not (quitting.is_set() and goes_on_later):
            await _end_early(recorder, Ended("stopped"))
    except Exception as error:
        log.log(logging.DEBUG if isinstance(error, DeskhandError) else logging.WARNING, "Turn failed", exc_info=True)
        await _end_early(recorder, Ended("failed", explain(error)))


async def take_in(deps: Dependencies, context: RunContext) -> None:
    """The guardrails see the question and what came with it before any model does, and attachments are read."""
    has_begun = not all(isinstance(record, Asked | Assigned | Guarded) for record in context.turn.records)
    if has_begun:
        return
    question = context.turn.question
    text = await deps.guards.before_agent(context, question.text)
    resources = tuple([await _screened(deps, context, resource) for resource in question.resources])
    if text != question.text or resources != question.resources:
        unit = message("guard.guardrails", "Guardrails")
        await context.record(Guarded(unit, "changed", "input", text=text, resources=resources))
    await attachments.attach(deps.library, context)


async def _screened(deps: Dependencies, context: RunContext, resource: Resource) -> Resource:
    screened = await deps.guards.screen(context, Content(resource.text, clues=(resource.name,)))
    if isinstance(screened, Withheld):
        return replace(resource, text=str(screened.reason))
    return replace(resource, text=screened.text)


async def _end_early(recorder: Recorder, ended: Ended) -> None:
    """Keeps the answer so far, and settles the calls that will not run."""
    if recorder.turn.ended:
        return
    records: list[Record] = []
    if unfinished := await asyncio.to_thread(recorder.unfinished_answer):  # checking it takes a while
        records.append(unfinished)
    records += decisions.abandon(recorder.turn)
    try:
        await recorder.record(*records, ended)
    except Exception as error:  # with a full disk, the user still gets to see the answer and the cause
        recorder.show(*records, Ended("failed", explain(error)))
