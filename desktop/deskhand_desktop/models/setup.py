"""The four ways to a working model, on one screen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QGridLayout, QWidget

from deskhand.protocol import models
from deskhand.protocol.base import Command, DeskhandError
from deskhand.protocol.models import CatalogModel, ModelInfo, ModelsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.models.download import Download, download_of
from deskhand_desktop.models.endpoint import connect_endpoint
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import Item, card, row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, choice, field, refill
from deskhand_desktop.wording import fit_text, size_text

_OLLAMA = {
    "running": "Ollama is running.",
    "stopped": "Ollama is installed, and not running.",
    "absent": "Ollama was not found.",
}


def _option(title: str, *items: Item) -> QFrame:
    return card(Label(title, "heading"), *items)


class SetupPanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._offered = link, list[CatalogModel]()
        self.catalog, self._about = choice((), name=tr("Model")), Label(tr("Looking at this computer…"), "muted")
        self.download = Download(link, tr("Download"), self._chosen)
        self.catalog.currentIndexChanged.connect(self._describe)

        self.file_status = Label(tr("Any chat model in GGUF format. It is used where it lies."), "muted")
        pick = Button(tr("Choose a file…"), "file", on=lambda: link.spawn(self._pick_file()))

        self.ollama, self.ollama_status = choice((), name=tr("Model")), Label(tr("Looking for Ollama…"), "muted")
        self.use_ollama = Button(tr("Use"), on=self._use_ollama)
        self._start = Button(tr("Start Ollama"), "play", on=lambda: link.spawn(self._start_ollama()))
        self._again = Button(tr("Look again"), "arrow-clockwise", on=self._refresh)
        self.pulled = field(placeholder=tr("A model to pull, such as qwen3:4b"))
        self._pull = Download(link, tr("Pull"), lambda: models.PullOllamaModel(self.pulled.text()), from_hub=False)

        providers = tr("OpenAI, Claude, Gemini, DeepSeek, Qwen and more, or a server of your own.")
        connect = Button(tr("Enter a key…"), "key", on=lambda: link.spawn(connect_endpoint(self, link)))

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3 * GAP // 2)
        own = (self.ollama_status, row(self.ollama, self.use_ollama, grow=self.ollama), self.pulled, None, self._pull)
        options = (
            _option(tr("Download a model"), self.catalog, self._about, None, self.download),
            _option(tr("Use Ollama"), *own, row(self._start, self._again, None)),
            _option(tr("Use a model file"), self.file_status, None, row(pick, None)),
            _option(tr("Connect a provider"), Label(providers, "muted"), None, row(connect, None)),
        )
        for index, option in enumerate(options):
            grid.addWidget(option, *divmod(index, 2))
            grid.setColumnStretch(index % 2, 1)
        for widget in (self.ollama, self.use_ollama, self._start, self.pulled, self._pull):
            widget.hide()
        self.download.button.setEnabled(False)
        link.on(ModelsChanged, lambda _: self._refresh() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        self._link.spawn(self._load_ollama(), replacing=self)
        if not self._offered:
            self._link.spawn(self._load_offers(), replacing=self.catalog)

    async def _load_offers(self) -> None:
        offers = await self._link.call(models.ListOffers())
        self._offered = [model for model in offers.catalog if model.job in ("chat", "vision")]
        names = [model.name + tr(" (recommended)") * (model == offers.recommended) for model in self._offered]
        refill(self.catalog, [(name, at) for at, name in enumerate(names)], self._offered.index(offers.recommended))
        self.download.button.setEnabled(True)
        self._describe()

    async def _load_ollama(self) -> None:
        overview = await self._link.call(models.ListModels())
        running = overview.ollama == "running"
        found = [model for model in overview.models if model.provider == "Ollama" and running]
        refill(self.ollama, [(model.name + tr(" (cloud)") * (not model.local), model.id) for model in found])
        shown = {self.ollama: found, self.use_ollama: found, self.pulled: running, self._pull: running}
        for widget, visible in (
            shown | {self._start: overview.ollama == "stopped", self._again: overview.ollama == "absent"}
        ).items():
            widget.setVisible(bool(visible))
        self.ollama_status.say(tr(_OLLAMA[overview.ollama]))

    def _chosen(self) -> models.DownloadModel:
        model = self._offered[self.catalog.currentIndex()]
        return download_of(model, model.files[model.best])

    def _describe(self) -> None:
        model = self._offered[self.catalog.currentIndex()]
        file = model.files[model.best]
        self._about.setText(
            f"{translated(model.summary)}\n{size_text(file.bytes)} · {model.licence} · {fit_text(file.fit)}"
        )

    async def _start_ollama(self) -> None:
        self.ollama_status.say(tr("Starting…"))
        try:
            await self._link.call(models.StartOllama())
        except DeskhandError as error:
            self.ollama_status.say(str(error), "danger")

    def _use_ollama(self) -> None:
        self._link.spawn(self._adopt(models.ChooseModel(self.ollama.currentData()), self.ollama_status))

    async def _pick_file(self) -> None:
        mode, filters = QFileDialog.FileMode.ExistingFile, tr("GGUF models (*.gguf);;All files (*)")
        for path in await dialogs.pick(self, tr("Choose a model file"), mode, filters):
            await self._adopt(models.AddModelFile(path), self.file_status)

    async def _adopt(self, command: Command[ModelInfo], status: Label) -> None:
        status.say(tr("Loading the model…"))
        try:
            status.say(tr("{} is ready.").format((await self._link.call(command)).name), "good")
        except DeskhandError as error:
            status.say(str(error), "danger")
