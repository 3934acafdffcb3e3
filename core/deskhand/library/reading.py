"""Runs in a worker: from a file to the rows that the index stores."""

import hashlib
import re
from collections import Counter
from pathlib import Path

import msgspec

from deskhand.documents import readers
from deskhand.documents.blocks import Document, UnreadableError
from deskhand.library.chunker import chunk
from deskhand.library.rows import Reading, Row
from deskhand.system.terms import is_foreign, terms
from deskhand.system.text import storable

HEADING_BOOST = 2  # how many more times a heading's words count
_ROWS_PER_PART = 1 << 24
_SUBJECT = re.compile(r"\b(?:[A-Z\d][A-Z\d&]*[A-Z]|[A-Z][a-z]+[A-Za-z]*|(?:19|20)\d\d)\b")
_LONG_DOCUMENT = 8  # passages


def read(file: int, path: str, part: int) -> Reading:
    try:
        if "\ufffd" in path and not Path(path).exists():
            raise UnreadableError("cannot be opened: its name is in an unknown encoding, so rename it")
        return _reading(file, readers.read(Path(path), part), part)
    except UnreadableError as reason:
        return Reading(refusal=storable(str(reason)))


def recognise(file: int, path: str, number: int) -> Reading:
    from deskhand.documents.readers import ocr

    return _reading(file, ocr.read(Path(path), number), -number)


def _reading(file: int, document: Document, part: int) -> Reading:
    rows: list[Row] = []
    seen: Counter[str] = Counter()
    foreign = 0
    for index, found in enumerate(chunk(document)):
        body, heading = storable(found.body), storable(found.heading)
        text = f"{heading}\n{body}"
        seen[text] += 1
        # The id follows the content, so an unchanged passage keeps its vector when its file changes or moves.
        digest = hashlib.blake2b(f"{file} {part} {seen[text]} {text}".encode(), digest_size=8).digest()
        boxes = msgspec.json.encode(found.boxes).decode() if found.boxes else ""
        position = abs(part) * _ROWS_PER_PART + index
        key = int.from_bytes(digest) >> 1
        words = terms(f"{storable(found.titles)}\n" * HEADING_BOOST + text)
        rows.append(Row(key, file, position, found.page, storable(found.place), heading, body, boxes, words))
        foreign += is_foreign(body)
    headings = (block.text for block in document.blocks[:3] if block.kind == "heading")
    title = storable(document.title or next(headings, ""))[:200] if part == 0 else ""
    subjects = _subjects(rows) if part == 0 and len(rows) >= _LONG_DOCUMENT else ""
    return Reading(msgspec.msgpack.encode(rows), len(rows), foreign, title, subjects, document.scans, document.parts)


def _subjects(rows: list[Row]) -> str:
    """Who and when a long document is about: the names on its first page that it keeps repeating, and its year."""
    cover = {word.lower() for word in _SUBJECT.findall(" ".join(row.body for row in rows[:3]))}
    counts = Counter(_SUBJECT.findall(sample := " ".join(row.body for row in rows[:60])))
    ordinary = set(sample.split())  # a word that also appears in lower case is not a name
    names = [word for word, count in counts.most_common() if count >= 3 and word.lower() in cover - ordinary]
    years = [word for word, _ in counts.most_common() if word.isdigit() and word in cover]
    return " ".join([name for name in names if not name.isdigit()][:5] + years[:1])
