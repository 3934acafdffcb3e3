"""Choosing the next token: as the model's file recommends, or by a grammar."""

import contextlib
import ctypes
import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import llama_cpp
from llama_cpp.llama_grammar import json_schema_to_gbnf
from msgspec.structs import fields, replace

from deskhand.common.messages import message
from deskhand.models.interface import MAX_ANSWER, Request
from deskhand.models.runtime.context import Context
from deskhand.models.runtime.weights import metadata
from deskhand.protocol.base import DeskhandError, Value

Sample = Callable[[int], int]  # from the logits of the token with that index in the last batch
_RANDOM_SEED = llama_cpp.LLAMA_DEFAULT_SEED
_MIROSTAT_CANDIDATES = 100
_LARGEST = 1 << 20  # of any setting; the file is not ours
_OTHER_NAMES = {"temp": "temperature", "nucleus": "topp"}


class Sampling(Value):
    """The `general.sampling` keys of a GGUF file, with llama.cpp's defaults."""

    sequence: str = "penalties;top_k;top_p;min_p;xtc;temperature"
    top_k: int = 40
    top_p: float = 0.95
    min_p: float = 0.05
    xtc_probability: float = 0.0
    xtc_threshold: float = 0.1
    temp: float = 0.8
    penalty_last_n: int = 64
    penalty_repeat: float = 1.0
    mirostat: int = 0
    mirostat_tau: float = 5.0
    mirostat_eta: float = 0.1


def recommended(model: llama_cpp.llama_model_p) -> Sampling:
    """A value that makes no sense is left at its default."""
    found = {}
    for field in fields(Sampling):
        text = metadata(model, f"general.sampling.{field.name}")
        if text is None:
            continue
        with contextlib.suppress(ValueError):
            value = field.type(text)
            if _makes_sense(field.name, value):
                found[field.name] = value
    return Sampling(**found)


def _makes_sense(name: str, value: str | float) -> bool:
    if isinstance(value, str):
        return True
    if name == "penalty_repeat" and value <= 0:  # logits are divided by it
        return False
    return math.isfinite(value) and abs(value) <= _LARGEST


@contextlib.contextmanager
def sampler(model: llama_cpp.llama_model_p, context: Context, request: Request) -> Iterator[Sample]:
    vocabulary = llama_cpp.llama_model_get_vocab(model)
    assert vocabulary
    with contextlib.ExitStack() as cleanup:
        if request.shape:
            yield _constrained(vocabulary, context, request.shape, cleanup)
            return
        sampling = recommended(model)
        if request.temperature is not None:
            sampling = replace(sampling, temp=request.temperature)
        chain = _chain(_steps(sampling, llama_cpp.llama_vocab_n_tokens(vocabulary)), cleanup)
        yield lambda index: llama_cpp.llama_sampler_sample(chain, context.pointer, index)


def _steps(sampling: Sampling, vocabulary_size: int) -> list[Any]:
    temperature = partial(llama_cpp.llama_sampler_init_temp, sampling.temp)
    target = (_RANDOM_SEED, sampling.mirostat_tau, sampling.mirostat_eta)
    if sampling.mirostat == 1:
        return [temperature(), llama_cpp.llama_sampler_init_mirostat(vocabulary_size, *target, _MIROSTAT_CANDIDATES)]
    if sampling.mirostat == 2:
        return [temperature(), llama_cpp.llama_sampler_init_mirostat_v2(*target)]

    window = sampling.penalty_last_n if sampling.penalty_last_n >= 0 else MAX_ANSWER  # -1 means all
    # llama.cpp's other steps do nothing at their defaults, and a file has no keys to change those.
    makers: dict[str, Callable[[], Any]] = {
        "penalties": partial(
            llama_cpp.llama_sampler_init_penalties, vocabulary_size, window, sampling.penalty_repeat, 0, 0
        ),
        "topk": partial(llama_cpp.llama_sampler_init_top_k, sampling.top_k),
        "topp": partial(llama_cpp.llama_sampler_init_top_p, sampling.top_p, 1),
        "minp": partial(llama_cpp.llama_sampler_init_min_p, sampling.min_p, 1),
        "xtc": partial(
            llama_cpp.llama_sampler_init_xtc, sampling.xtc_probability, sampling.xtc_threshold, 1, _RANDOM_SEED
        ),
        "temperature": temperature,
    }
    names = [_plain_name(name) for name in sampling.sequence.split(";")]
    if "temperature" not in names:  # or the user's own would do nothing
        names.append("temperature")
    return [*(makers[name]() for name in names if name in makers), llama_cpp.llama_sampler_init_dist(_RANDOM_SEED)]


def _plain_name(name: str) -> str:
    letters = "".join(filter(str.isalpha, name.lower()))
    return _OTHER_NAMES.get(letters, letters)


def _constrained(vocabulary: Any, context: Context, shape: dict[str, Any], cleanup: contextlib.ExitStack) -> Sample:
    """The likeliest token that the schema allows. A grammar is slow over a whole vocabulary, so one is tried first."""
    rules = json_schema_to_gbnf(json.dumps(shape))
    grammar = llama_cpp.llama_sampler_init_grammar(vocabulary, rules.encode(), b"root")
    if not grammar:
        raise DeskhandError("input", message("model.no_grammar", "The built-in runtime cannot follow this schema."))
    likeliest = _chain([llama_cpp.llama_sampler_init_greedy()], cleanup)
    likeliest_allowed = _chain([grammar, llama_cpp.llama_sampler_init_greedy()], cleanup)

    def sample(index: int) -> int:
        token: int = llama_cpp.llama_sampler_sample(likeliest, context.pointer, index)
        if not _allows(grammar, token):
            return int(llama_cpp.llama_sampler_sample(likeliest_allowed, context.pointer, index))
        llama_cpp.llama_sampler_accept(grammar, token)
        return token

    return sample


def _allows(grammar: Any, token: int) -> bool:
    candidate = llama_cpp.llama_token_data(token, 0, 0)
    candidates = llama_cpp.llama_token_data_array(ctypes.pointer(candidate), 1, -1, False)
    llama_cpp.llama_sampler_apply(grammar, ctypes.pointer(candidates))
    return math.isfinite(candidate.logit)


def _chain(steps: list[Any], cleanup: contextlib.ExitStack) -> Any:
    chain = llama_cpp.llama_sampler_chain_init(llama_cpp.llama_sampler_chain_default_params())
    cleanup.callback(llama_cpp.llama_sampler_free, chain)  # which frees its steps too
    for step in steps:
        llama_cpp.llama_sampler_chain_add(chain, step)
    return chain
