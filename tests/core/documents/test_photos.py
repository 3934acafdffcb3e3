"""Photos as phones save them."""

import base64
import io

import pillow_heif
import pytest
from PIL import Image

from deskhand.documents import parsing, viewing
from deskhand.documents.blocks import UnreadableError
from deskhand.documents.readers import images
from deskhand.protocol.library import Hit

ORIENTATION = 0x0112
TURNED_RIGHT = 6


def test_a_heic_photo_is_upright_for_ocr_the_source_pane_and_a_model(tmp_path):
    path = tmp_path / "IMG_1.HEIC"
    photo = Image.new("RGB", (128, 64), "white")
    exif = photo.getexif()
    exif[ORIENTATION] = TURNED_RIGHT
    pillow_heif.from_bytes("RGB", photo.size, photo.tobytes()).save(path, exif=exif.tobytes())

    assert parsing.read_whole(path).scans == (1,)
    assert images.pictures(path, 1)[0].image.size == (64, 128)
    assert Image.open(io.BytesIO(viewing.view(Hit(str(path), None, "", 1), None, 800).image)).size == (64, 128)
    assert Image.open(io.BytesIO(base64.b64decode(images.for_a_model(str(path))))).size == (64, 128)


def test_a_damaged_heic_photo_is_refused(tmp_path):
    path = tmp_path / "a.heic"
    path.write_bytes(b"\0\0\0\x18ftypheic" + bytes(40))
    with pytest.raises(UnreadableError, match="damaged"):
        parsing.read(path)
