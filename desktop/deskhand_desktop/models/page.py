"""The Models page: what is available, which is the default, and how to add more."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from deskhand.protocol.models import ChooseModel, Endpoint, ForgetModel, ListModels, ModelInfo, ModelsChanged
from deskhand.protocol.settings import GetSettings
from deskhand_desktop.link import Link
from deskhand_desktop.models.endpoint import connect_endpoint
from deskhand_desktop.models.setup import SetupPanel
from deskhand_desktop.ui.layouts import Page, clear, column, panel, row
from deskhand_desktop.ui.widgets import Button, Label, OneLine, tr


class ModelsPage(Page):
    def __init__(self, link: Link) -> None:
        self._link, self._list = link, column()
        self.setup = SetupPanel(link)
        super().__init__(Label(tr("Models"), "title"), self._list, Label(tr("Add a model"), "heading"), self.setup)
        self._refresh = link.throttled(self._load, 0.2)
        link.on(ModelsChanged, self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    async def _load(self) -> None:
        overview, settings = await self._link.call(ListModels()), await self._link.call(GetSettings())
        endpoints = {endpoint.name: endpoint for endpoint in settings.endpoints}
        clear(self._list)
        for model in overview.models:
            self._list.addWidget(self._entry(model, model == overview.default, endpoints.get(model.provider)))
        if not overview.models:
            self._list.addWidget(Label(tr("No model yet. Until you add one, questions return passages."), "muted"))

    def _entry(self, model: ModelInfo, default: bool, endpoint: Endpoint | None) -> QWidget:
        link, place = self._link, tr("local") if model.local else tr("cloud")
        names = column(OneLine(model.name, "heading"), OneLine(f"{model.provider} · {place}", "muted"), gap=2)
        choose = partial(link.do, ChooseModel(model.id))
        tools: list[QWidget] = [
            Label(tr("Default"), "good", False) if default else Button(tr("Make default"), on=choose)
        ]
        if endpoint:
            edit = Button(symbol="pencil-simple", look="flat", tip=tr("Change the key or settings"))
            edit.clicked.connect(lambda: link.spawn(connect_endpoint(self, link, endpoint, model.name)))
            tools.append(edit)
        if endpoint or model.id.startswith("builtin:"):
            forget = partial(link.do, ForgetModel(model.id))
            tools.append(Button(symbol="x", look="flat", tip=tr("Remove from this list"), on=forget))
        return panel(row(names, *tools, margins=(16, 10, 12, 10), grow=names), "card")
