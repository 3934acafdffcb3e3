"""Tells the user of what happens out of their view, with a toast and a notification of the system's."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from deskhand.protocol.agents import Notice
from deskhand.protocol.chat import Turn
from deskhand_desktop.shell.tray import Tray
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.toast import Toast


class Announcer(QObject):
    clicked = Signal(str)  # the conversation that it was about, or an empty string

    def __init__(self, toast: Toast, tray: Tray, conversation_in_view: Callable[[], str | None]) -> None:
        super().__init__()
        self._toast = toast
        self._tray = tray
        self._conversation_in_view = conversation_in_view
        self.notifies_system = True

    def announce_turn(self, turn: Turn) -> None:
        if turn.ended and turn.ended.problem:
            text = tr("The answer failed.")
        elif turn.waiting:
            text = tr("A call waits for your decision.")
        else:
            text = tr("The answer is ready.")
        self._announce(turn.conversation, text, public_text=text)

    def announce_notice(self, notice: Notice) -> None:
        title = translated(notice.title)
        public_text = tr("There is news from “{}”.").format(title)
        self._announce(notice.conversation, f"{title}: {translated(notice.text)}", public_text=public_text)

    def _announce(self, conversation: str, text: str, *, public_text: str) -> None:
        """The system's notifications show on a locked screen, so they get only the `public_text`."""
        on_click = partial(self.clicked.emit, conversation)
        if conversation != self._conversation_in_view():
            self._toast.present(text, action=tr("Open") if conversation else "", run=on_click)
        if self.notifies_system:
            self._tray.notify("Deskhand", public_text, on_click)
