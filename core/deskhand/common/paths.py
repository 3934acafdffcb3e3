"""What a path says about a file."""

import os

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff")


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def is_image(path: str) -> bool:
    return path.lower().endswith(IMAGE_SUFFIXES)
