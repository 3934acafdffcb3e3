"""A prompt as tokens and pictures, and the places in it where later prompts are likely to part from it."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from deskhand.models.interface import ChatMessage, Request
from deskhand.models.runtime.outline import common
from deskhand.models.runtime.template import Template

# No real message begins with this, so a prompt that has one of these parts from the real one just there.
_ANY_QUESTION = ChatMessage("user", "\0")
_ANY_ANSWER = ChatMessage("assistant", "\0")
_ANSWER_HEADER = 8  # tokens at a prompt's end, which a template may write otherwise once the answer follows


class Picture(NamedTuple):
    positions: int
    cells: int  # of the cache
    read: Callable[[int], None]  # at that position


class Prompt(NamedTuple):
    text: str
    tokens: list[int]  # a picture's are negative stand-ins, for caches to match
    pictures: dict[int, Picture]  # by their first position

    @property
    def extra_cells(self) -> int:
        return sum(picture.cells - picture.positions for picture in self.pictures.values())


class Boundaries:
    """Each is found by writing out a prompt that may come later, so it holds for any template."""

    def __init__(self, template: Template, request: Request, prompt: Prompt) -> None:
        self._template = template
        self._request = request
        self._tokens = prompt.tokens
        self._text_tokens = template.tokens(prompt.text) if prompt.pictures else prompt.tokens

    def opening(self) -> int:
        """The length of what other chats begin with too."""
        if not self._request.shared:
            return 0
        return self._parting(*self._request.messages[: self._request.shared], _ANY_QUESTION)

    def turn(self) -> set[int]:
        """Where an edit of the question parts, the next question, and the next step after a tool."""
        messages = self._request.messages
        questions = [index for index, message in enumerate(messages) if message.role == "user"]
        if not questions or messages[-1].role == "assistant":
            return set()
        edit = self._parting(*messages[: questions[-1]], _ANY_QUESTION)
        next_question = self._parting(*messages, _ANY_ANSWER, _ANY_QUESTION)
        found = {edit, next_question}
        # Many templates drop the reasoning of a whole turn when the next question comes, but not between its steps.
        next_step = len(self._tokens) - _ANSWER_HEADER
        if next_question < next_step and self._tokens[next_step - 1] >= 0:
            found.add(next_step)
        return found - {0}

    def _parting(self, *messages: ChatMessage) -> int:
        """The number of tokens that the prompt shares with one of these messages. 0 if that is not known."""
        other = self._template.tokens(self._template.text(replace(self._request, messages=messages)))
        shared = common(self._text_tokens[:-1], other)
        if self._tokens[:shared] == self._text_tokens[:shared]:
            return shared
        # A picture comes before it, which is only a marker in the text.
        rest = self._text_tokens[shared:]
        position = len(self._tokens) - len(rest)
        if position > 0 and self._tokens[position:] == rest and self._tokens[position - 1] >= 0:
            return position
        return 0
