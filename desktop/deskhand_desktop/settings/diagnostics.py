"""The Diagnostics page."""

from collections.abc import Sequence

from PySide6.QtGui import QFontDatabase, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from deskhand.protocol.upkeep import Check, Diagnose
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.icons import icon
from deskhand_desktop.ui.layouts import Page, clear, column, panel, row
from deskhand_desktop.ui.theme import GAP, tokens
from deskhand_desktop.ui.widgets import Bar, Button, Label
from deskhand_desktop.wording import CHECK_STATES, diagnosis_text

_SYMBOLS = {"ok": "check-circle", "note": "info", "failed": "warning-circle"}
_COLOURS = {"ok": "good", "note": "warning", "failed": "danger"}


class DiagnosticsPage(Page):
    def __init__(self, link: Link) -> None:
        self._link = link
        self.checks: tuple[Check, ...] = ()
        again = Button(tr("Check again"), symbol="arrow-clockwise", on=lambda: self._start(network=False))
        with_network = Button(
            tr("Check the network too"),
            symbol="globe",
            tip=tr("Contacts the download source, and sends the default provider two short test messages"),
            on=lambda: self._start(network=True),
        )
        self._copy_button = Button(tr("Copy the report"), symbol="copy", on=self._copy_report)
        self._bar = Bar()
        self._results = column()
        buttons = row(again, with_network, None, self._copy_button)
        super().__init__(Label(tr("Diagnostics"), "title"), buttons, self._bar, self._results)

    def showEvent(self, event: QShowEvent) -> None:
        if not self.checks:
            self._start(network=False)

    def _start(self, *, network: bool) -> None:
        self._bar.show_share(0, 0)
        self._copy_button.setEnabled(False)
        self._link.spawn(self._diagnose(Diagnose(network=network)), replacing=self)

    async def _diagnose(self, command: Diagnose) -> None:
        engine_checks = await self._link.call(command)
        self.checks = (*engine_checks, _check_fonts())
        clear(self._results)
        self._results.addWidget(_results_card(self.checks))
        self._bar.hide()
        self._copy_button.setEnabled(True)

    def _copy_report(self) -> None:
        QGuiApplication.clipboard().setText(diagnosis_text(self.checks))
        self._link.told.emit(tr("Copied. The report has no keys, and nothing from your chats."))


def _results_card(checks: Sequence[Check]) -> QWidget:
    grid = QGridLayout()
    margin = 2 * GAP
    grid.setContentsMargins(margin, margin, margin, margin)
    grid.setSpacing(GAP + 2)
    grid.setColumnStretch(2, 1)
    for line, check in enumerate(checks):
        detail = Label(translated(check.detail), "danger" if check.state == "failed" else "muted", selectable=True)
        detail.setMinimumWidth(1)  # a long path must not widen the page
        grid.addWidget(_state_icon(check), line, 0)
        grid.addWidget(Label(translated(check.name), "heading", wrap=False), line, 1)
        grid.addWidget(detail, line, 2)
    return panel(grid, "card")


def _state_icon(check: Check) -> QLabel:
    label = QLabel()
    colour = getattr(tokens(), _COLOURS[check.state])
    label.setPixmap(icon(_SYMBOLS[check.state], colour).pixmap(label.fontMetrics().height()))
    label.setAccessibleName(tr(CHECK_STATES[check.state]))
    return label


def _check_fonts() -> Check:
    if QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        return Check(tr("Fonts"), "ok", tr("A font for Chinese is installed."))
    return Check(tr("Fonts"), "note", tr("No font for Chinese was found. On Linux, install fonts-noto-cjk."))
