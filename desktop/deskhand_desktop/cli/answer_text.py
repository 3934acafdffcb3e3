"""Printing an answer with the result of its check."""

from deskhand.common import citations
from deskhand.common.marked_answers import general_knowledge, mark, marked_answer, share_read, working
from deskhand.protocol.chat import Turn
from deskhand_desktop.cli.output import say, show
from deskhand_desktop.wording import check_summary, hit_label, quote_text


def show_answer(turn: Turn, *, streamed: str) -> None:
    """`streamed` is what the terminal shows already: the text as it was before the check."""
    if not streamed:  # as in a pipe, from a graph, or when guardrails screen it
        show(marked_answer(turn))
    elif _was_corrected(turn, streamed):
        show(f"\nAfter the check:\n{marked_answer(turn)}")
    else:
        _show_paragraph(_warnings(turn))
    _show_paragraph(_workings(turn))
    _show_paragraph([f"[{passage.number}] {passage.hit.label}" for passage in turn.citations])
    if turn.found is False and turn.nearest:
        _show_paragraph(["The nearest passages:", *dict.fromkeys(f"  {hit.label}" for hit in turn.nearest)])
    elif turn.given and not turn.citations:
        say("Passages given to the model: " + "; ".join(dict.fromkeys(hit_label(given.hit) for given in turn.given)))
    if turn.statements:
        say(check_summary(turn.statements))


def offers(turn: Turn, *, temporary: bool) -> list[str]:
    """How to ask the same question in another way."""
    lines = []
    if turn.found is False:
        lines.append("For an answer from general knowledge, ask again with --general")
        if turn.retrieved and turn.retrieved.nearest:
            lines.append("To try the nearest passages, ask again with --nearest")
    if share_read(turn) and not temporary:
        lines.append(f"To read the rest, ask again with --chat {turn.conversation} --rest")
    return lines


def _was_corrected(turn: Turn, streamed: str) -> bool:
    """Whether the check changed its words, or took a citation away."""
    if _bare_words(streamed) != _bare_words(turn.answer):
        return True
    return not _cited_numbers(streamed) <= _cited_numbers(turn.answer)


def _bare_words(text: str) -> str:
    return "".join(citations.MARKER.sub("", text).split())


def _cited_numbers(text: str) -> set[int]:
    return {number for marker in citations.MARKER.finditer(text) for number in citations.numbers(marker)}


def _warnings(turn: Turn) -> list[str]:
    lines = [f"{statement.text} {mark(statement)}" for statement in turn.statements if statement.support == "missing"]
    if turn.question.approach == "general":
        lines.append(f"({general_knowledge()})")
    if share := share_read(turn):
        lines.append(f"({share})")
    return lines


def _workings(turn: Turn) -> list[str]:
    lines = []
    for calculation in turn.calculations:
        lines.append(f"Working: {working(calculation)}")
        for operand in calculation.operands:
            source = quote_text(operand.quote).replace("\n", " ")
            lines.append(f"  {operand.value} [{operand.quote.passage}] {source}")
    return lines


def _show_paragraph(lines: list[str]) -> None:
    if lines:
        show("\n" + "\n".join(lines))
