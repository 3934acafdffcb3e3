"""One live session with a server, in Deskhand's own terms. Importing this is slow."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from importlib.metadata import version
from typing import Any

import mcp
from mcp import types
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from mcp.shared.uri_template import UriTemplate

from deskhand.mcp.config import Server
from deskhand.mcp.offer import Offer, RemoteTool
from deskhand.protocol.tools import AnswerForm, ServerPrompt, ServerResource
from deskhand.system import schemas

MAX_PAGES, MAX_ITEMS = 200, 5000
IDEMPOTENCY_KEY = "deskhand/idempotencyKey"
GONE = (ConnectionClosedError, SessionNotFoundError)
_CHANGES = (
    types.ToolListChangedNotification,
    types.PromptListChangedNotification,
    types.ResourceListChangedNotification,
)


def is_refusal(error: Exception) -> bool:
    """The server answered, if only to say no."""
    return type(error) is MCPError and error.code != types.INTERNAL_ERROR


@contextlib.asynccontextmanager
async def connect(
    name: str, server: Server, transport: Any, ask: Callable[[str, dict[str, Any]], Awaitable[AnswerForm]]
) -> AsyncIterator["Session"]:
    changed = asyncio.Event()

    async def on_message(message: object) -> None:
        if isinstance(message, _CHANGES):
            changed.set()

    async def on_form(context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
        if not isinstance(params, types.ElicitRequestFormParams):
            return types.ElicitResult(action="decline")
        answer = await ask(params.message, dict(params.requested_schema))
        return types.ElicitResult(action=answer.action, content=answer.values if answer.action == "accept" else None)

    async with mcp.Client(
        transport,
        client_info=types.Implementation(name="Deskhand", version=version("deskhand")),
        mode=server.protocol,
        message_handler=on_message,
        elicitation_callback=on_form,
        elicitation_capabilities=types.ElicitationCapability(form=types.FormElicitationCapability()),
    ) as client:
        yield Session(name, client, changed)


class Session:
    def __init__(self, name: str, client: mcp.Client, changed: asyncio.Event) -> None:
        self._name, self._client, self.changed, self.protocol = name, client, changed, client.protocol_version

    async def listen(self) -> None:
        """Servers of the stateless era tell of changes only while this runs."""
        can = self._client.server_capabilities
        wanted = [bool(part and part.list_changed) for part in (can.tools, can.prompts, can.resources)]
        while any(wanted) and self.protocol >= "2026":
            with contextlib.suppress(Exception):
                async with self._client.listen(
                    tools_list_changed=wanted[0], prompts_list_changed=wanted[1], resources_list_changed=wanted[2]
                ) as events:
                    async for _ in events:
                        self.changed.set()
            await asyncio.sleep(10)
            self.changed.set()  # for whatever was missed

    async def offer(self) -> Offer:
        client, can = self._client, self._client.server_capabilities
        tools, prompts, resources, templates = await asyncio.gather(
            _every(client.list_tools, "tools", True),
            _every(client.list_prompts, "prompts", bool(can.prompts)),
            _every(client.list_resources, "resources", bool(can.resources)),
            _every(client.list_resource_templates, "resource_templates", bool(can.resources)),
        )
        return Offer(
            await asyncio.to_thread(lambda: tuple({tool.name: _tool(tool) for tool in tools}.values())),
            tuple(ServerPrompt(self._name, one.name, one.description or "", _arguments(one)) for one in prompts),
            tuple(ServerResource(self._name, one.title or one.name, str(one.uri)) for one in resources)
            + tuple(ServerResource(self._name, one.title or one.name, one.uri_template) for one in templates),
        )

    async def call(
        self, tool: str, arguments: dict[str, Any], key: str, progress: Callable[[str], None]
    ) -> tuple[str, bool]:
        async def report(progress_: float, total: float | None, message: str | None) -> None:
            progress(message or (f"{progress_:g} / {total:g}" if total else f"{progress_:g}"))

        meta: Any = {IDEMPOTENCY_KEY: key}
        result = await self._client.call_tool(tool, arguments, progress_callback=report, meta=meta)  # type: ignore[arg-type]
        text = "\n".join(map(_text, result.content))
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        return text, not result.is_error

    async def prompt(self, name: str, arguments: dict[str, str]) -> str:
        return "\n\n".join(
            _text(message.content) for message in (await self._client.get_prompt(name, arguments)).messages
        )

    async def resource(self, uri: str, variables: dict[str, str]) -> str:
        uri = UriTemplate.parse(uri).expand(variables) if variables else uri
        return "\n".join(map(_text, (await self._client.read_resource(uri, cache_mode="refresh")).contents))


async def _every(fetch: Callable[..., Awaitable[Any]], field: str, supported: bool) -> list[Any]:
    items: list[Any] = []
    cursor, seen = None, set[str | None]()
    while supported and cursor not in seen and len(seen) < MAX_PAGES and len(items) < MAX_ITEMS:
        seen.add(cursor)
        try:
            page = await fetch(cursor=cursor, cache_mode="refresh")
        except MCPError as error:
            if isinstance(error, GONE) or (field == "tools" and error.code != types.METHOD_NOT_FOUND):
                raise
            break
        items += [item for item in getattr(page, field) if not cursor or item not in items[-MAX_PAGES:]]
        cursor = page.next_cursor or None
    return items[:MAX_ITEMS]


def _tool(tool: types.Tool) -> RemoteTool:
    hints = tool.annotations or types.ToolAnnotations()
    title, schema = tool.title or hints.title or tool.name, schemas.mended(tool.input_schema)
    return RemoteTool(
        tool.name, title, tool.description or "", schema, bool(hints.read_only_hint), hints.open_world_hint is not False
    )


def _arguments(prompt: types.Prompt) -> dict[str, Any]:
    given = prompt.arguments or ()
    fields = {one.name: {"type": "string", "description": one.description or ""} for one in given}
    return {"type": "object", "properties": fields, "required": [one.name for one in given if one.required]}


def _text(block: Any) -> str:
    if isinstance(block, types.EmbeddedResource):
        return _text(block.resource)
    if isinstance(block, types.ResourceLink):
        return f"[{block.name}: {block.uri}]"
    return block.text if hasattr(block, "text") else f"[{block.mime_type or 'Binary'} data, which is not shown]"
