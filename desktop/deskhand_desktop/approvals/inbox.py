"""Brings what waits for the user before them, one dialog at a time: tool calls, and the requests of MCP servers."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QWidget

from deskhand.protocol.calls import Approval, ApprovalsChanged, ListApprovals, State
from deskhand.protocol.tools import AnswerForm, FormClosed, FormWanted, SignInWanted
from deskhand_desktop.chat.controller import ChatController
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.widgets import Label

if TYPE_CHECKING:
    from deskhand_desktop.approvals.dialog import ApprovalDialog

RELOAD_SECONDS = 0.05
SHOWN_MESSAGE = 2000  # characters of a server's


class Inbox(QObject):
    changed = Signal()

    def __init__(
        self, window: QWidget, link: Link, controller: ChatController, interruptible: Callable[[], str | None]
    ) -> None:
        """`interruptible` gives the conversation whose dialogs may open unasked."""
        super().__init__(window)
        self._window = window
        self._link = link
        self._controller = controller
        self._interruptible = interruptible
        self.waiting: tuple[Approval, ...] = ()
        self._offered: set[tuple[str, State]] = set()  # a call is offered once in each state
        self._dialog: ApprovalDialog | None = None
        self._form_lock = asyncio.Lock()
        self.refresh = link.throttled(self._load_and_offer, RELOAD_SECONDS)
        link.on(ApprovalsChanged, self.refresh)
        link.on(FormWanted, lambda event: link.spawn(self._fill_in(event), replacing=event.form))
        link.on(FormClosed, lambda event: link.cancel(event.form))
        link.on(SignInWanted, self._sign_in)
        link.review_wanted.connect(lambda call_id: link.spawn(self._review(call_id)))
        self.refresh()

    def offer_waiting(self) -> None:
        """For when the user may have become free for a dialog."""
        if self.waiting:
            self.refresh()

    async def _review(self, call_id: str) -> None:
        await self._load()
        if approval := self._find(call_id):
            await self._show(approval)
        else:
            self._link.told.emit(tr("That call no longer waits for you."))

    def _find(self, call_id: str) -> Approval | None:
        for approval in self.waiting:
            if approval.id == call_id:
                return approval
        return None

    async def _load(self) -> None:
        self.waiting = await self._link.call(ListApprovals())
        self.changed.emit()
        if self._dialog and not self._find(self._dialog.approval.id):
            self._dialog.close_as_decided()

    async def _load_and_offer(self) -> None:
        await self._load()
        if self._dialog or QApplication.activeModalWidget():
            return
        for approval in self.waiting:
            if approval.conversation == self._interruptible() and (approval.id, approval.state) not in self._offered:
                self._link.spawn(self._show(approval))
                return

    async def _show(self, approval: Approval) -> None:
        from deskhand_desktop.approvals.dialog import ApprovalDialog

        if self._dialog:
            return
        self._offered.add((approval.id, approval.state))
        self._dialog = ApprovalDialog(self._window, self._controller, approval)
        try:
            is_decided = await self._dialog.run(self._dialog.decide)
        finally:
            self._dialog = None
        if not is_decided:  # "Later" is for the conversation's other calls too
            for other in self.waiting:
                if other.conversation == approval.conversation:
                    self._offered.add((other.id, other.state))
        self.refresh()

    async def _fill_in(self, wanted: FormWanted) -> None:
        from deskhand_desktop.ui.schema_form import SchemaForm

        async with self._form_lock:
            title = tr("The server {} asks").format(wanted.server)
            request = Label(wanted.message[:SHOWN_MESSAGE], selectable=True)
            fields = SchemaForm(wanted.schema)
            note = Label(tr("What you enter goes to that server."), "muted")
            dialog = Form(self._window, title, request, fields, note, action=tr("Accept"))
            dialog.ok.setDefault(False)
            dialog.add_alternative(tr("Decline"))
            if not await dialog.run(lambda: self._link.call(AnswerForm(wanted.form, "accept", fields.values()))):
                await self._link.call(AnswerForm(wanted.form, "cancel"))
            elif dialog.result() == Form.ALTERNATIVE:
                await self._link.call(AnswerForm(wanted.form, "decline"))

    def _sign_in(self, event: SignInWanted) -> None:
        opened = QDesktopServices.openUrl(QUrl(event.url))
        text = tr("Sign in to {} in your browser.").format(event.server)
        self._link.told.emit(text if opened else f"{text} {event.url}")
