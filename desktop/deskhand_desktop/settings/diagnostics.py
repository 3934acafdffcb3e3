"""The Diagnostics page."""

from PySide6.QtGui import QFontDatabase, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel

from deskhand.protocol.upkeep import Check, Diagnose
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.icons import icon
from deskhand_desktop.ui.layouts import Page, clear, column, panel, row
from deskhand_desktop.ui.theme import GAP, tokens
from deskhand_desktop.ui.widgets import Bar, Button, Label
from deskhand_desktop.wording import CHECK_STATES, diagnosis_text

_LOOKS = {"ok": ("check-circle", "good"), "note": ("info", "warning"), "failed": ("warning-circle", "danger")}


class DiagnosticsPage(Page):
    def __init__(self, link: Link) -> None:
        self._link, self._results, self._bar = link, column(), Bar()
        self.checks: tuple[Check, ...] = ()
        again = Button(tr("Check again"), "arrow-clockwise", on=lambda: self._start(False))
        tip = tr("Contacts the download source, and sends the default provider two short test messages")
        network = Button(tr("Check the network too"), "globe", tip=tip, on=lambda: self._start(True))
        self._copy = Button(tr("Copy the report"), "copy", on=self._copy_report)
        super().__init__(
            Label(tr("Diagnostics"), "title"), row(again, network, None, self._copy), self._bar, self._results
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not self.checks:
            self._start(False)

    def _start(self, network: bool) -> None:
        self._bar.show_share(0, 0)
        self._copy.setEnabled(False)
        self._link.spawn(self._examine(network), replacing=self)

    async def _examine(self, network: bool) -> None:
        self.checks = (*await self._link.call(Diagnose(network)), _fonts())
        grid = QGridLayout()
        grid.setContentsMargins(*[2 * GAP] * 4)
        grid.setSpacing(GAP + 2)
        grid.setColumnStretch(2, 1)
        for line, check in enumerate(self.checks):
            (symbol, colour), mark, detail = _LOOKS[check.state], QLabel(), Label(selectable=True)
            mark.setPixmap(icon(symbol, getattr(tokens(), colour)).pixmap(18))
            mark.setAccessibleName(tr(CHECK_STATES[check.state]))
            detail.setMinimumWidth(1)  # a long path must not widen the page
            for place, widget in enumerate((mark, Label(translated(check.name), "heading", wrap=False), detail)):
                grid.addWidget(widget, line, place)
            detail.setText(translated(check.detail))
            detail.setProperty("look", "danger" if check.state == "failed" else "muted")
        clear(self._results)
        self._results.addWidget(panel(grid, "card"))
        self._bar.hide()
        self._copy.setEnabled(True)

    def _copy_report(self) -> None:
        QGuiApplication.clipboard().setText(diagnosis_text(self.checks))
        self._link.told.emit(tr("Copied. The report has no keys, and nothing from your chats."))


def _fonts() -> Check:
    if QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        return Check(tr("Fonts"), "ok", tr("A font for Chinese is installed."))
    return Check(tr("Fonts"), "note", tr("No font for Chinese was found. On Linux, install fonts-noto-cjk."))
