"""What a GGUF file's header says about a model's size. The first megabyte is enough, so it works on a download too."""

import os
import re
import struct
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

from deskhand.common.messages import message
from deskhand.models.layers import Layers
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
    cache_per_token: int  # bytes at 16 bits, in the layers that attend to the whole context
    trained_context: int = UNLIMITED_CONTEXT
    layers: int = 1
    width: int = 2560  # of its embeddings; for a vision projector, of those that it makes
    feed_forward: int = 9728
    architecture: str = ""
    window: int = 0  # tokens that a sliding-window layer attends to
    window_cache_per_token: int = 0  # bytes, in those layers
    recurrent_bytes: int = 0  # the state of the layers that keep one for all tokens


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
    except (struct.error, KeyError, ValueError, TypeError, IndexError, ZeroDivisionError, RecursionError) as error:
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
    settings = {key.removeprefix(f"{architecture}."): value for key, value in metadata.items()}
    layers = Layers(architecture, settings)
    width = settings["embedding_length"]
    return Shape(
        weights=size,
        cache_per_token=layers.cache_per_token(windowed=False),
        trained_context=settings.get("context_length", UNLIMITED_CONTEXT),
        layers=settings["block_count"],
        width=width,
        feed_forward=max(layers.each("feed_forward_length", 4 * width)),
        architecture=architecture,
        window=layers.window,
        window_cache_per_token=layers.cache_per_token(windowed=True),
        recurrent_bytes=layers.recurrent_bytes(),
    )
