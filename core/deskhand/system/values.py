"""Walking the texts inside a JSON value."""

from collections.abc import Callable, Iterator
from typing import Any


def texts(value: Any, numbers: bool = True) -> Iterator[str]:
    """Every string, and every whole number spelt out: a phone number may be either."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts(item, numbers)
    elif type(value) in ((str, int) if numbers else (str,)):
        yield str(value)


def rewritten(value: Any, rewrite: Callable[[str], str], numbers: bool = True) -> Any:
    """A copy with each of `texts(value)` rewritten, in that order."""
    if isinstance(value, dict):
        return {key: rewritten(item, rewrite, numbers) for key, item in value.items()}
    if isinstance(value, list):
        return [rewritten(item, rewrite, numbers) for item in value]
    if type(value) in ((str, int) if numbers else (str,)) and (new := rewrite(str(value))) != str(value):
        return new
    return value
