"""How much memory a model needs, and whether this computer has it."""

from deskhand.models.gguf import Shape
from deskhand.protocol.models import Fit, Hardware

RUNTIME_BYTES = 100 << 20  # Python, llama.cpp and a vocabulary
BATCH = 512  # tokens that are read at a time
COMFORTABLE, POSSIBLE = 0.55, 0.8  # of the memory; the rest is the system's, the library's and other programs'
GPU_SHARE = 0.9


def estimate(shape: Shape, context: int, machine: Hardware) -> Fit:
    cache = shape.cache_per_token * context
    working = 4 * BATCH * (4 * shape.width + 3 * shape.feed_forward) + 6 * BATCH * context  # activations, and the mask
    total, gpu = shape.weights + cache + working + RUNTIME_BYTES, GPU_SHARE * machine.gpu_memory
    fits, tight = (total <= share * machine.memory + gpu for share in (COMFORTABLE, POSSIBLE))
    return Fit(shape.weights, cache, total, "fits" if fits else "tight" if tight else "too_large")


def gpu_layers(shape: Shape, needed: Fit, machine: Hardware) -> int:
    """-1 is all of them."""
    if not machine.offloads:
        return 0
    if not machine.gpu_memory or needed.total_bytes <= GPU_SHARE * machine.gpu_memory:  # it may share the computer's
        return -1
    return int(shape.layers * GPU_SHARE * machine.gpu_memory / needed.total_bytes)
