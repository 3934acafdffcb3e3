"""The dialog that connects an OpenAI-compatible endpoint."""

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from deskhand.common.messages import problem_text, sentences
from deskhand.common.personal import MASKING
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ConnectEndpoint, Endpoint, ListPresets, Preset, ProbeEndpoint, TestEndpoint
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import form, row
from deskhand_desktop.ui.widgets import Button, Label, choice, field, refill
from deskhand_desktop.wording import report_text

_CUSTOM_PRESET = translatable("Custom")  # the other presets have their providers' own names


async def connect_endpoint(parent: QWidget, link: Link, saved: Endpoint | None = None, model: str = "") -> None:
    """Connects a new endpoint, or changes the `saved` one."""
    dialog = EndpointDialog(parent, link, await link.call(ListPresets()), saved, model)
    try:
        await dialog.run(dialog.save)
    finally:
        link.cancel(dialog)


class EndpointDialog(Form):
    def __init__(
        self, parent: QWidget, link: Link, presets: tuple[Preset, ...], saved: Endpoint | None, model: str
    ) -> None:
        self._link = link
        self._presets = presets
        providers = [(_preset_title(preset), preset.name) for preset in presets]
        self.provider = choice(providers, saved.preset if saved else None)
        self.name = field()
        self.address = field(placeholder="https://…/v1")
        self.key = field(placeholder=tr("Leave empty to keep the saved key") if saved else "", secret=True)
        self.model = choice(())
        self.model.setEditable(True)
        list_button = Button(tr("List models"), on=self._start_listing)
        self.context = QSpinBox(minimum=0, maximum=10_000_000, singleStep=1024)
        self.context.setSpecialValueText(tr("As the server reports, or 32,768"))
        self.vision = QCheckBox(tr("Its models can see images"))
        self.local = QCheckBox(tr("This server is my own: treat it as local"))
        self._notice = Label(look="muted")
        fields = form(
            (tr("Provider"), self.provider),
            (tr("Name"), self.name),
            (tr("Address"), self.address),
            (tr("API key"), self.key),
            (tr("Model"), row(self.model, list_button, grow=self.model)),
            (tr("Context size"), self.context),
            ("", self.vision),
            ("", self.local),
        )
        super().__init__(parent, tr("Connect a provider"), fields, self._notice, action=tr("Connect"))
        test_button = Button(tr("Test"), symbol="flask", on=lambda: link.spawn(self._test(), replacing=self))
        self.buttons.insertWidget(0, test_button)
        self.provider.currentIndexChanged.connect(self._show_preset)
        self.local.toggled.connect(self._update_notice)
        self.key.editingFinished.connect(self._on_key_entered)
        self._show_preset()
        if saved:
            self._show_saved(saved, model)

    async def save(self) -> None:
        self._link.cancel(self)
        connected = await self._link.call(ConnectEndpoint(self._endpoint(), self.key.text(), self.model.currentText()))
        if connected.warning:
            self._link.told.emit(translated(connected.warning))
        else:
            self._link.told.emit(tr("{} is ready.").format(connected.model.name))

    def _endpoint(self) -> Endpoint:
        return Endpoint(
            name=self.name.text(),
            base_url=self.address.text(),
            preset=self.provider.currentData(),
            local=self.local.isChecked(),
            context=self.context.value() or None,
            vision=self.vision.isChecked(),
        )

    def _show_preset(self) -> None:
        preset = self._presets[self.provider.currentIndex()]
        self.name.setText(preset.name)
        self.address.setText(preset.base_url)
        self.key.clear()  # one provider's key must never go to another
        self.model.clear()
        self.vision.setChecked(preset.vision)
        self.local.setChecked(False)
        self.local.setEnabled(not preset.needs_key)
        self._update_notice()

    def _show_saved(self, saved: Endpoint, model: str) -> None:
        self.name.setText(saved.name)
        self.address.setText(saved.base_url)
        self.local.setChecked(saved.local)
        self.vision.setChecked(saved.vision)
        self.context.setValue(saved.context or 0)
        self.model.setCurrentText(model)

    def _update_notice(self) -> None:
        keyring = tr("The key is stored in your system's keyring.")
        if self.local.isChecked():
            self._notice.setText(keyring)
        else:
            cloud = tr("Your messages, and the passages found for them, are sent to this provider.")
            self._notice.setText(translated(sentences(cloud, MASKING, keyring)))

    async def _test(self) -> None:
        self.status.say(tr("Sending two short test messages…"))
        try:
            report = await self._link.call(TestEndpoint(self._endpoint(), self.key.text(), self.model.currentText()))
            self.status.say(report_text(report), look="")
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")

    def _on_key_entered(self) -> None:
        if self.key.text() and not self.model.count():
            self._start_listing()

    def _start_listing(self) -> None:
        self._link.spawn(self._list_models(), replacing=self)

    async def _list_models(self) -> None:
        self.status.say(tr("Asking the server…"))
        try:
            names = await self._link.call(ProbeEndpoint(self._endpoint(), self.key.text()))
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")
            return
        typed = self.model.currentText()
        refill(self.model, [(name, name) for name in sorted(names)])
        if typed:
            self.model.setCurrentText(typed)
        self.status.say("")


def _preset_title(preset: Preset) -> str:
    return tr(_CUSTOM_PRESET) if preset.name == _CUSTOM_PRESET else preset.name
