"""An agent's versions: how each has done, a trial on a share of new chats, and test cases side by side."""

from PySide6.QtWidgets import QSpinBox, QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol import agents
from deskhand.protocol.agents import Case, Rollout, VersionReport
from deskhand.protocol.base import Command, DeskhandError
from deskhand_desktop.agents.cases import CaseDialog, CaseTable
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.theme import scaled
from deskhand_desktop.ui.widgets import Button, Label, code_area
from deskhand_desktop.wording import moment

MAX_TITLE_LENGTH = 100


class RolloutDialog(dialogs.Form):
    def __init__(self, parent: QWidget, link: Link, name: str) -> None:
        self._link = link
        self._name = name

        self.versions = _version_table()
        self._promote_button = Button(on=self._make_live)
        view_button = Button(tr("View"), on=lambda: link.spawn(self._view_version()))
        self.share = QSpinBox(minimum=1, maximum=100, value=20, suffix="%")
        self.share.setAccessibleName(tr("Share of new chats"))
        self._trial_button = Button(on=self._toggle_trial)

        self.cases = CaseTable()
        add_button = Button(tr("Add a case…"), symbol="plus", on=lambda: link.spawn(self._edit_case(Case(""))))
        self._remove_button = Button(tr("Remove"), on=self._remove_cases)
        self._run_button = Button(
            tr("Run the tests"), symbol="play", on=lambda: link.spawn(self._run_cases(), replacing=self.cases)
        )

        super().__init__(
            parent,
            tr("Versions of {}").format(name),
            self.versions,
            row(self._promote_button, view_button, None, self.share, self._trial_button),
            Label(tr("Test cases"), "heading"),
            self.cases,
            row(add_button, self._remove_button, None, self._run_button),
            action=tr("Close"),
            look="",
        )
        self.cancel.hide()
        self.resize(scaled(860), 640)  # a small screen bounds the height, whatever the font
        self.versions.selectionModel().selectionChanged.connect(self._update_buttons)
        self.cases.selectionModel().selectionChanged.connect(self._update_buttons)
        self.cases.doubleClicked.connect(lambda: link.spawn(self._open_case(self.cases.selected()[0])))

    async def work(self) -> None:
        """Loads the versions, and shows the dialog until it is closed."""
        await self._load()
        try:
            await self.run()
        finally:
            self._link.cancel(self.cases)
            self._link.cancel(self)

    @property
    def _selected(self) -> VersionReport:
        selected = self.versions.selected()
        return selected[0] if selected else self.versions.rows[0]

    @property
    def _live_version(self) -> int:
        live = [report for report in self.versions.rows if report.live]
        return live[0].version.number

    async def _load(self) -> None:
        reports = await self._link.call(agents.ListVersions(self._name))
        cases = await self._link.call(agents.ListCases(self._name))
        self.versions.present(reports, key=lambda report: report.version.number)
        self.cases.present(cases, key=lambda case: case)
        if not self.versions.selected():
            self.versions.selectRow(0)
        self._update_buttons()

    def _update_buttons(self) -> None:
        report = self._selected
        is_older = report.version.number < self._live_version
        is_on_trial = report.share is not None
        self._promote_button.present(tr("Roll back to it") if is_older else tr("Promote it"))
        self._promote_button.setEnabled(not report.live)
        self._trial_button.present(tr("End the trial") if is_on_trial else tr("Try it on new chats"))
        self._trial_button.setEnabled(not report.live)
        self.share.setEnabled(not report.live and not is_on_trial)
        self._remove_button.setEnabled(bool(self.cases.selected()))
        self._run_button.setEnabled(bool(self.cases.rows))

    def _change(self, command: Command[None]) -> None:
        self._link.spawn(self._change_and_reload(command), replacing=self)

    async def _change_and_reload(self, command: Command[None]) -> None:
        try:
            await self._link.call(command)
            self.status.say("")
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")
        await self._load()

    def _make_live(self) -> None:
        self._change(agents.MakeLive(self._name, self._selected.version.number))

    def _toggle_trial(self) -> None:
        report = self._selected
        if report.share is None:
            rollout = Rollout(report.version.number, share=self.share.value() / 100)
            self._change(agents.SetRollout(self._name, rollout))
        else:
            self._change(agents.SetRollout(self._name, rollout=None))

    async def _view_version(self) -> None:
        version = self._selected.version
        text = code_area(version.text, read_only=True, lines=22)
        await dialogs.show(self, tr("Version {}").format(version.number), text)

    def _remove_cases(self) -> None:
        removed = self.cases.selected()
        kept = tuple(case for case in self.cases.rows if case not in removed)
        self._change(agents.SaveCases(self._name, kept))

    async def _open_case(self, case: Case) -> None:
        """Shows the answers to a case that has been run, and otherwise edits it."""
        results = self.cases.results_of(case)
        if not results:
            await self._edit_case(case)
            return
        answers = [code_area(f"v{result.version}\n\n{result.answer}", read_only=True, lines=16) for result in results]
        await dialogs.show(self, case.question[:MAX_TITLE_LENGTH], row(*answers))

    async def _edit_case(self, case: Case) -> None:
        dialog = CaseDialog(self, case)
        await dialog.run(lambda: self._save_case(case, dialog.case()))
        await self._load()

    async def _save_case(self, old: Case, new: Case) -> None:
        cases = list(dict.fromkeys(self.cases.rows))
        if old in cases:
            cases[cases.index(old)] = new
        else:
            cases.append(new)
        await self._link.call(agents.SaveCases(self._name, tuple(cases)))

    async def _run_cases(self) -> None:
        self.status.say(tr("Running the tests…"))
        live = self._live_version
        selected = self._selected.version.number
        versions = (live,) if selected == live else (live, selected)
        results = await self._link.call(agents.RunCases(self._name, versions))
        self.cases.show_results(results, live_version=live)
        passed = [result for result in results if not result.failures]
        self.status.say(tr("{} of {} passed. Double-click a case for its answers.").format(len(passed), len(results)))


def _version_table() -> Table[VersionReport]:
    return Table(
        Column(tr("Version"), lambda report: str(report.version.number), width=80),
        Column(tr("Saved"), lambda report: moment(report.version.time)),
        Column(tr("In use"), _use_text, width=110, colour=lambda _: "good"),
        Column(tr("Turns"), lambda report: str(report.turns), width=70),
        Column(tr("Errors"), _errors_text, width=90),
        Column(tr("Liked"), _ratings_text, width=80),
        Column(tr("Cost a turn"), _cost_text, width=110),
    )


def _use_text(report: VersionReport) -> str:
    if report.live:
        return tr("Live")
    return "" if report.share is None else tr("{:.0%} trial").format(report.share)


def _errors_text(report: VersionReport) -> str:
    return f"{report.errors} ({report.errors / report.turns:.0%})" if report.turns else ""


def _ratings_text(report: VersionReport) -> str:
    rated = report.liked + report.disliked
    return f"{report.liked} / {rated}" if rated else ""


def _cost_text(report: VersionReport) -> str:
    return f"{report.cost / report.turns:.4f}" if report.turns else ""
