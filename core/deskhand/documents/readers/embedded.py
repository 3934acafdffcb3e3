"""Pictures inside zipped documents."""

import io
import zipfile
from pathlib import Path

from deskhand.common.paths import is_image
from deskhand.documents.blocks import Block, Picture
from deskhand.documents.readers.images import upright

_SMALLEST_PICTURE = 3000  # bytes; below this are bullets and icons
_TEXT_PER_PICTURE = 300  # characters; with less, a document's content is probably in its pictures


def worth_reading(path: Path, blocks: list[Block]) -> tuple[int, ...]:
    """The numbers of a document's pictures, if it has little text of its own."""
    with zipfile.ZipFile(path) as archive:
        count = len(_picture_names(archive))
    if sum(len(block.text) for block in blocks) >= count * _TEXT_PER_PICTURE:
        return ()
    return tuple(range(1, count + 1))


def pictures(path: Path, number: int) -> list[Picture]:
    with zipfile.ZipFile(path) as archive:
        data = archive.read(_picture_names(archive)[number - 1])
    picture = decoded(data, place=f"picture {number}")
    return [picture] if picture else []


def decoded(data: bytes, place: str, page: int | None = None) -> Picture | None:
    """None for what Pillow cannot open, such as a drawing in EMF."""
    try:
        return Picture(upright(io.BytesIO(data)), page=page, place=place)
    except OSError:
        return None


def _picture_names(archive: zipfile.ZipFile) -> list[str]:
    return [entry.filename for entry in archive.infolist() if _is_picture(entry)]


def _is_picture(entry: zipfile.ZipInfo) -> bool:
    is_thumbnail = "thumbnail" in entry.filename.lower()
    return is_image(entry.filename) and entry.file_size >= _SMALLEST_PICTURE and not is_thumbnail
