"""A long history of chats, for the benchmarks."""

import random

from deskhand.protocol import chat
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Answered, Asked, Ended

ANSWER = (
    "A paragraph with **bold** words and `code` in it, of an ordinary length.\n\n- one\n- two\n\n```py\nx = 1\n```\n"
)
MODEL = ModelInfo("m", "m", "m", True)


async def fill_history(engine, chats):
    """Returns a chat of 5,000 messages."""
    log, chance = engine._chat._turns.saved, random.Random(0)
    words = [f"word{number}" for number in range(20_000)] + [chr(0x4E00 + number) * 2 for number in range(2000)]
    await engine._database.read(lambda connection: connection.execute("PRAGMA synchronous = OFF"))
    for turns in [2] * chats + [2500]:
        conversation = (await log.create(chat.ChatSetup())).id
        for _ in range(turns):
            turn = await log.start_turn(conversation, Asked(" ".join(chance.choices(words, k=10))))
            await log.append(
                turn.id, Answered(" ".join(chance.choices(words, k=60)) + f"\n\n{ANSWER * 2}", MODEL), Ended("done")
            )
    return conversation
