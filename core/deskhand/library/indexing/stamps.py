"""Whether a file on the disk still has the content that the catalog knows."""

import hashlib
import os

from deskhand.common import placeholders
from deskhand.library.catalog import FileVersion, KnownFile, Stamp

_DIGEST_LENGTH = 32  # hexadecimal digits


def stamp_of(status: os.stat_result) -> Stamp:
    return Stamp(
        size=status.st_size,
        changed=status.st_mtime_ns,
        inode=str(status.st_ino),
        device=str(status.st_dev),
        touched=status.st_ctime_ns,
    )


def digest_of(path: str) -> str:
    """Empty if the file cannot be read, or is a placeholder."""
    if placeholders.is_in_the_cloud(path):
        return ""
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGEST_LENGTH]
    except OSError:
        return ""


def digest_as_read(file: FileVersion) -> str:
    """Of a file that has just been read. Empty if it has changed since the scan, for then what was read is unknown."""
    digest = digest_of(file.path)
    try:
        status = os.stat(file.path)
    except OSError:
        return ""
    return digest if (status.st_mtime_ns, status.st_ctime_ns) == (file.changed, file.touched) else ""


def is_unchanged(known: KnownFile, path: str, stamp: Stamp, suspected: bool = False) -> bool:
    """The stamp decides where it can, and else the content. A `suspected` file is compared whatever its stamp."""
    old = known.stamp
    if old.size != stamp.size:
        return False
    if not old.touched:  # listed before there were digests, and due to be read again anyway
        return old.changed == stamp.changed
    is_untouched = (old.changed, old.touched, old.inode) == (stamp.changed, stamp.touched, stamp.inode)
    if not known.digest:
        return is_untouched
    if is_untouched and not suspected:
        return True
    return digest_of(path) == known.digest
