"""The Models page: what is available, which is the default, and how to add more."""

import contextlib
from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.protocol import models
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.models import Endpoint, Fit, FoundModel, ModelInfo, ModelOverview, ModelsChanged
from deskhand.protocol.settings import GetSettings
from deskhand_desktop.link import Link
from deskhand_desktop.models.catalog import CatalogSection
from deskhand_desktop.models.endpoint import connect_endpoint
from deskhand_desktop.models.setup import SetupPanel
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.tabs import Section, Tabs, entry
from deskhand_desktop.ui.widgets import Button, Label
from deskhand_desktop.wording import fit_text, provider_name, size_text


def models_page(link: Link) -> Tabs:
    return Tabs(link, tr("Models"), {"Your models": OwnModels, "Catalog": CatalogSection})


class _Shown(Value):
    overview: ModelOverview
    endpoints: tuple[Endpoint, ...]
    fits: dict[str, Fit]
    found: tuple[FoundModel, ...]


class OwnModels(Section[_Shown]):
    def __init__(self, link: Link) -> None:
        super().__init__(link, ModelsChanged)
        self.setup = SetupPanel(link)
        self.body.addWidget(Label(tr("Add a model"), "heading"))
        self.body.addWidget(self.setup)

    async def fetch(self) -> _Shown:
        call, fits = self.link.call, {}
        settings = await call(GetSettings())
        for path in settings.model_files:
            with contextlib.suppress(DeskhandError):
                fits[f"builtin:{path}"] = await call(models.FitModel(path))
        return _Shown(await call(models.ListModels()), settings.endpoints, fits, await call(models.FindModelFiles()))

    def build(self, value: _Shown) -> list[QWidget]:
        own = [self._entry(model, value) for model in value.overview.models]
        own = own or [Label(tr("No model yet. Until you add one, questions return passages."), "muted")]
        found = [
            entry(
                one.name,
                f"{one.program} · {size_text(one.bytes)}",
                Button(tr("Use this file"), on=partial(self.link.do, models.AddModelFile(one.path))),
            )
            for one in value.found
        ]
        return [*own, *[Label(tr("Already on this computer"), "heading")] * bool(found), *found]

    def _entry(self, model: ModelInfo, shown: _Shown) -> QWidget:
        link, endpoint = self.link, next((one for one in shown.endpoints if one.name == model.provider), None)
        about = [
            provider_name(model),
            tr("local" if model.local else "cloud"),
            *([fit_text(shown.fits[model.id])] if model.id in shown.fits else []),
        ]
        tools: list[QWidget] = []
        if model.id == shown.overview.loaded:
            tools.append(Button(tr("Unload"), look="flat", on=partial(link.do, models.UnloadModel())))
        choose = partial(link.do, models.ChooseModel(model.id))
        tools.append(
            Label(tr("Default"), "good", False)
            if model == shown.overview.default
            else Button(tr("Make default"), on=choose)
        )
        if endpoint:
            edit = partial(connect_endpoint, self, link, endpoint, model.name)
            tools.append(
                Button(symbol="pencil-simple", look="flat", tip=tr("Change or test it"), on=lambda: link.spawn(edit()))
            )
        if model.provider == "Ollama":
            tools.append(
                Button(
                    symbol="trash",
                    look="flat",
                    tip=tr("Delete from Ollama"),
                    on=lambda: link.spawn(self._delete(model)),
                )
            )
        elif endpoint or model.id.startswith("builtin:"):
            forget = partial(link.do, models.ForgetModel(model.id))
            tools.append(Button(symbol="x", look="flat", tip=tr("Remove from this list"), on=forget))
        return entry(model.name, " · ".join(about), *tools)

    async def _delete(self, model: ModelInfo) -> None:
        if await dialogs.confirm(
            self, tr("Delete “{}”?").format(model.name), tr("Ollama deletes its files."), tr("Delete")
        ):
            await self.link.call(models.DeleteOllamaModel(model.id))
