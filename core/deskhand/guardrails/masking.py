"""Reversible masking: placeholders go out, and the real values come back into the answer."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from deskhand.guardrails import personal
from deskhand.guardrails.personal import Detail

_PLACEHOLDER = re.compile(r"<[A-Z_]{2,12}_\d{1,6}>")
_UNFINISHED = re.compile(r"<[A-Z_]{0,13}\d{0,6}\Z")
_NEEDS_CONTEXT = ("PHONE", "CARD", "SECRET", "IP", "CUSTOM")  # kinds that may be found only by the words around them


class Mask:
    """For one request. Details are numbered as they appear, so a prompt that grows keeps its placeholders.

    `texts` holds the masked texts, and `count` the number of values that were hidden.
    """

    def __init__(self, texts: Sequence[str], find: Callable[[str], list[Detail]] = personal.find) -> None:
        self._placeholders: dict[str, str] = {}  # by value
        self._numbers: Counter[str] = Counter()  # the last one used, by kind
        self._reserved: set[str] = set()  # what only looks like a placeholder must come back as it is
        for text in texts:
            self._reserved.update(_PLACEHOLDER.findall(text))

        searched = [(text, find(text)) for text in texts]
        found_by_context = set()
        for text, details in searched:
            for detail in details:
                value = text[detail.start : detail.end]
                self._assign_placeholder(value, detail.kind)
                if detail.kind in _NEEDS_CONTEXT:
                    found_by_context.add(value)
        # Once found, a value is hidden everywhere, also where nothing nearby gives it away.
        self._known_values = _any_of(found_by_context)
        self._values = {placeholder: value for value, placeholder in self._placeholders.items()}
        self._held_back = ""
        self.texts = [self._masked(text, details) for text, details in searched]
        self.count = len(self._values)

    def restore(self, piece: str, last: bool = False) -> str:
        """Restore the next piece of a stream. What may be the start of a placeholder is held back for the next."""
        text = self._held_back + piece
        self._held_back = ""
        if self._values and not last:
            unfinished = _UNFINISHED.search(text)
            if unfinished:
                self._held_back = unfinished[0]
                text = text[: unfinished.start()]
        return self.restored(text)

    def restored(self, text: str) -> str:
        """A whole text with the real values."""
        return _PLACEHOLDER.sub(lambda match: self._values.get(match[0], match[0]), text)

    def _assign_placeholder(self, value: str, kind: str) -> None:
        while value not in self._placeholders:
            self._numbers[kind] += 1
            placeholder = f"<{kind}_{self._numbers[kind]}>"
            if placeholder not in self._reserved:
                self._placeholders[value] = placeholder

    def _masked(self, text: str, details: list[Detail]) -> str:
        return personal.replaced(
            text, details, hide=lambda _, value: self._placeholders[value], between=self._without_known_values
        )

    def _without_known_values(self, text: str) -> str:
        if not self._known_values:
            return text
        return self._known_values.sub(lambda match: self._placeholders[match[0]], text)


def _any_of(values: set[str]) -> re.Pattern[str] | None:
    """The longest come first, so that none is matched only in part."""
    if not values:
        return None
    return re.compile("|".join(re.escape(value) for value in sorted(values, key=len, reverse=True)))
