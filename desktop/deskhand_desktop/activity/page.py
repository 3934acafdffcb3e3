"""The Activity page, with each turn's timeline and the audit trail."""

import time

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from deskhand.protocol import activity
from deskhand.protocol.activity import AuditEntry, AuditFilter, Moment, TurnSummary
from deskhand_desktop.activity.spending import SpendingTab
from deskhand_desktop.chat.steps import show_sent
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import WIDE, column, fill, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.tabs import Tabs
from deskhand_desktop.ui.widgets import Button, Label, choice, field
from deskhand_desktop.wording import EVENT_KINDS, count, moment, verdict_text

_PERIODS = {"Any time": 0, "The last day": 1, "The last week": 7, "The last month": 31}


def _said(kind: str, text: str) -> str:
    """What a summary quotes stays as it is."""
    return text if kind in ("asked", "requested") else translated(text, nested=kind not in ("answered", "finished"))


def activity_page(link: Link) -> Tabs:
    return Tabs(
        link, tr("Activity"), {"Turns": TurnsTab, "Tokens and cost": SpendingTab, "Audit trail": AuditTab}, WIDE
    )


class TurnsTab(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.turns: Table[TurnSummary] = Table(
            Column(tr("When"), lambda one: moment(one.time), 150),
            Column(tr("Question"), lambda one: one.question),
            Column(tr("Took"), lambda one: f"{one.seconds:.1f} s", 90),
            Column(
                tr("Outcome"),
                lambda one: tr(one.outcome),
                100,
                lambda one: "danger" if one.outcome == "failed" else "muted",
            ),
            empty=tr("Each question that you ask appears here, with all that happened to answer it."),
        )
        self.timeline: Table[Moment] = Table(
            Column(tr("At"), lambda one: f"{one.at:.2f} s", 90),
            Column(tr("Step"), lambda one: tr(EVENT_KINDS.get(one.kind, one.kind)), 130),
            Column(tr("Who"), lambda one: translated(one.who), 130),
            Column(tr("Tool"), lambda one: one.tool, 140),
            Column(tr("What"), lambda one: _said(one.kind, str(one.text))),
        )
        self._open = Button(
            tr("Open the chat"), on=lambda: link.chat_wanted.emit(self.turns.selected()[0].conversation)
        )
        self._sent = Button(tr("What was sent"), on=lambda: link.spawn(self._show_sent()))
        heading = row(Label(tr("Timeline"), "heading"), None, self._sent, self._open)
        fill(self, column(self.turns, heading, self.timeline))
        self.turns.selectionModel().selectionChanged.connect(
            lambda: link.spawn(self._follow(), replacing=self.timeline)
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._link.spawn(self._load(), replacing=self)

    async def _load(self) -> None:
        self.turns.present(await self._link.call(activity.ListTurns()), lambda one: one.id)
        if not self.turns.selected():
            self.turns.selectRow(0)
        await self._follow()

    async def _follow(self) -> None:
        self._open.setEnabled(bool(chosen := self.turns.selected()))
        self.timeline.present(await self._link.call(activity.ShowTimeline(chosen[0].id)) if chosen else ())
        self._sent.setEnabled(any(one.sent for one in self.timeline.rows))

    async def _show_sent(self) -> None:
        await show_sent(
            self,
            self._link,
            self.turns.selected()[0].conversation,
            [one.sent for one in self.timeline.rows if one.sent],
        )


class AuditTab(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self.search, self.status = (
            link,
            field(placeholder=tr("Filter by tool, agent or words")),
            Label(selectable=True),
        )
        self.kind = choice(
            [(tr("Every step"), ""), *((tr(title), kind) for kind, title in EVENT_KINDS.items())], name=tr("Step")
        )
        self.period = choice(((tr(title), days) for title, days in _PERIODS.items()), name=tr("When"))
        self.table: Table[AuditEntry] = Table(
            Column(tr("When"), lambda one: moment(one.time), 150),
            Column(tr("Step"), lambda one: tr(EVENT_KINDS.get(one.kind, one.kind)), 120),
            Column(tr("Who"), lambda one: translated(one.who), 110),
            Column(tr("Tool"), lambda one: one.tool, 140),
            Column(tr("Summary"), lambda one: _said(one.kind, str(one.summary))),
            empty=tr("Nothing matches."),
        )
        verify = Button(tr("Verify"), "shield-check", on=lambda: link.spawn(self._verify()))
        export = Button(tr("Export…"), "export", on=lambda: link.spawn(self._export()))
        self.status.hide()
        fill(
            self,
            column(row(self.search, self.kind, self.period, verify, export, grow=self.search), self.status, self.table),
        )
        for signal in (self.search.textChanged, self.kind.currentIndexChanged, self.period.currentIndexChanged):
            signal.connect(lambda: link.spawn(self._load(), replacing=self))

    def showEvent(self, event: QShowEvent) -> None:
        self._link.spawn(self._load(), replacing=self)

    def _filter(self) -> AuditFilter:
        days = self.period.currentData()
        return AuditFilter(self.search.text(), self.kind.currentData(), time.time() - days * 86400 if days else 0)

    async def _load(self) -> None:
        self.table.present(await self._link.call(activity.ListAudit(self._filter())))

    async def _verify(self) -> None:
        verdict = await self._link.call(activity.VerifyLog())
        self.status.say(verdict_text(verdict), "danger" if verdict.broken else "good")

    async def _export(self) -> None:
        for path in await dialogs.pick(
            self, tr("Export"), QFileDialog.FileMode.AnyFile, "JSONL (*.jsonl);;CSV (*.csv)", "audit.jsonl"
        ):
            written = await self._link.call(activity.ExportAudit(path, self._filter()))
            self._link.told.emit(tr("Exported {} to {}.").format(count(written, "event"), path))
