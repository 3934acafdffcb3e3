"""The four ways to a working model, on one screen."""

import time

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QGridLayout, QWidget

from deskhand.protocol import models
from deskhand.protocol.base import Command, DeskhandError
from deskhand.protocol.models import CatalogModel, DownloadProgress, ModelInfo, Offers
from deskhand.protocol.settings import HUB_MIRROR, ChangeSettings
from deskhand_desktop.link import Link
from deskhand_desktop.models.endpoint import connect_endpoint
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import Item, card, row
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Bar, Button, Label, choice, refill, tr
from deskhand_desktop.wording import duration


def _option(title: str, *items: Item) -> QFrame:
    return card(Label(title, "heading"), *items)


class SetupPanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._offers: Offers | None = None
        self._downloading: tuple[float, int] | None = None  # when, and at how many bytes, progress was first seen

        self.catalog, self.download_status, self._bar = choice(()), Label(look="muted"), Bar()
        self.download = Button(tr("Download"), "download-simple", "primary", on=self._start_download)
        self._stop = Button(tr("Pause"), "pause", on=lambda: link.cancel(self.download))
        self.mirror = Button(tr("Try the mirror"), on=lambda: self._start_download(mirror=True))
        self.catalog.currentIndexChanged.connect(self._describe)

        self.file_status = Label(tr("Any chat model in GGUF format. It is used where it lies."), "muted")
        pick = Button(tr("Choose a file…"), "file", on=lambda: link.spawn(self._pick_file()))

        self.ollama, self.ollama_status = choice(()), Label(tr("Looking for Ollama…"), "muted")
        self.use_ollama = Button(tr("Use"), on=self._use_ollama)
        again = Button(tr("Look again"), "arrow-clockwise", on=self._refresh)

        providers = tr("OpenAI, Claude, Gemini, DeepSeek, Qwen and more, or a server of your own.")
        connect = Button(tr("Enter a key…"), "key", on=lambda: link.spawn(connect_endpoint(self, link)))

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3 * GAP // 2)
        buttons = row(self.download, self._stop, self.mirror, None)
        options = (
            _option(tr("Download a model"), self.catalog, self.download_status, self._bar, None, buttons),
            _option(tr("Use Ollama"), self.ollama, self.ollama_status, None, row(self.use_ollama, again, None)),
            _option(tr("Use a model file"), self.file_status, None, row(pick, None)),
            _option(tr("Connect a provider"), Label(providers, "muted"), None, row(connect, None)),
        )
        for index, option in enumerate(options):
            grid.addWidget(option, *divmod(index, 2))
            grid.setColumnStretch(index % 2, 1)
        for widget in (self._bar, self._stop, self.mirror, self.ollama, self.use_ollama):
            widget.hide()
        link.on(DownloadProgress, self._progress)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        self._link.spawn(self._load(), replacing=self)

    async def _load(self) -> None:
        if not self._offers:
            self._offers = offers = await self._link.call(models.ListOffers())
            names = [model.name + tr(" (recommended)") * (model == offers.recommended) for model in offers.catalog]
            refill(
                self.catalog, [(name, at) for at, name in enumerate(names)], offers.catalog.index(offers.recommended)
            )
            self._describe()
        overview = await self._link.call(models.ListModels())
        found = [model for model in overview.models if model.provider == "Ollama" and overview.ollama == "running"]
        refill(self.ollama, [(model.name + tr(" (cloud)") * (not model.local), model.id) for model in found])
        self.ollama.setVisible(bool(found))
        self.use_ollama.setVisible(bool(found))
        if overview.ollama == "absent":
            self.ollama_status.say(tr("Ollama is not running. If you have it, start it and look again."))
        else:
            self.ollama_status.say(
                tr("Ollama is running.") if found else tr("Ollama has no chat model. Pull one first.")
            )

    def _selected(self) -> CatalogModel:
        assert self._offers
        return self._offers.catalog[self.catalog.currentIndex()]

    def _describe(self) -> None:
        model = self._selected()
        self.download_status.say(f"{model.summary} {model.gigabytes:g} GB, {model.licence}.")

    def _start_download(self, mirror: bool = False) -> None:
        if self._offers:
            self._link.spawn(self._download(self._selected(), mirror), replacing=self.download)

    async def _download(self, model: CatalogModel, mirror: bool) -> None:
        self._show_downloading(True)
        self.download_status.say(tr("Connecting…"))
        try:
            if mirror:
                await self._link.call(ChangeSettings({"hub_url": HUB_MIRROR}))
            await self._link.call(models.DownloadModel(model.repository, model.file))
            self.download_status.say(tr("{} is ready.").format(model.name), "good")
        except DeskhandError as error:
            self.download_status.say(str(error), "danger")
            self.mirror.setVisible(error.problem.kind == "download" and not mirror)
        except BaseException:
            self.download_status.say(tr("Paused. Download carries on from where it stopped."))
            raise
        finally:
            self._show_downloading(False)

    def _show_downloading(self, active: bool) -> None:
        self._downloading = None
        self.catalog.setEnabled(not active)
        self.download.setVisible(not active)
        self._stop.setVisible(active)
        self._bar.show_share(0, 0)
        self._bar.setVisible(active)
        if active:
            self.mirror.hide()

    def _progress(self, event: DownloadProgress) -> None:
        if not self._stop.isHidden():
            since, first = self._downloading = self._downloading or (time.monotonic(), event.done)
            text = tr("{:,} of {:,} MB").format(event.done // 10**6, event.total // 10**6)
            if event.done > first:
                left = (time.monotonic() - since) * (event.total - event.done) / (event.done - first)
                text += tr(", {} left").format(duration(left))
            self.download_status.say(text)
            self._bar.show_share(event.done, event.total)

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
