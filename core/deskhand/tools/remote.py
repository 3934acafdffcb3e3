"""An MCP server's tools, as tools like any other."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from deskhand.common.messages import message
from deskhand.mcp.connection import Connection
from deskhand.mcp.offer import RemoteTool
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import Message
from deskhand.protocol.records import Arguments
from deskhand.protocol.tools import Access
from deskhand.system import schemas
from deskhand.tools.tool import Preview, Tool

if TYPE_CHECKING:
    from deskhand.mcp.client import Session

MAX_DESCRIPTION = 2000
MAX_TARGET = 1000
_PORTABLE_NAME = re.compile(r"[A-Za-z][\w-]{0,63}", re.ASCII)
# What is written, as opposed to where. Any other argument may steer the effect, so a grant names it.
_CONTENT = {"content", "contents", "body", "text", "message", "subject", "description", "comment", "edits"}


def alias(server: str, tool: str) -> str:
    """A name that every provider accepts, distinct, and the same in every run."""
    name = f"{server}__{tool}"
    is_ambiguous = "__" in server or server.endswith("_")
    if _PORTABLE_NAME.fullmatch(name) and not is_ambiguous:
        return name
    prefix = _ascii(server)[:16]
    if not prefix[:1].isalpha():
        prefix = "mcp"
    return f"{prefix}__{_ascii(tool)[:36]}_{schemas.digest(server, tool)[:8]}"


def adapt(connection: Connection, remote: RemoteTool, *, trusted: bool) -> Tool:
    async def preview(use: ToolUse) -> Preview:
        return Preview(_summary(connection, remote), target=_target(use.arguments))

    async def run(use: ToolUse) -> Result:
        async def call(session: "Session", extend_deadline: Callable[[], None]) -> tuple[str, bool]:
            def progress(text: str) -> None:
                extend_deadline()
                use.progress(connection.scrubbed(text))

            return await session.call(remote.name, use.arguments, use.call, progress)

        text, ok = await connection.request(call)
        return Result(connection.scrubbed(text), ok=ok)

    return Tool(
        name=alias(connection.name, remote.name),
        description=(remote.description or remote.title)[:MAX_DESCRIPTION],
        schema=remote.schema,
        access=_access(connection, remote, trusted),
        run=run,
        preview=preview,
        title=remote.title,
        server=connection.name,
        identity=connection.server.identity,
    )


def _access(connection: Connection, remote: RemoteTool, trusted: bool) -> Access:
    """A server's own word about a tool counts only if the user trusts the server."""
    read_only = trusted and remote.read_only
    if connection.server.url:
        return Access(reads="anything", writes="nothing" if read_only else "remote", network="always")
    if read_only:
        return Access(reads="anything", writes="nothing", network="unknown" if remote.open_world else "never")
    return Access(reads="anything", writes="anything", network="unknown")


def _summary(connection: Connection, remote: RemoteTool) -> Message:
    if connection.server.url:
        return message(
            "tool.mcp.remote_summary",
            "Use “{title}” of the server {server}, which gets these arguments",
            title=remote.title,
            server=connection.name,
        )
    return message(
        "tool.mcp.summary", "Use “{title}” of the server {server}", title=remote.title, server=connection.name
    )


def _target(arguments: Arguments) -> str:
    steering = {name: value for name, value in arguments.items() if name.lower() not in _CONTENT}
    target = json.dumps(steering, ensure_ascii=False, sort_keys=True).removeprefix("{").removesuffix("}")
    return target if len(target) <= MAX_TARGET else ""


def _ascii(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name, flags=re.ASCII).strip("_-")
