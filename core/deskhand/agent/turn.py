"""The beginning and the end of a turn, whoever answers it. However it ends, the log says how."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from deskhand.agent import attachments
from deskhand.agent.services import Services
from deskhand.agent.session import TurnSession
from deskhand.agent.thread import Thread
from deskhand.common.errors import explain
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Asked, Assigned, Ended, Guarded, Resource
from deskhand.tools import decisions
from deskhand.tools.tool import WaitingError

log = logging.getLogger(__name__)


async def answer(session: TurnSession, work: Callable[[], Awaitable[object]]) -> None:
    """Returns when the turn has ended or waits for the user. Called again, it goes on from the log."""
    try:
        await session.load_history()
        await work()
        return await session.record(Ended("done"))
    except WaitingError:
        return
    except asyncio.CancelledError:
        if session.closing and (session.turn.waiting or session.setup.origin == "caller"):
            return  # the next start finds it as it is
        ended = Ended("stopped")
    except Exception as error:
        log.log(logging.DEBUG if isinstance(error, DeskhandError) else logging.WARNING, "Turn failed", exc_info=True)
        ended = Ended("failed", explain(error))
    if not session.turn.ended:
        records = (*session.partial(), *decisions.abandon(session.turn))
        try:
            await session.record(*records, ended)
        except Exception as error:  # with a full disk, the user still gets to see the answer and the cause
            session.show(*records, Ended("failed", explain(error)))


async def take_in(services: Services, place: Thread) -> None:
    """The guardrails see the question and what came with it, before any model does."""
    if not all(isinstance(record, Asked | Assigned | Guarded) for record in place.turn.records):
        return
    question = place.turn.question
    text = await services.guards.before_agent(place, question.text)
    resources = tuple([await _checked(services, place, resource) for resource in question.resources])
    if (text, resources) != (question.text, question.resources):
        await place.record(Guarded("Guardrails", "changed", "input", text=text, resources=resources))
    await attachments.attach(services.library, place)


async def _checked(services: Services, place: Thread, resource: Resource) -> Resource:
    async def read(_: object) -> Result:
        return Result(resource.text)

    use = ToolUse(place, "resource", {"name": resource.name}, opaque=True)
    return replace(resource, text=(await services.guards.call_tool(use, read)).text)
