"""One download at a time, with its progress, a pause, and the next source if this one fails."""

import time
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from deskhand.protocol.base import Command, DeskhandError
from deskhand.protocol.models import CatalogModel, DownloadModel, DownloadProgress, ModelFile, ModelInfo
from deskhand.protocol.settings import SOURCES, ChangeSettings, GetSettings
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import column, row
from deskhand_desktop.ui.widgets import Bar, Button, Label
from deskhand_desktop.wording import duration


def download_of(model: CatalogModel, file: ModelFile) -> DownloadModel:
    return DownloadModel(model.repository, file.name, model.projector.name if model.projector else "")


class Download(QWidget):
    def __init__(
        self, link: Link, title: str, command: Callable[[], Command[ModelInfo] | None], from_hub: bool = True
    ) -> None:
        super().__init__()
        self._link, self._command, self._from_hub, self._next = link, command, from_hub, ""
        self._subject = ""
        self._began: tuple[float, int] | None = None  # when, and at how many bytes, progress was first seen
        self.status, self._bar = Label(selectable=True), Bar()
        self.button = Button(title, "download-simple", "primary" * from_hub, on=self._start)
        self._pause = Button(tr("Pause"), "pause", on=lambda: link.cancel(self))
        self._other = Button(on=lambda: self._start(self._next))
        self.setLayout(column(self.status, self._bar, row(self.button, self._pause, self._other, None)))
        for widget in (self.status, self._bar, self._pause, self._other):
            widget.hide()
        link.on(DownloadProgress, self._progress)

    def _start(self, source: str | None = None) -> None:
        if command := self._command():
            self._link.spawn(self._run(command, source), replacing=self)

    async def _run(self, command: Command[ModelInfo], source: str | None) -> None:
        self._show_active(True)
        self._subject = getattr(command, "repository", None) or getattr(command, "name", "").strip()
        self.status.say(tr("Connecting…"))
        try:
            if source is not None:
                await self._link.call(ChangeSettings({"hub_url": source}))
            self.status.say(tr("{} is ready.").format((await self._link.call(command)).name), "good")
        except DeskhandError as error:
            self.status.say(str(error), "danger")
            if error.problem.kind == "download" and self._from_hub and "://" not in self._subject:
                self._offer_after((await self._link.call(GetSettings())).hub_url)
        except BaseException:
            self.status.say(tr("Paused. It carries on from where it stopped."))
            raise
        finally:
            self._show_active(False)

    def _offer_after(self, failed: str) -> None:
        names, urls = list(SOURCES), list(SOURCES.values())
        at = (urls.index(failed) + 1) % len(urls) if failed in urls else 1
        self._next = urls[at]
        self._other.present(tr("Try {}").format(tr(names[at])))
        self._other.show()

    def _show_active(self, active: bool) -> None:
        self._began = None
        self.button.setVisible(not active)
        self._pause.setVisible(active)
        self._bar.show_share(0, 0)
        self._bar.setVisible(active)
        if active:
            self._other.hide()

    def _progress(self, event: DownloadProgress) -> None:
        if not self._pause.isHidden() and event.repository == self._subject:
            since, first = self._began = self._began or (time.monotonic(), event.done)
            text = tr("{:,} of {:,} MB").format(event.done // 10**6, event.total // 10**6)
            if event.done > first:
                text += tr(", {} left").format(
                    duration((time.monotonic() - since) * (event.total - event.done) / (event.done - first))
                )
            self.status.say(text)
            self._bar.show_share(event.done, event.total)
