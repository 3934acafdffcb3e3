"""Finding the files and folders that an `@` in a message may mean."""

import itertools
import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deskhand.common.paths import folded, is_within

# Not after a character that an e-mail address can have before its @. Chinese needs no space there.
_MENTION = re.compile(r"(?<![0-9A-Za-zÀ-ɏ._%+@-])[@＠][^\s@＠]{0,200}\Z")


class Entry(NamedTuple):
    path: str
    label: str  # its path from the watched folder on
    is_folder: bool
    folded_name: str
    folded_label: str


def mention_before(text: str) -> str:
    """The `@` and what was typed after it, if the text ends that way."""
    match = _MENTION.search(text)
    return match[0] if match else ""


def entries_for(paths: Iterable[str], roots: Sequence[str]) -> list[Entry]:
    """The files, and the folders that hold them. Those nearest the top come first, and folders before files."""
    entries: dict[str, Entry] = {}
    for path in paths:
        root = next((root for root in roots if is_within(path, root)), path)
        above = os.path.dirname(root)
        entries[path] = _entry(path, above, is_folder=False)
        folder = os.path.dirname(path)
        while folder not in entries and is_within(folder, root):
            entries[folder] = _entry(folder, above, is_folder=True)
            folder = os.path.dirname(folder)
    return sorted(entries.values(), key=lambda entry: (entry.label.count("/"), not entry.is_folder, entry.folded_label))


def matching(entries: Sequence[Entry], typed: str, most: int) -> list[Entry]:
    """Names that begin with it, then names that have it, then what lies in a folder that has it."""
    wanted = folded(typed).replace("\\", "/")
    found = [entry for entry in entries if wanted in entry.folded_label]
    ranked = itertools.chain(
        (entry for entry in found if entry.folded_name.startswith(wanted)),
        (entry for entry in found if entry.folded_name.find(wanted) > 0),
        (entry for entry in found if wanted not in entry.folded_name),
    )
    return list(itertools.islice(ranked, most))


def _entry(path: str, above: str, *, is_folder: bool) -> Entry:
    label = path.removeprefix(above).replace(os.sep, "/").lstrip("/") or path
    folded_label = folded(label)
    _, _, folded_name = folded_label.rpartition("/")
    return Entry(path, label, is_folder, folded_name, folded_label)
