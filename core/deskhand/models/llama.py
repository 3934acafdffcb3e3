"""Runs in a worker: llama.cpp itself."""

import codecs
import ctypes
import json
import re
from collections.abc import Iterator
from functools import cache

import llama_cpp
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter
from llama_cpp.llama_grammar import LlamaGrammar

from deskhand.models.interface import MAX_ANSWER, Delta, Finish, Request, too_long
from deskhand.models.thinking import OPEN
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Usage
from deskhand.system.child import Call
from deskhand.system.worker import usable_cores

MIN_ANSWER = 256  # a prompt that leaves less room than this does not fit
_NO_CALLBACK = ctypes.cast(0, llama_cpp.ggml_abort_callback)


class _Model:
    def __init__(self, path: str, context: int) -> None:
        cores = usable_cores()
        self.llama = llama_cpp.Llama(
            path, n_ctx=context, n_threads=cores, n_threads_batch=cores, n_gpu_layers=-1, verbose=False
        )
        metadata = self.llama.metadata
        trained = metadata.get(f"{metadata.get('general.architecture')}.context_length", context)
        self.context = min(context, int(trained))
        self.vocabulary = llama_cpp.llama_model_get_vocab(self.llama.model)
        self.template = Jinja2ChatFormatter(
            metadata.get("tokenizer.chat_template", CHATML_CHAT_TEMPLATE),
            eos_token=self._token_text(self.llama.token_eos()),
            bos_token=self._token_text(self.llama.token_bos()) if self._adds_bos() else "",
        )
        controls = [
            re.escape(self._token_text(token))
            for token in range(self.llama.n_vocab())
            if llama_cpp.llama_vocab_is_control(self.vocabulary, token)
        ]
        self._controls = re.compile("|".join(filter(None, controls)) or "(?!)")

    def _adds_bos(self) -> bool:
        return bool(llama_cpp.llama_vocab_get_add_bos(self.vocabulary))

    def _token_text(self, token: int) -> str:
        return self.llama.detokenize([token], special=True).decode(errors="replace") if token >= 0 else ""

    def prompt(self, request: Request) -> str:
        # A control token spelled out in a message would start a new role: a zero-width space keeps it text.
        messages = [
            {"role": item.role, "content": self._controls.sub(lambda m: f"{m[0][0]}\u200b{m[0][1:]}", item.content)}
            for item in request.messages
        ]
        try:
            return self.template(messages=messages, enable_thinking=request.think).prompt  # type: ignore[arg-type]
        except ValueError:  # some templates refuse a system message
            system, first, *rest = messages
            first["content"] = f"{system['content']}\n\n{first['content']}"
            return self.template(messages=[first, *rest]).prompt  # type: ignore[list-item]

    def tokens(self, prompt: str) -> list[int]:
        tokens = self.llama.tokenize(prompt.encode(), add_bos=False, special=True)
        start = self.llama.token_bos()
        return [start, *tokens] if self._adds_bos() and tokens[:1] != [start] else tokens


@cache
def _load(path: str, context: int) -> _Model:
    try:
        return _Model(path, context)
    except ValueError as error:
        advice = "The file may be incomplete, too new for this runtime or too large for memory. Choose another model."
        raise DeskhandError("crash", f"llama.cpp could not load {path}.", advice) from error


def load(path: str, context: int) -> int:
    """Returns the context size in effect."""
    return _load(path, context).context


def knows_tools(path: str, context: int) -> bool:
    return "<tool_call>" in _load(path, context).template.template


def generate(path: str, context: int, request: Request) -> Iterator[Delta | Finish]:
    model, cancelled = _load(path, context), Call.current().cancelled
    llama, prompt = model.llama, model.prompt(request)
    tokens = model.tokens(prompt)
    room = model.context - len(tokens)
    if room < min(MIN_ANSWER, request.max_tokens or MIN_ANSWER):
        raise too_long(f"it has {len(tokens)} tokens, and the context holds {model.context}")
    cached = llama.longest_token_prefix(llama.input_ids[: llama.n_tokens].tolist(), tokens)
    if prompt.rstrip().endswith(OPEN) and not request.shape:  # the template has opened the reasoning for the model
        yield Delta(OPEN)
    # Reading a prompt takes seconds, so Stop has to reach into it. Between tokens no callback is needed.
    abort = llama_cpp.ggml_abort_callback(lambda _: cancelled.is_set())
    llama_cpp.llama_set_abort_callback(llama.ctx, abort, ctypes.c_void_p())
    decoder, count = codecs.getincrementaldecoder("utf-8")("replace"), 0
    limit = min(room - 1, request.max_tokens or MAX_ANSWER)
    grammar = LlamaGrammar.from_json_schema(json.dumps(request.shape)) if request.shape else None
    try:
        for token in llama.generate(tokens, temp=0 if grammar else 0.6, top_p=0.9, repeat_penalty=1.1, grammar=grammar):
            if count == 0:
                llama_cpp.llama_set_abort_callback(llama.ctx, _NO_CALLBACK, ctypes.c_void_p())
            if llama_cpp.llama_vocab_is_eog(model.vocabulary, token):
                break
            count += 1
            yield Delta(decoder.decode(llama.detokenize([token])))
            if count == limit:
                break
    except RuntimeError:
        llama.reset()
        if not cancelled.is_set():
            raise
    finally:
        llama_cpp.llama_set_abort_callback(llama.ctx, _NO_CALLBACK, ctypes.c_void_p())
    yield Finish(Usage(len(tokens), count, cached), cut_off=count == limit)
