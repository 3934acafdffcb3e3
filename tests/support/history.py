"""A long history of chats, for the benchmarks."""

import random

from deskhand.protocol import chat
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Answered, Asked, Ended

ANSWER = (
    "A paragraph with **bold** words and `code` in it, of an ordinary length.\n\n- one\n- two\n\n```py\nx = 1\n```\n"
)
MODEL = ModelInfo(id="m", name="m", provider="m", local=True)
WORDS = [f"word{number}" for number in range(20_000)] + [chr(ord("一") + number) * 2 for number in range(2000)]


async def fill_history(engine, chats):
    """Adds some short chats, and then one of 5,000 messages, whose id it returns."""
    log = engine._chat._turns.saved
    chance = random.Random(0)
    await engine._database.rows("PRAGMA synchronous = OFF")
    for _ in range(chats):
        await _add_chat(log, chance, turns=2)
    return await _add_chat(log, chance, turns=2500)


async def _add_chat(log, chance, turns):
    conversation = await log.create(chat.ChatSetup())
    for _ in range(turns):
        question = " ".join(chance.choices(WORDS, k=10))
        answer = " ".join(chance.choices(WORDS, k=60)) + f"\n\n{ANSWER * 2}"
        turn = await log.start_turn(conversation.id, Asked(question))
        await log.append(turn.id, Answered(answer, MODEL), Ended("done"))
    return conversation.id
