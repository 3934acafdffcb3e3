"""Earlier messages in a form that the provider takes, whichever model wrote them."""

import hashlib
import re
from collections import deque
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from deskhand.models.endpoints.providers import Json
from deskhand.models.interface import ChatMessage, ToolCall
from deskhand.protocol.records import Image

IMAGE_TYPE = "image/jpeg"
NEW_ID_LENGTH = 9  # Mistral takes no other

# An answer's layout is its reasoning in the provider's own form, with a slot wherever its text or a call stood. The
# slots are filled from the message, since masking and guardrails may have changed what the model wrote.
TEXT_SLOT = "text_slot"
CALL_SLOT = "call_slot"


def with_valid_call_ids(messages: Sequence[ChatMessage], pattern: str) -> list[ChatMessage]:
    """Each id has this form, and is used once. A message's ids stay the same as the chat grows, for the cache."""
    if not pattern:
        return list(messages)
    form = re.compile(pattern)
    used: set[str] = set()
    unanswered: deque[ToolCall] = deque()  # results follow in the order of their calls
    valid = []
    for message in messages:
        calls = message.calls
        if message.role == "tool" and unanswered:
            calls = (unanswered.popleft(),)
        elif calls:
            calls = tuple(_with_free_id(call, form, used) for call in calls)
            unanswered = deque(calls)
        valid.append(replace(message, calls=calls) if calls else message)
    return valid


def _with_free_id(call: ToolCall, form: re.Pattern[str], used: set[str]) -> ToolCall:
    if call.id in used or not form.fullmatch(call.id):
        digest = hashlib.sha256(f"{len(used)} {call.id}".encode()).hexdigest()
        call = replace(call, id=digest[:NEW_ID_LENGTH])
    used.add(call.id)
    return call


def data_url(image: Image) -> str:
    return f"data:{IMAGE_TYPE};base64,{image.data}"


def state(message: ChatMessage) -> Json:
    """What this model gave with the message. Empty if another model wrote it."""
    return message.provider_state.data if message.provider_state else {}


def filled(layout: Sequence[Json], message: ChatMessage) -> Iterator[tuple[Json, str | ToolCall | None]]:
    """The answer's parts in their first order: each entry of the layout, with the text or call that belongs in it."""
    text_slots = [entry for entry in layout if entry["type"] == TEXT_SLOT]
    text_is_due = bool(message.content.strip())
    calls = deque(message.calls)
    for entry in layout:
        if entry["type"] not in (TEXT_SLOT, CALL_SLOT):
            yield entry, None
            continue
        if text_is_due and (not text_slots or entry is text_slots[-1]):  # several texts were joined into one
            yield (entry if text_slots else {}), message.content
            text_is_due = False
        if entry["type"] == CALL_SLOT and calls:
            yield entry, calls.popleft()
    if text_is_due:
        yield {}, message.content
    for call in calls:
        yield {}, call
