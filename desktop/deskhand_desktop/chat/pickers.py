"""The composer's choice of model and collections."""

from functools import partial
from pathlib import PurePath

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMenu

from deskhand.protocol.chat import ChatSetup
from deskhand.protocol.library import CollectionStatus
from deskhand.protocol.models import ListModels, ModelInfo, ModelOverview, ModelsChanged
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.ui.widgets import Label, MenuButton, add_action, tooltip, tr
from deskhand_desktop.wording import count


class Pickers(QObject):
    changed = Signal()  # by the user
    loaded = Signal()

    def __init__(self, link: Link, state: LibraryState) -> None:
        super().__init__()
        self._link, self._state, self.setup = link, state, ChatSetup()
        self.overview: ModelOverview | None = None
        self.collections = MenuButton(self._fill_collections)
        self.model, self.badge = MenuButton(self._fill_models), Label(wrap=False)
        self._load_models = link.throttled(self._fetch_models, 0.2)
        link.on(ModelsChanged, self._load_models)
        state.changed.connect(self._reload)
        self._load_models()

    @property
    def used(self) -> list[CollectionStatus]:
        return [status for key, status in self._state.statuses.items() if key in self.setup.collections]

    @property
    def current(self) -> ModelInfo | None:
        if not self.overview:
            return None
        if not self.setup.model:
            return self.overview.default
        return next((model for model in self.overview.models if model.id == self.setup.model), None)

    def present(self, setup: ChatSetup) -> None:
        self.setup = setup
        model = self.current
        name = model.name if model else PurePath((setup.model or "").partition(":")[2]).name or tr("No model")
        self.model.present(self._short(name) if self.overview else "", "cube", tr("Choose the model"))
        self.badge.setVisible(bool(model))
        if model:
            self.badge.say(*((tr("● Local "), "good") if model.local else (tr("● Cloud "), "warning")))
            where = tr("Nothing leaves your own machines.") if model.local else tr("Messages and passages go to {}.")
            self.badge.setToolTip(tooltip(where.format(model.provider)))
        names = [status.collection.name for status in self.used]
        self.collections.present(self._short(", ".join(names) or tr("No files")), "books", tr("Collections to search"))

    def use_collection(self, collection: str, use: bool) -> None:
        others = [other for other in self.setup.collections if other != collection]
        self._choose(replace(self.setup, collections=(*others, *[collection] * use)))

    def _short(self, text: str) -> str:
        return self.model.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, 150)

    def _choose(self, setup: ChatSetup) -> None:
        self.present(setup)
        self.changed.emit()

    async def _fetch_models(self) -> None:
        self.overview = await self._link.call(ListModels())
        self._reload()

    def _reload(self) -> None:
        self.present(self.setup)
        self.loaded.emit()

    def _fill_models(self, menu: QMenu) -> None:
        self._load_models()  # for next time: Ollama's list may have changed
        for model in self.overview.models if self.overview else ():
            text = f"{model.name}  ·  {model.provider}" + ("" if model.local else tr("  ·  cloud"))
            add_action(
                menu, text, partial(self._choose, replace(self.setup, model=model.id)), checked=model == self.current
            )
        menu.addSeparator()
        add_action(menu, tr("Add a model…"), partial(self._link.page_wanted.emit, "models"))

    def _fill_collections(self, menu: QMenu) -> None:
        for status in self._state.statuses.values():
            key, used = status.collection.id, status.collection.id in self.setup.collections
            text = f"{status.collection.name}  ·  {count(status.files - status.failed, 'file')}"
            add_action(menu, text, partial(self.use_collection, key, not used), checked=used)
        menu.addSeparator()
        add_action(menu, tr("Open the Library…"), partial(self._link.page_wanted.emit, "library"))
