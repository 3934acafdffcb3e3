"""What a GGUF file's header says about a model's size. The first megabyte is enough, so it works on a download too."""

import os
import re
import struct
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Value

MAX_ENTRIES = 10_000
MAX_TEXT = 1 << 24
MAX_LIST = 1 << 22
UNLIMITED_CONTEXT = 1 << 30
DOWNLOAD_AGAIN = message("model.download_again", "Download it again.")

# The format's types of value, with `struct`'s code for each number.
_NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_TEXT = 8
_LIST = 9
_PART = re.compile(r"(?P<stem>.*)-\d{5}-of-(?P<count>\d{5})\.gguf", re.IGNORECASE)


class Shape(Value):
    weights: int  # bytes
    cache_per_token: int  # bytes, at 16 bits
    trained_context: int = UNLIMITED_CONTEXT
    layers: int = 1
    width: int = 2560  # of its embeddings; for a vision projector, of those that it makes
    feed_forward: int = 9728
    architecture: str = ""


def parts(name: str) -> list[str]:
    """A large model comes as several files."""
    split = _PART.fullmatch(name)
    if not split:
        return [name]
    return [f"{split['stem']}-{number:05}-of-{split['count']}.gguf" for number in range(1, int(split["count"]) + 1)]


def read_file(path: str) -> Shape:
    files = parts(path)
    for file in files:
        if not os.path.isfile(file):
            cause = message("model.file_missing", "The model file {path} is missing.", path=file)
            raise DeskhandError("input", cause, message("model.choose_model", "Choose a model on the Models page."))
    return _read_unless_known(files[0], sum(map(os.path.getsize, files)), os.stat(path).st_mtime_ns)


def read(file: BinaryIO, size: int, name: str) -> Shape:
    if file.read(4) != b"GGUF":
        cause = message("model.not_gguf", "{name} is not a GGUF model.", name=name)
        raise DeskhandError("input", cause, message("model.choose_gguf", "Choose a .gguf file."))
    try:
        return _shape(_Header(file).metadata(), size)
    except (struct.error, KeyError, ValueError, TypeError, ZeroDivisionError, RecursionError) as error:
        cause = message(
            "model.header_damaged", "Deskhand could not load {name}: its header is incomplete or damaged.", name=name
        )
        raise DeskhandError("input", cause, DOWNLOAD_AGAIN) from error


@lru_cache(maxsize=64)
def _read_unless_known(path: str, size: int, changed: int) -> Shape:
    with open(path, "rb") as file:
        return read(file, size, Path(path).name)


class _Header:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def metadata(self) -> dict[str, Any]:
        self._number("I")  # the version
        self._number("Q")  # the number of tensors
        found: dict[str, Any] = {}
        for _ in range(self._count(MAX_ENTRIES)):
            key = self._value(_TEXT)
            if key.startswith("tokenizer.") and any(known.endswith(".attention.head_count_kv") for known in found):
                break  # megabytes that say nothing about size
            found[key] = self._value(self._number("I"))
        return found

    def _value(self, kind: int) -> Any:
        if kind == _LIST:
            item_kind = self._number("I")
            return [self._value(item_kind) for _ in range(self._count(MAX_LIST))]
        if kind == _TEXT:
            return self._file.read(self._count(MAX_TEXT)).decode(errors="replace")
        return self._number(_NUMBERS[kind])

    def _count(self, most: int) -> int:
        count = int(self._number("Q"))
        if count > most:
            raise ValueError(count)
        return count

    def _number(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self._file.read(struct.calcsize(code)))[0]


def _shape(metadata: dict[str, Any], size: int) -> Shape:
    architecture = metadata["general.architecture"]
    if architecture == "clip":
        return Shape(size, 0, width=metadata.get("clip.vision.projection_dim", 0), architecture=architecture)
    model = {key.removeprefix(f"{architecture}."): value for key, value in metadata.items()}
    width = model["embedding_length"]
    return Shape(
        weights=size,
        cache_per_token=_cache_per_token(model),
        trained_context=model.get("context_length", UNLIMITED_CONTEXT),
        layers=model["block_count"],
        width=width,
        feed_forward=max(_for_each_layer(model, "feed_forward_length", 4 * width)),
        architecture=architecture,
    )


def _cache_per_token(model: dict[str, Any]) -> int:
    heads = _for_each_layer(model, "attention.head_count", 0)
    cached_heads = sum(_for_each_layer(model, "attention.head_count_kv", heads))
    cached_heads //= model.get("full_attention_interval", 1)  # a hybrid model attends only in some layers

    usual_length = model["embedding_length"] // max(heads) if max(heads) else 0
    length = model.get("attention.key_length", usual_length)
    if "attention.key_length_mla" not in model:  # latent attention keeps no values apart from its keys
        length += model.get("attention.value_length", usual_length)
    return int(2 * cached_heads * length)


def _for_each_layer(model: dict[str, Any], key: str, default: int | list[int]) -> list[int]:
    value = model.get(key, default)
    return value if isinstance(value, list) else [value] * int(model["block_count"])
