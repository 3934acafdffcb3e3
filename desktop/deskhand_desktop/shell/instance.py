"""One window for each data folder. A second start knocks, by making a file, and the first comes forward."""

import ctypes
import sys
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

from deskhand.common.errors import CHECK_PATH
from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError

POLL_MILLISECONDS = 50
_ANY_PROCESS = -1


class Instance(QObject):
    knocked = Signal()

    def __init__(self, home: Path) -> None:
        super().__init__()
        folder = home / "locks" / "window"
        folder.mkdir(parents=True, exist_ok=True)
        self._knock = folder / "knock"
        self._lock = QLockFile(str(folder / "lock"))
        self._lock.setStaleLockTime(0)  # only its holder's death frees it

    def claim(self) -> bool:
        """Returns whether the window is now this process's. If another has it, that one is asked to show it."""
        if self._lock.tryLock(0):
            self._knock.unlink(missing_ok=True)
            QFileSystemWatcher([str(self._knock.parent)], self).directoryChanged.connect(self._listen)
            return True
        if self._lock.error() != QLockFile.LockError.LockFailedError:
            cause = message("window.lock_not_writable", "{folder} cannot be written to.", folder=self._knock.parent)
            raise DeskhandError("disk", cause, CHECK_PATH)
        if sys.platform == "win32":  # which otherwise lets only the program in front change what is in front
            ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
        self._knock.touch()
        return False

    def wait_for_answer(self, seconds: float) -> bool:
        """False if the other was quitting, in which case the window is now this one's."""
        for _ in range(int(seconds * 1000 / POLL_MILLISECONDS)):
            if not self._knock.exists():
                return True
            if self._lock.tryLock(POLL_MILLISECONDS):
                self._lock.unlock()
                return not self.claim()
        return True

    def release(self) -> None:
        self._lock.unlock()

    def stop_listening(self) -> None:
        self.blockSignals(True)

    def _listen(self) -> None:
        if self._knock.exists() and not self.signalsBlocked():
            self._knock.unlink(missing_ok=True)
            self.knocked.emit()
