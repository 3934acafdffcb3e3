"""A turn as the JSON that scripts rely on. A citation is known by its position there, not by its passage's number."""

import re
from collections.abc import Mapping

from deskhand.common import citations
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered
from deskhand.protocol.statements import Statement
from deskhand_desktop.cli.output import hit_json


def answer_json(turn: Turn, *, temporary: bool) -> dict[str, object]:
    positions = {passage.number: position for position, passage in enumerate(turn.citations, 1)}
    fields: dict[str, object] = {
        "answer": "\n\n".join(_renumbered(answered, positions) for answered in turn.answers if answered.text),
        "citations": [hit_json(passage.hit) for passage in turn.citations],
        "chat": None if temporary else turn.conversation,
        "found": turn.found,
        "statements": [_statement_json(statement, positions) for statement in turn.statements],
        "files": _files_written(turn),
    }
    retrieved = turn.retrieved
    if retrieved and retrieved.unread:
        fields["read"] = retrieved.read
        fields["unread"] = retrieved.unread
    return fields


def _renumbered(answered: Answered, positions: Mapping[int, int]) -> str:
    checked = {
        marker.start() for statement in answered.statements for marker in citations.markers_of(answered.text, statement)
    }

    def renumber(marker: re.Match[str]) -> str:
        if answered.statements and marker.start() not in checked:
            return marker[0]
        number = citations.numbers(marker)[0]
        return f"[{positions[number]}]" if number in positions else marker[0]

    return citations.rewrite(answered.text, renumber)


def _statement_json(statement: Statement, positions: Mapping[int, int]) -> dict[str, object]:
    quotes = statement.cited_quotes
    cited = dict.fromkeys(positions[quote.passage] for quote in quotes if quote.passage in positions)
    fields: dict[str, object] = {
        "text": statement.text,
        "support": statement.support,
        "citations": list(cited),
        "quote": "\n".join(dict.fromkeys(quote.text for quote in quotes)),
    }
    if statement.finding:
        fields["finding"] = statement.finding
    if statement.calculation:
        fields["working"] = statement.calculation.expression
    return fields


def _files_written(turn: Turn) -> list[str]:
    """Where they are now. A file that was only moved was not made by the turn."""
    paths: list[str] = []
    for call in turn.calls.values():
        change = call.finished.change if call.finished and not call.undone else None
        if not change:
            continue
        if change.moved_from:
            paths = [change.path if path == change.moved_from else path for path in paths]
        elif change.path not in paths:
            paths.append(change.path)
    return paths
