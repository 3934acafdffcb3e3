"""What a GGUF file's header says about a model's size. The first megabyte is enough, so it works on a download too."""

import os
import re
import struct
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

from deskhand.protocol.base import DeskhandError, Value

MAX_ENTRIES, MAX_TEXT, MAX_LIST = 10_000, 1 << 24, 1 << 22
_SCALARS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_TEXT, _LIST = 8, 9
_PART = re.compile(r"(.*)-\d{5}-of-(\d{5})\.gguf", re.IGNORECASE)


class Shape(Value):
    weights: int  # bytes
    cache_per_token: int  # bytes, at 16 bits
    trained_context: int = 1 << 30
    layers: int = 1
    width: int = 2560  # of its embeddings; for a vision projector, of those that it makes
    feed_forward: int = 9728
    architecture: str = ""


def parts(name: str) -> list[str]:
    """A large model comes as several files."""
    if not (split := _PART.fullmatch(name)):
        return [name]
    return [f"{split[1]}-{number:05}-of-{split[2]}.gguf" for number in range(1, int(split[2]) + 1)]


def read_file(path: str) -> Shape:
    if missing := next((part for part in parts(path) if not os.path.isfile(part)), None):
        raise DeskhandError("input", f"The model file {missing} is missing.", "Choose a model on the Models page.")
    return _read_file(parts(path)[0], sum(map(os.path.getsize, parts(path))), os.stat(path).st_mtime_ns)


@lru_cache(maxsize=64)
def _read_file(path: str, size: int, changed: int) -> Shape:
    with open(path, "rb") as file:
        return read(file, size, Path(path).name)


def read(file: BinaryIO, size: int, name: str) -> Shape:
    if file.read(4) != b"GGUF":
        raise DeskhandError("input", f"{name} is not a GGUF model.", "Choose a .gguf file.")
    try:
        return _shape(_metadata(file), size)
    except (struct.error, KeyError, ValueError, TypeError, ZeroDivisionError, RecursionError) as error:
        cause = f"Deskhand could not load {name}: its header is incomplete or damaged."
        raise DeskhandError("input", cause, "Download it again.") from error


def _metadata(file: BinaryIO) -> dict[str, Any]:
    def number(code: str) -> Any:
        return struct.unpack(f"<{code}", file.read(struct.calcsize(code)))[0]

    def count(most: int) -> int:
        if (found := number("Q")) > most:
            raise ValueError(found)
        return int(found)

    def value(kind: int) -> Any:
        if kind == _LIST:
            inner = number("I")
            return [value(inner) for _ in range(count(MAX_LIST))]
        return file.read(count(MAX_TEXT)).decode(errors="replace") if kind == _TEXT else number(_SCALARS[kind])

    found: dict[str, Any] = {}
    file.read(12)  # the version, and the number of tensors
    for _ in range(count(MAX_ENTRIES)):
        key = value(_TEXT)
        if key.startswith("tokenizer.") and any(known.endswith(".attention.head_count_kv") for known in found):
            break  # megabytes that say nothing about size
        found[key] = value(number("I"))
    return found


def _shape(metadata: dict[str, Any], size: int) -> Shape:
    architecture = metadata["general.architecture"]
    if architecture == "clip":
        return Shape(size, 0, width=metadata.get("clip.vision.projection_dim", 0), architecture=architecture)
    own = {key.removeprefix(f"{architecture}."): value for key, value in metadata.items()}
    layers, width = own["block_count"], own["embedding_length"]

    def each_layer(value: Any) -> list[int]:
        return value if isinstance(value, list) else [value] * layers

    heads = each_layer(own.get("attention.head_count", 0))
    cached = sum(each_layer(own.get("attention.head_count_kv", heads))) // own.get("full_attention_interval", 1)
    usual = width // max(heads) if max(heads) else 0
    lengths = own.get("attention.key_length", usual) + own.get("attention.value_length", usual) * (
        "attention.key_length_mla" not in own
    )
    feed_forward = max(each_layer(own.get("feed_forward_length", 4 * width)))
    return Shape(
        size, 2 * cached * lengths, own.get("context_length", 1 << 30), layers, width, feed_forward, architecture
    )
