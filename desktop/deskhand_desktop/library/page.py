"""The Library page: a collection's folders, the state of each file, and instant search."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QScrollArea, QStackedWidget, QWidget

from deskhand.protocol import library
from deskhand.protocol.library import DEFAULT_COLLECTION, CollectionStatus, FileInfo, Method
from deskhand_desktop.library.collection_dialogs import CollectionSettings, NewCollection
from deskhand_desktop.library.evaluation import EvaluationDialog
from deskhand_desktop.library.hit_card import HitCard
from deskhand_desktop.library.progress import ProgressCard
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import Flow, clear, column, panel, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, OneLine, choice, field, refill
from deskhand_desktop.wording import collection_name, count

HITS = 20
SHOWN_ROOTS = 12
_STATES = {
    "waiting": ("Waiting", "muted"),
    "scanning": ("Waiting for OCR", "muted"),
    "ready": ("Searchable", "good"),
    "failed": ("Not read", "danger"),
    "offline": ("Drive not connected; still searchable", "warning"),
}


def _state(file: FileInfo) -> str:
    return tr(_STATES[file.state][0]) + (
        f": {translated(file.reason)}" if file.reason and file.state != "waiting" else ""
    )


class LibraryPage(QWidget):
    def __init__(self, link: Link, state: LibraryState, add: Callable[[Sequence[str]], Awaitable[None]]) -> None:
        super().__init__()
        self._link, self._state, self._add = link, state, add
        self.picker, self.query = choice((), name=tr("Collection")), field(placeholder=tr("Search this collection"))
        self.query.setClearButtonEnabled(True)
        self.progress, self.summary = ProgressCard(link, self._retry), OneLine(look="muted")
        self.problems = QCheckBox(tr("Only files not read"))
        self.files = Table[FileInfo](
            Column(tr("File"), lambda file: PurePath(file.path).name),
            Column(tr("State"), _state, colour=lambda file: _STATES[file.state][1]),
            Column(tr("Folder"), lambda file: str(PurePath(file.path).parent), colour=lambda _: "muted"),
            Column(tr("Passages"), lambda file: f"{file.passages:,}", 90, lambda _: "muted"),
        )
        self._roots, self.hits = Flow(), column()
        self._shown_roots: tuple[str, ...] = ()
        self._remove = Button(
            tr("Remove"), "trash", "flat", on=lambda: self._ask_remove([f.path for f in self.files.selected()])
        )
        self._again = Button(
            tr("Try again"), "arrow-clockwise", "flat", tr("Read the refused files again"), self._retry
        )
        self._empty = Label(
            tr("Drop files or folders here. Deskhand follows their changes, and never alters them."), "muted"
        )
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        results = QScrollArea(widgetResizable=True)
        results.setWidget(panel(column(self.hits, None)))
        footer = row(self.summary, self.problems, self._again, self._remove, grow=self.summary)
        self._views = QStackedWidget()
        for view in (self._empty, panel(column(self.files, footer)), results):
            self._views.addWidget(view)
        self._evaluate = Button(
            symbol="chart-bar", tip=tr("Evaluate retrieval"), on=lambda: link.spawn(self._open_evaluation())
        )
        header = row(
            Label(tr("Library"), "title", wrap=False),
            None,
            Button(tr("Add files"), "files", on=lambda: link.spawn(self._pick(dialogs.pick_files))),
            Button(tr("Add folder"), "folder-plus", "primary", on=lambda: link.spawn(self._pick(dialogs.pick_folder))),
        )
        tools = row(
            self.picker,
            Button(symbol="plus", tip=tr("New collection"), on=lambda: link.spawn(self._create())),
            Button(symbol="sliders", tip=tr("Collection settings"), on=lambda: link.spawn(self._configure())),
            self._evaluate,
            self.query,
            grow=self.query,
        )
        parts = (header, tools, panel(self._roots), self.progress, self._views)
        self.setLayout(column(*parts, gap=3 * GAP // 2, margins=3 * GAP, grow=self._views))
        self.setFocusProxy(self.query)
        self._load_files = link.throttled(self._fetch_files, 0.3)
        self.picker.currentIndexChanged.connect(self._refresh)
        self.query.textChanged.connect(self._search)
        self.problems.toggled.connect(self._load_files)
        self.files.selectionModel().selectionChanged.connect(
            lambda: self._remove.setEnabled(bool(self.files.selected()))
        )
        state.changed.connect(self._refresh)
        state.progressed.connect(self._show_progress)

    @property
    def collection(self) -> str:
        return str(self.picker.currentData() or DEFAULT_COLLECTION)

    @property
    def _status(self) -> CollectionStatus | None:
        return self._state.statuses.get(self.collection)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self, *_: object, select: str | None = None) -> None:
        names = [(collection_name(status.collection), key) for key, status in self._state.statuses.items()]
        if select or names != [
            (self.picker.itemText(at), self.picker.itemData(at)) for at in range(self.picker.count())
        ]:
            refill(self.picker, names, select or self.collection)
        if not (self.isVisible() and (status := self._status)):
            return
        text = f"{count(status.files - status.failed, 'file')} · {count(status.passages, 'passage')}"
        self.summary.setText(text + tr(" · {:,} not read").format(status.failed) * bool(status.failed))
        self.problems.setVisible(bool(status.failed))
        self._again.setVisible(bool(status.failed))
        self._show_roots(status.collection.roots)
        self._show_progress()
        self._load_files()
        self._search()

    def _show_roots(self, roots: tuple[str, ...]) -> None:
        if roots != self._shown_roots:
            self._shown_roots = roots
            clear(self._roots)
            folders = sorted(roots, key=lambda root: bool(PurePath(root).suffix))  # single files are also in the table
            for root in folders[:SHOWN_ROOTS]:
                remove = partial(self._ask_remove, [root])
                self._roots.addWidget(
                    Button(PurePath(root).name or root, "x", "chip", tr("Remove {}").format(root), remove)
                )

    def _show_progress(self) -> None:
        if status := self._status:
            self.progress.present(status, self._state.progress(status))

    async def _fetch_files(self) -> None:
        status = self._status
        files = await self._link.call(library.ListFiles(self.collection)) if status and status.files else ()
        only_failed = self.problems.isChecked() and status and status.failed
        self.files.present(
            [file for file in files if file.state == "failed"] if only_failed else files, lambda f: f.path
        )
        self._remove.setEnabled(bool(self.files.selected()))

    def _search(self) -> None:
        if query := self.query.text().strip():
            self._link.spawn(self._find(query), replacing=self)
        else:
            self._link.cancel(self)
            self._views.setCurrentIndex(1 if self._status and self._status.files else 0)

    async def _find(self, query: str) -> None:
        """Quick results while typing; the slower stages once the typing pauses."""
        for delay, method in ((0.04, Method(rerank=False, hyde=False)), (0.5, Method(hyde=False))):
            await asyncio.sleep(delay)
            hits = await self._link.call(library.Search(query, (self.collection,), HITS, method))
            clear(self.hits)
            for hit in hits:
                self.hits.addWidget(HitCard(self._link, hit, query=query))
            if not hits:
                self.hits.addWidget(Label(tr("Nothing matches."), "muted"))
            self._views.setCurrentIndex(2)

    def _retry(self) -> None:
        self._link.do(library.RetryIndexing(self.collection))

    def _ask_remove(self, paths: Sequence[str]) -> None:
        async def remove(collection: str) -> None:
            what = PurePath(paths[0]).name if len(paths) == 1 else count(len(paths), "file")
            text = tr("The text is erased from Deskhand's index. Your own files are not touched.")
            if await dialogs.confirm(self, tr("Remove {} from the library?").format(what), text, tr("Remove")):
                await self._link.call(library.RemovePaths(tuple(paths), collection))

        self._link.spawn(remove(self.collection))

    async def _pick(self, pick: Callable[[QWidget, str], Awaitable[list[str]]]) -> None:
        await self._add(await pick(self, tr("Add to the library")))

    async def _create(self) -> None:
        dialog = NewCollection(self, self._link)
        if await dialog.run(dialog.save) and dialog.created:
            await self._state.load()
            self._refresh(select=dialog.created.id)

    async def _configure(self) -> None:
        if status := self._status:
            dialog = CollectionSettings(self, self._link, status)
            await dialog.run(dialog.save)

    async def _open_evaluation(self) -> None:
        if status := self._status:
            await EvaluationDialog(self, self._link, status).run()
