"""When a turn has gone on for long enough."""

import json
from collections import Counter

from deskhand.common.messages import message
from deskhand.models.interface import ToolCall
from deskhand.protocol.agents import Limits
from deskhand.protocol.base import Message
from deskhand.protocol.calls import HAND_OFF, Call
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Answered
from deskhand.run.context import RunContext
from deskhand.tools.tool import EndTurnError

REPEATS = 3
MAX_CALLS = 32  # in one round


def reason_to_stop(own_turn: Turn, limits: Limits) -> Message | None:
    """Why the model may call no more tools, if that is so."""
    rounds = own_turn.all(Answered)
    if len(rounds) >= limits.rounds:
        return message(
            "agent.round_limit", "The limit of {count} rounds of tool calls was reached.", count=limits.rounds
        )

    calls = own_turn.calls
    rounds_with: Counter[str] = Counter()
    for answered in rounds:
        made = [calls[call_id] for call_id in answered.calls]
        # Hand-offs have their own limit.
        rounds_with.update({_fingerprint(call) for call in made if call.requested.tool != HAND_OFF})
    if max(rounds_with.values(), default=0) >= REPEATS:
        return message("agent.repeated_call", "The model kept repeating a tool call, so it was stopped.")
    return None


def reason_to_refuse(own_turn: Turn, tool_call: ToolCall, position: int) -> Message | None:
    """Why one call of a round does not even reach the gate, if that is so. `position` counts from 0."""
    if position == MAX_CALLS:
        return message(
            "agent.call_limit", "Not run, nor any after it: {count} calls at a time is the limit.", count=MAX_CALLS
        )
    for call in own_turn.calls.values():
        is_same = call.requested.tool == tool_call.name and call.requested.arguments == tool_call.arguments
        if is_same and call.finished and call.finished.outcome in ("rejected", "unknown"):
            return message("agent.already_declined", "The user has already declined this very call.")
    return None


def calls_left(context: RunContext) -> int:
    """To a model, in the whole turn. Side requests count too."""
    return context.agent.limits.model_calls - len(context.turn.all(Answered)) - context.recorder.side_requests


def check_budget(context: RunContext) -> None:
    """For the whole turn, so it holds at any depth of a team."""
    limits = context.agent.limits
    answers = context.turn.all(Answered)
    advice = message("agent.ask_for_less", "Ask for less at a time, or raise the agent's limits.")
    if calls_left(context) <= 0:
        cause = message(
            "agent.model_call_limit", "The turn reached its limit of {count} model calls.", count=limits.model_calls
        )
        raise EndTurnError("limit", cause, advice)
    tokens = sum(answered.usage.prompt + answered.usage.completion for answered in answers)
    if limits.tokens and tokens >= limits.tokens:
        cause = message("agent.token_limit", "The turn reached its limit of {count:,} tokens.", count=limits.tokens)
        raise EndTurnError("limit", cause, advice)


def _fingerprint(call: Call) -> str:
    """With its result: reading a file again after changing it is no repetition."""
    result = None
    if call.finished:
        result = [call.finished.text, [passage.number for passage in call.finished.passages]]
    return json.dumps([call.requested.tool, call.arguments, result], sort_keys=True)
