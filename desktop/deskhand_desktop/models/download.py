"""One download at a time, with its progress, a pause, and the next source if this one fails."""

import time
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.model_store import CatalogModel, DownloadModel, DownloadProgress, ModelFile
from deskhand.protocol.models import PullOllamaModel
from deskhand.protocol.settings import SOURCES, ChangeSettings, GetSettings
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.widgets import Bar, Button, Label
from deskhand_desktop.wording import MEGABYTE, duration

SOURCE_NAMES = {"huggingface": "Hugging Face", "mirror": translatable("the mirror"), "modelscope": "ModelScope"}

DownloadCommand = DownloadModel | PullOllamaModel


def download_command(model: CatalogModel, file: ModelFile) -> DownloadModel:
    projector = model.projector.name if model.projector else ""
    return DownloadModel(model.repository, file.name, projector=projector)


class _Reading(Value):
    time: float
    done: int  # bytes


class Download(QWidget):
    def __init__(
        self, link: Link, title: str, command: Callable[[], DownloadCommand | None], look: str = "primary"
    ) -> None:
        """`command` is asked what to download when the button is clicked."""
        super().__init__()
        self._link = link
        self._command = command
        self._repository: str | None = None  # of the download under way, as its progress events name it
        self._first_reading: _Reading | None = None
        self._offered_url = ""
        self.status = Label(selectable=True)
        self._bar = Bar()
        self.button = Button(title, symbol="download-simple", look=look, on=self._start)
        self._pause_button = Button(tr("Pause"), symbol="pause", on=lambda: link.cancel(self))
        self._other_source_button = Button(on=lambda: self._start(hub_url=self._offered_url))
        buttons = row(self.button, self._pause_button, self._other_source_button, None)
        self.setLayout(column(self.status, self._bar, buttons))
        for widget in (self.status, self._bar, self._pause_button, self._other_source_button):
            widget.hide()
        link.on(DownloadProgress, self._show_progress)

    def _start(self, hub_url: str | None = None) -> None:
        """A `hub_url` first replaces the one in Settings."""
        if command := self._command():
            self._link.spawn(self._run(command, hub_url), replacing=self)

    async def _run(self, command: DownloadCommand, hub_url: str | None) -> None:
        self._repository = command.repository if isinstance(command, DownloadModel) else command.name.strip()
        self._first_reading = None
        self._other_source_button.hide()
        self._show_active(True)
        self.status.say(tr("Connecting…"))
        try:
            if hub_url is not None:
                await self._link.call(ChangeSettings({"hub_url": hub_url}))
            model = await self._link.call(command)
            self.status.say(tr("{} is ready.").format(model.name), "good")
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")
            if error.problem.kind == "download" and _comes_from_hub(command):
                await self._offer_next_source()
        except BaseException:
            self.status.say(tr("Paused. It carries on from where it stopped."))
            raise
        finally:
            self._repository = None
            self._show_active(False)

    async def _offer_next_source(self) -> None:
        settings = await self._link.call(GetSettings())
        source = _source_after(settings.hub_url)
        self._offered_url = SOURCES[source]
        self._other_source_button.present(tr("Try {}").format(tr(SOURCE_NAMES[source])))
        self._other_source_button.show()

    def _show_active(self, active: bool) -> None:
        self.button.setVisible(not active)
        self._pause_button.setVisible(active)
        self._bar.show_share(0, 0)
        self._bar.setVisible(active)

    def _show_progress(self, event: DownloadProgress) -> None:
        if event.repository != self._repository:
            return
        if self._first_reading is None:
            self._first_reading = _Reading(time.monotonic(), event.done)
        text = tr("{:,} of {:,} MB").format(event.done // MEGABYTE, event.total // MEGABYTE)
        received = event.done - self._first_reading.done
        if received > 0:
            elapsed = time.monotonic() - self._first_reading.time
            seconds_left = elapsed * (event.total - event.done) / received
            text += tr(", {} left").format(duration(seconds_left))
        self.status.say(text)
        self._bar.show_share(event.done, event.total)


def _comes_from_hub(command: DownloadCommand) -> bool:
    return isinstance(command, DownloadModel) and "://" not in command.repository


def _source_after(failed_url: str) -> str:
    """The id of the known source to try next. After the last comes the first."""
    sources = list(SOURCES)
    for index, source in enumerate(sources):
        if SOURCES[source] == failed_url:
            return sources[(index + 1) % len(sources)]
    return "mirror"
