"""The names of people, companies and the like in a question."""

import os
import re
from collections.abc import Iterable
from functools import cached_property

from deskhand.system.terms import FUNCTION_WORDS, fold

NAME = re.compile(r"(?<![A-Za-z0-9])[A-Z][A-Za-z0-9&-]+(?: [A-Z][A-Za-z0-9&-]+)*")


class FileWords:
    """The words of the files' names. They tell a name where no capital does, as in Chinese."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self._paths = paths

    def __contains__(self, word: str) -> bool:
        pattern = "[ _-]?".join(map(re.escape, fold(word).split()))
        return bool(re.search(f"(?<![a-z]){pattern}(?![a-z])", self._names))

    @cached_property
    def _names(self) -> str:
        return "\n".join(path.rpartition(os.sep)[2] for path in self._paths).lower()


def names_in(text: str) -> list[str]:
    """Runs of words with capitals, apart from a word that has one only because it begins a sentence."""
    names = []
    for match in NAME.finditer(text):
        name = match[0]
        before = text[: match.start()].rstrip()
        is_owner = text.startswith(("'s", "’s"), match.end()) and name.lower() not in FUNCTION_WORDS
        if (not before or before[-1] in ".?!:") and not (is_owner and " " not in name):
            name = name.partition(" ")[2]
        if name:
            names.append(name)
    return list(dict.fromkeys(names))
