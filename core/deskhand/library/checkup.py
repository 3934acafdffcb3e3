"""Runs in a worker: tries the native libraries that the library stands on."""

import tempfile

from deskhand.protocol.base import DeskhandError
from deskhand.system import resources


def search() -> str:
    import lancedb
    import onnxruntime

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        lancedb.connect(folder).create_table("trial", [{"text": "trial"}])
    return f"LanceDB {lancedb.__version__}, ONNX Runtime {onnxruntime.__version__}"


def reading() -> str:
    from deskhand.documents.readers import ocr

    if "deposit" not in " ".join(block.text for block in ocr.read(resources.folder("sample.pdf"), 2).blocks):
        raise DeskhandError("crash", "OCR misread the sample page.", "Reinstall Deskhand.")
    return "A scanned sample page was read."
