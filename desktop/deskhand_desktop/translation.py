"""The window's language. The command line installs none, and so stays in English.

The engine writes English, which is also what the log and the model get. The window recognises each of its messages by
the template that it was made from, and shows the translation of that template with the same values in it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

MAX_MESSAGE, MAX_BREAKS, MAX_DEPTH = 2000, 12, 3  # a longer message is shown as it is
_BREAK = re.compile(r"(?<=[.?:]) ")


class _Reading(NamedTuple):
    recognised: int  # characters
    text: str


class Catalog:
    def __init__(self, lookup: Callable[[str], str], messages: Callable[[], Iterable[str]]) -> None:
        self.lookup, self._messages = lookup, messages
        self.read = lru_cache(4096)(self._read)

    @cached_property
    def _templates(self) -> list[list[str]]:
        return [one.split("{}") for one in self._messages()]

    def _read(self, text: str, depth: int) -> _Reading:
        """A message may be several sentences, and have others as its values. The reading that explains most wins."""
        wholes = list(self._wholes(text, depth)) or self._wholes(f"{text} ", depth)  # the last value may be empty
        readings = [_Reading(0, text), *wholes]
        breaks = [found.start() for found in _BREAK.finditer(text)] if depth else []
        for at in breaks if len(breaks) <= MAX_BREAKS else ():
            first, rest = self.read(text[:at], depth), self.read(text[at + 1 :], depth)
            joined = first.text + " " * first.text[-1:].isascii() + rest.text
            readings.append(_Reading(first.recognised + rest.recognised, joined))
        return max(readings, key=lambda reading: reading.recognised)

    def _wholes(self, text: str, depth: int) -> Iterator[_Reading]:
        for parts in self._templates:
            if text.startswith(parts[0]) and text.endswith(parts[-1]) and (values := _values(parts, text)) is not None:
                inner = [self.read(one, depth - 1) if depth > 1 and " " in one else _Reading(0, one) for one in values]
                translated = self.lookup("{}".join(parts)).format(*(one.text for one in inner))
                yield _Reading(sum(map(len, parts)) + sum(one.recognised for one in inner), translated)


def _values(parts: list[str], text: str) -> list[str] | None:
    if len(parts) == 1:
        return [] if text == parts[0] else None
    if len(text) < sum(map(len, parts)):
        return None
    values, rest = [], text[len(parts[0]) : len(text) - len(parts[-1])]
    for part in parts[1:-1]:
        value, found, rest = rest.partition(part)
        if not found:
            return None
        values.append(value)
    return [*values, rest]


_catalog: Catalog | None = None  # one for the process, as Qt's translators are


def use(catalog: Catalog | None) -> None:
    global _catalog
    _catalog = catalog


def tr(text: str) -> str:
    """A text of the window's own."""
    return _catalog.lookup(text) if _catalog and text else text


def translatable(text: str) -> str:
    """Marks a text in a table for translation. It is passed to `tr` when it is shown."""
    return text


def translated(text: object, nested: bool = True) -> str:
    """A text from the engine. Unless `nested`, its values stay exactly as they are, as an approval needs."""
    if len(english := str(text)) > MAX_MESSAGE or not _catalog:
        return english
    return "\n".join(_catalog.read(line, MAX_DEPTH * nested).text for line in english.split("\n"))
