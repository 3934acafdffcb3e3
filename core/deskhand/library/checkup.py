"""Runs in a worker: tries the native libraries that the library stands on."""

import tempfile

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Text
from deskhand.system import resources

_SCANNED_PAGE = 2  # of the sample


def search() -> str:
    import lancedb
    import onnxruntime

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        lancedb.connect(folder).create_table("trial", [{"text": "trial"}])
    return f"LanceDB {lancedb.__version__}, ONNX Runtime {onnxruntime.__version__}"


def reading() -> Text:
    from deskhand.documents import scans
    from deskhand.inference.ocr import OCR

    page = scans.read(OCR, resources.folder("sample.pdf"), _SCANNED_PAGE)
    if not any("deposit" in block.text for block in page.blocks):
        raise DeskhandError(
            "crash",
            message("library.sample_misread", "OCR misread the sample page."),
            message("library.reinstall", "Reinstall Deskhand."),
        )
    return message("library.sample_read", "A scanned sample page was read.")
