"""The four ways to a working model, on one screen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QGridLayout, QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol import model_store, models
from deskhand.protocol.base import Command, DeskhandError
from deskhand.protocol.model_store import CatalogModel
from deskhand.protocol.models import ModelInfo, ModelsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.models.chooser import choose_default
from deskhand_desktop.models.download import Download, download_command
from deskhand_desktop.models.endpoint import connect_endpoint
from deskhand_desktop.translation import tr, translatable
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import card, row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, choice, field, refill
from deskhand_desktop.wording import download_size_text, fit_text

_OLLAMA_STATES = {
    "running": translatable("Ollama is running."),
    "stopped": translatable("Ollama is installed, and not running."),
    "absent": translatable("Ollama was not found."),
}


class SetupPanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._offered: list[CatalogModel] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3 * GAP // 2)
        grid.addWidget(self._build_download_card(), 0, 0)
        grid.addWidget(self._build_ollama_card(), 0, 1)
        grid.addWidget(self._build_file_card(), 1, 0)
        grid.addWidget(self._build_provider_card(), 1, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        link.on(ModelsChanged, self._on_models_changed)

    def _build_download_card(self) -> QFrame:
        self.catalog = choice((), name=tr("Model"))
        self.catalog.currentIndexChanged.connect(self._describe_offer)
        self._about = Label(tr("Looking at this computer…"), "muted")
        self.download = Download(self._link, tr("Download"), self._download_command)
        self.download.button.setEnabled(False)
        return card(Label(tr("Download a model"), "heading"), self.catalog, self._about, None, self.download)

    def _build_ollama_card(self) -> QFrame:
        link = self._link
        self._ollama_status = Label(tr("Looking for Ollama…"), "muted")
        self._ollama_model = choice((), name=tr("Model"))
        self._use_button = Button(tr("Use"), on=self._use_ollama_model)
        self._name_to_pull = field(placeholder=tr("A model to pull, such as qwen3:4b"))
        self._pull = Download(link, tr("Pull"), lambda: models.PullOllamaModel(self._name_to_pull.text()), look="")
        self._start_button = Button(tr("Start Ollama"), symbol="play", on=lambda: link.spawn(self._start_ollama()))
        self._look_again_button = Button(tr("Look again"), symbol="arrow-clockwise", on=self._refresh)
        for widget in (self._ollama_model, self._use_button, self._name_to_pull, self._pull, self._start_button):
            widget.hide()
        return card(
            Label(tr("Use Ollama"), "heading"),
            self._ollama_status,
            row(self._ollama_model, self._use_button, grow=self._ollama_model),
            self._name_to_pull,
            None,
            self._pull,
            row(self._start_button, self._look_again_button, None),
        )

    def _build_file_card(self) -> QFrame:
        self._file_status = Label(tr("Any chat model in GGUF format. It is used where it lies."), "muted")
        pick = Button(tr("Choose a file…"), symbol="file", on=lambda: self._link.spawn(self._pick_file()))
        return card(Label(tr("Use a model file"), "heading"), self._file_status, None, row(pick, None))

    def _build_provider_card(self) -> QFrame:
        link = self._link
        about = Label(tr("OpenAI, Claude, Gemini, DeepSeek, Qwen and more, or a server of your own."), "muted")
        connect = Button(tr("Enter a key…"), symbol="key", on=lambda: link.spawn(connect_endpoint(self, link)))
        self._choose_button = Button(tr("Choose a model…"), on=lambda: link.spawn(choose_default(self, link)))
        self._choose_button.hide()
        return card(Label(tr("Connect a provider"), "heading"), about, None, row(connect, self._choose_button, None))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _on_models_changed(self, event: ModelsChanged) -> None:
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        self._link.spawn(self._load_models(), replacing=self)
        if not self._offered:
            self._link.spawn(self._load_offers(), replacing=self.catalog)

    async def _load_offers(self) -> None:
        offers = await self._link.call(model_store.ListOffers())
        self._offered = [model for model in offers.catalog if model.job in ("chat", "vision")]
        options = []
        for index, model in enumerate(self._offered):
            title = model.name + tr(" (recommended)") if model == offers.recommended else model.name
            options.append((title, index))
        refill(self.catalog, options, self._offered.index(offers.recommended))
        self.download.button.setEnabled(True)
        self._describe_offer()

    def _describe_offer(self) -> None:
        model = self._offered[self.catalog.currentIndex()]
        file = model.files[model.best]
        facts = (download_size_text(model, file), model.licence, fit_text(file.fit))
        self._about.setText(tr(model.summary) + "\n" + " · ".join(facts))

    def _download_command(self) -> model_store.DownloadModel:
        model = self._offered[self.catalog.currentIndex()]
        return download_command(model, model.files[model.best])

    async def _load_models(self) -> None:
        overview = await self._link.call(models.ListModels())
        self._choose_button.setVisible(bool(overview.models) and not overview.default)
        is_running = overview.ollama == "running"
        options = []
        if is_running:
            options = [(_ollama_title(model), model.id) for model in overview.models if model.id.startswith("ollama:")]
        refill(self._ollama_model, options)
        self._ollama_model.setVisible(bool(options))
        self._use_button.setVisible(bool(options))
        self._name_to_pull.setVisible(is_running)
        self._pull.setVisible(is_running)
        self._start_button.setVisible(overview.ollama == "stopped")
        self._look_again_button.setVisible(overview.ollama == "absent")
        self._ollama_status.say(tr(_OLLAMA_STATES[overview.ollama]))

    async def _start_ollama(self) -> None:
        self._ollama_status.say(tr("Starting…"))
        try:
            await self._link.call(models.StartOllama())
        except DeskhandError as error:
            self._ollama_status.say(problem_text(error.problem), "danger")

    def _use_ollama_model(self) -> None:
        command = models.ChooseModel(self._ollama_model.currentData())
        self._link.spawn(self._make_default(command, self._ollama_status))

    async def _pick_file(self) -> None:
        filters = tr("GGUF models (*.gguf);;All files (*)")
        for path in await dialogs.pick(self, tr("Choose a model file"), QFileDialog.FileMode.ExistingFile, filters):
            await self._make_default(models.AddModelFile(path), self._file_status)

    async def _make_default(self, command: Command[ModelInfo], status: Label) -> None:
        status.say(tr("Loading the model…"))
        try:
            model = await self._link.call(command)
            status.say(tr("{} is ready.").format(model.name), "good")
        except DeskhandError as error:
            status.say(problem_text(error.problem), "danger")


def _ollama_title(model: ModelInfo) -> str:
    return model.name if model.local else model.name + tr(" (cloud)")
