"""Zip archives: each member through the reader for its format. A large archive is read in parts."""

import stat
import zipfile
import zlib
from functools import lru_cache
from pathlib import PurePosixPath

from msgspec.structs import replace

from deskhand.common.decoding import decode_names
from deskhand.common.messages import message
from deskhand.common.skipped_names import GENERATED_FOLDER_MARKERS, is_skipped_name
from deskhand.documents import limits
from deskhand.documents.blocks import PASSWORD_PROTECTED, Block, Document, Source, UnreadableError
from deskhand.documents.readers import contained
from deskhand.protocol.base import Message, Value

MAX_MEMBERS = 10_000
PART_MEMBERS = 100
PART_BYTES = 8 * limits.MEGABYTE
_SMALLEST_SIZE = 4096  # bytes that a member counts as, so that many empty ones reach the limit too
_NAMED_IN_A_REFUSAL = 5
_BACKUP_FILES = frozenset(("backup.json", "deskhand.db"))
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800


class _Member(Value):
    name: str
    entry: zipfile.ZipInfo


class _Contents(Value):
    members: list[_Member]
    allowances: list[int]  # beside `members`
    parts: list[range]  # of indexes in `members`


def read(source: Source) -> Document:
    contents = _contents(source)
    blocks = []
    unread = []
    with zipfile.ZipFile(source.path) as archive:
        for index in contents.parts[source.part]:
            member = contents.members[index]
            try:
                document = _read_member(source, archive, member, contents.allowances[index])
            except UnreadableError as error:
                unread.append(f"{member.name} ({error.reason})")
                continue
            if document.scans:
                unread.append(f"{member.name} (its pictures or scanned pages: unpack it to have them read)")
            if document.blocks:
                blocks += contained.under_heading(document.blocks, member.name, place=_place(member))
    if unread:
        blocks += [Block("Not read in this archive", "heading", level=1), Block("\n".join(unread))]
    return Document(blocks, title=source.path.name if source.depth == 0 else "", parts=len(contents.parts))


def part_at(source: Source, place: str) -> int:
    contents = _contents(source)
    for number, part in enumerate(contents.parts):
        if any(f"{place}, ".startswith(f"{_place(contents.members[index])}, ") for index in part):
            return number
    return 0


def _contents(source: Source) -> _Contents:
    return _list(replace(source, part=0), contained.version_of(source.path))


@lru_cache(maxsize=4)
def _list(source: Source, _version: tuple[int, ...]) -> _Contents:
    """Kept, so that a worker goes through the names once and not for each part."""
    with zipfile.ZipFile(source.path) as archive:
        members = _members(archive)
    if _BACKUP_FILES.issubset(member.name for member in members):  # it holds settings, and what was pasted into chats
        raise UnreadableError(message("document.own_backup", "skipped: it is a backup of Deskhand"))
    _refuse_if_locked(members)
    sizes = [(member.name, max(member.entry.file_size, _SMALLEST_SIZE)) for member in members]
    return _Contents(members, contained.allowances(source, sizes), _parts(members))


def _place(member: _Member) -> str:
    return f"file {member.name}"


def _members(archive: zipfile.ZipFile) -> list[_Member]:
    """The files that would be read if they were in a folder."""
    entries = archive.infolist()
    paths = [PurePosixPath(name.replace("\\", "/")) for name in _names(entries)]
    generated = set()
    for path in paths:
        generated |= {step.parent for step in (path, *path.parents) if step.name in GENERATED_FOLDER_MARKERS}
    generated.discard(PurePosixPath())
    members = []
    for path, entry in zip(paths, entries, strict=True):
        is_skipped = any(map(is_skipped_name, path.parts)) or not generated.isdisjoint(path.parents)
        if not (is_skipped or entry.is_dir() or stat.S_ISLNK(entry.external_attr >> 16)):
            members.append(_Member(str(path), entry))
    if len(members) > MAX_MEMBERS:
        raise UnreadableError(
            message("document.too_many_files", "too large: it holds over {count} files", count=MAX_MEMBERS)
        )
    return members


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """A name that is not marked as UTF-8 is in the encoding of the computer that packed it, such as GBK."""
    unmarked = [entry.orig_filename.encode("cp437") for entry in entries if not entry.flag_bits & _UTF8_NAME]
    decoded = iter(decode_names(unmarked))
    return [entry.filename if entry.flag_bits & _UTF8_NAME else next(decoded) for entry in entries]


def _refuse_if_locked(members: list[_Member]) -> None:
    locked = [member.name for member in members if member.entry.flag_bits & _ENCRYPTED]
    if locked and len(locked) == len(members):
        names = ", ".join(locked[:_NAMED_IN_A_REFUSAL]) + (", …" if len(locked) > _NAMED_IN_A_REFUSAL else "")
        raise UnreadableError(
            message("document.locked_archive", "encrypted: unpack it with its password to read {names}", names=names)
        )


def _parts(members: list[_Member]) -> list[range]:
    parts = []
    start = 0
    size = 0
    for index, member in enumerate(members):
        if index > start and (index - start == PART_MEMBERS or size + member.entry.file_size > PART_BYTES):
            parts.append(range(start, index))
            start = index
            size = 0
        size += member.entry.file_size
    return [*parts, range(start, len(members))]


def _read_member(source: Source, archive: zipfile.ZipFile, member: _Member, allowance: int) -> Document:
    if reason := _why_unread(member.entry):
        raise UnreadableError(reason)
    try:
        with archive.open(member.entry) as data:
            return contained.read(source, member.name, data, allowance)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise UnreadableError(message("document.damaged", "damaged: {detail}", detail=str(error))) from error


def _why_unread(entry: zipfile.ZipInfo) -> Message | None:
    if entry.flag_bits & _ENCRYPTED:
        return PASSWORD_PROTECTED
    if entry.file_size > limits.MAX_TEXT_BYTES:
        megabytes = limits.MAX_TEXT_BYTES // limits.MEGABYTE
        return message("document.large_member", "too large: unpack a file of over {megabytes} MB", megabytes=megabytes)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without a bound
        return message("document.compression", "unsupported: it is packed by an unusual method, so unpack it")
    return None
