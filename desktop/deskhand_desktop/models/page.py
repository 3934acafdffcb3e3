"""The Models page: what is available, which is the default, and how to add more."""

import contextlib
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from deskhand.protocol import model_store, models
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.model_store import Fit, FoundModel
from deskhand.protocol.models import Endpoint, ModelInfo, ModelOverview, ModelsChanged
from deskhand.protocol.settings import GetSettings
from deskhand_desktop.link import Link
from deskhand_desktop.models.catalog import CatalogSection
from deskhand_desktop.models.endpoint import connect_endpoint
from deskhand_desktop.models.names import short_list
from deskhand_desktop.models.provider_models import ProviderModels
from deskhand_desktop.models.setup import SetupPanel
from deskhand_desktop.translation import tr, translatable
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.tabs import Section, Tabs, entry
from deskhand_desktop.ui.widgets import Button, Label
from deskhand_desktop.wording import count, fit_text, provider_name, size_text


def models_page(link: Link) -> Tabs:
    tabs: dict[str, Callable[[Link], QWidget]] = {
        translatable("Your models"): YourModelsSection,
        translatable("Catalog"): CatalogSection,
    }
    return Tabs(link, tr("Models"), tabs)


class _Inventory(Value):
    overview: ModelOverview
    endpoints: dict[str, Endpoint]  # by name
    fits: dict[str, Fit]  # of the model files, by model id
    unused_files: tuple[FoundModel, ...]  # other programs' models


class YourModelsSection(Section[_Inventory]):
    def __init__(self, link: Link) -> None:
        super().__init__(link, ModelsChanged)
        self.setup = SetupPanel(link)
        self.body.addWidget(Label(tr("Add a model"), "heading"))
        self.body.addWidget(self.setup)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.link.do(models.RefreshStaleEndpoints())

    async def fetch(self) -> _Inventory:
        settings = await self.link.call(GetSettings())
        fits = {}
        for path in settings.model_files:
            with contextlib.suppress(DeskhandError):
                fits[f"builtin:{path}"] = await self.link.call(model_store.FitModel(path))
        return _Inventory(
            overview=await self.link.call(models.ListModels()),
            endpoints={endpoint.name: endpoint for endpoint in settings.endpoints},
            fits=fits,
            unused_files=await self.link.call(model_store.FindModelFiles()),
        )

    def build(self, value: _Inventory) -> list[QWidget]:
        widgets = [self._model_entry(model, value) for model in _shown_models(value)]
        if not value.overview.models:
            widgets.append(Label(tr("No model yet. Until you add one, questions return passages."), "muted"))
        if value.endpoints:
            widgets.append(Label(tr("Providers"), "heading"))
            widgets += [self._provider_entry(endpoint, value.overview) for endpoint in value.endpoints.values()]
        if value.unused_files:
            widgets.append(Label(tr("Already on this computer"), "heading"))
            widgets += [self._file_entry(file) for file in value.unused_files]
        return widgets

    def _file_entry(self, file: FoundModel) -> QWidget:
        use = Button(tr("Use this file"), on=partial(self.link.do, models.AddModelFile(file.path)))
        return entry(file.name, f"{file.program} · {size_text(file.bytes)}", use)

    def _model_entry(self, model: ModelInfo, inventory: _Inventory) -> QWidget:
        details = [provider_name(model), tr("local") if model.local else tr("cloud")]
        if model.id in inventory.fits:
            details.append(fit_text(inventory.fits[model.id]))
        controls: list[QWidget] = []
        if model.id == inventory.overview.loaded:
            controls.append(Button(tr("Unload"), look="flat", on=partial(self.link.do, models.UnloadModel())))
        if model == inventory.overview.default:
            controls.append(Label(tr("Default"), "good", wrap=False))
        else:
            controls.append(Button(tr("Make default"), on=partial(self.link.do, models.ChooseModel(model.id))))
        controls += self._provider_buttons(model, inventory)
        return entry(model.name, " · ".join(details), *controls)

    def _provider_buttons(self, model: ModelInfo, inventory: _Inventory) -> list[Button]:
        provider, _, _ = model.id.partition(":")
        if provider == "ollama":
            return [self._delete_button(model)]
        if provider == "builtin" or provider in inventory.endpoints:
            return [self._forget_button(model)]
        return []  # the environment names this one

    def _provider_entry(self, endpoint: Endpoint, overview: ModelOverview) -> QWidget:
        link = self.link
        number = sum(model.id.startswith(f"{endpoint.name}:") for model in overview.models)
        place = tr("local") if endpoint.local else tr("cloud")
        details = (count(number, "model"), place, urlsplit(endpoint.base_url).netloc)
        show = Button(tr("Show models…"), on=lambda: link.spawn(ProviderModels(self, link, endpoint.name).work()))
        refresh = Button(
            symbol="arrow-clockwise",
            look="flat",
            tip=tr("Refresh its list of models"),
            on=lambda: link.spawn(self._refresh_provider(endpoint)),
        )
        edit = Button(
            symbol="pencil-simple",
            look="flat",
            tip=tr("Change or test it"),
            on=lambda: link.spawn(connect_endpoint(self, link, endpoint)),
        )
        remove = Button(
            symbol="trash",
            look="flat",
            tip=tr("Remove this provider"),
            on=lambda: link.spawn(self._remove_provider(endpoint)),
        )
        return entry(endpoint.name, " · ".join(details), show, refresh, edit, remove)

    async def _refresh_provider(self, endpoint: Endpoint) -> None:
        number = await self.link.call(models.RefreshEndpoint(endpoint.name))
        self.link.told.emit(tr("{} has {}.").format(endpoint.name, count(number, "model")))

    async def _remove_provider(self, endpoint: Endpoint) -> None:
        title = tr("Remove “{}”?").format(endpoint.name)
        if await dialogs.confirm(self, title, tr("Its models leave the list, and its key is deleted."), tr("Remove")):
            await self.link.call(models.ForgetEndpoint(endpoint.name))

    def _forget_button(self, model: ModelInfo) -> Button:
        forget = partial(self.link.do, models.ForgetModel(model.id))
        return Button(symbol="x", look="flat", tip=tr("Remove from this list"), on=forget)

    def _delete_button(self, model: ModelInfo) -> Button:
        tip = tr("Delete from Ollama")
        return Button(symbol="trash", look="flat", tip=tip, on=lambda: self.link.spawn(self._delete(model)))

    async def _delete(self, model: ModelInfo) -> None:
        title = tr("Delete “{}”?").format(model.name)
        if await dialogs.confirm(self, title, tr("Ollama deletes its files."), tr("Delete")):
            await self.link.call(models.DeleteOllamaModel(model.id))


def _shown_models(inventory: _Inventory) -> list[ModelInfo]:
    """All that are not a provider's, and of those only the short list."""
    others = [model for model in inventory.overview.models if model.id.partition(":")[0] not in inventory.endpoints]
    return list(dict.fromkeys([*short_list(inventory.overview), *others]))
