"""Turns as the engine stores them after the check, for testing what shows and exports them."""

from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Hit
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Answered, Asked, Ended, Passage, Planned, Retrieved
from deskhand.protocol.statements import Statement

MODEL = ModelInfo("scripted", "scripted", "Cloud", local=True)


def passage(number, body, path="/documents/lease.pdf", page=None):
    return Passage(number, Hit(str(path), page, body, score=1))


def statement(answer, part, support, *quotes, **more):
    """The statement that is this `part` of the answer."""
    start = answer.index(part)
    text = part.split(" [")[0]
    return Statement(text, support, start=start, end=start + len(part), quotes=quotes, **more)


def turn(answer, *statements, passages=(), found=True, asked=None, retrieved=None, searched="", number=1):
    asked = asked or Asked("What does it say?")
    cited = tuple(passage for passage in passages if f"[{passage.number}]" in answer)
    records = (
        asked,
        Planned("passages", searched or asked.text),
        retrieved or Retrieved(tuple(passages)),
        Answered(answer, MODEL, citations=cited, statements=statements, found=found),
        Ended("done"),
    )
    return Turn(number, "chat", records)
