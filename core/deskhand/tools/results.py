"""Paging through results that were too large for the prompt."""

import math

from deskhand.common.messages import message
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import DeskhandError, Message
from deskhand.protocol.records import Arguments, Finished
from deskhand.protocol.tools import WITHIN_CHAT
from deskhand.run.context import RunContext
from deskhand.system import resources
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, summary_only


def page_of(finished: Finished, page: int = 1) -> str:
    if not finished.page:
        return finished.text
    pages = math.ceil(len(finished.text) / finished.page)
    if not 1 <= page <= pages:
        raise DeskhandError("input", message("tool.no_such_page", "That result has {pages} pages.", pages=pages))
    text = finished.text[(page - 1) * finished.page : page * finished.page]
    footer = resources.prompt("next_page", page=page, pages=pages, call=finished.call)
    return f"{text}\n{footer}"


def _find(context: RunContext, call_id: str) -> Finished:
    for turn in reversed(context.history):
        call = turn.calls.get(call_id)
        # Only its own: another member's results may come from collections that this agent was not given.
        if call and call.finished and call.requested.thread == context.thread:
            return call.finished
    raise DeskhandError("input", message("tool.no_such_result", "There is no result with that id."))


async def _run(use: ToolUse) -> Result:
    finished = _find(use.context, use.arguments["id"])
    return Result(
        page_of(finished, int(use.arguments.get("page", 1))),
        untrusted=finished.untrusted,
        hits=tuple(passage.hit for passage in finished.passages),
        paged=True,
    )


def _summary(arguments: Arguments) -> Message:
    return message("tool.read_result.summary", "Read page {page} of a long result", page=arguments.get("page", 1))


TOOL = Tool(
    name="read_result",
    description=message("tool.read_result", "Another page of a long result."),
    schema=parameters("id", id="", page={"type": "integer"}),
    access=WITHIN_CHAT,
    run=_run,
    preview=summary_only(_summary),
)
