"""The composer's choice of agent, model and collections."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu

from deskhand.protocol.agents import AgentInfo, AgentsChanged, AgentSpec, ListAgents
from deskhand.protocol.chat import ChatSetup
from deskhand.protocol.library import CollectionStatus
from deskhand.protocol.models import ModelInfo
from deskhand_desktop.chat.controller import ChatController
from deskhand_desktop.chat.model_menu import ModelMenu
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.actions import Action
from deskhand_desktop.ui.theme import scaled
from deskhand_desktop.ui.widgets import Label, MenuButton, add_action, tooltip
from deskhand_desktop.wording import collection_name, count

MAX_TEAM_DEPTH = 6
MAX_TEXT_WIDTH = 150
AGENT_RELOAD_SECONDS = 0.2
_PLAIN_ASSISTANT = AgentSpec("")


class Pickers(QObject):
    def __init__(self, link: Link, controller: ChatController, state: LibraryState) -> None:
        super().__init__()
        self._link = link
        self._controller = controller
        self._state = state
        self._agents: dict[str, AgentInfo] = {}  # by folded name; not loaded at launch, which reading YAML would slow
        self._shown_agent: str | None = None
        self.agent = MenuButton(self._fill_agents)
        self.collections = MenuButton(self._fill_collections)
        self._model_menu = ModelMenu(link, controller)
        self.model = self._model_menu.button
        self.badge = Label(wrap=False)
        self._reload_agents = link.throttled(self._load_agents, AGENT_RELOAD_SECONDS)
        link.on(AgentsChanged, self._reload_agents)
        state.changed.connect(self._refresh)
        controller.state_changed.connect(self._refresh)

    @property
    def setup(self) -> ChatSetup:
        return self._controller.setup

    @property
    def current(self) -> ModelInfo | None:
        return self._controller.model

    @property
    def used_collections(self) -> list[CollectionStatus]:
        return [status for key, status in self._state.statuses.items() if key in self.setup.collections]

    def palette_actions(self) -> list[Action]:
        return self._model_menu.palette_actions()

    @property
    def _models(self) -> tuple[ModelInfo, ...]:
        return self._controller.models.models if self._controller.models else ()

    def _refresh(self) -> None:
        if self.setup.agent and self.setup.agent != self._shown_agent:
            self._reload_agents()
        self._shown_agent = self.setup.agent
        self.agent.present(self._shorten(self.setup.agent or ""), "robot", tr("Choose an agent or a team"))
        self.model.present(self._shorten(self._model_name()), "cube", tr("Choose the model"))
        names = ", ".join(collection_name(status.collection) for status in self.used_collections)
        self.collections.present(self._shorten(names or tr("No files")), "books", tr("Collections to search"))
        self._refresh_badge()

    def _shorten(self, text: str) -> str:
        return self.model.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, scaled(MAX_TEXT_WIDTH))

    def _model_name(self) -> str:
        if not self._controller.models:
            return ""
        if self.current:
            return self.current.name
        _, _, missing = (self.setup.model or "").partition(":")
        return PurePath(missing).name or tr("No model")

    def _refresh_badge(self) -> None:
        if not self.current:
            self.badge.hide()
            return
        agent = self._spec_of(self.setup.agent or _PLAIN_ASSISTANT)
        receivers = ", ".join(dict.fromkeys(self._cloud_receivers(agent, self.current.id, depth=0)))
        if receivers:
            self.badge.say(tr("● Cloud "), "warning")
            self.badge.setToolTip(tooltip(tr("Messages and passages go to {}.").format(receivers)))
        else:
            self.badge.say(tr("● Local "), "good")
            self.badge.setToolTip(tooltip(tr("The model runs on your own machines.")))

    def _cloud_receivers(self, agent: AgentSpec, inherited_model: str, depth: int) -> Iterator[str]:
        """Who gets the messages, outside the user's machines. An agent may have its own model, or members who do."""
        model_name = agent.model or inherited_model
        model = self._find_model(model_name)
        if agent.remote:
            yield agent.remote
        elif model is None:
            yield model_name
        elif not model.local:
            yield model.provider
        if depth < MAX_TEAM_DEPTH:
            for member in agent.members:
                yield from self._cloud_receivers(self._spec_of(member), model_name, depth + 1)

    def _spec_of(self, agent: str | AgentSpec) -> AgentSpec:
        if isinstance(agent, AgentSpec):
            return agent
        info = self._agents.get(agent.casefold())
        return info.spec if info and info.spec else _PLAIN_ASSISTANT

    def _find_model(self, id_or_name: str) -> ModelInfo | None:
        for model in self._models:
            if id_or_name in (model.id, model.name):
                return model
        return None

    async def _load_agents(self) -> None:
        self._agents = {info.name.casefold(): info for info in await self._link.call(ListAgents())}
        self._refresh()
        menu = self.agent.menu()
        if menu and menu.isVisible():
            menu.clear()
            self._list_agents(menu)

    def _fill_agents(self, menu: QMenu) -> None:
        self._reload_agents()
        self._list_agents(menu)

    def _list_agents(self, menu: QMenu) -> None:
        names = [info.name for info in self._agents.values() if info.spec]
        for name in (None, *names):
            choose = partial(self._controller.change_setup, replace(self.setup, agent=name))
            add_action(menu, name or tr("Assistant"), choose, checked=name == self.setup.agent)
        menu.addSeparator()
        add_action(menu, tr("Agents and teams…"), partial(self._link.page_wanted.emit, "agents"))

    def _fill_collections(self, menu: QMenu) -> None:
        for key, status in self._state.statuses.items():
            is_used = key in self.setup.collections
            text = f"{collection_name(status.collection)}  ·  {count(status.files - status.failed, 'file')}"
            add_action(menu, text, partial(self._controller.use_collection, key, use=not is_used), checked=is_used)
        menu.addSeparator()
        add_action(menu, tr("Open the Library…"), partial(self._link.page_wanted.emit, "library"))
