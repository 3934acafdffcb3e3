"""Loading a model's file into llama.cpp."""

import ctypes
import logging
import os

import llama_cpp

from deskhand.common.messages import message
from deskhand.models.runtime.devices import start_backends
from deskhand.models.runtime.values import Load
from deskhand.protocol.base import DeskhandError

_NO_DEVICES = (ctypes.c_void_p * 1)(None)  # a list that ends at once. Without a list, llama.cpp takes every GPU
_LONGEST_SETTING = 512  # bytes


def load_weights(load: Load) -> llama_cpp.llama_model_p:
    logging.getLogger("llama-cpp-python").setLevel(logging.ERROR)
    start_backends()
    options = llama_cpp.llama_model_default_params()
    options.n_gpu_layers = load.gpu_layers
    if not load.gpu_layers:
        options.devices = ctypes.addressof(_NO_DEVICES)
        # llama.cpp rearranges most weights for the processor. A mapped file would stay in memory beside that copy.
        options.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
    model: llama_cpp.llama_model_p | None = llama_cpp.llama_model_load_from_file(os.fsencode(load.path), options)
    if not model:
        raise not_loaded(load)
    return model


def not_loaded(load: Load) -> DeskhandError:
    cause = message("model.not_loaded", "llama.cpp could not load {path}.", path=load.path)
    advice = message(
        "model.why_not_loaded",
        "The file may be incomplete, too new for this runtime or too large for memory. Choose another model.",
    )
    return DeskhandError("crash", cause, advice)


def metadata(model: llama_cpp.llama_model_p, key: str) -> str | None:
    """A short value from the file's header."""
    buffer = ctypes.create_string_buffer(_LONGEST_SETTING)
    if llama_cpp.llama_model_meta_val_str(model, key.encode(), buffer, len(buffer)) <= 0:
        return None
    return buffer.value.decode(errors="replace")
