"""Starts Qt, the engine and the window on one event loop."""

import asyncio
import ctypes
import os
import re
import signal
import sys
from pathlib import Path

from deskhand.protocol.base import DeskhandError, explain

# Where a Debian package's name does not follow from its library's.
_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0", "libz.so.1": "zlib1g"}


def launch() -> int:
    if problem := missing_system_part():
        print(f"deskhand: {problem}", file=sys.stderr)
        return 1
    os.environ["QT_API"] = "pyside6"
    import qasync
    from PySide6.QtWidgets import QApplication

    app = QApplication(sys.argv[:1])
    app.setApplicationName("Deskhand")
    app.setQuitOnLastWindowClosed(False)  # the engine has to shut down first
    # Not qasync.run(): its loop policy would hand Qt loops to other threads.
    with qasync.QEventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        return int(loop.run_until_complete(_run()))


async def _run() -> int:
    from PySide6.QtCore import QLocale

    from deskhand.engine import Engine
    from deskhand_desktop.link import Link
    from deskhand_desktop.ui import dialogs
    from deskhand_desktop.window import MainWindow

    try:
        async with Engine(background=True, language=QLocale.system().name()) as engine:
            link = Link(engine)
            window = await MainWindow.open(link)
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: link.loop.call_soon_threadsafe(window.close))
            await window.closed.wait()
            await link.close()
    except (DeskhandError, OSError) as error:
        print(f"deskhand: {explain(error)}", file=sys.stderr)
        await dialogs.tell(None, "Deskhand cannot start", str(explain(error)))
        return 1
    return 0


def missing_system_part() -> str | None:
    """Qt aborts with a cryptic message when a system library is missing, so they are tried first."""
    try:
        import PySide6.QtWidgets

        if sys.platform == "linux" and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb":
            if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
                return "There is no display to open the window on. `deskhand --help` lists the commands."
            if not os.environ.get("WAYLAND_DISPLAY"):
                ctypes.CDLL(str(Path(PySide6.__file__).parent / "Qt/plugins/platforms/libqxcb.so"))
    except (ImportError, OSError) as error:
        return install_advice(str(error))
    return None


def install_advice(error: str) -> str:
    if not (missing := re.search(r"(lib[\w.+-]+?)\.so\.(\d+)", error)):
        return f"Qt cannot be loaded: {error}"
    name, version = missing[1].lower(), missing[2]
    package = _PACKAGES.get(missing[0], f"{name}-{version}" if name[-1].isdigit() else name + version)
    return (
        f"The system library {missing[0]} is missing. On Debian or Ubuntu: sudo apt install {package}. "
        f"On Fedora: sudo dnf install '{missing[0]}()(64bit)'."
    )
