"""The composer's choice of agent, model and collections."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMenu

from deskhand.protocol.agents import AgentInfo, AgentsChanged, AgentSpec, ListAgents
from deskhand.protocol.chat import ChatSetup
from deskhand.protocol.library import CollectionStatus
from deskhand.protocol.models import ListModels, ModelInfo, ModelOverview, ModelsChanged
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.shell.actions import Action
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.widgets import Label, MenuButton, add_action, tooltip
from deskhand_desktop.wording import collection_name, count, provider_name

MAX_DEPTH = 6


class Pickers(QObject):
    changed = Signal()  # by the user
    loaded = Signal()

    def __init__(self, link: Link, state: LibraryState) -> None:
        super().__init__()
        self._link, self._state, self.setup = link, state, ChatSetup()
        self.overview: ModelOverview | None = None
        self.collections = MenuButton(self._fill_collections)
        self.model, self.badge = MenuButton(self._fill_models), Label(wrap=False)
        self.agent, self._agents = MenuButton(self._fill_agents), dict[str, AgentInfo]()
        self._load_agents = link.throttled(self._fetch_agents, 0.2)
        link.on(AgentsChanged, self._load_agents)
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
        if setup.agent and setup.agent != self.setup.agent:
            self._load_agents()
        self.setup = setup
        model = self.current
        name = model.name if model else PurePath((setup.model or "").partition(":")[2]).name or tr("No model")
        self.model.present(self._short(name) if self.overview else "", "cube", tr("Choose the model"))
        self.agent.present(self._short(setup.agent or ""), "robot", tr("Choose an agent or a team"))
        self.badge.setVisible(bool(model))
        if model:
            away = ", ".join(dict.fromkeys(self._receivers(setup.agent or AgentSpec(""), model.id, 0)))
            self.badge.say(*((tr("● Cloud "), "warning") if away else (tr("● Local "), "good")))
            where = (
                tr("Messages and passages go to {}.").format(away)
                if away
                else tr("The model runs on your own machines.")
            )
            self.badge.setToolTip(tooltip(where))
        names = [collection_name(status.collection) for status in self.used]
        self.collections.present(self._short(", ".join(names) or tr("No files")), "books", tr("Collections to search"))

    def use_collection(self, collection: str, use: bool) -> None:
        others = [other for other in self.setup.collections if other != collection]
        self._choose(replace(self.setup, collections=(*others, *[collection] * use)))

    def choices(self) -> list[Action]:
        """For the command palette."""
        return [
            Action(
                tr("Use {}").format(model.name),
                partial(self._choose, replace(self.setup, model=model.id)),
                note=tr("Model"),
            )
            for model in (self.overview.models if self.overview else ())
        ]

    def _receivers(self, agent: str | AgentSpec, model: str, depth: int) -> Iterator[str]:
        """An agent may have its own model, or members who do."""
        known = self._agents.get(agent.casefold()) if isinstance(agent, str) else None
        spec = agent if isinstance(agent, AgentSpec) else (known and known.spec) or AgentSpec("")
        model = spec.model or model
        info = next(
            (one for one in (self.overview.models if self.overview else ()) if model in (one.id, one.name)), None
        )
        if spec.remote or not (info and info.local):
            yield spec.remote or (info.provider if info else model)
        for member in spec.members if depth < MAX_DEPTH else ():
            yield from self._receivers(member, model, depth + 1)

    async def _fetch_agents(self) -> None:
        self._agents = {info.name.casefold(): info for info in await self._link.call(ListAgents())}
        self.present(self.setup)
        if (menu := self.agent.menu()) and menu.isVisible():
            menu.clear()
            self._list_agents(menu)

    def _fill_agents(self, menu: QMenu) -> None:
        self._load_agents()  # not at launch, which reading YAML would slow
        self._list_agents(menu)

    def _list_agents(self, menu: QMenu) -> None:
        for name in (None, *(info.name for info in self._agents.values() if info.spec)):
            add_action(
                menu,
                name or tr("Assistant"),
                partial(self._choose, replace(self.setup, agent=name)),
                checked=name == self.setup.agent,
            )
        menu.addSeparator()
        add_action(menu, tr("Agents and teams…"), partial(self._link.page_wanted.emit, "agents"))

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
            text = f"{model.name}  ·  {provider_name(model)}" + ("" if model.local else tr("  ·  cloud"))
            add_action(
                menu, text, partial(self._choose, replace(self.setup, model=model.id)), checked=model == self.current
            )
        menu.addSeparator()
        switch = partial(self._choose, replace(self.setup, think=not self.setup.think))
        add_action(menu, tr("Think before answering, if it can"), switch, checked=self.setup.think)
        add_action(menu, tr("Add a model…"), partial(self._link.page_wanted.emit, "models"))

    def _fill_collections(self, menu: QMenu) -> None:
        for status in self._state.statuses.values():
            key, used = status.collection.id, status.collection.id in self.setup.collections
            text = f"{collection_name(status.collection)}  ·  {count(status.files - status.failed, 'file')}"
            add_action(menu, text, partial(self.use_collection, key, not used), checked=used)
        menu.addSeparator()
        add_action(menu, tr("Open the Library…"), partial(self._link.page_wanted.emit, "library"))
