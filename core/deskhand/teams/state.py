"""A graph's shared state: reducers, templates and conditions. None of it is evaluated as code."""

import re
from collections.abc import Callable
from typing import Any

from deskhand.protocol.agents import Condition
from deskhand.protocol.base import DeskhandError

GIVEN = ("input", "history")
_SLOT = re.compile(r"\{\{\s*([^{}]+?)\s*\}\}")
_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")


def _number(text: str) -> float | None:
    return float(found[0].replace(",", "")) if (found := _NUMBER.search(text)) else None


def _numeric(combine: Callable[[float, float], float]) -> Callable[[Any, str, str], float]:
    def reduce(old: float | None, node: str, text: str) -> float:
        if (new := _number(text)) is None:
            raise DeskhandError("server", f"The node {node} gave no number.", "Retry, or change its task.")
        return new if old is None else combine(old, new)

    return reduce


# Each takes the old value, which may be None, then the node and its result.
REDUCERS: dict[str, Callable[[Any, str, str], Any]] = {
    "overwrite": lambda old, node, text: text,
    "append": lambda old, node, text: [*(old or ()), text],
    "messages": lambda old, node, text: (old or {}) | {node: text},  # by id: a node's new message replaces its last
    "first": lambda old, node, text: text if old is None else old,
    "union": lambda old, node, text: "\n".join(dict.fromkeys(filter(None, f"{old or ''}\n{text}".splitlines()))),
    "sum": _numeric(float.__add__),
    "max": _numeric(max),
    "min": _numeric(min),
}


def as_text(value: Any) -> str:
    if isinstance(value, dict):
        return "\n\n".join(f"{node}: {text}" for node, text in value.items())
    if isinstance(value, list):
        return "\n\n".join(value)
    return f"{value:.15g}" if isinstance(value, float) else value or ""


def mentioned(template: str) -> list[str]:
    return _SLOT.findall(template)


def filled(template: str, state: dict[str, Any]) -> str:
    """In one pass, so that braces in a value stay text."""
    return _SLOT.sub(lambda slot: as_text(state.get(slot[1])), template)


def holds(condition: Condition | None, state: dict[str, Any]) -> bool:
    """Letter case is ignored, and so is the emphasis and punctuation that a model puts around a verdict."""
    if condition is None:
        return True
    text = as_text(state.get(condition.key)).casefold()
    bare, number = text.strip(" \n*_`#>\"'“”.。!！"), _number(text)
    return (
        (condition.equals is None or bare == condition.equals.casefold())
        and (condition.contains is None or condition.contains.casefold() in text)
        and (condition.starts_with is None or bare.startswith(condition.starts_with.casefold()))
        and (condition.above is None or (number is not None and number > condition.above))
        and (condition.below is None or (number is not None and number < condition.below))
    )
