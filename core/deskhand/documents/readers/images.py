"""Image files. Their text comes later, from OCR."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from deskhand.documents import parsing
from deskhand.documents.blocks import Document, Picture, Source
from deskhand.documents.locating import scanned_boxes
from deskhand.protocol.library import Hit, PageView
from deskhand.protocol.statements import Quote

MODEL_PIXELS = 1280
JPEG_QUALITY = 88
MAX_HEIGHT_TO_WIDTH = 4  # of a page as it is shown


def read(source: Source) -> Document:
    return Document([], scans=tuple(range(1, _page_count(source.path) + 1)))


def pictures(path: Path, number: int) -> list[Picture]:
    page = number if _page_count(path) > 1 else None
    return [Picture(upright(path, number), page=page, is_page=True)]


def view(hit: Hit, number: int, width: int, quotes: Sequence[Quote] = ()) -> PageView:
    path = Path(hit.path)
    pages = len(parsing.read(path).scans)  # which also says why a file cannot be shown
    number = max(1, min(number, pages))
    image = upright(path, number)
    image.thumbnail((width, MAX_HEIGHT_TO_WIDTH * width))
    data = io.BytesIO()
    image.save(data, "ppm")
    highlights = scanned_boxes(hit, quotes) if number == (hit.page or 1) else ()
    return PageView(data.getvalue(), page=number, pages=pages, highlights=highlights)


def for_a_model(path: str) -> str:
    """An image as a JPEG in base64: upright, no larger than models use, and without the place where it was taken."""
    image = upright(Path(path))
    image.thumbnail((MODEL_PIXELS, MODEL_PIXELS))
    data = io.BytesIO()
    image.save(data, "JPEG", quality=JPEG_QUALITY)
    return base64.b64encode(data.getvalue()).decode()


def upright(source: Path | io.BytesIO, page: int = 1) -> Any:
    """As an RGB image the way a viewer shows it: turned by its EXIF tag, on white where it is transparent."""
    from PIL import Image, ImageOps

    with _open(source) as file:
        if page > 1:  # or a HEIF file would show its first picture, not its main one
            file.seek(page - 1)
        image = ImageOps.exif_transpose(file).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def _page_count(path: Path) -> int:
    """Only a TIFF's frames are pages. Those of other formats are an animation."""
    with _open(path) as image:
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _open(source: Path | io.BytesIO) -> Any:
    from PIL import Image
    from pillow_heif import register_heif_opener

    register_heif_opener()
    return Image.open(source)
