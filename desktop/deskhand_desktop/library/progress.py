"""Indexing progress with its pause button, for the sidebar and the Library page."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from deskhand.protocol.library import CollectionStatus, PauseIndexing, Progress
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.widgets import Bar, Button, Label, styled
from deskhand_desktop.wording import collection_name, progress_text


class ProgressCard(QFrame):
    def __init__(self, link: Link, retry: Callable[[], object] | None = None) -> None:
        """With `retry`, a problem is shown too."""
        super().__init__()
        self._link, self._collection, self._paused, self._retry = link, "", False, retry
        self.text, self._bar = Label(look="muted"), Bar()
        self.button = Button(look="flat", on=self._act)
        top = row(self.text, self.button, gap=2, grow=self.text)
        styled(self, "card").setLayout(column(top, self._bar, gap=6, margins=(12, 8, 8, 10)))
        self._failed = False
        self.hide()

    def present(self, status: CollectionStatus, progress: Progress) -> None:
        self._collection, self._paused = status.collection.id, status.collection.paused
        working = progress.stage != "idle" and not self._paused
        self._failed = bool(self._retry and progress.problem and not (working or self._paused))
        if self._failed:
            self.text.say(
                f"{translated(progress.problem)} " + tr("What has been read can be searched meanwhile."), "warning"
            )
            self.button.present(tr("Retry"), "arrow-clockwise")
        elif working:
            self.text.say(progress_text(progress))
            self.button.present(symbol="pause", tip=tr("Pause indexing"))
            self._bar.show_share(progress.done, progress.total)
        else:
            self.text.say(tr("Indexing is paused: {}").format(collection_name(status.collection)))
            self.button.present(symbol="play", tip=tr("Resume indexing"))
        self._bar.setVisible(working)
        self.setVisible(working or self._paused or self._failed)

    def _act(self) -> None:
        if self._failed and self._retry:
            self._retry()
        else:
            self._link.do(PauseIndexing(self._collection, not self._paused))
