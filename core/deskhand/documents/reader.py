"""Reading one file for someone who waits: a tool, a model or the source pane."""

from typing import TYPE_CHECKING

from deskhand.common.messages import message
from deskhand.protocol.library import Hit, PageView, TextView
from deskhand.protocol.statements import Quote
from deskhand.system.worker import RemoteModule, Worker

if TYPE_CHECKING:
    from deskhand.documents import viewing, whole_text
    from deskhand.documents.readers import images
else:
    images = RemoteModule("deskhand.documents.readers.images")
    viewing = RemoteModule("deskhand.documents.viewing")
    whole_text = RemoteModule("deskhand.documents.whole_text")

MIN_WIDTH = 200  # pixels
MAX_WIDTH = 3000


class DocumentReader:
    def __init__(self) -> None:
        self._viewer = Worker(message("document.viewer", "viewer"), idle=120, limit=60)

    async def text(self, path: str, charset: str | None = None) -> str:
        """A whole file as plain text. `charset` is what the server that sent it declared."""
        return await self._viewer.call(whole_text.text, path, charset)

    async def picture(self, path: str) -> str:
        """An image as a model takes it: a JPEG in base64."""
        return await self._viewer.call(images.for_a_model, path)

    async def view(self, hit: Hit, page: int | None, width: int, quotes: tuple[Quote, ...]) -> PageView | TextView:
        return await self._viewer.call(viewing.view, hit, page, max(MIN_WIDTH, min(width, MAX_WIDTH)), quotes)

    async def close(self) -> None:
        await self._viewer.close()
