"""The prompt for a small model that has only to read some passages: no tools, no examples, no request to cite."""

import re
from collections.abc import Sequence

from deskhand.agent.budget import message_tokens
from deskhand.agent.planning import needs
from deskhand.agent.prompt import Prompt
from deskhand.agent.turn_messages import share_read
from deskhand.common.passage_tables import with_named_cells
from deskhand.middleware.chain import Model
from deskhand.models.interface import ChatMessage
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Passage, Planned, Retrieved, Shown
from deskhand.run.context import RunContext
from deskhand.run.numbering import by_number
from deskhand.system import resources
from deskhand.system.text import quoted

ENOUGH = 300  # characters
QUOTABLE = 450
_LIST_ITEM = re.compile(r"^\s*([-*•]|\(?\w{1,3}[.)、])\s", re.MULTILINE)
_ENDS_SENTENCE = re.compile(r"([a-z]{4}\.|。)[\"”]?\Z")


async def is_due(context: RunContext, model: Model) -> bool:
    """A model with tools of its own keeps them unless the passages are sure to do. So does an agent of the user's."""
    turn = context.own_turn
    plan = turn.last(Planned)
    retrieved = turn.last(Retrieved)
    has_more_to_go_on = context.agent.name or turn.calls or turn.resources or turn.last(Shown)
    if has_more_to_go_on or not (plan and retrieved and retrieved.passages) or plan.need == "tools":
        return False
    if retrieved.notes or not await model.needs_guidance():
        return False
    if plan.need != "files" and needs.may_be_order(turn.asked_text):
        return False
    return (retrieved.sure and plan.need == "passages") or not await model.calls_tools()


async def needs_only_words(context: RunContext, model: Model, *, has_servers: bool) -> bool:
    """A model that only reads of tools in its prompt would call one for small talk too.

    A question that the files do not answer may be one for an MCP server.
    """
    turn = context.own_turn
    plan = turn.last(Planned)
    if not plan or context.agent.name or turn.calls or turn.passages or await model.calls_tools():
        return False
    if any(map(_had_tools, context.visible_turns[:-1])):  # without them, the whole chat would be read again
        return False
    may_need_tools = has_servers or needs.may_be_order(turn.asked_text)
    return plan.need == "nothing" or (plan.need == "passages" and not may_need_tools)


def build(turn: Turn, instructions: str) -> Prompt:
    """Without the earlier turns, whose figures a small model would repeat. The question stands alone by now."""
    plan = turn.last(Planned)
    retrieved = turn.last(Retrieved)
    assert plan and retrieved
    system = "\n\n".join(filter(None, [resources.prompt("focused_system"), instructions]))
    parts = [f"<passages>\n{_listing(turn.passages)}\n</passages>"]
    if retrieved.unread:
        parts.append(share_read(retrieved))
    if retrieved.best_lines:
        parts.append(resources.phrase("best_lines", like=plan.question, lines=quoted(retrieved.best_lines)))
    parts.append(resources.phrase(_task(plan, retrieved), like=plan.question, question=plan.question))
    messages = (ChatMessage("system", system), ChatMessage("user", "\n\n".join(parts)))
    return Prompt(
        messages=messages,
        tokens=sum(map(message_tokens, messages)),
        given=by_number(turn.passages),
        summary="",
        earlier=(),
        earlier_detail=False,
    )


def _had_tools(turn: Turn) -> bool:
    plan = turn.last(Planned)
    return plan is None or plan.need == "tools"


def _task(plan: Planned, retrieved: Retrieved) -> str:
    """Quoting is safest, but a sentence as long as a contract's would bury the answer."""
    if plan.need == "files":
        return "focused_whole"
    return "focused" if 0 < len(retrieved.best_lines) <= QUOTABLE else "focused_short"


def has_said_enough(answer: str) -> bool:
    """Once it has begun to quote, a small model goes on to the end of the passage. A list is left to finish."""
    return len(answer) > ENOUGH and not _LIST_ITEM.search(answer) and bool(_ENDS_SENTENCE.search(answer[-8:]))


def _listing(passages: Sequence[Passage]) -> str:
    return "\n\n".join(quoted(f"From {one.hit.label}:\n{with_named_cells(one.hit.text)}") for one in passages)
