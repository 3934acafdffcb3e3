"""Which method handles which command."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

Handler = Callable[[Any], Awaitable[Any]]


def find_handlers(groups: Iterable[object]) -> dict[type, Handler]:
    """A handler is a public method whose `command` parameter is annotated with the command's class.

    tests/core/engine/test_handlers.py checks that every command has one.
    """
    handlers: dict[type, Handler] = {}
    for group in groups:
        for name, method in vars(type(group)).items():
            if name.startswith("_") or not inspect.isfunction(method):
                continue
            command = method.__annotations__.get("command")
            if command in handlers:
                raise TypeError(f"{command.__name__} has two handlers")
            if command:
                handlers[command] = getattr(group, name)
    return handlers
