"""A small model that has read of tools calls one for anything, unless it is reminded that it need not."""

import itertools

from msgspec.structs import replace

from deskhand.models.interface import ChatMessage
from deskhand.system import resources


def with_reminders(messages: list[ChatMessage]) -> list[ChatMessage]:
    """After each question, and after the results of each step. The model stays free to call or not.

    An order gets none, as the model would then ignore it. Nor does an error, or it would make up the result.
    """
    reminded = []
    own_words = ""
    for message, following in itertools.zip_longest(messages, messages[1:]):
        if message.role == "user":
            own_words = message.content.rpartition("</passages>")[2]
            if not message.is_order:
                reminder = resources.phrase("prefer_words", like=own_words)
                message = replace(message, content=f"{message.content}\n\n{reminder}")
        reminded.append(message)
        ends_step = message.role == "tool" and not (following and following.role == "tool")
        if ends_step and not message.failed:
            reminded.append(ChatMessage("user", resources.phrase("use_result", like=own_words)))
    return reminded
