"""Walking the texts inside a JSON value."""

from collections.abc import Callable, Iterator
from typing import Any


def texts(value: Any, numbers: bool = True) -> Iterator[str]:
    """Every string, and every whole number spelt out: a phone number may be either."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        for item in items:
            yield from texts(item, numbers)
    elif _is_text(value, numbers):
        yield str(value)


def rewritten(value: Any, rewrite: Callable[[str], str], numbers: bool = True) -> Any:
    """A copy with each of `texts(value)` rewritten, in that order. A number that is left as it is stays a number."""
    if isinstance(value, dict):
        return {key: rewritten(item, rewrite, numbers) for key, item in value.items()}
    if isinstance(value, list):
        return [rewritten(item, rewrite, numbers) for item in value]
    if not _is_text(value, numbers):
        return value
    text = rewrite(str(value))
    return value if text == str(value) else text


def _is_text(value: Any, numbers: bool) -> bool:
    return type(value) is str or (numbers and type(value) is int)  # by exact type, as a bool is an int
