"""Under an answer: what the check found, and the working of its calculations."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.common.marked_answers import working
from deskhand.protocol.chat import Turn
from deskhand.protocol.statements import Calculation, Statement
from deskhand_desktop.chat.passages import operand_chips
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import column, panel
from deskhand_desktop.ui.remark import Remark
from deskhand_desktop.ui.widgets import Label
from deskhand_desktop.wording import check_summary

SHOWN_FINDINGS = 3  # more than these are folded
SHOWN_OPENING = 48  # characters of a statement, to tell which one a finding is about
SHOWN_CALCULATIONS = 2


def check_result(link: Link, turn: Turn) -> list[QWidget]:
    if not turn.statements:
        return []
    widgets: list[QWidget] = []
    workings = partial(_workings, link, turn)
    if len(turn.calculations) > SHOWN_CALCULATIONS:
        widgets.append(Fold(tr("Working"), workings))
    elif turn.calculations:
        widgets.append(workings())

    unsupported = [statement for statement in turn.statements if statement.support == "missing"]
    summary = Remark("info" if unsupported else "checks", check_summary(turn.statements))
    summary.explain(tr("Deskhand compared the words, figures, dates and names with your files. Read the sources too."))
    lines = column(summary, gap=4)
    findings = partial(_findings, unsupported, name_each=len(turn.statements) > 1)
    if len(unsupported) > SHOWN_FINDINGS:
        lines.addWidget(Fold(tr("What was not matched"), findings))
    elif unsupported:
        lines.addWidget(findings())
    return [*widgets, panel(lines)]


def _findings(statements: Sequence[Statement], *, name_each: bool) -> QWidget:
    lines = column(gap=4)
    for statement in statements:
        finding = translated(statement.finding) or tr("Not matched to your files")
        if name_each:
            finding = tr("In “{}”: {}").format(_opening(statement.text), finding)
        lines.addWidget(Remark("warning-fill", finding, look="warning"))
    return panel(lines)


def _opening(text: str) -> str:
    words = " ".join(text.replace("**", "").strip("| ").replace("|", "·").split())
    return words if len(words) <= SHOWN_OPENING else f"{words[:SHOWN_OPENING].rstrip()}…"


def _workings(link: Link, turn: Turn) -> QWidget:
    return panel(column(*(_working(link, turn, calculation) for calculation in turn.calculations)))


def _working(link: Link, turn: Turn, calculation: Calculation) -> QWidget:
    formula = Label(working(calculation), "code", selectable=True)
    formula.setMinimumWidth(1)  # a long name in a query must not widen the page
    lines = column(Remark("calculator", tr("Worked out by Deskhand")), formula, gap=6, margins=12)
    if calculation.operands:
        lines.addWidget(operand_chips(link, calculation.operands, (*turn.given, *turn.citations)))
    return panel(lines, "card")
