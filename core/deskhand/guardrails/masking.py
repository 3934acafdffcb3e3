"""Reversible masking: placeholders go out, and the real values come back into the answer."""

import re
from collections import Counter
from collections.abc import Sequence

from deskhand.guardrails import personal

_PLACEHOLDER = re.compile(r"<[A-Z_]{2,12}_\d{1,6}>")
_UNFINISHED = re.compile(r"<[A-Z_]{0,13}\d{0,6}\Z")


class Mask:
    """For one request. Details are numbered as they appear, so a prompt that grows keeps its placeholders."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._placeholders: dict[str, str] = {}
        taken = {found for text in texts for found in _PLACEHOLDER.findall(text)}  # these must come back as they are
        counts: Counter[str] = Counter()
        for text in texts:
            for detail in personal.find(text):
                value = text[detail.start : detail.end]
                while value not in self._placeholders:
                    counts[detail.kind] += 1
                    if (placeholder := f"<{detail.kind}_{counts[detail.kind]}>") not in taken:
                        self._placeholders[value] = placeholder
        self._values = {placeholder: value for value, placeholder in self._placeholders.items()}
        # Once found, a value is hidden everywhere, also where nothing nearby gives it away.
        known = re.compile("|".join(map(re.escape, sorted(self._placeholders, key=len, reverse=True))) or "(?!)")
        self.texts = [known.sub(lambda match: self._placeholders[match[0]], text) for text in texts]
        self.count = len(self._values)
        self._pending = ""

    def restore(self, piece: str, last: bool = False) -> str:
        """For a stream: what may be the start of a placeholder is held until the next piece."""
        text, self._pending = self._pending + piece, ""
        if self._values and not last and (unfinished := _UNFINISHED.search(text)):
            text, self._pending = text[: unfinished.start()], unfinished[0]
        return _PLACEHOLDER.sub(lambda match: self._values.get(match[0], match[0]), text)
