"""Old Office and WPS files, converted by LibreOffice where it is installed."""

import asyncio
import os
import shutil
import tempfile
from pathlib import Path

from deskhand.common.messages import message
from deskhand.documents import office, parsing
from deskhand.documents.blocks import Document, Source, UnreadableError
from deskhand.system import launch

TIME_LIMIT = 50
_MAX_OUTPUT = 16 << 20  # bytes of warnings
_TARGETS = {".doc": "docx", ".wps": "docx", ".ppt": "pptx", ".pps": "pptx", ".dps": "pptx", ".et": "xlsx"}


def read(source: Source) -> Document:
    suffix = source.path.suffix.lower()
    program = office.program()
    if not program:
        raise UnreadableError(
            message("document.needs_office", "unsupported: install LibreOffice to read {suffix} files", suffix=suffix)
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # A copy, so that no lock file appears beside the original.
        copy = Path(shutil.copyfile(source.path, Path(folder, f"document{suffix}")))
        converted = _convert(program, copy)
        return Document(parsing.read(converted).blocks)


def _convert(program: str, path: Path) -> Path:
    """Write the file beside itself in the newer format."""
    target = _TARGETS[path.suffix]
    # A profile of our own does not clash with an open LibreOffice.
    profile = f"-env:UserInstallation={path.with_name('profile').as_uri()}"
    command = (program, profile, "--headless", "--convert-to", target, "--outdir", str(path.parent), str(path))
    converter = launch.Program(command, environment=dict(os.environ))
    # A reader runs in a worker's thread, which has no event loop of its own.
    outcome = asyncio.run(launch.run(converter, seconds=TIME_LIMIT, max_output=_MAX_OUTPUT))
    if outcome.stopped_for == "time":
        raise UnreadableError(
            message("document.office_timed_out", "timed out: LibreOffice took over {seconds} s", seconds=TIME_LIMIT)
        )
    converted = path.with_suffix(f".{target}")
    if not converted.exists():
        raise UnreadableError(
            message("document.office_failed", "damaged or encrypted: LibreOffice could not convert it")
        )
    return converted
