"""An answer as plain text that keeps its warnings, for wherever it is copied, exported or sent."""

from collections.abc import Callable

from deskhand.common.messages import message
from deskhand.protocol.base import Text
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered
from deskhand.protocol.statements import Calculation, Statement

Wording = Callable[[Text], str]  # `str` for English; the window translates


def marked_answer(turn: Turn, wording: Wording = str) -> str:
    """The answer with a mark after each unsupported statement, and a note if it does not rest on all the files."""
    if not turn.answer:
        return ""
    paragraphs = [_with_marks(answered, wording) for answered in turn.answers if answered.text]
    if turn.question.approach == "general":
        paragraphs.insert(0, f"({wording(general_knowledge())})")
    if share := share_read(turn):
        paragraphs.append(f"({wording(share)})")
    return "\n\n".join(paragraphs)


def general_knowledge() -> Text:
    return message("answer.general_knowledge", "General knowledge, not from your files")


def share_read(turn: Turn) -> Text:
    """Empty unless files of the set that was asked about were left unread."""
    retrieved = turn.retrieved
    if not retrieved or not retrieved.unread:
        return ""
    read = len(retrieved.read)
    total = read + len(retrieved.unread)
    return message("answer.share_read", "Read {read:,} of {total:,} files", read=read, total=total)


def mark(statement: Statement, wording: Wording = str) -> str:
    """What follows an unsupported statement."""
    warning = wording(message("answer.unsupported", "Not matched to your files"))
    finding = " ".join(wording(statement.finding).replace("|", "¦").split())  # it may stand in a table's cell
    return f"[⚠ {warning}: {finding}]" if finding else f"[⚠ {warning}]"


def mark_position(text: str, statement: Statement) -> int:
    """Its end, but within a table's last cell: Markdown drops what follows a row."""
    return len(text[: statement.end].rstrip("| \t\n"))


def working(calculation: Calculation) -> str:
    if calculation.expression.lstrip().lower().startswith(("select", "with")):  # "=" would read as part of a query
        return f"{calculation.expression}\n→ {calculation.result}"
    return f"{calculation.expression} = {calculation.result}"


def _with_marks(answered: Answered, wording: Wording) -> str:
    pieces = []
    copied = 0
    for statement in answered.statements:
        if statement.support == "missing":
            position = mark_position(answered.text, statement)
            pieces.append(f"{answered.text[copied:position]} {mark(statement, wording)}")
            copied = position
    return "".join(pieces) + answered.text[copied:]
