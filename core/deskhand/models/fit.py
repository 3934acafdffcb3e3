"""How much memory a model needs, and whether this computer has it."""

import math
from typing import Literal

from deskhand.models.gguf import Shape
from deskhand.protocol.model_store import Fit, Hardware

RUNTIME_BYTES = 100 << 20  # Python, llama.cpp and a vocabulary
BATCH = 512  # tokens that can be read at a time
CPU_BATCH = 256  # of text. Stop is noticed between the operations of a batch, so on a processor they must be short
CELL_BLOCK = 256  # llama.cpp rounds a cache up to these
TURN_CHECKPOINTS = 3  # copies of the sliding-window and recurrent layers, which the runtime goes back to
ALL_LAYERS = -1

# Shares of the memory. The rest is the system's, the library's and other programs'.
COMFORTABLE = 0.55
POSSIBLE = 0.8
GPU_SHARE = 0.9


def estimate(shape: Shape, context: int, machine: Hardware) -> Fit:
    """For a chat that fills the context. On the processor, a shorter one takes less."""
    cache = _cache_bytes(shape, context)
    checkpoints = TURN_CHECKPOINTS * (shape.window_cache_per_token * min(shape.window, context) + shape.recurrent_bytes)
    batch = BATCH if machine.offloads else CPU_BATCH
    activations = 4 * batch * (4 * shape.width + 3 * shape.feed_forward)  # at 32 bits
    attention_mask = 6 * batch * context  # at 32 bits, and again at 16
    total = shape.weights + cache + checkpoints + activations + attention_mask + RUNTIME_BYTES
    return Fit(weights_bytes=shape.weights, cache_bytes=cache, total_bytes=total, verdict=_verdict(total, machine))


def fits_on_gpu(needed: Fit, machine: Hardware) -> bool:
    shares_memory = not machine.gpu_memory
    return machine.offloads and (shares_memory or needed.total_bytes <= GPU_SHARE * machine.gpu_memory)


def gpu_layers(shape: Shape, needed: Fit, machine: Hardware) -> int:
    if not machine.offloads:
        return 0
    if fits_on_gpu(needed, machine):
        return ALL_LAYERS
    return int(shape.layers * GPU_SHARE * machine.gpu_memory / needed.total_bytes)


def _cache_bytes(shape: Shape, context: int) -> int:
    window_cells = min(context, CELL_BLOCK * math.ceil((shape.window + BATCH) / CELL_BLOCK))
    return shape.cache_per_token * context + shape.window_cache_per_token * window_cells + shape.recurrent_bytes


def _verdict(total: int, machine: Hardware) -> Literal["fits", "tight", "too_large"]:
    on_gpu = GPU_SHARE * machine.gpu_memory
    if total <= COMFORTABLE * machine.memory + on_gpu:
        return "fits"
    if total <= POSSIBLE * machine.memory + on_gpu:
        return "tight"
    return "too_large"
