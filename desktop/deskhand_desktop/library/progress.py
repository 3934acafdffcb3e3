"""Indexing progress with its pause button, for the sidebar and the Library page."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from deskhand.common.messages import problem_text, sentences
from deskhand.protocol.library import CollectionStatus, PauseIndexing, Progress
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.widgets import Bar, Button, Label, styled
from deskhand_desktop.wording import collection_name, progress_text


class ProgressCard(QFrame):
    def __init__(self, link: Link, retry: Callable[[], object] | None = None) -> None:
        """With `retry`, a problem is shown too."""
        super().__init__()
        self._link = link
        self._retry = retry
        self._collection = ""
        self._paused = False
        self._failed = False
        self.text = Label(look="muted")
        self.button = Button(look="flat", on=self._on_click)
        self._bar = Bar()
        top = row(self.text, self.button, gap=2, grow=self.text)
        styled(self, "card")
        self.setLayout(column(top, self._bar, gap=6, margins=(12, 8, 8, 10)))
        self.hide()

    def present(self, status: CollectionStatus, progress: Progress) -> None:
        self._collection = status.collection.id
        self._paused = status.collection.paused
        self._failed = False
        working = progress.stage != "idle" and not self._paused
        if self._paused:
            self.text.say(tr("Indexing is paused: {}").format(collection_name(status.collection)))
            self.button.present(symbol="play", tip=tr("Resume indexing"))
        elif working:
            self.text.say(progress_text(progress))
            self.button.present(symbol="pause", tip=tr("Pause indexing"))
            self._bar.show_share(progress.done, progress.total)
        elif progress.problem and self._retry:
            self._failed = True
            meanwhile = tr("What has been read can be searched meanwhile.")
            self.text.say(sentences(problem_text(progress.problem), meanwhile), "warning")
            self.button.present(tr("Retry"), symbol="arrow-clockwise")
        self._bar.setVisible(working)
        self.setVisible(working or self._paused or self._failed)

    def _on_click(self) -> None:
        if self._failed and self._retry:
            self._retry()
        else:
            self._link.do(PauseIndexing(self._collection, paused=not self._paused))
