"""llama.cpp's context: the cache of one sequence of tokens, and the means to compute the next."""

import contextlib
import ctypes
import math
import os
import threading
from collections.abc import Iterator
from pathlib import Path

import llama_cpp

from deskhand.models.fit import BATCH
from deskhand.models.runtime.devices import watchdog
from deskhand.models.runtime.values import Load
from deskhand.models.runtime.weights import metadata
from deskhand.system.worker import usable_cores

MOST_OUTPUTS = 16  # tokens of one batch that may each have logits
GROWTH_STEP = 1024  # cells
# Growing needs a copy of the cache for a moment. The last step comes early, while that copy is still small.
WHOLE_BEYOND = 0.4
_SEQUENCE = 0
_NO_CALLBACK = ctypes.cast(0, llama_cpp.ggml_abort_callback)


class LlamaError(Exception):
    """llama.cpp failed, or was stopped."""


class Context:
    """llama.cpp fills its whole cache with zeros at once, so on the processor it starts small and grows with a chat."""

    def __init__(self, model: llama_cpp.llama_model_p, load: Load) -> None:
        self.on_gpu = bool(load.gpu_layers)
        self._model = model
        self._limit = load.context
        self._batch = llama_cpp.llama_batch_init(BATCH, 0, 1)
        self._pointer: llama_cpp.llama_context_p | None = None
        self._capacity = 0
        self._first_capacity = self._capacity_for(self._limit if self.on_gpu else _least_cells(model, self._limit))
        self._open(self._first_capacity)

    @property
    def pointer(self) -> llama_cpp.llama_context_p:
        """It changes when the context grows."""
        if not self._pointer:  # growing has failed
            self._open(self._first_capacity)
        assert self._pointer
        return self._pointer

    def reserve(self, cells: int) -> None:
        """Makes room for that many tokens. If it fails, the context is empty."""
        if min(cells, self._limit) <= self._capacity:
            return
        state = self.state()
        llama_cpp.llama_free(self.pointer)
        self._open(self._capacity_for(cells))
        if not self.restore(state):
            raise LlamaError("the cache could not be moved to a larger context")

    def decode(self, tokens: list[int], position: int, *, outputs: int) -> None:
        """Reads at most BATCH tokens. The last `outputs` of them get logits."""
        batch = self._batch
        batch.n_tokens = len(tokens)
        for index, token in enumerate(tokens):
            batch.token[index] = token
            batch.pos[index] = position + index
            batch.n_seq_id[index] = 1
            batch.seq_id[index][0] = _SEQUENCE
            batch.logits[index] = index >= len(tokens) - outputs
        with watchdog(on_gpu=self.on_gpu):
            if status := llama_cpp.llama_decode(self.pointer, batch):
                raise LlamaError(f"decoding ended with status {status}")
            llama_cpp.llama_synchronize(self.pointer)  # a GPU would still be at work

    @contextlib.contextmanager
    def stopping_at(self, stop: threading.Event) -> Iterator[None]:
        """Lets `stop` end a decode in its middle. The context must not grow meanwhile."""
        callback = llama_cpp.ggml_abort_callback(lambda _: stop.is_set())
        llama_cpp.llama_set_abort_callback(self.pointer, callback, ctypes.c_void_p())
        try:
            yield
        finally:
            llama_cpp.llama_set_abort_callback(self.pointer, _NO_CALLBACK, ctypes.c_void_p())

    def oldest_position(self) -> int:
        """Of those that every layer still has."""
        return int(llama_cpp.llama_memory_seq_pos_min(self._memory, _SEQUENCE))

    def cut(self, length: int) -> bool:
        """Drops all later positions, if the model can."""
        return bool(llama_cpp.llama_memory_seq_rm(self._memory, _SEQUENCE, length, -1))

    def clear(self, *, wipe: bool = False) -> None:
        llama_cpp.llama_memory_clear(self._memory, wipe)

    def state_size(self, *, partial: bool = False) -> int:
        return int(llama_cpp.llama_state_seq_get_size_ext(self.pointer, _SEQUENCE, _flags(partial)))

    def state(self, *, partial: bool = False) -> bytearray:
        """A `partial` state has only the layers that cannot be cut: the recurrent and the sliding-window ones."""
        state = bytearray(self.state_size(partial=partial))
        llama_cpp.llama_state_seq_get_data_ext(self.pointer, _array(state), len(state), _SEQUENCE, _flags(partial))
        return state

    def restore(self, state: bytearray, *, partial: bool = False) -> bool:
        flags = _flags(partial)
        return bool(llama_cpp.llama_state_seq_set_data_ext(self.pointer, _array(state), len(state), _SEQUENCE, flags))

    def save_file(self, path: Path) -> bool:
        """The state alone, without its tokens. llama.cpp writes it layer by layer, so no copy is needed."""
        no_tokens = (llama_cpp.llama_token * 1)()
        return bool(llama_cpp.llama_state_seq_save_file(self.pointer, os.fsencode(path), _SEQUENCE, no_tokens, 0))

    def load_file(self, path: Path) -> bool:
        """Anything after the state is ignored."""
        no_tokens = (llama_cpp.llama_token * 1)()
        count = ctypes.byref(ctypes.c_size_t())
        return bool(
            llama_cpp.llama_state_seq_load_file(self.pointer, os.fsencode(path), _SEQUENCE, no_tokens, 0, count)
        )

    @property
    def _memory(self) -> llama_cpp.llama_memory_t:
        memory: llama_cpp.llama_memory_t = llama_cpp.llama_get_memory(self.pointer)
        return memory

    def _capacity_for(self, cells: int) -> int:
        wanted = max(cells, 1.5 * self._capacity)
        capacity = GROWTH_STEP * math.ceil(wanted / GROWTH_STEP)
        return self._limit if capacity > WHOLE_BEYOND * self._limit else capacity

    def _open(self, capacity: int) -> None:
        options = llama_cpp.llama_context_default_params()
        options.n_ctx = capacity
        options.n_batch = BATCH
        options.n_ubatch = BATCH
        options.n_outputs_max = MOST_OUTPUTS
        options.n_threads = usable_cores()
        options.n_threads_batch = usable_cores()
        options.swa_full = False  # a sliding-window layer keeps little more than its window
        options.offload_kqv = self.on_gpu
        options.op_offload = self.on_gpu
        self._pointer = llama_cpp.llama_init_from_model(self._model, options)
        if not self._pointer:
            self._capacity = 0
            raise LlamaError(f"there is no room for a context of {capacity} tokens")
        self._capacity = capacity


def _least_cells(model: llama_cpp.llama_model_p, limit: int) -> int:
    """With LongRoPE, as in Phi, a context beyond the original size encodes positions otherwise. It must start so."""
    scaling = f"{metadata(model, 'general.architecture')}.rope.scaling"
    original = int(metadata(model, f"{scaling}.original_context_length") or limit)
    if original < limit and metadata(model, f"{scaling}.type") != "yarn":
        return original + 1
    return 1


def _flags(partial: bool) -> int:
    return llama_cpp.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY if partial else llama_cpp.LLAMA_STATE_SEQ_FLAGS_NONE


def _array(data: bytearray) -> "ctypes.Array[ctypes.c_uint8]":
    return (ctypes.c_uint8 * len(data)).from_buffer(data)
