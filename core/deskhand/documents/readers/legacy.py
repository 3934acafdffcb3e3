"""Old Office and WPS files, converted by LibreOffice where it is installed."""

import asyncio
import os
import shutil
import tempfile
from pathlib import Path

from deskhand.documents import office, readers
from deskhand.documents.blocks import Document, UnreadableError
from deskhand.system import launch

TIME_LIMIT = 50
_MAX_OUTPUT = 16 << 20  # bytes of warnings
_TARGETS = {".doc": "docx", ".wps": "docx", ".ppt": "pptx", ".pps": "pptx", ".dps": "pptx", ".et": "xlsx"}


def read(path: Path) -> Document:
    if not (program := office.program()):
        raise UnreadableError(f"unsupported: install LibreOffice to read {path.suffix.lower()} files")
    target = _TARGETS[path.suffix.lower()]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # A copy and a profile of our own: no lock file beside the original, no clash with an open LibreOffice.
        copy = Path(shutil.copyfile(path, Path(folder, f"document{path.suffix.lower()}")))
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = (program, profile, "--headless", "--convert-to", target, "--outdir", folder, str(copy))
        converter = launch.Program(command, environment=dict(os.environ))
        # A reader runs in a worker's thread, which has no event loop of its own.
        outcome = asyncio.run(launch.run(converter, seconds=TIME_LIMIT, max_output=_MAX_OUTPUT))
        if outcome.stopped_for == "time":
            raise UnreadableError(f"timed out: LibreOffice took over {TIME_LIMIT} s")
        if not (converted := copy.with_suffix(f".{target}")).exists():
            raise UnreadableError("damaged or encrypted: LibreOffice could not convert it")
        return Document(readers.read(converted).blocks)
