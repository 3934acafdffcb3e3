"""The user's replies to questions about how a table is to be read."""

from collections.abc import Sequence

from deskhand.agent.queries.vocabulary import phrases
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Finished
from deskhand.protocol.tables import Option, Question
from deskhand.system.terms import fold

_POSITIONS = (
    phrases(r"(?:option |the |选|是)?(?:\(?a\)?|1|first(?: one)?|former|第一[个种]?|前者)"),
    phrases(r"(?:option |the |选|是)?(?:\(?b\)?|2|second(?: one)?|latter|第二[个种]?|后者)"),
)
_ROW_MEANINGS = {
    "rows_are_data": phrases(r"(?:it(?: is|'s) |是)?(?:data|数据)"),
    "rows_are_totals": phrases(r"(?:it(?: is|'s) |是)?(?:a )?(?:totals?|合计|总计)"),
}


def open_question(turn: Turn) -> Question | None:
    """The one that the turn's last query raised."""
    finished = turn.last(Finished)
    if finished and finished.table and finished.table.questions:
        return finished.table.questions[0]
    return None


def chosen(question: Question, reply: str) -> Option | None:
    """None if the message is about something else."""
    reply = fold(reply).strip(" .。!")
    for option in question.options:
        meaning = _ROW_MEANINGS.get(option.id.rpartition(":")[2])
        written = fold(str(option.text))
        if reply.removeprefix("it means ").removeprefix("是") == written or (meaning and meaning.fullmatch(reply)):
            return option
    for option, position in zip(question.options, _POSITIONS, strict=True):
        if position.fullmatch(reply):
            return option
    return None


def given_earlier(turns: Sequence[Turn]) -> list[str]:
    """The ids of the options chosen so far, so that nothing is asked twice in a chat."""
    calls = [call for turn in turns for call in turn.calls.values() if call.finished and call.finished.table]
    return list(dict.fromkeys(one for call in calls for one in call.arguments.get("answers", "").split()))
