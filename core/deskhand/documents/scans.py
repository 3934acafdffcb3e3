"""Runs in the OCR worker: the text in a file's pictures, as blocks."""

import statistics
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from msgspec.structs import replace

from deskhand.documents import formats
from deskhand.documents.blocks import Block, Document, Picture
from deskhand.documents.layout.page import unjoined_blocks
from deskhand.documents.layout.page_breaks import begins_without_header, join_tables
from deskhand.documents.layout.pieces import Page, Piece, Rule
from deskhand.inference.model import SmallModel
from deskhand.inference.ocr.engine import Scan, recognise
from deskhand.protocol.library import Box

_KEPT_PAGES = 200  # how far back the header of a table is looked for
_LOOK_BACK_SECONDS = 20  # for reading such pages again, as after a restart

_TYPE_SIZE = 0.75  # of the height that OCR gives a line
_SIZE_NOISE = 0.35  # heights that differ by less are taken for one type

# In sizes of the type.
_LINE_HEIGHT = 1.15
_SHORTEST_RULE = 2
_THICKEST_RULE = 0.4
_RULE_CONTRAST = 20  # of 255, against its surroundings


def read(ocr: SmallModel, path: Path, number: int) -> Document:
    """One of the pages, slides or pictures that a document's `scans` named."""
    changed = path.stat().st_mtime_ns
    blocks = _read_alone(ocr, path, changed, number)
    return Document(join_tables(blocks, _pages_before(ocr, path, changed, number)))


def _pages_before(ocr: SmallModel, path: Path, changed: int, number: int) -> list[Block]:
    """Back to where the table began that this page goes on with, if it does."""
    deadline = time.monotonic() + _LOOK_BACK_SECONDS
    earlier: list[Block] = []
    later = _read_alone(ocr, path, changed, number)
    for previous in range(number - 1, max(0, number - _KEPT_PAGES), -1):
        is_page = any(block.box for block in later)
        if not (is_page and begins_without_header(later)) or time.monotonic() > deadline:
            break
        later = _read_alone(ocr, path, changed, previous)
        earlier = later + earlier
    return earlier


@lru_cache(maxsize=_KEPT_PAGES)
def _read_alone(ocr: SmallModel, path: Path, changed: int, number: int) -> list[Block]:
    """`changed` is only there to tell the file's versions apart."""
    picture_source = formats.format_of(path).pictures
    assert picture_source, "a format whose reader names scans must declare its pictures"
    blocks = []
    for picture in formats.function(picture_source)(path, number):
        scan = recognise(ocr, picture.image)
        if scan.lines:
            blocks += _placed(unjoined_blocks(_page(scan, picture), guess_headings=False), scan, picture)
    return blocks


def _page(scan: Scan, picture: Picture) -> Page:
    usual_size = _TYPE_SIZE * statistics.median(line.height for line in scan.lines)
    pieces = []
    for line in scan.lines:
        size = _TYPE_SIZE * line.height
        if abs(size - usual_size) < _SIZE_NOISE * usual_size:
            size = usual_size
        half = _LINE_HEIGHT * size / 2
        pieces.append(Piece(f" {line.text} ", line.left, line.middle - half, line.right, line.middle + half, size))
    height, width = scan.grey.shape
    return Page(
        _from_the_top(pieces),
        width,
        height,
        number=picture.page,
        find_rules=lambda: _rules(scan.grey, usual_size),
        boxed=picture.is_page,
    )


def _from_the_top(pieces: list[Piece]) -> list[Piece]:
    """Line by line, and from the left."""
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        if not lines or (piece.top + piece.bottom) / 2 > lines[-1][0].bottom:
            lines.append([])
        lines[-1].append(piece)
    return [piece for line in lines for piece in sorted(line, key=lambda piece: piece.left)]


def _rules(grey: Any, size: float) -> list[Rule]:
    """Dark strokes that are thin, and longer than any in a letter."""
    surroundings = 2 * round(size / 2) + 3  # pixels; it has to be odd
    dark = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, surroundings, _RULE_CONTRAST
    )
    length = round(_SHORTEST_RULE * size)
    rules = []
    for shape in ((1, length), (length, 1)):
        strokes = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        _, _, found, _ = cv2.connectedComponentsWithStats(strokes)
        for left, top, width, height, area in found[1:].tolist():  # the first is the background
            if area / max(width, height) > _THICKEST_RULE * size:
                continue
            if width > height:
                rules.append(Rule(left, top + height / 2, left + width, top + height / 2))
            else:
                rules.append(Rule(left + width / 2, top, left + width / 2, top + height))
    return rules


def _placed(blocks: list[Block], scan: Scan, picture: Picture) -> list[Block]:
    """With the picture's place in its document, and with boxes on the picture as it is shown."""

    def shown(box: Box | None) -> Box | None:
        return scan.in_original(box) if box else None

    tables = {}
    for table in Document(blocks).tables:
        rows = [replace(row, box=shown(row.box)) for row in table.rows]
        tables[id(table)] = replace(table, rows=rows, place=picture.place)
    return [
        replace(block, box=shown(block.box), place=picture.place, table=tables.get(id(block.table))) for block in blocks
    ]
