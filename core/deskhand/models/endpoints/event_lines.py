"""The lines of a streamed reply, on their way to an SDK.

The SDKs read without any limit, fail on an event without data, and do not tell whether the closing [DONE] came.
"""

from collections.abc import AsyncIterator

from deskhand.common.errors import RETRY_OR_CHANGE_MODEL
from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError

MAX_LINE_MEGABYTES = 8
MAX_STREAM_MEGABYTES = 128
_MEGABYTE = 1_000_000
_OPENING_BYTES = 4096


class EventLines:
    def __init__(self, server: str, fields: tuple[bytes, ...]) -> None:
        """Of an event's lines, only those that begin with one of `fields` are passed on."""
        self._server = server
        self._fields = fields
        self.opening = b""  # to show, should the reply not be a stream of events at all
        self.said_done = False

    async def read(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        unfinished = bytearray()
        total = 0
        async for chunk in chunks:
            if total < _OPENING_BYTES:
                self.opening += chunk[:_OPENING_BYTES]
            total += len(chunk)
            unfinished += chunk
            if b"\n" in chunk:
                *lines, unfinished = unfinished.split(b"\n")
                yield b"".join(self._passed(line) for line in lines)
            self._check_size(len(unfinished), MAX_LINE_MEGABYTES)
            self._check_size(total, MAX_STREAM_MEGABYTES)
        self._passed(unfinished)  # [DONE] may come without a line break

    def _passed(self, raw_line: bytearray) -> bytes:
        line = raw_line.decode(errors="replace").removeprefix("\ufeff").encode().strip()
        if not line:
            return b"\n"
        field, _, value = line.partition(b":")
        if field not in self._fields or not value:
            return b""
        if value.strip() == b"[DONE]":
            self.said_done = True
        return line + b"\n"

    def _check_size(self, size: int, megabytes: int) -> None:
        if size > megabytes * _MEGABYTE:
            cause = message(
                "model.endless",
                "{server} sent over {megabytes} MB without coming to an end.",
                server=self._server,
                megabytes=megabytes,
            )
            raise DeskhandError("server", cause, RETRY_OR_CHANGE_MODEL)
