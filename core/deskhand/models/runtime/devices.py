"""The processors and GPUs that this build of llama.cpp can use."""

import ctypes
import os
import re
import sys
from functools import cache

import llama_cpp
from llama_cpp._ctypes_extensions import load_shared_library
from llama_cpp._ggml import libggml_base_path

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError

_GPU = 1  # ggml's device type. An integrated one is 2, and has no memory of its own


def _library(name: str) -> ctypes.CDLL:
    """A wheel has no links, so each library's file is there several times. Only llama.cpp's own copy will do."""
    library: ctypes.CDLL = load_shared_library(name if sys.platform == "win32" else "llama", libggml_base_path)
    return library


@cache
def start_backends() -> None:
    """An installer's build has a library for each kind of processor, and the best that can run here is loaded."""
    _library("ggml").ggml_backend_load_all_from_path(os.fsencode(libggml_base_path))
    llama_cpp.llama_backend_init()


def features() -> str:
    """The instruction sets and GPU interfaces in use."""
    start_backends()
    found = re.findall(r"(\w+) (?::|= 1)", llama_cpp.llama_print_system_info().decode(errors="replace"))
    if "CPU" not in found:
        raise DeskhandError(
            "crash",
            message("model.no_cpu_library", "llama.cpp has no library for this processor."),
            message("model.reinstall", "Reinstall Deskhand, or use Ollama."),
        )
    return f"llama-cpp-python {llama_cpp.__version__}: {', '.join(found)}"


def gpus() -> list[tuple[str, int]] | None:
    """The name and free memory of each that this build can use. None if it can use no kind of GPU."""
    start_backends()
    if not llama_cpp.llama_supports_gpu_offload():
        return None
    libggml, base, found = _library("ggml"), _library("ggml-base"), []
    libggml.ggml_backend_dev_get.restype, base.ggml_backend_dev_description.restype = ctypes.c_void_p, ctypes.c_char_p
    for device in (
        ctypes.c_void_p(libggml.ggml_backend_dev_get(ctypes.c_size_t(at)))
        for at in range(libggml.ggml_backend_dev_count())
    ):
        if base.ggml_backend_dev_type(device) == _GPU:
            base.ggml_backend_dev_memory(
                device, ctypes.byref(free := ctypes.c_size_t()), ctypes.byref(ctypes.c_size_t())
            )
            found.append((base.ggml_backend_dev_description(device).decode(errors="replace"), free.value))
    return found
