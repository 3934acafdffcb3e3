"""Where the frozen program starts: as Deskhand, or as the Python that runs its child processes."""

import ctypes
import os
import runpy
import sys

from deskhand.system.programs import RUN_MODULE

_SEARCH_ADDED_FOLDERS = 0x1000  # LOAD_LIBRARY_SEARCH_DEFAULT_DIRS


def leave_no_trace() -> None:
    """Other programs would load Deskhand's libraries in place of their own. This process has taken note already."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetDllDirectoryW(None)
        ctypes.windll.kernel32.SetDefaultDllDirectories(_SEARCH_ADDED_FOLDERS)  # unlike that, it is not inherited
        os.add_dll_directory(sys.prefix)
    elif sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]


def main() -> int:
    leave_no_trace()
    for name in ("stdin", "stdout", "stderr"):  # a program without a console has none on Windows
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    if sys.argv[1:2] == [RUN_MODULE]:
        import site

        site.setquit()  # scripts call exit()
        del sys.argv[:2]
        runpy.run_module(sys.argv[0], run_name="__main__")
        return 0
    from deskhand_desktop.cli import main as shell

    return shell.main()


sys.exit(main())
