"""An agent's test cases: the table with their results, and the dialog that edits one."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.common.messages import sentences
from deskhand.protocol.agents import Case, CaseResult
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import form
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.widgets import field

Results = dict[Case, CaseResult]


class CaseTable(Table[Case]):
    """Shows how the live version and the selected one did, side by side."""

    def __init__(self) -> None:
        self._live_results: Results = {}
        self._selected_results: Results = {}
        empty = tr(
            "A test case is a question, and a text, tool or source to expect. Nothing is changed or sent in a test."
        )
        super().__init__(
            Column(tr("Question"), lambda case: case.question),
            Column(tr("Expects"), _expectations),
            _result_column(tr("Live version"), self._live_results),
            _result_column(tr("Selected version"), self._selected_results),
            empty=empty,
        )

    def show_results(self, results: Iterable[CaseResult], live_version: int) -> None:
        self._live_results.clear()
        self._selected_results.clear()
        for result in results:
            if result.version == live_version:
                self._live_results[result.case] = result
            else:
                self._selected_results[result.case] = result
        self.viewport().update()

    def results_of(self, case: Case) -> list[CaseResult]:
        return [results[case] for results in (self._live_results, self._selected_results) if case in results]


def _expectations(case: Case) -> str:
    return ", ".join(expected for expected in (case.text, case.tool, case.source) if expected)


def _result_column(title: str, results: Results) -> Column[Case]:
    return Column(title, partial(_result_text, results), colour=partial(_result_colour, results))


def _result_text(results: Results, case: Case) -> str:
    result = results.get(case)
    if result is None:
        return ""
    if result.failures:
        verdict = translated(sentences(*result.failures))
    else:
        verdict = tr("passed in {} s").format(result.seconds)
    return f"v{result.version}: {verdict}"


def _result_colour(results: Results, case: Case) -> str:
    return "danger" if case in results and results[case].failures else "good"


class CaseDialog(Form):
    def __init__(self, parent: QWidget, case: Case) -> None:
        self._question = field(case.question, placeholder=tr("Question"))
        self._text = field(case.text, placeholder=tr("Text in the answer"))
        self._tool = field(case.tool, placeholder=tr("Tool that is called"))
        self._source = field(case.source, placeholder=tr("File that is cited"))
        rows = [(line.placeholderText(), line) for line in (self._question, self._text, self._tool, self._source)]
        super().__init__(parent, tr("Test case"), form(*rows), action=tr("Save"))

    def case(self) -> Case:
        return Case(
            question=self._question.text().strip(),
            text=self._text.text().strip(),
            tool=self._tool.text().strip(),
            source=self._source.text().strip(),
        )
