"""Runs in a worker: any file as blocks, by the reader for its format."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from deskhand.common import placeholders
from deskhand.common.messages import message
from deskhand.documents import formats, limits
from deskhand.documents.blocks import Document, Source, UnreadableError
from deskhand.documents.layout.page_breaks import join_tables
from deskhand.documents.tables.model import Table
from deskhand.protocol.base import Message
from deskhand.system.text import storable

_MAX_DETAIL = 200  # characters of a library's error


def read(path: Path, part: int = 0, charset: str | None = None) -> Document:
    """Raises UnreadableError with the reason for any file that cannot be read."""
    return _read(Source(path, part, charset))


def read_at(path: Path, place: str) -> Document:
    """The part of a file that has a passage's place."""
    part_at = formats.format_of(path).part_at
    return read(path, part=_call_reader(part_at, Source(path), place) if part_at else 0)


def read_whole(path: Path, charset: str | None = None) -> Document:
    """The title and the blocks of all of a file's parts. Its `scans` are the pages that these do not cover."""
    return read_all_parts(Source(path, charset=charset))


def read_all_parts(source: Source) -> Document:
    first = _read(source)
    blocks = list(first.blocks)
    scans = first.scans
    for number in range(1, first.parts):
        part = _read(replace(source, part=number))
        blocks += part.blocks
        scans += part.scans
    if first.parts > 1:
        blocks = join_tables(blocks)
    return Document(blocks, first.title, scans=scans)


def read_tables(path: Path) -> list[Table]:
    """Every table in a file, whatever its format."""
    reader = formats.format_of(path).tables
    tables: list[Table] = _call_reader(reader, Source(path)) if reader else _tables_in_text(read_whole(path))
    return tables


def _tables_in_text(document: Document) -> list[Table]:
    """OCR may misread a digit, so scans are left out of exact figures, and that is said."""
    if not document.scans:
        return document.tables
    left_out = message(
        "table.scans_left_out",
        "Tables in this file's scanned pages or pictures ({count:,}) are not covered. Search finds their text.",
        count=len(document.scans),
    )
    if not document.tables:
        raise UnreadableError(left_out)
    return [replace(table, doubts=(*table.doubts, left_out)) for table in document.tables]


def _read(source: Source) -> Document:
    document: Document = _call_reader(formats.format_of(source.path).reader, source)
    return document


def _call_reader(name: str, source: Source, *arguments: str) -> Any:
    if reason := placeholders.why_not_here(source.path):
        raise UnreadableError(reason)
    try:
        limits.check_size(source.path)
        if formats.format_of(source.path).zipped:
            limits.check_archive(source.path)
        return formats.function(name)(source, *arguments)
    except (UnreadableError, ImportError):
        raise
    except Exception as error:
        raise UnreadableError(reason_for(error)) from error


def reason_for(error: Exception) -> Message:
    if isinstance(error, OSError) and error.strerror:
        return message("document.cannot_open", "cannot be opened: {reason}", reason=error.strerror)
    detail = storable(str(error).strip()[:_MAX_DETAIL]) or type(error).__name__
    return message("document.damaged", "damaged: {detail}", detail=detail)
