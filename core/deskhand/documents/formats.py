"""Which reader reads which files."""

import pkgutil
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from deskhand.common.paths import IMAGE_SUFFIXES
from deskhand.protocol.base import Value


class Format(Value):
    """Functions are named as "module:function" within `readers`, so that each library is imported only when needed."""

    suffixes: str
    reader: str  # (Source) -> Document
    tables: str | None = None  # (Source) -> list[Table], where that is quicker than reading the whole document
    pictures: str | None = None  # (path, one of the document's `scans`) -> the pictures for OCR
    page_view: str | None = None  # (hit, page, width, quotes) -> PageView; without it, a passage is shown as text
    part_at: str | None = None  # (Source, place) -> the part that has that place, where places are not pages
    holds_files: bool = False  # it has attachments or members
    binary: bool = False  # a document that the file tools can read only through its reader, and never write
    zipped: bool = False  # the archive is checked for its size and for encryption first


_CODE_SUFFIXES = """.py .js .jsx .ts .tsx .java .c .h .cc .cpp .hpp .cs .go .rs .rb .php .swift .kt .scala .r .sh .ps1
    .bat .sql .lua .pl .css .vue .xml .yaml .yml .toml .ini .cfg .jsonl .log"""

PLAIN_TEXT = Format(".txt", "plain:read_text")  # also tried on any unknown suffix
FORMATS = (
    PLAIN_TEXT,
    Format(".pdf", "pdf:read", pictures="pdf_pages:pictures", page_view="pdf_pages:view", binary=True),
    Format(".docx .docm .dotx", "ooxml.word:read", pictures="embedded:pictures", binary=True, zipped=True),
    Format(".rtf", "rtf:read"),
    Format(".pptx .pptm .ppsx", "ooxml.slides:read", pictures="ooxml.slides:pictures", binary=True, zipped=True),
    Format(
        ".xlsx .xlsm .xlsb .ods",
        "workbooks.reader:read",
        tables="workbooks.reader:read_tables",
        binary=True,
        zipped=True,
    ),
    Format(".xls", "workbooks.reader:read", tables="workbooks.reader:read_tables", binary=True),
    Format(".csv .tsv", "delimited:read", tables="delimited:read_tables"),
    Format(".odt .odp", "opendocument:read", pictures="embedded:pictures", binary=True, zipped=True),
    Format(".epub", "epub:read", binary=True, zipped=True),
    Format(".html .htm .xhtml", "markup:read"),
    Format(".eml .mht .mhtml", "mail:read_eml", holds_files=True),
    Format(".msg", "mail:read_msg", binary=True, holds_files=True),
    Format(".mbox", "mbox:read", part_at="mbox:part_at", holds_files=True),
    Format(".zip", "archive:read", part_at="archive:part_at", binary=True, holds_files=True),
    Format(".md .markdown .mdx", "markdown:read"),
    Format(".ipynb", "notebook:read"),
    Format(".json", "plain:read_json"),
    Format(_CODE_SUFFIXES, "plain:read_code"),
    Format(" ".join(IMAGE_SUFFIXES), "images:read", pictures="images:pictures", page_view="images:view"),
    Format(".doc .ppt .pps .wps .dps .et", "legacy:read", binary=True),
)


def _by_suffix() -> dict[str, Format]:
    formats = {}
    for file_format in FORMATS:
        for suffix in file_format.suffixes.split():
            formats[suffix] = file_format
    return formats


BY_SUFFIX = _by_suffix()


def format_of(path: PurePath) -> Format:
    if path.name == "mbox":  # Apple Mail exports a folder NAME.mbox, with this file in it
        return BY_SUFFIX[".mbox"]
    return BY_SUFFIX.get(path.suffix.lower(), PLAIN_TEXT)


def function(name: str) -> Callable[..., Any]:
    """Import one of the functions that a format names."""
    imported: Callable[..., Any] = pkgutil.resolve_name(f"deskhand.documents.readers.{name}")
    return imported
