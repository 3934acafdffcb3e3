"""Reversible masking: placeholders go out, and the real values come back into the answer."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from deskhand.guardrails import personal
from deskhand.guardrails.personal import Detail

_PLACEHOLDER = re.compile(r"<[A-Z_]{2,12}_\d{1,6}>")
_UNFINISHED = re.compile(r"<[A-Z_]{0,13}\d{0,6}\Z")
_NEEDS_CONTEXT = ("PHONE", "CARD", "SECRET", "IP", "CUSTOM")


class Mask:
    """For one request. Details are numbered as they appear, so a prompt that grows keeps its placeholders."""

    def __init__(self, texts: Sequence[str], find: Callable[[str], list[Detail]] = personal.find) -> None:
        self._placeholders: dict[str, str] = {}
        taken = {found for text in texts for found in _PLACEHOLDER.findall(text)}  # these must come back as they are
        counts: Counter[str] = Counter()
        details, elsewhere = [find(text) for text in texts], set()
        for text, found in zip(texts, details, strict=True):
            for detail in found:
                value = text[detail.start : detail.end]
                if detail.kind in _NEEDS_CONTEXT:
                    elsewhere.add(value)
                while value not in self._placeholders:
                    counts[detail.kind] += 1
                    if (placeholder := f"<{detail.kind}_{counts[detail.kind]}>") not in taken:
                        self._placeholders[value] = placeholder
        self._values = {placeholder: value for value, placeholder in self._placeholders.items()}
        # Once found, a value is hidden everywhere, also where nothing nearby gives it away.
        known = "|".join(map(re.escape, sorted(elsewhere, key=len, reverse=True)))
        self._known = re.compile(known) if known else None
        self.texts = [
            self._hidden(text, found) if found or known else text for text, found in zip(texts, details, strict=True)
        ]
        self.count = len(self._values)
        self._pending = ""

    def restore(self, piece: str, last: bool = False) -> str:
        """For a stream: what may be the start of a placeholder is held until the next piece."""
        text, self._pending = self._pending + piece, ""
        if self._values and not last and (unfinished := _UNFINISHED.search(text)):
            text, self._pending = text[: unfinished.start()], unfinished[0]
        return self.restored(text)

    def restored(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._values.get(match[0], match[0]), text)

    def _hidden(self, text: str, details: list[Detail]) -> str:
        def between(rest: str) -> str:
            return self._known.sub(lambda match: self._placeholders[match[0]], rest) if self._known else rest

        return personal.replaced(text, details, lambda _, value: self._placeholders[value], between)
