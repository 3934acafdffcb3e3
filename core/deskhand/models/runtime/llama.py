"""What the built-in back end asks of its worker."""

import codecs
import contextlib
import statistics
import threading
import time
from collections.abc import Iterator
from functools import cache

from deskhand.common.messages import message
from deskhand.models.interface import MAX_ANSWER, Delta, Finish, Request, too_long
from deskhand.models.runtime.context import LlamaError
from deskhand.models.runtime.model import Model
from deskhand.models.runtime.prompt import Prompt
from deskhand.models.runtime.values import Load, Loaded, Speed
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Usage
from deskhand.system.child import Call

MIN_ANSWER = 256  # a prompt that leaves less room than this does not fit
SEND_SECONDS = 0.04  # each message wakes the window, which takes a core from the model
MEASURED_READING = 64  # tokens
MEASURED_WRITING = 8
MEASURING_SECONDS = 0.5  # for writing; a slow model gets fewer tokens


@cache
def _model(load: Load) -> Model:
    return Model(load)


def start(load: Load) -> Loaded:
    return Loaded(load.context, _model(load).template.takes_tools)


def save(load: Load) -> None:
    _model(load).states.save()


def forget(load: Load, conversation: str) -> None:
    _model(load).states.forget(conversation)


def measure(load: Load) -> Speed:
    """How fast the model reads a short prompt, and writes. A chat that it held is saved first."""
    model = _model(load)
    never = threading.Event()
    with _explaining_failure(never):
        model.states.switch("", [], room=MEASURED_READING + MEASURED_WRITING)
        if load.gpu_layers:  # a GPU compiles its programs when it first needs them
            _timed(model, never)
        return _timed(model, never)


def generate(load: Load, request: Request) -> Iterator[Delta | Finish]:
    """With `max_tokens` 0, the prompt is only read."""
    stop = Call.current().cancelled
    model = _model(load)
    with _explaining_failure(stop), model.prompt(request) as prompt:
        limit = _answer_limit(request, len(prompt.tokens) + prompt.extra_cells, load.context)
        cached = model.read(request, prompt, stop)
        if limit:
            yield from _answer(model, request, prompt, limit=limit, cached=cached, stop=stop)
        else:
            yield Finish(Usage(prompt=len(prompt.tokens), cached=cached))


def _answer_limit(request: Request, size: int, context: int) -> int:
    room = context - size
    if room < min(MIN_ANSWER, request.max_tokens or MIN_ANSWER):
        raise too_long(
            message(
                "model.prompt_size", "it has {size} tokens, and the context holds {context}", size=size, context=context
            )
        )
    return min(room, MAX_ANSWER if request.max_tokens is None else request.max_tokens)


def _answer(
    model: Model, request: Request, prompt: Prompt, *, limit: int, cached: int, stop: threading.Event
) -> Iterator[Delta | Finish]:
    parser = model.template.parser(request, prompt.text)
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    count = 0
    unsent = Delta()
    sent_at = 0.0
    for token in model.write(request, limit, stop):
        count += 1
        unsent = _joined(unsent, parser.feed(decoder.decode(model.template.piece(token))))
        if parser.done:
            break
        if unsent != Delta() and time.monotonic() - sent_at >= SEND_SECONDS:
            yield unsent
            unsent = Delta()
            sent_at = time.monotonic()
    rest, calls = parser.finish()
    unsent = _joined(unsent, rest)
    if unsent != Delta():
        yield unsent
    usage = Usage(prompt=len(prompt.tokens), completion=count, cached=cached)
    yield Finish(usage, cut_off=count == limit and not parser.done, calls=calls)


def _joined(first: Delta, second: Delta) -> Delta:
    return Delta(text=first.text + second.text, reasoning=first.reasoning + second.reasoning)


def _timed(model: Model, stop: threading.Event) -> Speed:
    sequence = model.sequence
    try:
        began = time.perf_counter()
        sequence.read(list(range(MEASURED_READING)), stop)
        read_at = time.perf_counter()
        seconds: list[float] = []
        while len(seconds) < MEASURED_WRITING and sum(seconds) < MEASURING_SECONDS:
            step_began = time.perf_counter()
            sequence.step(len(seconds), draft=[])
            seconds.append(time.perf_counter() - step_began)
    finally:
        sequence.clear()
    return Speed(reading=MEASURED_READING / (read_at - began), writing=1 / statistics.median(seconds))


@contextlib.contextmanager
def _explaining_failure(stop: threading.Event) -> Iterator[None]:
    """After a stop, llama.cpp's failure is no news."""
    try:
        yield
    except LlamaError as error:
        if not stop.is_set():
            cause = message("model.runtime_failed", "llama.cpp failed: {reason}.", reason=error)
            advice = message("model.lower_context", "Lower the context size in Settings.")
            raise DeskhandError("crash", cause, advice) from error
