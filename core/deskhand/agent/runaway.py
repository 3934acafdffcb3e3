"""When a turn has gone on for long enough."""

import json
from collections import Counter

from deskhand.models.interface import ToolCall
from deskhand.protocol.agents import Limits
from deskhand.protocol.calls import HAND_OFF
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered
from deskhand.tools.gate import EndTurnError

REPEATS = 3
MAX_CALLS = 32  # in one round


def reason_to_stop(own: Turn, limits: Limits) -> str:
    """Why the model may call no more tools, if that is so."""
    rounds, calls = [answered.calls for answered in own.all(Answered)], own.calls
    if len(rounds) >= limits.rounds:
        return f"The limit of {limits.rounds} rounds of tool calls was reached."
    seen: Counter[str] = Counter()  # without hand-offs, which have their own limit
    for made in ([calls[call] for call in one if calls[call].requested.tool != HAND_OFF] for one in rounds):
        # With its result: reading a file again after changing it is no repetition.
        results = (
            (call.finished.text, [p.number for p in call.finished.passages]) if call.finished else "" for call in made
        )
        seen.update(
            {
                json.dumps([call.requested.tool, call.arguments, got], sort_keys=True)
                for call, got in zip(made, results, strict=True)
            }
        )
    return (
        "The model kept repeating a tool call, so it was stopped." if max(seen.values(), default=0) >= REPEATS else ""
    )


def was_rejected(own: Turn, wish: ToolCall) -> bool:
    return any(
        call.finished and call.finished.outcome in ("rejected", "unknown")
        for call in own.calls.values()
        if (call.requested.tool, call.requested.arguments) == (wish.name, wish.arguments)
    )


def check_budget(turn: Turn, limits: Limits) -> None:
    """For the whole turn, so it holds at any depth of a team."""
    answers, advice = turn.all(Answered), "Ask for less at a time, or raise the agent's limits."
    if len(answers) >= limits.model_calls:
        raise EndTurnError("limit", f"The turn reached its limit of {limits.model_calls} model calls.", advice)
    if limits.tokens and sum(one.usage.prompt + one.usage.completion for one in answers) >= limits.tokens:
        raise EndTurnError("limit", f"The turn reached its limit of {limits.tokens:,} tokens.", advice)
