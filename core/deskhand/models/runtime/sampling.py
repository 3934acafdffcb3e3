"""Choosing the next token. Penalties and grammars are slow over a whole vocabulary, so they see only the likeliest."""

import contextlib
import ctypes
import json
from collections.abc import Callable, Iterator
from typing import Any

import llama_cpp
from llama_cpp.llama_grammar import json_schema_to_gbnf

TOP_K, TOP_P, TEMPERATURE, REPEAT_PENALTY, REPEAT_WINDOW = 40, 0.9, 0.6, 1.1, 64


@contextlib.contextmanager
def sampler(llama: llama_cpp.Llama, shape: dict[str, Any] | None) -> Iterator[Callable[[], int]]:
    """With a `shape`, the likeliest token that its grammar allows."""
    with contextlib.ExitStack() as owned:

        def chain(*steps: Any) -> Any:
            made = llama_cpp.llama_sampler_chain_init(llama_cpp.llama_sampler_chain_default_params())
            owned.callback(llama_cpp.llama_sampler_free, made)
            for step in steps:
                llama_cpp.llama_sampler_chain_add(made, step)
            return made

        if not shape:
            free = chain(
                llama_cpp.llama_sampler_init_top_k(TOP_K),
                llama_cpp.llama_sampler_init_penalties(llama.n_vocab(), REPEAT_WINDOW, REPEAT_PENALTY, 0, 0),
                llama_cpp.llama_sampler_init_top_p(TOP_P, 1),
                llama_cpp.llama_sampler_init_temp(TEMPERATURE),
                llama_cpp.llama_sampler_init_dist(llama_cpp.LLAMA_DEFAULT_SEED),  # which means a random one
            )
            yield lambda: llama_cpp.llama_sampler_sample(free, llama.ctx, -1)
            return
        rules, vocabulary = json_schema_to_gbnf(json.dumps(shape)), llama_cpp.llama_model_get_vocab(llama.model)
        if not (grammar := llama_cpp.llama_sampler_init_grammar(vocabulary, rules.encode(), b"root")):
            raise RuntimeError("the tool's schema gives no valid grammar")
        likeliest, allowed = (
            chain(llama_cpp.llama_sampler_init_greedy()),
            chain(grammar, llama_cpp.llama_sampler_init_greedy()),
        )

        def constrained() -> int:
            token: int = llama_cpp.llama_sampler_sample(likeliest, llama.ctx, -1)
            only = llama_cpp.llama_token_data(token, 0, 0)
            llama_cpp.llama_sampler_apply(
                grammar, ctypes.pointer(llama_cpp.llama_token_data_array(ctypes.pointer(only), 1, -1, False))
            )
            if only.logit < 0:
                return int(llama_cpp.llama_sampler_sample(allowed, llama.ctx, -1))
            llama_cpp.llama_sampler_accept(grammar, token)
            return token

        yield constrained
