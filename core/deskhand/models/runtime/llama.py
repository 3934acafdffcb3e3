"""Loading a model, and generating with it."""

import codecs
import contextlib
import ctypes
import time
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import llama_cpp
from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.models.interface import MAX_ANSWER, ChatMessage, Delta, Finish, Request, too_long
from deskhand.models.runtime.devices import start_backends
from deskhand.models.runtime.sampling import sampler
from deskhand.models.runtime.states import States, common
from deskhand.models.runtime.template import Template
from deskhand.models.runtime.values import Load, Loaded
from deskhand.models.thinking import OPEN
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Usage
from deskhand.system.child import Call
from deskhand.system.worker import usable_cores

if TYPE_CHECKING:
    from deskhand.models.runtime.vision import Piece, Projector

MIN_ANSWER = 256  # a prompt that leaves less room than this does not fit
SEND_SECONDS = 0.04  # each message wakes the window, which takes a core from the model
_NO_CALLBACK = ctypes.cast(0, llama_cpp.ggml_abort_callback)


class _Model:
    def __init__(self, load: Load) -> None:
        self.load, cores = load, usable_cores()
        start_backends()
        self.llama = llama_cpp.Llama(
            load.path,
            n_ctx=load.context,
            n_threads=cores,
            n_threads_batch=cores,
            n_gpu_layers=load.gpu_layers,
            flash_attn=True,
            verbose=False,
        )
        self.template = Template(self.llama.model)
        self.states = States(self.llama, load.path, load.cache_folder, load.cache_bytes)
        self._projector: Projector | None = None

    @contextlib.contextmanager
    def pieces(self, request: Request, prompt: str) -> Iterator[list["Piece"]]:
        if not (images := [image for sent in request.messages for image in sent.images]):
            yield [(self.template.tokens(prompt), None)]
            return
        from deskhand.models.runtime.vision import Projector

        self._projector = self._projector or Projector(
            self.llama, self.load.projector, usable_cores(), bool(self.load.gpu_layers)
        )
        with self._projector.pieces(prompt, images) as (first, *rest):
            yield [(self.template.started(first[0]), first[1]), *rest]

    def rewind(self, tokens: list[int], owner: str) -> int:
        """To the last token that the model has read and the prompt shares. Returns how many those are."""
        self.states.switch(owner, tokens)
        kept, memory = common(self.states.tokens, tokens[:-1]), llama_cpp.llama_get_memory(self.llama.ctx)
        while kept > 0 and tokens[kept] < 0 and tokens[kept - 1] == tokens[kept]:  # not into the middle of a picture
            kept -= 1
        if not llama_cpp.llama_memory_seq_rm(memory, 0, kept, -1):
            llama_cpp.llama_memory_clear(memory, False)
            kept = 0
        self.llama.n_tokens = kept
        return kept

    def read(self, request: Request, pieces: list["Piece"], tokens: list[int]) -> None:
        """All that comes before the last run of text."""
        llama = self.llama
        if request.shared:
            opening = replace(request, messages=(*request.messages[: request.shared], ChatMessage("user", "\0")))
            size = common(self.template.tokens(self.template.text(opening).partition("\0")[0]), pieces[0][0][:-1])
            if llama.n_tokens <= size and self.states.lacks_opening(tokens[:size]):
                llama.eval(tokens[llama.n_tokens : size])
                self.states.save_opening()
        end = 0
        for own, read_picture in pieces[:-1]:
            if (end := end + len(own)) > llama.n_tokens:
                read_picture() if read_picture else llama.eval(tokens[llama.n_tokens : end])


@cache
def _model(load: Load) -> _Model:
    try:
        return _Model(load)
    except ValueError as error:
        cause = message("model.not_loaded", "llama.cpp could not load {path}.", path=load.path)
        advice = message(
            "model.why_not_loaded",
            "The file may be incomplete, too new for this runtime or too large for memory. Choose another model.",
        )
        raise DeskhandError("crash", cause, advice) from error


def start(load: Load) -> Loaded:
    return Loaded(load.context, _model(load).template.takes_tools)


def save(load: Load) -> None:
    _model(load).states.save()


def forget(load: Load, conversation: str) -> None:
    _model(load).states.forget(conversation)


def generate(load: Load, request: Request) -> Iterator[Delta | Finish]:
    """With `max_tokens` 0, the prompt is only read."""
    model, cancelled = _model(load), Call.current().cancelled
    llama, prompt = model.llama, model.template.text(request)
    with model.pieces(request, prompt) as pieces:
        tokens = [token for own, _ in pieces for token in own]
        room = load.context - len(tokens)
        if room < min(MIN_ANSWER, request.max_tokens or MIN_ANSWER):
            raise too_long(
                message(
                    "model.prompt_size",
                    "it has {size} tokens, and the context holds {context}",
                    size=len(tokens),
                    context=load.context,
                )
            )
        cached, count = model.rewind(tokens, request.owner), 0
        limit = min(room - 1, MAX_ANSWER if request.max_tokens is None else request.max_tokens)
        unsent, sent = "", 0.0
        model.states.unsaved = model.states.unsaved or bool(limit)
        # Reading a prompt takes seconds, so Stop has to reach into it. Between tokens no callback is needed.
        abort = llama_cpp.ggml_abort_callback(lambda _: cancelled.is_set())
        llama_cpp.llama_set_abort_callback(llama.ctx, abort, ctypes.c_void_p())
        try:
            model.read(request, pieces, tokens)
            if not limit:
                llama.eval(tokens[llama.n_tokens :])
            elif prompt.rstrip().endswith(OPEN) and not request.shape:  # the template has opened the reasoning
                yield Delta(OPEN)
            for count, text in enumerate(_written(model, request, tokens[llama.n_tokens :]) if limit else (), 1):
                unsent += text
                if time.monotonic() - sent >= SEND_SECONDS:
                    yield Delta(unsent)
                    unsent, sent = "", time.monotonic()
                if count == limit or cancelled.is_set():
                    break
            if unsent:
                yield Delta(unsent)
        except RuntimeError as error:  # the batches that were finished stay
            if not cancelled.is_set():
                raise DeskhandError(
                    "crash",
                    message("model.runtime_failed", "llama.cpp failed: {reason}.", reason=error),
                    message("model.lower_context", "Lower the context size in Settings."),
                ) from error
        finally:
            llama_cpp.llama_set_abort_callback(llama.ctx, _NO_CALLBACK, ctypes.c_void_p())
            llama_cpp.llama_memory_seq_rm(llama_cpp.llama_get_memory(llama.ctx), 0, llama.n_tokens, -1)
    yield Finish(Usage(len(tokens), count, cached), cut_off=count == limit > 0)


def _written(model: _Model, request: Request, rest: list[int]) -> Iterator[str]:
    llama, decoder = model.llama, codecs.getincrementaldecoder("utf-8")("replace")
    llama.eval(rest)
    llama_cpp.llama_set_abort_callback(llama.ctx, _NO_CALLBACK, ctypes.c_void_p())
    with sampler(llama, request.shape) as sample:
        while not model.template.ends_turn(token := sample()):
            yield decoder.decode(model.template.piece(token))
            llama.eval([token])
