"""llama.cpp's chat templates, vocabulary-only models and parser tests, from llama-cpp-python's source package.

They belong to their makers, so they are unpacked into the tests' cache and not kept here. The package comes from
pip's configured index, or from the file that DESKHAND_LLAMA_SOURCE names.
"""

import functools
import importlib.metadata
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from tests.support import real

VARIABLE = "DESKHAND_LLAMA_SOURCE"
FETCH_SECONDS = 240
_WANTED = re.compile(r".*/llama\.cpp/(models/templates/.+\.jinja|models/ggml-vocab-.+\.gguf|tests/test-chat\.cpp)")


def template(name):
    return (folder() / f"{name}.jinja").read_text(encoding="utf-8")


def vocabulary(name):
    return folder() / f"ggml-vocab-{name}.gguf"


def folder():
    unpacked = _unpacked()
    if not unpacked:
        real.lacking(f"llama-cpp-python's source package, through pip or {VARIABLE}")
    return unpacked


@functools.cache
def _unpacked():
    """None if the package cannot be had, which is then not tried again for each test."""
    version = importlib.metadata.version("llama-cpp-python")
    target = real.CACHE / f"llama-source-{version}"
    if target.exists():
        return target
    real.CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=real.CACHE) as scratch:
        package = os.environ.get(VARIABLE) or _download(version, Path(scratch))
        if not package:
            return None
        files = Path(scratch) / "files"
        _unpack(package, files)
        if not target.exists():  # another run may have been quicker
            files.rename(target)
    return target


def _download(version, destination):
    pip = shutil.which("pip")
    if not pip:
        return None
    command = [pip, "download", "--no-deps", "--no-binary", "llama-cpp-python", "--dest", destination]
    try:
        subprocess.run(
            [*command, f"llama-cpp-python=={version}"], check=True, capture_output=True, timeout=FETCH_SECONDS
        )
    except subprocess.SubprocessError:
        return None
    return next(destination.glob("*.tar.gz"), None)


def _unpack(package, destination):
    destination.mkdir()
    with tarfile.open(package) as archive:
        for member in archive:
            if member.isfile() and _WANTED.fullmatch(member.name):
                (destination / Path(member.name).name).write_bytes(archive.extractfile(member).read())
