"""A graph's shared state: reducers, templates and conditions. None of it is evaluated as code."""

import operator
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from deskhand.common.messages import message
from deskhand.protocol.agents import Condition
from deskhand.protocol.base import DeskhandError

GIVEN = ("input", "history")  # the keys that are there before any node has run
_SLOT = re.compile(r"\{\{\s*([^{}]+?)\s*\}\}")
_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
_AROUND_A_VERDICT = " \n*_`#>\"'“”.。!！"


def _first_number(text: str) -> float | None:
    if match := _NUMBER.search(text):
        return float(match[0].replace(",", ""))
    return None


def _overwrite(old: str | None, node: str, text: str) -> str:
    return text


def _append(old: list[str] | None, node: str, text: str) -> list[str]:
    return [*(old or []), text]


def _messages(old: dict[str, str] | None, node: str, text: str) -> dict[str, str]:
    """A node's new message replaces its last."""
    return (old or {}) | {node: text}


def _first(old: str | None, node: str, text: str) -> str:
    return text if old is None else old


def _union(old: str | None, node: str, text: str) -> str:
    """Keeps each line once."""
    lines = f"{old or ''}\n{text}".splitlines()
    return "\n".join(dict.fromkeys(line for line in lines if line))


def _numeric(combine: Callable[[float, float], float], old: float | None, node: str, text: str) -> float:
    number = _first_number(text)
    if number is None:
        cause = message("agents.node_gave_no_number", "The node {node} gave no number.", node=node)
        raise DeskhandError("server", cause, message("agents.retry_or_change_task", "Retry, or change its task."))
    return number if old is None else combine(old, number)


# Each takes the old value, which may be None, then the node and its result.
REDUCERS: dict[str, Callable[[Any, str, str], Any]] = {
    "overwrite": _overwrite,
    "append": _append,
    "messages": _messages,
    "first": _first,
    "union": _union,
    "sum": partial(_numeric, operator.add),
    "max": partial(_numeric, max),
    "min": partial(_numeric, min),
}


def as_text(value: Any) -> str:
    if isinstance(value, dict):
        return "\n\n".join(f"{node}: {text}" for node, text in value.items())
    if isinstance(value, list):
        return "\n\n".join(value)
    if isinstance(value, float):
        return f"{value:.15g}"
    return value or ""


def mentioned(template: str) -> list[str]:
    """Returns the key in each {{slot}}."""
    return _SLOT.findall(template)


def filled(template: str, state: dict[str, Any]) -> str:
    """Fills the slots in one pass, so that braces in a value stay text."""
    return _SLOT.sub(lambda slot: as_text(state.get(slot[1])), template)


def holds(condition: Condition | None, state: dict[str, Any]) -> bool:
    """Letter case is ignored, and so is the emphasis and punctuation that a model puts around a verdict."""
    if condition is None:
        return True
    text = as_text(state.get(condition.key)).casefold()
    verdict = text.strip(_AROUND_A_VERDICT)
    number = _first_number(text)
    return (
        (condition.equals is None or verdict == condition.equals.casefold())
        and (condition.contains is None or condition.contains.casefold() in text)
        and (condition.starts_with is None or verdict.startswith(condition.starts_with.casefold()))
        and (condition.above is None or (number is not None and number > condition.above))
        and (condition.below is None or (number is not None and number < condition.below))
    )
