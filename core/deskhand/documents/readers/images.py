"""Image files, and pictures inside documents. Their text comes later, from OCR."""

import io
import zipfile
from pathlib import Path
from typing import Any

from deskhand.documents.blocks import Block, Document

_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".gif", ".webp")
_SMALLEST_PICTURE = 3000  # bytes; below this are bullets and icons
_TEXT_PER_PICTURE = 300  # characters; with less, a document's content is probably in its pictures


def read(path: Path) -> Document:
    from PIL import Image

    with Image.open(path) as image:
        frames = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    return Document([], scans=tuple(range(1, frames + 1)))


def upright(source: Path | bytes, frame: int = 1) -> Any:
    """As an RGB image the way a viewer shows it: turned by its EXIF tag, on white where it is transparent."""
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as file:
        file.seek(frame - 1)
        image = ImageOps.exif_transpose(file).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def worth_reading(path: Path, blocks: list[Block]) -> tuple[int, ...]:
    """The numbers of a zipped document's pictures, if it has little text of its own."""
    with zipfile.ZipFile(path) as archive:
        count = len(_names(archive))
    sparse = sum(len(block.text) for block in blocks) < count * _TEXT_PER_PICTURE
    return tuple(range(1, count + 1)) if sparse else ()


def embedded(path: Path, number: int) -> bytes:
    with zipfile.ZipFile(path) as archive:
        return archive.read(_names(archive)[number - 1])


def _names(archive: zipfile.ZipFile) -> list[str]:
    return [
        entry.filename
        for entry in archive.infolist()
        if entry.filename.lower().endswith(_PICTURES)
        and entry.file_size >= _SMALLEST_PICTURE
        and "thumbnail" not in entry.filename.lower()
    ]
