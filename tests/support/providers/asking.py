"""Short ways to ask a back end."""

from dataclasses import dataclass

from deskhand.models.interface import ChatMessage, Finish, Request


@dataclass
class Answer:
    text: str
    reasoning: str
    finish: Finish

    @property
    def notes(self):
        return " ".join(str(note) for note in self.finish.notes)


async def ask(backend, *messages, **options):
    """A text stands for a message of the user's."""
    messages = [ChatMessage("user", one) if isinstance(one, str) else one for one in messages or ["Hello"]]
    *deltas, finish = [part async for part in backend.stream(Request(tuple(messages), **options))]
    return Answer("".join(part.text for part in deltas), "".join(part.reasoning for part in deltas), finish)
