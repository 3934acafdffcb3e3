"""One window for each data folder. A second start knocks, by making a file, and the first comes forward."""

import ctypes
import sys
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

from deskhand.protocol.base import DeskhandError

_ANY_PROCESS = -1


class Instance(QObject):
    knocked = Signal()

    def __init__(self, home: Path) -> None:
        super().__init__()
        (folder := home / "locks" / "window").mkdir(parents=True, exist_ok=True)
        self._knock, self._lock = folder / "knock", QLockFile(str(folder / "lock"))
        self._lock.setStaleLockTime(0)  # only its holder's death frees it

    def claim(self) -> bool:
        """If another has the window, it is asked to show it."""
        if self._lock.tryLock(0):
            self._knock.unlink(missing_ok=True)
            QFileSystemWatcher([str(self._knock.parent)], self).directoryChanged.connect(self._listen)
            return True
        if self._lock.error() != QLockFile.LockError.LockFailedError:
            raise DeskhandError(
                "disk", f"{self._knock.parent} cannot be written to.", "Check the path and its permissions."
            )
        if sys.platform == "win32":  # which else lets only the program in front change what is in front
            ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
        self._knock.touch()
        return False

    def wait_for_answer(self, seconds: float) -> bool:
        """False if the other was quitting, in which case the window is now this one's."""
        for _ in range(int(seconds * 20)):
            if not self._knock.exists():
                return True
            if self._lock.tryLock(50):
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
