"""The window's language. The command line installs none, and so stays in English.

The engine writes English, which is also what the log and the model get. The window recognises each of its messages by
the template that it was made from, and shows the translation of that template with the same values in it.
"""

import re
from collections.abc import Callable, Iterable

MAX_MESSAGE, MAX_DEPTH = 2000, 3  # a longer message is shown as it is
_SENTENCE_END = re.compile(r"(?<=[.?]) ")


class Catalog:
    def __init__(self, lookup: Callable[[str], str], messages: Callable[[], Iterable[str]]) -> None:
        self.lookup, self._messages = lookup, messages
        self._templates: list[list[str]] | None = None

    def message(self, text: str, depth: int) -> str | None:
        """A message may be several sentences, and hold other messages as its values."""
        for end in _SENTENCE_END.finditer(text) if depth else ():
            if first := self._whole(text[: end.start()], depth):
                return first + (self.message(rest := text[end.end() :], depth) or f" {rest}")
        return self._whole(text, depth) or self._whole(f"{text} ", depth)  # its last value may be empty

    def _whole(self, text: str, depth: int) -> str | None:
        if self._templates is None:  # the most specific first
            self._templates = sorted((one.split("{}") for one in self._messages()), key=lambda p: -sum(map(len, p)))
        for parts in self._templates:
            if text.startswith(parts[0]) and text.endswith(parts[-1]) and (values := _values(parts, text)) is not None:
                inner = ((depth > 1 and " " in value and self.message(value, depth - 1)) or value for value in values)
                return self.lookup("{}".join(parts)).format(*inner)
        return None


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


def message(text: object, nested: bool = True) -> str:
    """A text from the engine. Unless `nested`, its values stay exactly as they are, as an approval needs."""
    if len(english := str(text)) > MAX_MESSAGE or not _catalog:
        return english
    return "\n".join(_catalog.message(line, MAX_DEPTH * nested) or line for line in english.split("\n"))
