"""Runs in a worker: shows a passage in its file. It is found by its text, so a highlight survives edits."""

import base64
import bisect
import io
import itertools
import re
from pathlib import Path

from deskhand.documents import readers
from deskhand.documents.blocks import Block, UnreadableError
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Box, Hit, PageView, TextView, ViewBlock
from deskhand.system.text import storable

BLOCKS_AROUND = 150
CHARACTERS_AROUND = 20_000
_ANCHOR = 30
_IGNORED = re.compile(r"[\s|-]+")  # what readers add and remove between words
MODEL_PIXELS = 1280


def view(hit: Hit, page: int | None, width: int) -> PageView | TextView:
    path = Path(hit.path)
    if not path.is_file():
        raise DeskhandError("input", f"{hit.name} is no longer at {path.parent}.", "It may have been moved or deleted.")
    try:
        reader = readers.READERS.get(path.suffix.lower())
        if reader == "pdf.read":
            return _pdf_page(hit, page or hit.page or 1, width)
        return _image(hit, page or hit.page or 1, width) if reader == "images.read" else _text(hit)
    except UnreadableError as reason:
        raise DeskhandError("input", f"{hit.name} cannot be shown ({reason}).") from reason


def locate(passage: str, pieces: list[str], near: int = 0) -> dict[int, tuple[int, int]]:
    """The span of the passage within each piece that it touches, looking first from the piece `near`."""
    squashed = [_IGNORED.sub("", piece) for piece in pieces]
    starts = [0, *itertools.accumulate(map(len, squashed))]
    text, wanted = "".join(squashed), _IGNORED.sub("", passage)
    start = text.find(wanted, starts[near])
    start = text.find(wanted) if start < 0 else start
    end = start + len(wanted)
    if start < 0:  # edited since, or the reader added a heading or left out lines
        anchors = [wanted[at : at + _ANCHOR] for at in range(0, len(wanted) - _ANCHOR + 1, _ANCHOR // 2)]
        anchors += [line for piece in passage.split("\n") if len(line := _IGNORED.sub("", piece)) > _ANCHOR // 3]
        places = sorted((at, at + len(anchor)) for anchor in anchors if (at := text.find(anchor)) >= 0)
        if not places:
            return {}
        close = [place for place in places if abs(place[0] - places[len(places) // 2][0]) <= len(wanted)]
        start, end = close[0][0], max(place[1] for place in close)
    spans = {}
    for index in range(bisect.bisect_right(starts, start) - 1, bisect.bisect_left(starts, end)):
        kept = [at for at, character in enumerate(pieces[index]) if not (character.isspace() or character in "|-")]
        if kept := kept[max(0, start - starts[index]) : end - starts[index]]:
            spans[index] = (kept[0], kept[-1] + 1)
    return spans


def _pdf_page(hit: Hit, number: int, width: int) -> PageView:
    import pymupdf

    from deskhand.documents.readers import pdf

    with pdf.open_pdf(Path(hit.path)) as document:
        number = max(1, min(number, document.page_count))
        page = document[number - 1]
        boxes: list[Box] = list(hit.boxes) if number == hit.page else []
        if number == hit.page and not boxes:
            words = pdf.words(page)
            lines: dict[tuple[int, int], pymupdf.Rect] = {}
            for word in (words[index] for index in locate(hit.body, [word[4] for word in words])):
                lines[word[5:7]] = pymupdf.Rect(word[:4]) | lines.get(word[5:7], word[:4])
            scale = page.rotation_matrix * pymupdf.Matrix(1 / page.rect.width, 1 / page.rect.height)
            boxes = [tuple(line * scale) for line in lines.values()]
        zoom = min(width / page.rect.width, 4 * width / page.rect.height)
        picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("ppm")
        return PageView(picture, number, document.page_count, tuple(boxes))


def _image(hit: Hit, number: int, width: int) -> PageView:
    from deskhand.documents.readers import images

    pages = len(readers.read(Path(hit.path)).scans)
    image, picture = images.upright(Path(hit.path), number := max(1, min(number, pages))), io.BytesIO()
    image.thumbnail((width, 4 * width))
    image.save(picture, "ppm")
    return PageView(picture.getvalue(), number, pages, hit.boxes if number == (hit.page or 1) else ())


def _text(hit: Hit) -> TextView:
    blocks = [block for block in readers.read(Path(hit.path)).blocks if block.text.strip() or block.kind == "code"]
    cells = [(at, cell) for at, block in enumerate(blocks) for cell in range(len(block.cells) or 1)]
    pieces = [piece for block in blocks for piece in block.cells or (block.text,)]
    near = next(
        (n for n, (at, _) in enumerate(cells) if blocks[at].place and hit.place.startswith(blocks[at].place)), 0
    )
    marks: dict[int, list[tuple[int, int, int]]] = {}
    for index, span in locate(hit.body, pieces, near).items():
        marks.setdefault(cells[index][0], []).append((cells[index][1], *span))
    if not marks:  # text from a picture, or text that has since been removed
        return TextView((ViewBlock("text", (hit.body,), ((0, 0, len(hit.body)),)),), partial=True)
    shown = range(max(0, min(marks) - BLOCKS_AROUND), min(len(blocks), max(marks) + BLOCKS_AROUND))
    view_blocks = [_view_block(blocks[at], marks.get(at, [])) for at in shown]
    if blocks[shown.start].kind == "row":  # keep the table's header in sight
        above = next((block for block in reversed(blocks[: shown.start]) if block.kind != "row"), None)
        view_blocks[:0] = [_view_block(above, [])] if above and above.kind == "header" else []
    return TextView(tuple(view_blocks), partial=len(shown) < len(blocks))


def _view_block(block: Block, marks: list[tuple[int, int, int]]) -> ViewBlock:
    if block.cells:
        return ViewBlock(block.kind, tuple(map(storable, block.cells)), tuple(marks))
    start, end = marks[0][1:] if marks else (0, 0)
    skipped = max(0, start - CHARACTERS_AROUND)
    text = storable(block.text[skipped : end + CHARACTERS_AROUND])
    return ViewBlock(block.kind, (text,), ((0, start - skipped, end - skipped),) if marks else ())


def for_a_model(path: str) -> str:
    """An image as a JPEG in base64: upright, no larger than models use, and without the place where it was taken."""
    from deskhand.documents.readers.images import upright

    image, data = upright(Path(path)), io.BytesIO()
    image.thumbnail((MODEL_PIXELS, MODEL_PIXELS))
    image.save(data, "JPEG", quality=88)
    return base64.b64encode(data.getvalue()).decode()
