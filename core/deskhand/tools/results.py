"""Paging through results that were too large for the prompt."""

from deskhand.middleware.base import Result
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Finished
from deskhand.system import resources
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, Use, says


def page_of(finished: Finished, page: int = 1) -> str:
    if not finished.page:
        return finished.text
    pages = -(-len(finished.text) // finished.page)
    if not 1 <= page <= pages:
        raise DeskhandError("input", f"That result has {pages} pages.")
    text = finished.text[(page - 1) * finished.page : page * finished.page]
    return f"{text}\n{resources.prompt('next_page', page=page, pages=pages, call=finished.call)}"


async def _run(use: Use) -> Result:
    for turn in reversed(use.scope.history):
        # Only its own: another member's results may come from collections that this agent was not given.
        if (
            (call := turn.calls.get(use.arguments["id"]))
            and call.finished
            and call.requested.thread == use.scope.thread
        ):
            text, hits = page_of(call.finished, int(use.arguments.get("page", 1))), call.finished.passages
            return Result(text, untrusted=call.finished.untrusted, hits=tuple(one.hit for one in hits), paged=True)
    raise DeskhandError("input", "There is no result with that id.")


TOOL = Tool(
    "read_result",
    "Another page of a long result.",
    parameters("id", id="", page={"type": "integer"}),
    _run,
    says("Read page {page} of a long result"),
    confined=True,
)
