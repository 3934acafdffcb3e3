"""The processors and GPUs that this build of llama.cpp can use.

A graphics driver can crash or hang as soon as it is loaded. So only `gpus` loads one, and a worker that never calls it
is safe from them.
"""

import contextlib
import ctypes
import faulthandler
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import llama_cpp
from llama_cpp._ctypes_extensions import load_shared_library
from llama_cpp._ggml import libggml_base_path

from deskhand.common.messages import message
from deskhand.models.hardware import Gpu
from deskhand.models.runtime import vulkan
from deskhand.protocol.base import DeskhandError

HANG_SECONDS = 120  # for one batch, which takes a working GPU a few at most
# ggml's types of device.
_DISCRETE = 1
_INTEGRATED = 2


def _library(name: str) -> ctypes.CDLL:
    """A wheel has no links, so each library's file is there several times. Only llama.cpp's own copy will do."""
    library: ctypes.CDLL = load_shared_library(name if sys.platform == "win32" else "llama", libggml_base_path)
    return library


@cache
def start_backends() -> None:
    """Starts the processor's, unless `gpus` has started them all."""
    os.environ["GGML_DISABLE_VULKAN"] = "1"  # for a build from source that has it linked in
    ggml = _library("ggml")
    if not ggml.ggml_backend_reg_count():
        if best := _best_processor_library():
            ggml.ggml_backend_load(os.fsencode(best))
        else:
            ggml.ggml_backend_load_all_from_path(os.fsencode(libggml_base_path))
    llama_cpp.llama_backend_init()


def _best_processor_library() -> Path | None:
    """An installer's build has one for each kind of processor. Each rates itself, with 0 if it cannot run here."""
    scores = {}
    for path in libggml_base_path.glob("*ggml-cpu-*"):
        with contextlib.suppress(OSError, AttributeError):
            scores[path] = ctypes.CDLL(str(path)).ggml_backend_score()
    usable = [path for path, score in scores.items() if score > 0]
    return max(usable, key=lambda path: scores[path], default=None)


def features() -> str:
    """The instruction sets in use."""
    start_backends()
    found = re.findall(r"(\w+) (?::|= 1)", llama_cpp.llama_print_system_info().decode(errors="replace"))
    if "CPU" not in found:
        raise DeskhandError(
            "crash",
            message("model.no_cpu_library", "llama.cpp has no library for this processor."),
            message("model.reinstall", "Reinstall Deskhand, or use Ollama."),
        )
    return f"llama-cpp-python {llama_cpp.__version__}: {', '.join(found)}"


def gpus() -> list[Gpu]:
    """Those that llama.cpp gives a model to: the discrete ones, or else the integrated. Call it before all else."""
    ggml = _library("ggml")
    # A library whose own needs are missing, such as Vulkan's loader, is passed over.
    ggml.ggml_backend_load_all_from_path(os.fsencode(libggml_base_path))
    ggml.ggml_backend_dev_get.restype = ctypes.c_void_p
    discrete = []
    integrated = []
    for index in range(ggml.ggml_backend_dev_count()):
        device = ctypes.c_void_p(ggml.ggml_backend_dev_get(ctypes.c_size_t(index)))
        kind = _library("ggml-base").ggml_backend_dev_type(device)
        if kind == _DISCRETE:
            discrete.append(_describe(device, integrated=False))
        elif kind == _INTEGRATED:
            integrated.append(_describe(device, integrated=True))
    return discrete or integrated


def _describe(device: ctypes.c_void_p, *, integrated: bool) -> Gpu:
    base = _library("ggml-base")
    base.ggml_backend_dev_name.restype = ctypes.c_char_p
    base.ggml_backend_dev_description.restype = ctypes.c_char_p
    free = ctypes.c_size_t()
    total = ctypes.c_size_t()
    base.ggml_backend_dev_memory(device, ctypes.byref(free), ctypes.byref(total))

    interface = base.ggml_backend_dev_name(device).decode()  # such as Vulkan0
    software = [interface, llama_cpp.__version__]
    if interface.startswith("Vulkan"):
        software += vulkan.driver_versions()
    return Gpu(
        name=base.ggml_backend_dev_description(device).decode(errors="replace"),
        free_memory=free.value,
        integrated=integrated,
        software=" ".join(software),
    )


@contextlib.contextmanager
def watchdog(*, on_gpu: bool) -> Iterator[None]:
    """Ends the worker if a GPU hangs in this block, so that the hang is handled as a crash. Nothing else stops it."""
    if not on_gpu or sys.platform == "darwin":
        yield
        return
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
