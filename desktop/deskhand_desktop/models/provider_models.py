"""The dialog with all models of one provider."""

from collections.abc import Awaitable, Callable

from PySide6.QtWidgets import QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol import models
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.settings import GetSettings
from deskhand_desktop.link import Link
from deskhand_desktop.models.chooser import ModelTable
from deskhand_desktop.models.names import recent_first
from deskhand_desktop.models.prices import edit_prices
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.dialogs import WIDE, Form
from deskhand_desktop.ui.widgets import Button


class ProviderModels(Form):
    def __init__(self, parent: QWidget, link: Link, provider: str) -> None:
        self._link = link
        self._provider = provider
        self.models = ModelTable(link)
        super().__init__(parent, provider, self.models, action=tr("Close"), look="")
        self.cancel.hide()
        self.widen(WIDE)
        self._model_buttons = (
            Button(tr("Make default"), on=lambda: self._start(self._make_default)),
            Button(tr("Price and context…"), on=lambda: self._start(self._edit)),
            Button(tr("Remove"), on=lambda: self._start(self._remove)),
        )
        self._restore = Button(tr("Restore removed"), on=lambda: link.spawn(self._restore_removed(), replacing=self))
        for position, button in enumerate((*self._model_buttons, self._restore)):
            self.buttons.insertWidget(position, button)
        self._restore.hide()
        self.models.search.setFocus()
        self.models.selection_changed.connect(self._enable_buttons)

    async def work(self) -> None:
        await self._load()
        try:
            await self.run()
        finally:
            self._link.cancel(self)
            self._link.cancel(self.models)

    async def _load(self) -> None:
        settings = await self._link.call(GetSettings())
        overview = await self._link.call(models.ListModels())
        self._restore.setVisible(any(saved.removed for saved in settings.endpoints if saved.name == self._provider))
        self.models.present([model for model in recent_first(overview) if model.id.startswith(f"{self._provider}:")])

    def _enable_buttons(self) -> None:
        for button in self._model_buttons:
            button.setEnabled(self.models.selected is not None)

    def _start(self, change: Callable[[ModelInfo], Awaitable[None]]) -> None:
        if model := self.models.selected:
            self._link.spawn(self._apply(change, model), replacing=self)

    async def _apply(self, change: Callable[[ModelInfo], Awaitable[None]], model: ModelInfo) -> None:
        self.status.say("")
        try:
            await change(model)
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")
        await self._load()

    async def _make_default(self, model: ModelInfo) -> None:
        await self._link.call(models.ChooseModel(model.id))
        self.status.say(tr("New chats now use {}.").format(model.name), "good")

    async def _edit(self, model: ModelInfo) -> None:
        await edit_prices(self, self._link, [model.id])

    async def _remove(self, model: ModelInfo) -> None:
        await self._link.call(models.ForgetModel(model.id))

    async def _restore_removed(self) -> None:
        await self._link.call(models.RestoreModels(self._provider))
        await self._load()
