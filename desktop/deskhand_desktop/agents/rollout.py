"""An agent's versions: how each has done, a trial on a share of new chats, and test cases side by side."""

from PySide6.QtWidgets import QSpinBox, QWidget

from deskhand.protocol import agents
from deskhand.protocol.agents import Case, CaseResult, Rollout, VersionReport
from deskhand.protocol.base import Command, DeskhandError
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import form, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.widgets import Button, Label, code_area, field
from deskhand_desktop.wording import moment


class RolloutDialog(dialogs.Form):
    def __init__(self, parent: QWidget, link: Link, name: str) -> None:
        self._link, self._name = link, name
        self._results: dict[tuple[Case, bool], CaseResult] = {}  # by case, and whether of the live version
        self.versions: Table[VersionReport] = Table(
            Column(tr("Version"), lambda one: str(one.version.number), 80),
            Column(tr("Saved"), lambda one: moment(one.version.time)),
            Column(
                tr("In use"),
                lambda one: (
                    tr("Live") if one.live else "" if one.share is None else tr("{:.0%} trial").format(one.share)
                ),
                110,
                lambda _: "good",
            ),
            Column(tr("Turns"), lambda one: str(one.turns), 70),
            Column(tr("Errors"), lambda one: f"{one.errors} ({one.errors / one.turns:.0%})" if one.turns else "", 90),
            Column(
                tr("Liked"),
                lambda one: f"{one.liked} / {one.liked + one.disliked}" if one.liked + one.disliked else "",
                80,
            ),
            Column(tr("Cost a turn"), lambda one: f"{one.cost / one.turns:.4f}" if one.turns else "", 110),
        )
        self.cases: Table[Case] = Table(
            Column(tr("Question"), lambda case: case.question),
            Column(tr("Expects"), lambda case: ", ".join(filter(None, (case.text, case.tool, case.source)))),
            *(
                self._verdicts(title, live)
                for title, live in ((tr("Live version"), True), (tr("Selected version"), False))
            ),
            empty=tr(
                "A test case is a question, and a text, tool or source to expect. Nothing is changed or sent in a test."
            ),
        )
        self.share = QSpinBox(minimum=1, maximum=100, value=20, suffix="%")
        self.share.setAccessibleName(tr("Share of new chats"))
        self._promote = Button(on=lambda: self._do(agents.MakeLive(name, self._chosen.version.number)))
        self._trial = Button(on=self._toggle_trial)
        view = Button(tr("View"), on=lambda: link.spawn(self._view()))
        add = Button(tr("Add a case…"), "plus", on=lambda: link.spawn(self._edit_case(Case(""))))
        self._remove = Button(
            tr("Remove"),
            on=lambda: self._do(
                agents.SaveCases(name, tuple(one for one in self.cases.rows if one not in self.cases.selected()))
            ),
        )
        self._run = Button(tr("Run the tests"), "play", on=lambda: link.spawn(self._run_cases(), replacing=self._run))
        parts = (
            self.versions,
            row(self._promote, view, None, self.share, self._trial),
            Label(tr("Test cases"), "heading"),
            self.cases,
        )
        super().__init__(
            parent,
            tr("Versions of {}").format(name),
            *parts,
            row(add, self._remove, None, self._run),
            action=tr("Close"),
            look="",
        )
        self.cancel.hide()
        self.resize(860, 640)
        for table in (self.versions, self.cases):
            table.selectionModel().selectionChanged.connect(self._refresh)
        self.cases.doubleClicked.connect(lambda: link.spawn(self._open_case(self.cases.selected()[0])))

    async def work(self) -> None:
        await self._load()
        try:
            await self.run()
        finally:
            self._link.cancel(self._run)
            self._link.cancel(self)

    @property
    def _chosen(self) -> VersionReport:
        return (self.versions.selected() or self.versions.rows)[0]

    @property
    def _live(self) -> int:
        return next(one.version.number for one in self.versions.rows if one.live)

    def _verdicts(self, title: str, live: bool) -> Column[Case]:
        def text(case: Case) -> str:
            result = self._results.get((case, live))
            return (
                ""
                if not result
                else f"v{result.version}: "
                + (" ".join(map(translated, result.failures)) or tr("passed in {} s").format(result.seconds))
            )

        return Column(
            title,
            text,
            colour=lambda case: (
                "danger" if (case, live) in self._results and self._results[case, live].failures else "good"
            ),
        )

    async def _load(self) -> None:
        self.versions.present(await self._link.call(agents.ListVersions(self._name)), lambda one: one.version.number)
        self.cases.present(await self._link.call(agents.ListCases(self._name)), hash)
        if not self.versions.selected():
            self.versions.selectRow(0)
        self._refresh()

    def _refresh(self) -> None:
        chosen = self._chosen
        self._promote.present(tr("Roll back to it" if chosen.version.number < self._live else "Promote it"))
        self._trial.present(tr("Try it on new chats" if chosen.share is None else "End the trial"))
        for widget in (self._promote, self._trial):
            widget.setEnabled(not chosen.live)
        self.share.setEnabled(not chosen.live and chosen.share is None)
        self._remove.setEnabled(bool(self.cases.selected()))
        self._run.setEnabled(bool(self.cases.rows))

    def _do(self, command: Command[None]) -> None:
        async def do() -> None:
            try:
                await self._link.call(command)
                self.status.say("")
            except DeskhandError as error:
                self.status.say(str(error), "danger")
            await self._load()

        self._link.spawn(do(), replacing=self)

    def _toggle_trial(self) -> None:
        rollout = Rollout(self._chosen.version.number, self.share.value() / 100) if self._chosen.share is None else None
        self._do(agents.SetRollout(self._name, rollout))

    async def _view(self) -> None:
        version = self._chosen.version
        await dialogs.show(
            self, tr("Version {}").format(version.number), code_area(version.text, read_only=True, lines=22)
        )

    async def _open_case(self, case: Case) -> None:
        if not (results := [result for (own, _), result in self._results.items() if own == case]):
            return await self._edit_case(case)
        answers = (code_area(f"v{one.version}\n\n{one.answer}", read_only=True, lines=16) for one in results)
        await dialogs.show(self, case.question[:100], row(*answers))

    async def _edit_case(self, case: Case) -> None:
        titles = ("Question", "Text in the answer", "Tool that is called", "File that is cited")
        lines = [
            field(value, tr(title))
            for title, value in zip(titles, (case.question, case.text, case.tool, case.source), strict=True)
        ]

        async def save() -> None:
            new, cases = Case(*(line.text().strip() for line in lines)), self.cases.rows
            await self._link.call(
                agents.SaveCases(
                    self._name, tuple(new if one == case else one for one in dict.fromkeys((*cases, case)))
                )
            )

        await dialogs.Form(
            self, tr("Test case"), form(*zip(map(tr, titles), lines, strict=True)), action=tr("Save")
        ).run(save)
        await self._load()

    async def _run_cases(self) -> None:
        self.status.say(tr("Running the tests…"))
        live = self._live
        results = await self._link.call(
            agents.RunCases(self._name, tuple(dict.fromkeys((live, self._chosen.version.number))))
        )
        self._results = {(result.case, result.version == live): result for result in results}
        self.status.say(
            tr("{} of {} passed. Double-click a case for its answers.").format(
                sum(not one.failures for one in results), len(results)
            )
        )
        self.cases.viewport().update()
