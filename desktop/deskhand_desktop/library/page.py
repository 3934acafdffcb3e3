"""The Library page: a collection's folders, the state of each file, and instant search."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLayout, QScrollArea, QStackedWidget, QWidget

from deskhand.protocol import library
from deskhand.protocol.library import DEFAULT_COLLECTION, CollectionStatus, FileInfo, Method
from deskhand_desktop.library.collection_dialogs import CollectionSettings, NewCollection
from deskhand_desktop.library.evaluation import EvaluationDialog
from deskhand_desktop.library.hit_card import HitCard
from deskhand_desktop.library.notices import Notices
from deskhand_desktop.library.progress import ProgressCard
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import Flow, clear, column, panel, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, OneLine, choice, field, refill
from deskhand_desktop.wording import collection_name, count

SHOWN_HITS = 20
SHOWN_ROOTS = 12
RELOAD_SECONDS = 0.3
KEYSTROKE_SECONDS = 0.04
TYPING_PAUSE_SECONDS = 0.5

_STATE_NAMES = {
    "waiting": translatable("Waiting"),
    "scanning": translatable("Waiting for OCR"),
    "ready": translatable("Searchable"),
    "failed": translatable("Not read"),
    "offline": translatable("Folder missing; still searchable"),
}
_STATE_COLOURS = {"waiting": "muted", "scanning": "muted", "ready": "good", "failed": "danger", "offline": "warning"}


class LibraryPage(QWidget):
    def __init__(self, link: Link, state: LibraryState, add: Callable[[Sequence[str]], Awaitable[None]]) -> None:
        super().__init__()
        self._link = link
        self._state = state
        self._add = add
        self._reload_files = link.throttled(self._load_files, RELOAD_SECONDS)

        self.picker = choice((), name=tr("Collection"))
        self.query = field(placeholder=tr("Search this collection"))
        self.query.setClearButtonEnabled(True)
        self._root_chips = Flow()
        self._shown_roots: tuple[str, ...] = ()
        self.progress = ProgressCard(link, retry=self._retry)
        self._notices = Notices(
            locate=lambda folder: link.spawn(self._locate(folder)), remove=lambda folder: self._remove([folder])
        )

        invitation = tr("Drop files or folders here. Deskhand follows their changes, and never alters them.")
        self._empty_view = Label(invitation, "muted")
        self._empty_view.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._files_view = self._build_files_view()
        self.hits = column()
        self._hits_view = QScrollArea(widgetResizable=True)
        self._hits_view.setWidget(panel(column(self.hits, None)))
        self._views = QStackedWidget()
        for view in (self._empty_view, self._files_view, self._hits_view):
            self._views.addWidget(view)

        parts = (
            self._build_header(),
            self._build_toolbar(),
            panel(self._root_chips),
            self._notices,
            self.progress,
            self._views,
        )
        self.setLayout(column(*parts, gap=3 * GAP // 2, margins=3 * GAP, grow=self._views))
        self.setFocusProxy(self.query)
        self.picker.currentIndexChanged.connect(self._refresh)
        self.query.textChanged.connect(self._search)
        state.changed.connect(self._refresh)
        state.progressed.connect(self._show_progress)

    def _build_header(self) -> QLayout:
        add_files = Button(tr("Add files"), symbol="files", on=lambda: self._link.spawn(self._add_files()))
        add_folder = Button(
            tr("Add folder"), symbol="folder-plus", look="primary", on=lambda: self._link.spawn(self._add_folder())
        )
        return row(Label(tr("Library"), "title", wrap=False), None, add_files, add_folder)

    def _build_toolbar(self) -> QLayout:
        spawn = self._link.spawn
        create = Button(symbol="plus", tip=tr("New collection"), on=lambda: spawn(self._create()))
        configure = Button(symbol="sliders", tip=tr("Collection settings"), on=lambda: spawn(self._configure()))
        evaluate = Button(symbol="chart-bar", tip=tr("Evaluate retrieval"), on=lambda: spawn(self._evaluate()))
        return row(self.picker, create, configure, evaluate, self.query, grow=self.query)

    def _build_files_view(self) -> QWidget:
        self.files: Table[FileInfo] = Table(
            Column(tr("File"), lambda file: PurePath(file.path).name),
            Column(tr("State"), _state_text, colour=lambda file: _STATE_COLOURS[file.state]),
            Column(tr("Folder"), lambda file: str(PurePath(file.path).parent), colour=lambda _: "muted"),
            Column(tr("Passages"), lambda file: f"{file.passages:,}", width=90, colour=lambda _: "muted"),
        )
        self.files.selectionModel().selectionChanged.connect(self._update_remove_button)
        self.summary = OneLine(look="muted")
        self.only_failed = QCheckBox(tr("Only files not read"))
        self.only_failed.toggled.connect(self._reload_files)
        self._retry_button = Button(
            tr("Try again"),
            symbol="arrow-clockwise",
            look="flat",
            tip=tr("Read the refused files again"),
            on=self._retry,
        )
        self._remove_button = Button(tr("Remove"), symbol="trash", look="flat", on=self._remove_selected)
        footer = row(self.summary, self.only_failed, self._retry_button, self._remove_button, grow=self.summary)
        return panel(column(self.files, footer))

    @property
    def collection(self) -> str:
        return str(self.picker.currentData() or DEFAULT_COLLECTION)

    @property
    def _status(self) -> CollectionStatus | None:
        return self._state.statuses.get(self.collection)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        listed = [(self.picker.itemText(index), self.picker.itemData(index)) for index in range(self.picker.count())]
        if listed != self._picker_options():
            refill(self.picker, self._picker_options(), self.collection)
        status = self._status
        if status is None or not self.isVisible():
            return
        self.summary.setText(_summary_text(status))
        self.only_failed.setVisible(status.failed > 0)
        self._retry_button.setVisible(status.failed > 0)
        self._show_roots(status.collection.roots)
        self._notices.present(status)
        self._show_progress()
        self._reload_files()
        self._search()

    def _picker_options(self) -> list[tuple[str, str]]:
        return [(collection_name(status.collection), status.collection.id) for status in self._state.statuses.values()]

    def _show_roots(self, roots: tuple[str, ...]) -> None:
        if roots == self._shown_roots:
            return
        self._shown_roots = roots
        clear(self._root_chips)
        folders_first = sorted(roots, key=lambda root: bool(PurePath(root).suffix))  # files are also in the table
        for root in folders_first[:SHOWN_ROOTS]:
            name = PurePath(root).name or root
            tip = tr("Remove {}").format(root)
            self._root_chips.addWidget(Button(name, symbol="x", look="chip", tip=tip, on=partial(self._remove, [root])))

    def _show_progress(self) -> None:
        if status := self._status:
            self.progress.present(status, self._state.progress(status))

    async def _load_files(self) -> None:
        status = self._status
        files: Sequence[FileInfo] = ()
        if status and status.files:
            files = await self._link.call(library.ListFiles(self.collection))
            if status.failed and self.only_failed.isChecked():
                files = [file for file in files if file.state == "failed"]
        self.files.present(files, key=lambda file: file.path)
        self._update_remove_button()

    def _update_remove_button(self) -> None:
        self._remove_button.setEnabled(bool(self.files.selected()))

    def _search(self) -> None:
        if query := self.query.text().strip():
            self._link.spawn(self._search_in_two_passes(query), replacing=self)
            return
        self._link.cancel(self)
        has_files = self._status is not None and self._status.files > 0
        self._views.setCurrentWidget(self._files_view if has_files else self._empty_view)

    async def _search_in_two_passes(self, query: str) -> None:
        """Shows quick results while the user types, and reranks once the typing pauses."""
        await asyncio.sleep(KEYSTROKE_SECONDS)
        await self._show_hits(query, Method(rerank=False, hyde=False))
        await asyncio.sleep(TYPING_PAUSE_SECONDS)
        await self._show_hits(query, Method(hyde=False))

    async def _show_hits(self, query: str, method: Method) -> None:
        hits = await self._link.call(library.Search(query, (self.collection,), top=SHOWN_HITS, method=method))
        clear(self.hits)
        for hit in hits:
            self.hits.addWidget(HitCard(self._link, hit, query=query))
        if not hits:
            self.hits.addWidget(Label(tr("Nothing matches."), "muted"))
        self._views.setCurrentWidget(self._hits_view)

    def _retry(self) -> None:
        self._link.do(library.RetryIndexing(self.collection))

    def _remove_selected(self) -> None:
        self._remove([file.path for file in self.files.selected()])

    def _remove(self, paths: Sequence[str]) -> None:
        self._link.spawn(self._confirm_and_remove(paths, self.collection))

    async def _confirm_and_remove(self, paths: Sequence[str], collection: str) -> None:
        what = PurePath(paths[0]).name if len(paths) == 1 else count(len(paths), "file")
        text = tr("The text is erased from Deskhand's index. Your own files are not touched.")
        if await dialogs.confirm(self, tr("Remove {} from the library?").format(what), text, tr("Remove")):
            await self._link.call(library.RemovePaths(tuple(paths), collection))

    async def _locate(self, folder: str) -> None:
        collection = self.collection
        for found in await dialogs.pick_folder(self, tr("Where is {} now?").format(PurePath(folder).name)):
            await self._link.call(library.LocateFolder(collection, old=folder, new=found))

    async def _add_files(self) -> None:
        await self._add(await dialogs.pick_files(self, tr("Add to the library")))

    async def _add_folder(self) -> None:
        await self._add(await dialogs.pick_folder(self, tr("Add to the library")))

    async def _create(self) -> None:
        dialog = NewCollection(self, self._link)
        if await dialog.run(dialog.save) and dialog.created:
            await self._state.load()
            refill(self.picker, self._picker_options(), dialog.created.id)
            self._refresh()

    async def _configure(self) -> None:
        if status := self._status:
            dialog = CollectionSettings(self, self._link, status)
            await dialog.run(dialog.save)

    async def _evaluate(self) -> None:
        if status := self._status:
            await EvaluationDialog(self, self._link, status).run()


def _state_text(file: FileInfo) -> str:
    state = tr(_STATE_NAMES[file.state])
    if file.reason and file.state != "waiting":
        return f"{state}: {translated(file.reason)}"
    return state


def _summary_text(status: CollectionStatus) -> str:
    text = f"{count(status.files - status.failed, 'file')} · {count(status.passages, 'passage')}"
    if status.failed:
        text += tr(" · {:,} not read").format(status.failed)
    return text
