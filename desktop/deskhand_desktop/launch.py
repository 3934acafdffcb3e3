"""Starts Qt, the engine and the window on one event loop."""

import asyncio
import contextlib
import ctypes
import gc
import os
import re
import sys
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from deskhand_desktop.application import Application

T = TypeVar("T")

# Qt's calls let go of the GIL, and by default a busy thread could then keep it for 5 ms each time.
SWITCH_INTERVAL_SECONDS = 0.0003

# Where a Debian package's name does not follow from its library's.
_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0", "libz.so.1": "zlib1g"}


def launch(tour: bool = False) -> int:
    path = os.environ.get("PATH", os.defpath)
    problem = missing_system_part()
    os.environ["PATH"] = path  # on Windows, PySide puts its folder first, where other programs would find its libraries
    if problem:
        print(f"deskhand: {problem}", file=sys.stderr)
        return 1
    return run(lambda app: app.run(tour=tour))


def run(work: Callable[["Application"], Awaitable[T]]) -> T:
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    with _environment_for_qt():
        import qasync

        from deskhand_desktop.application import Application

        app = Application()
    gc.freeze()  # or each full collection would go through all the modules again, and stall the window
    # Not qasync.run(): its loop policy would hand Qt loops to other threads.
    with qasync.QEventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        result: T = loop.run_until_complete(work(app))
    return result


@contextlib.contextmanager
def _environment_for_qt() -> Iterator[None]:
    """Only while Qt starts, so that programs which Deskhand starts do not inherit it."""
    import PySide6

    changes = {"QT_API": "pyside6"}
    if getattr(sys, "frozen", False):
        qt_folder = Path(PySide6.__file__).parent
        if sys.platform != "win32":
            qt_folder /= "Qt"
        changes["QT_PLUGIN_PATH"] = str(qt_folder / "plugins")
    # PySide has no plugin for Fcitx, which speaks IBus's protocol too.
    if "fcitx" in os.environ.get("QT_IM_MODULE", ""):
        changes |= {"QT_IM_MODULE": "ibus", "IBUS_USE_PORTAL": "1"}
    before = {name: os.environ.get(name) for name in changes}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def missing_system_part() -> str | None:
    """Qt aborts with a cryptic message when a system library is missing, so they are tried first."""
    try:
        import PySide6.QtSvg  # the plugins need it, and on Windows they could find it only through the PATH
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
    missing = re.search(r"(?P<name>lib[\w.+-]+?)\.so\.(?P<version>\d+)", error)
    if not missing:
        return f"Qt cannot be loaded: {error}"
    library = missing[0]
    name = missing["name"].lower()
    separator = "-" if name[-1].isdigit() else ""  # Debian's rule for the names of libraries' packages
    package = _PACKAGES.get(library, name + separator + missing["version"])
    return (
        f"The system library {library} is missing. On Debian or Ubuntu: sudo apt install {package}. "
        f"On Fedora: sudo dnf install '{library}()(64bit)'."
    )
