"""A loaded model: reading a prompt with the help of its caches, and writing tokens."""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from deskhand.models.interface import Request
from deskhand.models.runtime.context import MOST_OUTPUTS, Context, LlamaError
from deskhand.models.runtime.drafting import Costs, Lookup
from deskhand.models.runtime.prompt import Boundaries, Prompt
from deskhand.models.runtime.sampling import Sample, sampler
from deskhand.models.runtime.sequence import Sequence
from deskhand.models.runtime.states import States
from deskhand.models.runtime.template import Template
from deskhand.models.runtime.values import Load
from deskhand.models.runtime.weights import load_weights, not_loaded

if TYPE_CHECKING:
    from deskhand.models.runtime.vision import Projector

USUAL_ANSWER = 256  # tokens. With room for these from the start, the context seldom grows in the middle of an answer


class Model:
    def __init__(self, load: Load) -> None:
        self._load = load
        self._weights = load_weights(load)
        try:
            self.context = Context(self._weights, load)
        except LlamaError as error:
            raise not_loaded(load) from error
        self.template = Template(self._weights)
        self.sequence = Sequence(self._weights, self.context)
        self.states = States(self.sequence, load)
        self.costs = Costs(rereads=self.sequence.recurrent)
        self._projector: Projector | None = None

    @contextlib.contextmanager
    def prompt(self, request: Request) -> Iterator[Prompt]:
        text = self.template.text(request)
        images = [image for message in request.messages for image in message.images]
        if not images:
            yield Prompt(text, self.template.tokens(text), pictures={})
            return
        from deskhand.models.runtime.vision import Projector

        if not self._projector:
            self._projector = Projector(self._load.projector, self._weights, self.context, self.template)
        with self._projector.prompt(text, images) as prompt:
            yield prompt

    def read(self, request: Request, prompt: Prompt, stop: threading.Event) -> int:
        """Leaves the logits of the prompt's last token. Returns how many tokens came from a cache."""
        sequence = self.sequence
        self.states.switch(request.owner, prompt.tokens, room=len(prompt.tokens) + prompt.extra_cells + USUAL_ANSWER)
        sequence.extra_cells = prompt.extra_cells
        cached = len(sequence.tokens)
        if request.max_tokens != 0:
            self.states.unsaved = True

        boundaries = Boundaries(self.template, request, prompt)
        opening = boundaries.opening()
        if opening >= cached and self.states.lacks_opening(prompt.tokens[:opening]):
            self._read_until(opening, prompt, stop)
            self.states.save_opening()
        if sequence.needs_checkpoints:
            turn = boundaries.turn()
            for length in sorted(turn):
                if length >= len(sequence.tokens):
                    self._read_until(length, prompt, stop)
                    sequence.checkpoint(needed=turn)
        self._read_until(len(prompt.tokens), prompt, stop)
        return cached

    def write(self, request: Request, limit: int, stop: threading.Event) -> Iterator[int]:
        """After `read`. At most `limit` tokens, without the one that ends the turn."""
        lookup = Lookup(self.sequence.tokens)
        self.costs.reconsider()
        with sampler(self._weights, self.context, request) as sample:
            new = [sample(-1)]
            while not stop.is_set():
                for token in new:
                    if self.template.ends_turn(token):
                        return
                    yield token
                    lookup.add(token)
                limit -= len(new)
                if not limit:
                    return
                draft = self.costs.best_draft(lookup.guesses(most=min(MOST_OUTPUTS, limit) - 1))
                new = self._step(new[-1], draft, sample, stop)

    def _read_until(self, end: int, prompt: Prompt, stop: threading.Event) -> None:
        sequence = self.sequence
        while len(sequence.tokens) < end:
            start = len(sequence.tokens)
            if picture := prompt.pictures.get(start):
                with sequence.adding(prompt.tokens[start : start + picture.positions], stop):
                    picture.read(start)
            else:
                text_end = min([end, *(position for position in prompt.pictures if position > start)])
                sequence.read(prompt.tokens[start:text_end], stop)

    def _step(self, token: int, draft: list[int], sample: Sample, stop: threading.Event) -> list[int]:
        """The tokens after `token`: as much of the draft as the model agrees with, and one more."""
        length = len(self.sequence.tokens)
        began = time.perf_counter()
        self.sequence.step(token, draft)
        self.costs.record(1 + len(draft), time.perf_counter() - began)

        new = [sample(0)]
        for guess in draft:
            if new[-1] != guess or self.template.ends_turn(guess):
                break
            new.append(sample(len(new)))
        self.sequence.keep(length + len(new), stop)
        return new
