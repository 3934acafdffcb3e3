"""The dialog that connects a provider, or a server of the user's."""

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from deskhand.common.messages import problem_text, sentences
from deskhand.common.personal import MASKING
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ConnectEndpoint, Endpoint, ListModels, ListPresets, Preset, TestEndpoint
from deskhand_desktop.link import Link
from deskhand_desktop.models.chooser import choose_default
from deskhand_desktop.models.prices import MAX_CONTEXT
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import form, panel
from deskhand_desktop.ui.widgets import Button, Label, choice, field
from deskhand_desktop.wording import count, report_text

_CUSTOM_PRESET = translatable("Custom")  # the other presets have their providers' own names


async def connect_endpoint(parent: QWidget, link: Link, saved: Endpoint | None = None) -> None:
    """Connects a new endpoint, or changes the `saved` one. Without a default model, the user is asked for one."""
    window = parent.window()  # `parent` may be gone by then
    dialog = EndpointDialog(window, link, await link.call(ListPresets()), saved)
    try:
        is_connected = await dialog.run(dialog.save)
    finally:
        link.cancel(dialog)
    if is_connected and not (await link.call(ListModels())).default:
        await choose_default(window, link)


class EndpointDialog(Form):
    def __init__(self, parent: QWidget, link: Link, presets: tuple[Preset, ...], saved: Endpoint | None) -> None:
        self._link = link
        self._presets = presets
        providers = [(_preset_title(preset), preset.name) for preset in presets]
        self.provider = choice(providers, saved.preset if saved else None)
        self.key = field(placeholder=tr("Leave empty to keep the saved key") if saved else "", secret=True)
        self.more = self._build_more_settings()
        self._notice = Label(look="muted")
        fields = form((tr("Provider"), self.provider), (tr("API key"), self.key))
        super().__init__(parent, tr("Connect a provider"), fields, self.more, self._notice, action=tr("Connect"))
        test_button = Button(tr("Test"), symbol="flask", on=lambda: link.spawn(self._test(), replacing=self))
        self.buttons.insertWidget(0, test_button)
        self.provider.currentIndexChanged.connect(self._show_preset)
        self.local.toggled.connect(self._update_notice)
        self.more.button.clicked.connect(self._fit_height)
        self._show_preset()
        if saved:
            self._show_saved(saved)

    def _build_more_settings(self) -> Fold:
        self.name = field()
        self.address = field(placeholder="https://…/v1")
        self.model = field(placeholder=tr("Only if the server does not list it"))
        self.context = QSpinBox(minimum=0, maximum=MAX_CONTEXT, singleStep=1024)
        self.context.setSpecialValueText(tr("Each model's own"))
        self.vision = QCheckBox(tr("Its models can see images"))
        self.local = QCheckBox(tr("This server is my own: treat it as local"))
        fields = panel(
            form(
                (tr("Name"), self.name),
                (tr("Address"), self.address),
                (tr("Model"), self.model),
                (tr("Context size"), self.context),
                ("", self.vision),
                ("", self.local),
            )
        )
        return Fold(tr("More settings"), lambda: fields)

    async def save(self) -> None:
        self._link.cancel(self)
        try:
            connected = await self._link.call(ConnectEndpoint(self._endpoint(), self.key.text(), self.model.text()))
        except DeskhandError as error:
            if error.problem.kind == "input":
                self._show_more()
            raise
        done = tr("{} is connected, with {}.").format(connected.model.provider, count(connected.model_count, "model"))
        self._link.told.emit(translated(connected.warning or done))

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
        self._link.cancel(self)  # a test of the provider before
        self.status.say("")
        preset = self._presets[self.provider.currentIndex()]
        if not self.name.isReadOnly():
            self.name.setText(preset.name)
        self.address.setText(preset.base_url)
        self.key.clear()  # one provider's key must never go to another
        self.model.clear()
        self.vision.setChecked(preset.vision)
        self.local.setChecked(False)
        self.local.setEnabled(not preset.needs_key)
        self._update_notice()
        if not (preset.needs_key and preset.base_url):
            self._show_more()

    def _show_saved(self, saved: Endpoint) -> None:
        self.name.setText(saved.name)
        self.name.setReadOnly(True)  # chats and agents know its models by it
        self.address.setText(saved.base_url)
        self.local.setChecked(saved.local)
        self.vision.setChecked(saved.vision)
        self.model.setText(next((name for name in saved.models if name not in saved.removed), ""))
        self.context.setValue(saved.context or 0)
        self._show_more()

    def _show_more(self) -> None:
        if not self.more.is_open:
            self.more.toggle()
            self._fit_height()

    def _fit_height(self) -> None:
        """adjustSize would stop at two thirds of the screen, and squeeze the fields."""
        self.more.adjustSize()
        width = self.width() if self.isVisible() else self.sizeHint().width()
        self._form_column.activate()
        self.resize(width, self.heightForWidth(width))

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
            report = await self._link.call(TestEndpoint(self._endpoint(), self.key.text(), self.model.text()))
            self.status.say(report_text(report), look="")
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")


def _preset_title(preset: Preset) -> str:
    return tr(_CUSTOM_PRESET) if preset.name == _CUSTOM_PRESET else preset.name
