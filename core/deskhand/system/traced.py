"""Runs a Python script, and notes the files that it opens, so that local-only content is known as such.

Arguments: LIST SCRIPT ARGUMENT...
"""

import os
import runpy
import sys
from typing import Any

MAX_PATHS = 5000  # after which only folders are noted
_OPENING_EVENTS = ("open", "os.scandir", "os.listdir", "sqlite3.connect")


def main() -> None:
    # It is never closed, and flushed at each line, so that it is whole however the script ends.
    listing = open(sys.argv[1], "w", encoding="utf-8", errors="replace", buffering=1)  # noqa: SIM115
    seen: set[str] = set()
    libraries = (os.path.realpath(sys.prefix), os.path.realpath(sys.base_prefix))

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _OPENING_EVENTS and isinstance(arguments[0], str | bytes | os.PathLike):
            path = os.path.realpath(os.fsdecode(arguments[0]))
            if len(seen) >= MAX_PATHS:
                path = os.path.dirname(path)
            if path not in seen and not path.startswith(libraries):
                seen.add(path)
                print(path, file=listing)

    del sys.argv[:2]
    sys.path.insert(0, os.path.dirname(sys.argv[0]))
    sys.addaudithook(note)
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
