"""The Qt application, and the life of the engine and the window in it."""

import asyncio
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QLocale, Signal
from PySide6.QtWidgets import QApplication

from deskhand.common.errors import explain
from deskhand.common.messages import problem_text
from deskhand.engine import Engine, home
from deskhand.protocol.base import DeskhandError, Problem
from deskhand_desktop.link import Link
from deskhand_desktop.settings import backups
from deskhand_desktop.shell.instance import Instance
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs, language, theme
from deskhand_desktop.ui.widgets import Label
from deskhand_desktop.window import MainWindow

ANSWER_SECONDS = 3  # for a Deskhand that is already running to show its window


class Application(QApplication):
    quit_wanted = Signal()
    show_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setApplicationName("Deskhand")
        self.setDesktopFileName("deskhand")
        self.setQuitOnLastWindowClosed(False)  # the engine has to shut down first
        self._instance: Instance | None = None

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Quit:  # from the Dock, or at logout. Qt would stop the loop at once
            self.quit_wanted.emit()
            return True
        if event.type() == QEvent.Type.ApplicationActivate and sys.platform == "darwin" and not self.activeWindow():
            self.show_wanted.emit()
        return super().event(event)

    async def run(self, *, tour: bool) -> int:
        """Returns the exit status. Restoring a backup stops the engine, and starts it again."""
        backup: Path | None = None
        while True:
            try:
                if not self._claim_data_folder():
                    return 0
                news = await _restore(backup) if backup else ""
                backup = await self._run_engine(news, tour=tour)
                if not backup:
                    return 0
            except (DeskhandError, OSError) as error:
                problem = explain(error)
                print(f"deskhand: {problem}", file=sys.stderr)
                backup = None if tour else await _offer_restore(problem)
                if not backup:
                    return 1

    def _claim_data_folder(self) -> bool:
        """Returns False if another process has the window, and has been asked to show it."""
        if not self._instance:
            instance = Instance(home())
            if not instance.claim() and instance.wait_for_answer(ANSWER_SECONDS):
                return False
            instance.knocked.connect(self.show_wanted)
            self._instance = instance
        return True

    async def _run_engine(self, news: str, *, tour: bool) -> Path | None:
        """Until the user quits. Returns a backup, if they chose one to restore."""
        window: MainWindow | None = None
        async with Engine(background=True, language=QLocale.system().name()) as engine:
            while not window or window.reopen:  # in another language
                previous = window
                link = Link(engine)
                window = await MainWindow.open(link, previous)
                if previous:
                    previous.deleteLater()
                elif news:
                    window.toast.present(news, seconds=0)
                self._forward_system_requests(window, link)
                if tour:
                    from deskhand_desktop.tour import walk

                    await walk(window, link)
                await window.closed.wait()
                await link.close()
            if self._instance and not window.restore:
                self._instance.stop_listening()
        window.deleteLater()
        return window.restore

    def _forward_system_requests(self, window: MainWindow, link: Link) -> None:
        self.quit_wanted.connect(window.quit)
        self.show_wanted.connect(window.come_forward)
        for number in (signal.SIGINT, signal.SIGTERM):
            if sys.platform == "win32":
                signal.signal(number, lambda *_: link.loop.call_soon_threadsafe(window.quit))
            else:  # this wakes the loop, where a plain handler would wait for its next event
                link.loop.add_signal_handler(number, window.quit)


async def _restore(path: Path) -> str:
    """Restores a backup, and returns what to tell the user."""
    from deskhand.engine import backup

    try:
        set_aside = await asyncio.to_thread(backup.restore, path, home())
    except (DeskhandError, OSError) as error:
        reason = translated(problem_text(explain(error)))
        return f"{tr('The backup was not restored.')} {reason}"
    news = tr("The backup is restored.")
    if set_aside:
        news += tr(" What it replaced is in {}.").format(set_aside)
    return news


async def _offer_restore(problem: Problem) -> Path | None:
    """Says why Deskhand cannot start. Returns a backup, if the user chooses one to restore."""
    theme.apply("system")
    language.apply("system")
    while True:
        reason = Label(translated(problem_text(problem)), selectable=True)
        dialog = dialogs.Form(None, tr("Deskhand cannot start"), reason, action=tr("Restore a backup…"), look="")
        dialog.cancel.present(tr("Quit"))
        if not await dialog.run():
            return None
        try:
            return await backups.choose(None)
        except (DeskhandError, OSError) as error:
            problem = explain(error)
