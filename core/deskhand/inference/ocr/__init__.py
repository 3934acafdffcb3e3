"""OCR for English and Chinese, with the models that ship inside RapidOCR."""

from deskhand.common.messages import message
from deskhand.inference.model import SmallModel

OCR = SmallModel(
    kind="ocr",
    name="RapidOCR",
    worker_name=message("inference.ocr_engine", "OCR engine"),
    loader="deskhand.inference.ocr.engine:load_engine",
    time_limit=120,
    idle_seconds=10,
)
LONG_SIDE = 1700  # pixels of a page: about 150 dots an inch on A4
