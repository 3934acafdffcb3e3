"""The answer that is streaming now."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from deskhand.protocol.chat import Activity, Draft, Streamed, Working
from deskhand_desktop.chat.annotations import Annotations
from deskhand_desktop.chat.answer import AnswerView
from deskhand_desktop.translation import tr, translatable
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import column
from deskhand_desktop.ui.widgets import Label

FRAME_MILLISECONDS = 40
_ACTIVITIES: dict[Activity, str] = {
    "attaching": translatable("Reading the attached files…"),
    "loading": translatable("Loading the model…"),
    "reading": translatable("Reading part {done} of {total}…"),
    "searching": translatable("Searching your files…"),
    "compacting": translatable("Summarising the earlier conversation…"),
    "thinking": translatable("Thinking…"),
    "connecting": translatable("Starting MCP servers…"),
    "calling": translatable("Working…"),
    "reviewing": translatable("Checking the answer…"),
}


class LiveAnswer(QWidget):
    """Deltas are gathered and drawn a frame at a time."""

    def __init__(self, view: AnswerView, draft: Draft, annotations: Annotations) -> None:
        super().__init__()
        self._view = view
        self._annotations = annotations
        self._text = draft.text
        self._reasoning = draft.reasoning
        self._status = Label(tr(_ACTIVITIES[draft.activity]).format(done="…", total="…"), "muted")
        self._fold = Fold(tr("Reasoning"), lambda: Label(self._reasoning.strip(), "muted", selectable=True))
        self.setLayout(column(self._fold, self._status, view))
        self._timer = QTimer(self, singleShot=True, interval=FRAME_MILLISECONDS)
        self._timer.timeout.connect(self._draw)
        self._draw()

    def take(self, event: Streamed | Working) -> None:
        if isinstance(event, Working):
            self._status.setText(tr(_ACTIVITIES[event.activity]).format(done=event.done, total=event.total))
            return
        self._text += event.text
        self._reasoning += event.reasoning
        if not self._timer.isActive():
            self._timer.start()

    def settle(self, text: str, annotations: Annotations) -> None:
        """It becomes the stored answer. Building that anew would stall the window, and lose the reader's place."""
        self._timer.stop()
        self._status.hide()
        self._fold.hide()
        self._view.present(text, annotations)

    def _draw(self) -> None:
        self._status.setVisible(not self._text)
        self._fold.setVisible(bool(self._reasoning.strip()))
        if isinstance(self._fold.content, Label):
            self._fold.content.setText(self._reasoning.strip())
        if self._text:
            self._view.present(self._text.replace("\r", ""), self._annotations, growing=True)
