"""Files that a cloud drive shows on this computer without their content. Opening one would download it."""

import os
from pathlib import Path

from deskhand.common.messages import message
from deskhand.protocol.base import Message

IN_THE_CLOUD = message("document.in_the_cloud", "only in the cloud: have your cloud drive keep it on this computer")
CLOUD_LINK = message("document.cloud_link", "only a link to Google Drive: download the document as a file to read it")

_WINDOWS_OFFLINE = 0x1000
_WINDOWS_RECALL_ON_OPEN = 0x40000
_WINDOWS_RECALL_ON_DATA_ACCESS = 0x400000
_WINDOWS_PLACEHOLDER = _WINDOWS_OFFLINE | _WINDOWS_RECALL_ON_OPEN | _WINDOWS_RECALL_ON_DATA_ACCESS
_MACOS_DATALESS = 0x40000000
_STUB_SUFFIX = ".icloud"
_LINK_SUFFIXES = tuple(".gdoc .gsheet .gslides .gdraw .gform .gmap .gsite .gjam .gscript .gtable .glink .gvid".split())


def is_dataless(status: os.stat_result) -> bool:
    on_windows = getattr(status, "st_file_attributes", 0) & _WINDOWS_PLACEHOLDER
    on_macos = getattr(status, "st_flags", 0) & _MACOS_DATALESS
    return bool(on_windows or on_macos)


def is_cloud_link(path: str) -> bool:
    return path.lower().endswith(_LINK_SUFFIXES)


def stub_target(name: str) -> str | None:
    """The name of the file that an iCloud stub stands for: a.pdf for .a.pdf.icloud. None for any other name."""
    if name.startswith(".") and name.endswith(_STUB_SUFFIX):
        return name[1:].removesuffix(_STUB_SUFFIX) or None
    return None


def stub_of(path: str) -> Path:
    file = Path(path)
    return file.parent / f".{file.name}{_STUB_SUFFIX}"


def is_in_the_cloud(path: str) -> bool:
    try:
        return is_dataless(os.stat(path))
    except OSError:
        return os.path.lexists(stub_of(path))


def why_not_here(path: Path) -> Message | None:
    """The reason not to open a file, if it is a placeholder."""
    if is_cloud_link(path.name):
        return CLOUD_LINK
    return IN_THE_CLOUD if is_in_the_cloud(str(path)) else None
