"""Refuses files that are too large or locked, before a reader spends time and memory on them."""

import zipfile
from pathlib import Path

from deskhand.common.messages import message
from deskhand.documents.blocks import PASSWORD_PROTECTED, Source, UnreadableError

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 1024 * MEGABYTE
MAX_MAILBOX_BYTES = 5 * MAX_FILE_BYTES  # it is never loaded whole
MAX_TEXT_BYTES = 100 * MEGABYTE  # of a file that is all text
MAX_MARKUP_BYTES = 5 * MAX_TEXT_BYTES  # in an archive, unpacked
MAX_UNPACKED_BYTES = 2 * MAX_FILE_BYTES

_OLE_SIGNATURE = bytes.fromhex("d0cf11e0")
_OPENDOCUMENT_MANIFEST = "META-INF/manifest.xml"
_EPUB_RIGHTS = "META-INF/rights.xml"


def check_size(path: Path) -> None:
    limit = MAX_MAILBOX_BYTES if path.name.lower().endswith("mbox") else MAX_FILE_BYTES
    if path.stat().st_size > limit:
        raise UnreadableError(
            message("document.too_large", "too large: over {megabytes} MB", megabytes=limit // MEGABYTE)
        )


def text_bytes(path: Path) -> bytes:
    """The content of a file that is all text."""
    check_text_size(path.stat().st_size)
    return path.read_bytes()


def check_text_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        megabytes = MAX_TEXT_BYTES // MEGABYTE
        raise UnreadableError(
            message("document.too_much_text", "too large: over {megabytes} MB of text", megabytes=megabytes)
        )


def allowance(container: Source) -> int:
    """The bytes that an archive or a mail may unpack, with all that is packed inside it."""
    return MAX_UNPACKED_BYTES if container.allowance is None else container.allowance


def check_unpacked(size: int, container: Source) -> None:
    if size > allowance(container):
        raise _unpacks_over(allowance(container))


def check_archive(path: Path) -> None:
    _refuse_older_container(path)
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        markup_bytes = sum(entry.file_size for entry in entries if entry.filename.endswith(("ml", ".htm", ".rels")))
        if markup_bytes > MAX_MARKUP_BYTES or sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise _unpacks_over(MAX_MARKUP_BYTES)
        if _is_protected(archive):
            raise UnreadableError(message("document.protected", "encrypted: save a copy without the protection"))


def _unpacks_over(limit: int) -> UnreadableError:
    return UnreadableError(
        message("document.unpacks_large", "too large: it unpacks to over {megabytes} MB", megabytes=limit // MEGABYTE)
    )


def _refuse_older_container(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(len(_OLE_SIGNATURE)) != _OLE_SIGNATURE:
            return
        # Office wraps a password-protected file in its older container.
        if "EncryptedPackage".encode("utf-16-le") in file.read():
            raise UnreadableError(PASSWORD_PROTECTED)
    raise UnreadableError(
        message(
            "document.renamed", "damaged: it is an older Office file that was renamed to {suffix}", suffix=path.suffix
        )
    )


def _is_protected(archive: zipfile.ZipFile) -> bool:
    names = archive.namelist()
    if _EPUB_RIGHTS in names:
        return True
    return _OPENDOCUMENT_MANIFEST in names and b"encryption-data" in archive.read(_OPENDOCUMENT_MANIFEST)
