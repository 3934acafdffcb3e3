"""Thinking, effort, temperature and the length limit, as the fields that a model takes for them."""

from collections.abc import Iterator
from typing import Any

from deskhand.common.messages import message
from deskhand.models.endpoints.providers import Json, Rules
from deskhand.models.interface import Request, no_effort
from deskhand.protocol.base import Text

ROOM_TO_REASON = 4096  # tokens, on top of a limit that was meant for the answer alone
SMALLEST_LIMIT = 16  # OpenAI takes no less


def fields(request: Request, rules: Rules) -> Json:
    tuned = dict(rules.thinking if request.think else rules.no_thinking)
    if request.think and request.effort and rules.effort_field:
        tuned = with_field(tuned, rules.effort_field, rules.efforts.get(request.effort, request.effort))
    if request.temperature is not None and _takes_temperature(request, rules):
        tuned["temperature"] = min(request.temperature, rules.max_temperature)
    if request.max_tokens:
        limit = request.max_tokens + ROOM_TO_REASON if rules.always_thinks else request.max_tokens
        tuned[rules.max_tokens_field] = max(limit, SMALLEST_LIMIT)
    return tuned


def unused_settings(request: Request, rules: Rules, model: str) -> Iterator[Text]:
    """A note for each of the user's settings that this model cannot follow."""
    if request.temperature is not None and not _takes_temperature(request, rules):
        if rules.temperature == "never":
            yield message("model.no_temperature", "{model} takes no temperature, so it used its own.", model=model)
        else:
            yield message(
                "model.no_temperature_thinking", "{model} takes a temperature only with thinking off.", model=model
            )
    if request.think and request.effort and not rules.effort_field:
        yield no_effort(model)


def with_field(body: Json, path: str, value: Any) -> Json:
    """A copy with one more field. Dots in its path nest."""
    name, _, rest = path.partition(".")
    return body | {name: with_field(body.get(name, {}), rest, value) if rest else value}


def _takes_temperature(request: Request, rules: Rules) -> bool:
    if rules.temperature == "without_thinking":
        return not request.think
    return rules.temperature == "always"
