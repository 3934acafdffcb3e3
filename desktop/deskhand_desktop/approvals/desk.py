"""Brings what waits for the user before them, one dialog at a time."""

import asyncio
from collections.abc import Callable

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QWidget

from deskhand.protocol.calls import Approval, ApprovalsChanged, ListApprovals
from deskhand.protocol.tools import AnswerForm, FormClosed, FormWanted, SignInWanted
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.widgets import Button, Label

_DECLINED = 2


class Desk(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, link: Link, in_view: Callable[[], str | None]) -> None:
        """`in_view` gives the conversation whose dialogs may open unasked."""
        super().__init__(window)
        self._window, self._link, self._in_view = window, link, in_view
        self.waiting: tuple[Approval, ...] = ()
        self._offered: set[tuple[str, str]] = set()
        self._open: Approval | None = None
        self._closing: Callable[[], object] = bool
        self._one_form = asyncio.Lock()
        self.refresh = link.throttled(self._load, 0.05)
        link.on(ApprovalsChanged, self.refresh)
        link.on(FormWanted, lambda event: link.spawn(self._fill_in(event), replacing=event.form))
        link.on(FormClosed, lambda event: link.cancel(event.form))
        link.on(SignInWanted, self._sign_in)
        link.review_wanted.connect(self.review)
        self.refresh()

    def review(self, call: str) -> None:
        async def review() -> None:
            await self._load(offer=False)
            if approval := next((one for one in self.waiting if one.id == call), None):
                await self._show(approval)
            else:
                self._link.told.emit(tr("That call no longer waits for you."))

        self._link.spawn(review())

    async def _load(self, offer: bool = True) -> None:
        self.waiting = await self._link.call(ListApprovals())
        self.changed.emit()
        if self._open and self._open.id not in (one.id for one in self.waiting):  # decided elsewhere
            self._closing()
        fresh = [
            one
            for one in self.waiting
            if one.conversation == self._in_view() and (one.id, one.state) not in self._offered
        ]
        if offer and fresh and not (self._open or QApplication.activeModalWidget()):
            self._link.spawn(self._show(fresh[0]))

    async def _show(self, approval: Approval) -> None:
        from deskhand_desktop.approvals.dialog import ApprovalDialog

        if self._open:
            return
        self._offered.add((approval.id, approval.state))
        dialog = ApprovalDialog(self._window, self._link, approval)
        self._open, self._closing = approval, lambda: dialog.accept() if dialog.ok.isEnabled() else None
        try:
            if not await dialog.run(dialog.decide):  # "Later" is for the others too
                self._offered |= {
                    (one.id, one.state) for one in self.waiting if one.conversation == approval.conversation
                }
        finally:
            self._open = None
        self.refresh()

    async def _fill_in(self, wanted: FormWanted) -> None:
        from deskhand_desktop.ui.schema_form import SchemaForm

        async with self._one_form:
            fields, title = SchemaForm(wanted.schema), tr("The server {} asks").format(wanted.server)
            note = Label(tr("What you enter goes to that server."), "muted")
            dialog = Form(
                self._window, title, Label(wanted.message[:2000], selectable=True), fields, note, action=tr("Accept")
            )
            dialog.ok.setDefault(False)
            dialog.buttons.insertWidget(0, Button(tr("Decline"), on=lambda: dialog.done(_DECLINED)))
            await dialog.run(lambda: self._link.call(AnswerForm(wanted.form, "accept", fields.values())))
            if dialog.result() != Form.DialogCode.Accepted:
                await self._link.call(AnswerForm(wanted.form, "decline" if dialog.result() == _DECLINED else "cancel"))

    def _sign_in(self, event: SignInWanted) -> None:
        opened = QDesktopServices.openUrl(QUrl(event.url))
        text = tr("Sign in to {} in your browser.").format(event.server)
        self._link.told.emit(text if opened else f"{text} {event.url}")
