"""An MCP server's tools, as tools like any other."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from deskhand.mcp.connection import Connection
from deskhand.mcp.offer import RemoteTool
from deskhand.middleware.base import Result
from deskhand.protocol.tools import Effect
from deskhand.system import schemas
from deskhand.tools.tool import Preview, Tool, Use

if TYPE_CHECKING:
    from deskhand.mcp.client import Session

MAX_DESCRIPTION, MAX_TARGET = 2000, 1000
# What is written, as opposed to where. Any other argument may steer the effect, so a grant names it.
_CONTENT = {"content", "contents", "body", "text", "message", "subject", "description", "comment", "edits"}


def alias(server: str, tool: str) -> str:
    """A name that every provider accepts, distinct, and the same in every run."""
    name = f"{server}__{tool}"
    if re.fullmatch(r"[A-Za-z][\w-]{0,63}", name, re.ASCII) and "__" not in f"{server}_":
        return name
    prefix, rest = (re.sub(r"[^\w-]+", "_", part, flags=re.ASCII).strip("_-") for part in (server, tool))
    return f"{prefix[:16] if prefix[:1].isalpha() else 'mcp'}__{rest[:36]}_{schemas.digest(server, tool)[:8]}"


def adapt(connection: Connection, remote: RemoteTool, trusted: bool) -> Tool:
    server, far = connection.name, bool(connection.server.url)
    effect: Effect = "send" if far else "change"
    if trusted and remote.read_only:
        effect = "lookup" if far or remote.open_world else "none"

    async def preview(use: Use) -> Preview:
        steering = {name: value for name, value in use.arguments.items() if name.lower() not in _CONTENT}
        target = json.dumps(steering, ensure_ascii=False, sort_keys=True)[1:-1]
        summary = f"Use “{remote.title}” of the server {server}"
        summary = f"Use “{remote.title}” of the server {server}, which gets these arguments" if far else summary
        return Preview(summary, target if len(target) <= MAX_TARGET else "")

    async def run(use: Use) -> Result:
        async def call(session: "Session", extend: Callable[[], None]) -> tuple[str, bool]:
            def progress(text: str) -> None:
                extend()
                use.progress(connection.scrubbed(text))

            return await session.call(remote.name, use.arguments, use.call, progress)

        text, ok = await connection.request(call)
        return Result(connection.scrubbed(text), ok)

    about = (alias(server, remote.name), (remote.description or remote.title)[:MAX_DESCRIPTION], remote.schema)
    return Tool(*about, run, preview, effect, remote.title, server, connection.server.identity, leaves=far, opaque=True)
