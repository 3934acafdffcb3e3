"""The audit trail: filtering, verifying and exporting it."""

import time
from datetime import timedelta

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from deskhand.protocol.activity import AuditEntry, AuditFilter, ExportAudit, ListAudit, VerifyLog
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import column, fill, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.widgets import Button, Label, choice, field
from deskhand_desktop.wording import EVENT_KINDS, count, moment, verdict_text


def event_title(kind: str) -> str:
    return tr(EVENT_KINDS[kind]) if kind in EVENT_KINDS else kind


class AuditTab(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.search = field(placeholder=tr("Filter by tool, agent or words"))
        kinds = [(event_title(kind), kind) for kind in EVENT_KINDS]
        self.kind = choice([(tr("Every step"), ""), *kinds], name=tr("Step"))
        days = [(tr("Any time"), 0), (tr("The last day"), 1), (tr("The last week"), 7), (tr("The last month"), 31)]
        self.period = choice(days, name=tr("When"))
        verify = Button(tr("Verify"), symbol="shield-check", on=lambda: link.spawn(self._verify()))
        export = Button(tr("Export…"), symbol="export", on=lambda: link.spawn(self._export()))
        self.status = Label(selectable=True)
        self.status.hide()
        self.table: Table[AuditEntry] = Table(
            Column(tr("When"), lambda entry: moment(entry.time), width=150),
            Column(tr("Step"), lambda entry: event_title(entry.kind), width=120),
            Column(tr("Who"), lambda entry: translated(entry.who), width=110),
            Column(tr("Tool"), lambda entry: entry.tool, width=140),
            Column(tr("Summary"), lambda entry: translated(entry.summary)),
            empty=tr("Nothing matches."),
        )
        toolbar = row(self.search, self.kind, self.period, verify, export, grow=self.search)
        fill(self, column(toolbar, self.status, self.table))
        for signal in (self.search.textChanged, self.kind.currentIndexChanged, self.period.currentIndexChanged):
            signal.connect(lambda: link.spawn(self._load(), replacing=self))

    def showEvent(self, event: QShowEvent) -> None:
        self._link.spawn(self._load(), replacing=self)

    def _filter(self) -> AuditFilter:
        days = self.period.currentData()
        since = time.time() - timedelta(days=days).total_seconds() if days else 0
        return AuditFilter(text=self.search.text(), kind=self.kind.currentData(), since=since)

    async def _load(self) -> None:
        self.table.present(await self._link.call(ListAudit(self._filter())))

    async def _verify(self) -> None:
        verdict = await self._link.call(VerifyLog())
        self.status.say(verdict_text(verdict), "danger" if verdict.broken else "good")

    async def _export(self) -> None:
        paths = await dialogs.pick(
            self, tr("Export"), QFileDialog.FileMode.AnyFile, filters="JSONL (*.jsonl);;CSV (*.csv)", name="audit.jsonl"
        )
        for path in paths:
            written = await self._link.call(ExportAudit(path, self._filter()))
            self._link.told.emit(tr("Exported {} to {}.").format(count(written, "event"), path))
