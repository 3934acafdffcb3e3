"""Where the frozen program starts: as Deskhand, or as the Python that runs its child processes."""

import ctypes
import os
import runpy
import sys

from deskhand.system.programs import RUN_MODULE

_SEARCH_ADDED_FOLDERS = 0x1000  # LOAD_LIBRARY_SEARCH_DEFAULT_DIRS


def hide_libraries_from_children() -> None:
    """Undoes what PyInstaller set up, or other programs would load Deskhand's libraries in place of their own.

    This process still finds them: Linux has read its search path already, and Windows is given one of its own.
    """
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetDllDirectoryW(None)
        ctypes.windll.kernel32.SetDefaultDllDirectories(_SEARCH_ADDED_FOLDERS)  # children do not inherit this
        os.add_dll_directory(sys.prefix)
    elif sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    for name in list(os.environ):
        if name.startswith("_PYI_"):
            del os.environ[name]


def run_module() -> None:
    """Stands in for `python -m MODULE ARGUMENT...`."""
    import site

    site.setquit()  # scripts call exit()
    _program, _flag, module, *arguments = sys.argv
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__")


def main() -> int:
    hide_libraries_from_children()
    for name in ("stdin", "stdout", "stderr"):  # a program without a console has none on Windows
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    if len(sys.argv) > 1 and sys.argv[1] == RUN_MODULE:
        run_module()
        return 0
    from deskhand_desktop.cli import main as command_line

    return command_line.main()


sys.exit(main())
