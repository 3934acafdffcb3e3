"""Files inside other files: attachments, and the members of an archive."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import IO

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.documents import formats, limits, parsing
from deskhand.documents.blocks import Block, Document, Source, UnreadableError, placed

MAX_DEPTH = 4  # of files inside files
_MAX_SUFFIX = 12  # characters


def allowances(container: Source, files: Sequence[tuple[str, int]]) -> list[int]:
    """The bytes that each file, given by name and size, may unpack in its turn. Together they keep the limit."""
    total = sum(size for _, size in files)
    limits.check_unpacked(total, container)
    remaining = limits.allowance(container) - total
    holders = [size for name, size in files if formats.format_of(PurePosixPath(name)).holds_files]
    # Half is shared equally and half by size, so that neither a small nor a large archive goes short.
    equal_share = remaining // (2 * max(len(holders), 1))
    held = max(sum(holders), 1)
    return [equal_share + remaining * min(size, held) // (2 * held) for _, size in files]


def read(container: Source, name: str, data: IO[bytes], allowance: int, charset: str | None = None) -> Document:
    """By the reader for its format, from a temporary copy. Of its name, only the suffix reaches the disk."""
    if container.depth >= MAX_DEPTH:
        raise UnreadableError(
            message("document.too_deep", "too deep: it is packed inside over {count} other files", count=MAX_DEPTH)
        )
    suffix = PurePosixPath(name).suffix.lower()
    if not suffix[1:].isalnum() or len(suffix) > _MAX_SUFFIX:
        suffix = ""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(folder, f"file{suffix}")
        with copy.open("wb") as file:
            shutil.copyfileobj(data, file)
        return parsing.read_all_parts(Source(copy, charset=charset, depth=container.depth + 1, allowance=allowance))


def version_of(path: Path) -> tuple[int, ...]:
    """Changes when the file does. It tells whether what was noted about a container still holds."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def under_heading(blocks: list[Block], heading: str, place: str, level: int = 1) -> list[Block]:
    """A file's blocks as a section of its container, with the container's place before each one's own."""
    lowered = [replace(block, level=block.level + level) if block.kind == "heading" else block for block in blocks]
    moved = within(lowered, place)
    return [Block(heading, "heading", level=level, place=moved[0].place if moved else place), *moved]


def within(blocks: list[Block], place: str) -> list[Block]:
    def joined(own_place: str, page: int | None) -> str:
        inner = f"page {page}" if page and not own_place else own_place
        return f"{place}, {inner}" if inner else place

    return placed(blocks, joined)
