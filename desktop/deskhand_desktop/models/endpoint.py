"""The dialog that connects an OpenAI-compatible endpoint."""

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from deskhand.common.personal import MASKING
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ConnectEndpoint, Endpoint, ListPresets, Preset, ProbeEndpoint, TestEndpoint
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import form, row
from deskhand_desktop.ui.widgets import Button, Label, choice, field, refill
from deskhand_desktop.wording import report_text


async def connect_endpoint(parent: QWidget, link: Link, saved: Endpoint | None = None, model: str = "") -> None:
    dialog = EndpointDialog(parent, link, await link.call(ListPresets()), saved, model)
    try:
        await dialog.run(dialog.save)
    finally:
        link.cancel(dialog)


class EndpointDialog(Form):
    def __init__(
        self, parent: QWidget, link: Link, presets: tuple[Preset, ...], saved: Endpoint | None, model: str
    ) -> None:
        self._link, self._presets = link, presets
        self.provider = choice(
            [(translated(preset.name), preset.name) for preset in presets], saved.preset if saved else None
        )
        self.name, self.address = field(), field(placeholder="https://…/v1")
        self.key = field(placeholder=tr("Leave empty to keep the saved key") if saved else "", secret=True)
        self.model, self.context = choice(()), QSpinBox(minimum=0, maximum=10_000_000, singleStep=1024)
        self.model.setEditable(True)
        self.context.setSpecialValueText(tr("As the server reports, or 32,768"))
        self.own = QCheckBox(tr("This server is my own: treat it as local"))
        self.vision = QCheckBox(tr("Its models can see images"))
        self._notice = Label(look="muted")
        fetch = Button(tr("List models"), on=self._list)
        fields = form(
            (tr("Provider"), self.provider),
            (tr("Name"), self.name),
            (tr("Address"), self.address),
            (tr("API key"), self.key),
            (tr("Model"), row(self.model, fetch, grow=self.model)),
            (tr("Context size"), self.context),
            ("", self.vision),
            ("", self.own),
        )
        super().__init__(parent, tr("Connect a provider"), fields, self._notice, action=tr("Connect"))
        self.buttons.insertWidget(0, Button(tr("Test"), "flask", on=lambda: link.spawn(self._test(), replacing=self)))
        self.provider.currentIndexChanged.connect(self._use_preset)
        self.own.toggled.connect(self._explain)
        self.key.editingFinished.connect(lambda: self._list() if self.key.text() and not self.model.count() else None)
        self._use_preset()
        if saved:
            self.name.setText(saved.name)
            self.address.setText(saved.base_url)
            self.own.setChecked(saved.local)
            self.vision.setChecked(saved.vision)
            self.context.setValue(saved.context or 0)
            self.model.setCurrentText(model)

    async def save(self) -> None:
        self._link.cancel(self)
        connected = await self._link.call(ConnectEndpoint(self._endpoint(), self.key.text(), self.model.currentText()))
        self._link.told.emit(connected.warning or tr("{} is ready.").format(connected.model.name))

    def _endpoint(self) -> Endpoint:
        preset, context = self.provider.currentData(), self.context.value() or None
        return Endpoint(
            self.name.text(), self.address.text(), preset, self.own.isChecked(), context, vision=self.vision.isChecked()
        )

    def _use_preset(self) -> None:
        preset = self._presets[self.provider.currentIndex()]
        self.name.setText(preset.name)
        self.address.setText(preset.base_url)
        self.key.clear()  # one provider's key must never go to another
        self.model.clear()
        self.own.setChecked(False)
        self.vision.setChecked(preset.vision)
        self.own.setEnabled(not preset.needs_key)
        self._explain()

    def _explain(self) -> None:
        cloud = tr("Your messages, and the passages found for them, are sent to this provider.")
        keyring = tr("The key is stored in your system's keyring.")
        self._notice.setText(keyring if self.own.isChecked() else f"{cloud} {translated(MASKING)} {keyring}")

    async def _test(self) -> None:
        self.status.say(tr("Sending two short test messages…"))
        try:
            report = await self._link.call(TestEndpoint(self._endpoint(), self.key.text(), self.model.currentText()))
            self.status.say(report_text(report), "")
        except DeskhandError as error:
            self.status.say(str(error), "danger")

    def _list(self) -> None:
        async def load() -> None:
            self.status.say(tr("Asking the server…"))
            try:
                names = await self._link.call(ProbeEndpoint(self._endpoint(), self.key.text()))
            except DeskhandError as error:
                return self.status.say(str(error), "danger")
            typed = self.model.currentText()
            refill(self.model, [(name, name) for name in sorted(names)])
            self.model.setCurrentText(typed or self.model.currentText())
            self.status.say("")

        self._link.spawn(load(), replacing=self)
