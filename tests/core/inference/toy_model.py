"""Runs in a worker: a model whose weights are one word, and whose calls last as long as a test wants."""

import os
import time
from pathlib import Path

from deskhand.inference.loading import load


def load_word(manifest):
    return Path(manifest["word.txt"]).read_text()


def word(model):
    return load(model)


def process(model):
    return os.getpid()


def work(model, folder, name):
    """Logs its start and its end, and does not end while a file of its name is in the folder."""
    _log(folder, f"start {name}")
    while (folder / name).exists():
        time.sleep(0.01)
    _log(folder, f"end {name}")


def _log(folder, line):
    with (folder / "log").open("a") as log:
        print(line, file=log)
