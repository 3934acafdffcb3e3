"""The collections and their progress, fetched once for every widget that shows them."""

from PySide6.QtCore import QObject, Signal

from deskhand.protocol.library import CollectionStatus, IndexProgress, LibraryChanged, ListCollections, Progress
from deskhand_desktop.link import Link

RELOAD_SECONDS = 0.5


class LibraryState(QObject):
    changed = Signal()
    progressed = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.statuses: dict[str, CollectionStatus] = {}
        self._progress: dict[str, Progress] = {}
        refresh = link.throttled(self.load, RELOAD_SECONDS)
        link.on(LibraryChanged, refresh)
        link.on(IndexProgress, self._on_progress)
        refresh()

    def progress(self, status: CollectionStatus) -> Progress:
        return self._progress.get(status.collection.id, status.progress)

    async def load(self) -> None:
        self._progress.clear()  # what arrives during the call is newer than its result
        statuses = await self._link.call(ListCollections())
        self.statuses = {status.collection.id: status for status in statuses}
        self.changed.emit()
        self.progressed.emit()

    def _on_progress(self, event: IndexProgress) -> None:
        self._progress[event.collection] = event.progress
        self.progressed.emit()
