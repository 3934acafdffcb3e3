"""Runs in a worker: from a file to the rows that the index stores."""

import gc
import hashlib
import re
from collections import Counter
from pathlib import Path

import msgspec

from deskhand.common.messages import message
from deskhand.documents import parsing
from deskhand.documents.blocks import Document, UnreadableError
from deskhand.inference.model import SmallModel
from deskhand.library.chunker import chunk
from deskhand.library.rows import ROWS_PER_PART, Reading, Row
from deskhand.system.terms import is_foreign, terms
from deskhand.system.text import storable

HEADING_BOOST = 2  # how many more times a heading's words count
_MAX_TITLE_LENGTH = 200
_TITLE_BLOCKS = 3  # a heading among the first few is the title

# For the subjects of a document, in passages.
_LONG_DOCUMENT = 8
_COVER = 3
_SAMPLE = 60
_MIN_MENTIONS = 3
_MAX_NAMES = 5
_NAME_OR_YEAR = re.compile(r"\b(?:[A-Z\d][A-Z\d&]*[A-Z]|[A-Z][a-z]+[A-Za-z]*|(?:19|20)\d\d)\b")

# A page makes thousands of objects and hardly any cycles, so the collector need not run every 700.
gc.set_threshold(50_000)


def read(file: int, path: str, part: int) -> Reading:
    if "\ufffd" in path and not Path(path).exists():
        reason = message("document.bad_name", "cannot be opened: its name is in an unknown encoding, so rename it")
        return Reading(refusal=reason)
    try:
        return _reading(file, parsing.read(Path(path), part), part)
    except UnreadableError as error:
        return Reading(refusal=error.reason)


def read_scan(ocr: SmallModel, file: int, path: str, number: int) -> Reading:
    from deskhand.documents import scans

    # Negative, so that its passages' ids differ from those of the text's parts.
    return _reading(file, scans.read(ocr, Path(path), number), part=-number)


def _reading(file: int, document: Document, part: int) -> Reading:
    rows = _rows(file, document, part)
    return Reading(
        rows=msgspec.msgpack.encode(rows),
        count=len(rows),
        foreign=len([row for row in rows if is_foreign(row.body)]),
        title=_title(document) if part == 0 else "",
        subjects=_subjects(rows) if part == 0 else "",
        scans=document.scans,
        parts=document.parts,
    )


def _rows(file: int, document: Document, part: int) -> list[Row]:
    rows = []
    occurrences: Counter[str] = Counter()
    for index, passage in enumerate(chunk(document)):
        heading = storable(passage.heading)
        body = storable(passage.body)
        text = f"{heading}\n{body}"
        occurrences[text] += 1
        boosted_titles = f"{storable(passage.titles)}\n" * HEADING_BOOST
        row = Row(
            id=_passage_id(f"{file} {part} {occurrences[text]} {text}"),
            file=file,
            position=abs(part) * ROWS_PER_PART + index,
            page=passage.page,
            place=storable(passage.place),
            heading=heading,
            body=body,
            boxes=msgspec.json.encode(passage.boxes).decode() if passage.boxes else "",
            terms=terms(boosted_titles + text),
        )
        rows.append(row)
    return rows


def _passage_id(content: str) -> int:
    """63 bits that follow the content, so an unchanged passage keeps its vector when its file changes or moves."""
    return int.from_bytes(hashlib.blake2b(content.encode(), digest_size=8).digest()) >> 1


def _title(document: Document) -> str:
    title = document.title
    headings = [block.text for block in document.blocks[:_TITLE_BLOCKS] if block.kind == "heading"]
    if not title and headings:
        title = headings[0]
    return storable(title)[:_MAX_TITLE_LENGTH]


def _subjects(rows: list[Row]) -> str:
    """Who and when a long document is about: the names on its first page that it keeps repeating, and its year."""
    if len(rows) < _LONG_DOCUMENT:
        return ""
    cover = " ".join(row.body for row in rows[:_COVER])
    sample = " ".join(row.body for row in rows[:_SAMPLE])
    on_cover = {word.lower() for word in _NAME_OR_YEAR.findall(cover)}
    only_capitalised = on_cover - set(sample.split())  # a word that also appears in lower case is not a name
    names = []
    years = []
    for word, count in Counter(_NAME_OR_YEAR.findall(sample)).most_common():
        if word.isdigit():
            if word in on_cover:
                years.append(word)
        elif count >= _MIN_MENTIONS and word.lower() in only_capitalised:
            names.append(word)
    return " ".join(names[:_MAX_NAMES] + years[:1])
