"""Runs in a worker: one reader for each format, all producing blocks."""

import importlib
import zipfile
from collections.abc import Callable
from pathlib import Path

from deskhand.documents.blocks import Document, UnreadableError

MAX_FILE_BYTES = 1 << 30
MAX_TEXT_BYTES = 100 << 20  # of a file that is all text; zipped markup may be five times this

_FORMATS = {
    "pdf.read": ".pdf",
    "word.read_docx": ".docx .docm .dotx",
    "word.read_rtf": ".rtf",
    "slides.read": ".pptx .pptm",
    "sheets.read_workbook": ".xlsx .xlsm .xlsb .xls .ods",
    "sheets.read_csv": ".csv .tsv",
    "opendocument.read": ".odt .odp",
    "epub.read": ".epub",
    "markup.read": ".html .htm .xhtml",
    "mail.read_eml": ".eml .mht .mhtml",
    "mail.read_msg": ".msg",
    "plain.read_markdown": ".md .markdown .mdx",
    "plain.read_json": ".json",
    "plain.read_code": ".py .js .jsx .ts .tsx .java .c .h .cc .cpp .hpp .cs .go .rs .rb .php .swift .kt .scala .r .sh "
    ".ps1 .bat .sql .lua .pl .css .vue .xml .yaml .yml .toml .ini .cfg .jsonl .log",
    "images.read": ".png .jpg .jpeg .webp .bmp .tif .tiff .gif",
    "legacy.read": ".doc .ppt .pps .wps .dps .et",
}
READERS = {suffix: reader for reader, suffixes in _FORMATS.items() for suffix in suffixes.split()}
_ZIPPED = (".docx", ".docm", ".dotx", ".pptx", ".pptm", ".xlsx", ".xlsm", ".xlsb", ".ods", ".odt", ".odp", ".epub")
_OLE_SIGNATURE = bytes.fromhex("d0cf11e0")


def read(path: Path, part: int = 0) -> Document:
    """Raises UnreadableError with the reason for any file that cannot be read."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UnreadableError(f"too large: over {MAX_FILE_BYTES >> 20} MB")
        if path.suffix.lower() in _ZIPPED:
            _check_archive(path)
        module, name = READERS.get(path.suffix.lower(), "plain.read_text").split(".")
        reader: Callable[..., Document] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
        return reader(path, part) if part else reader(path)
    except (UnreadableError, ImportError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise UnreadableError(f"cannot be opened: {error.strerror}") from error
        raise UnreadableError(f"damaged: {str(error).strip()[:200] or type(error).__name__}") from error


def text_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise UnreadableError(f"too large: over {MAX_TEXT_BYTES >> 20} MB of text")
    return path.read_bytes()


def _check_archive(path: Path) -> None:
    with path.open("rb") as file:
        # Office wraps a password-protected file in its older container.
        if file.read(4) == _OLE_SIGNATURE:
            if "EncryptedPackage".encode("utf-16-le") in file.read():
                raise UnreadableError("encrypted: save a copy without the password")
            raise UnreadableError(f"damaged: it is an older Office file that was renamed to {path.suffix}")
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        markup = sum(entry.file_size for entry in entries if entry.filename.endswith(("ml", ".htm", ".rels")))
        if markup > 5 * MAX_TEXT_BYTES or sum(entry.file_size for entry in entries) > 2 * MAX_FILE_BYTES:
            raise UnreadableError(f"too large: it unpacks to over {5 * MAX_TEXT_BYTES >> 20} MB")
        names, manifest = archive.namelist(), "META-INF/manifest.xml"
        if "META-INF/rights.xml" in names or (manifest in names and b"encryption-data" in archive.read(manifest)):
            raise UnreadableError("encrypted: save a copy without the protection")
