"""A sequence in a file: llama.cpp's own state, then the checkpoints, an index, and a footer with the index's size.

The footer comes last, so a file that was cut short has none, and neither has one in another format.
"""

import os
import struct
from pathlib import Path
from typing import BinaryIO

import msgspec

from deskhand.models.runtime.outline import Outline
from deskhand.models.runtime.sequence import Sequence
from deskhand.protocol.base import Value

_FOOTER = struct.Struct("<I8s")
_FORMAT = b"dhstate1"


class _Index(Value):
    outline: Outline
    state_bytes: int
    checkpoint_bytes: tuple[int, ...]  # in the outline's order


def size_of(sequence: Sequence) -> int:
    """Nearly: without the index."""
    return sequence.context.state_size() + sum(map(len, sequence.checkpoints.values()))


def write(sequence: Sequence, path: Path) -> None:
    if not sequence.context.save_file(path):
        raise OSError(f"llama.cpp could not write {path}")
    index = _Index(
        outline=sequence.outline(once_saved=True),
        state_bytes=path.stat().st_size,
        checkpoint_bytes=tuple(map(len, sequence.checkpoints.values())),
    )
    encoded = msgspec.msgpack.encode(index)
    with path.open("ab") as file:
        file.writelines([*sequence.checkpoints.values(), encoded, _FOOTER.pack(len(encoded), _FORMAT)])


def outline_of(path: Path) -> Outline | None:
    """None if the file is missing or damaged."""
    try:
        with path.open("rb") as file:
            return _read_index(file).outline
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def load(sequence: Sequence, path: Path) -> bool:
    try:
        with path.open("rb") as file:
            index = _read_index(file)
            file.seek(index.state_bytes)
            sizes = zip(index.outline.checkpoints, index.checkpoint_bytes, strict=True)
            checkpoints = {length: bytearray(file.read(size)) for length, size in sizes}
            opened = os.fstat(file.fileno())
        loaded = sequence.replace(index.outline, checkpoints, lambda: sequence.context.load_file(path))
        # llama.cpp opens the file by itself, and another Deskhand may have replaced it in between.
        if loaded and os.path.samestat(opened, path.stat()):
            return True
    except (OSError, ValueError, msgspec.DecodeError):
        pass
    sequence.clear()
    return False


def _read_index(file: BinaryIO) -> _Index:
    footer_start = file.seek(-_FOOTER.size, os.SEEK_END)
    size, file_format = _FOOTER.unpack(file.read(_FOOTER.size))
    if file_format != _FORMAT:
        raise ValueError("another format")
    index_start = file.seek(footer_start - size)
    index = msgspec.msgpack.decode(file.read(size), type=_Index)
    if index.state_bytes + sum(index.checkpoint_bytes) != index_start:
        raise ValueError("parts are missing")
    return index
