"""The composer's model menu: the model, whether and how hard it reasons, and its temperature."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from deskhand.common.sampling import checked_temperature
from deskhand.protocol.models import Effort, ModelInfo, RefreshStaleEndpoints
from deskhand_desktop.chat.controller import ChatController
from deskhand_desktop.link import Link
from deskhand_desktop.models.chooser import choose_model
from deskhand_desktop.models.names import origin_text, short_list
from deskhand_desktop.translation import tr, translatable
from deskhand_desktop.ui.actions import Action
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.widgets import Label, MenuButton, add_action, field

_MODELS_OWN = translatable("The model's own")
_EFFORTS: dict[Effort | None, str] = {
    None: _MODELS_OWN,
    "low": translatable("Low"),
    "medium": translatable("Medium"),
    "high": translatable("High"),
}
_TEMPERATURES = (0, 0.3, 0.7, 1)


class ModelMenu:
    def __init__(self, link: Link, controller: ChatController) -> None:
        self._link = link
        self._controller = controller
        self.button = MenuButton(self._fill)
        # Made once: a menu does not delete its submenus when it is cleared.
        self._efforts = QMenu(self.button)
        self._temperatures = QMenu(self.button)

    def palette_actions(self) -> list[Action]:
        actions = [
            Action(tr("Use {}").format(model.name), partial(self._use, model), note=tr("Model"))
            for model in self._short_list()
        ]
        return [*actions, Action(tr("All models…"), self._start_search, note=tr("Model"))]

    def _short_list(self) -> list[ModelInfo]:
        models = short_list(self._controller.models) if self._controller.models else []
        current = self._controller.model
        if current and current not in models:
            models.insert(0, current)
        return models

    def _fill(self, menu: QMenu) -> None:
        # For next time, as the lists may have changed.
        self._controller.reload_models()
        self._link.do(RefreshStaleEndpoints())

        setup = self._controller.setup
        for model in self._short_list():
            text = f"{model.name}  ·  {origin_text(model)}"
            add_action(menu, text, partial(self._use, model), checked=model == self._controller.model)
        if self._controller.models and self._controller.models.models:
            add_action(menu, tr("All models…"), self._start_search)
        menu.addSeparator()
        toggle = partial(self._change, think=not setup.think)
        add_action(menu, tr("Think before answering, if it can"), toggle, checked=setup.think)
        menu.addMenu(self._fill_efforts())
        menu.addMenu(self._fill_temperatures())
        menu.addSeparator()
        add_action(menu, tr("Add a model…"), partial(self._link.page_wanted.emit, "models"))

    def _fill_efforts(self) -> QMenu:
        setup = self._controller.setup
        menu = self._efforts
        menu.clear()
        menu.setTitle(tr("Reasoning effort: {}").format(tr(_EFFORTS[setup.effort])))
        menu.setEnabled(setup.think)
        for effort, title in _EFFORTS.items():
            add_action(menu, tr(title), partial(self._change, effort=effort), checked=effort == setup.effort)
        return menu

    def _fill_temperatures(self) -> QMenu:
        current = self._controller.setup.temperature
        menu = self._temperatures
        menu.clear()
        menu.setTitle(tr("Temperature: {}").format(_temperature_text(current)))
        for value in dict.fromkeys([None, *_TEMPERATURES, current]):
            choose = partial(self._change, temperature=value)
            add_action(menu, _temperature_text(value), choose, checked=value == current)
        add_action(menu, tr("Another value…"), lambda: self._link.spawn(self._ask_temperature()))
        return menu

    async def _ask_temperature(self) -> None:
        typed = field(placeholder=tr("From 0 to 2"))

        async def apply() -> None:
            self._change(temperature=checked_temperature(typed.text()))

        about = Label(tr("Lower is more exact, and higher more varied. Some models allow only their own."), "muted")
        await Form(self.button, tr("Temperature"), about, typed, action=tr("OK")).run(apply)

    def _start_search(self) -> None:
        self._link.spawn(self._search())

    async def _search(self) -> None:
        if model := await choose_model(self.button, self._link):
            self._use(model)

    def _use(self, model: ModelInfo) -> None:
        self._change(model=model.id)

    def _change(self, **changes: object) -> None:
        self._controller.change_setup(replace(self._controller.setup, **changes))


def _temperature_text(temperature: float | None) -> str:
    return tr(_MODELS_OWN) if temperature is None else f"{temperature:g}"
