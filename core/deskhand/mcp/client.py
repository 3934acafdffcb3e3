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

MAX_PAGES = 200
MAX_ITEMS = 5000
_RECENT_ITEMS = 200  # among which a repeated page is noticed
_LISTEN_AGAIN_SECONDS = 10
_FIRST_STATELESS_VERSION = "2026"
IDEMPOTENCY_KEY = "deskhand/idempotencyKey"
GONE = (ConnectionClosedError, SessionNotFoundError)
_CHANGES = (
    types.ToolListChangedNotification,
    types.PromptListChangedNotification,
    types.ResourceListChangedNotification,
)


def is_refusal(error: Exception) -> bool:
    """Whether the server answered, if only to say no."""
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
        content = answer.values if answer.action == "accept" else None
        return types.ElicitResult(action=answer.action, content=content)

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
        self.changed = changed  # set when the server's lists may have changed
        self.protocol = client.protocol_version
        self._name = name
        self._client = client

    async def listen(self) -> None:
        """Servers of the stateless era tell of changes only while this runs."""
        capabilities = self._client.server_capabilities
        tools = bool(capabilities.tools and capabilities.tools.list_changed)
        prompts = bool(capabilities.prompts and capabilities.prompts.list_changed)
        resources = bool(capabilities.resources and capabilities.resources.list_changed)
        if self.protocol < _FIRST_STATELESS_VERSION or not (tools or prompts or resources):
            return
        while True:
            with contextlib.suppress(Exception):
                async with self._client.listen(
                    tools_list_changed=tools, prompts_list_changed=prompts, resources_list_changed=resources
                ) as events:
                    async for _ in events:
                        self.changed.set()
            await asyncio.sleep(_LISTEN_AGAIN_SECONDS)
            self.changed.set()  # for whatever was missed

    async def offer(self) -> Offer:
        client = self._client
        capabilities = client.server_capabilities
        tools, prompts, resources, templates = await asyncio.gather(
            _all_pages(client.list_tools, "tools", supported=True),
            _all_pages(client.list_prompts, "prompts", supported=bool(capabilities.prompts)),
            _all_pages(client.list_resources, "resources", supported=bool(capabilities.resources)),
            _all_pages(client.list_resource_templates, "resource_templates", supported=bool(capabilities.resources)),
        )
        fixed = [ServerResource(self._name, item.title or item.name, str(item.uri)) for item in resources]
        templated = [ServerResource(self._name, item.title or item.name, item.uri_template) for item in templates]
        return Offer(
            tools=await asyncio.to_thread(_remote_tools, tools),
            prompts=tuple(_server_prompt(self._name, prompt) for prompt in prompts),
            resources=(*fixed, *templated),
        )

    async def call(
        self, tool: str, arguments: dict[str, Any], key: str, progress: Callable[[str], None]
    ) -> tuple[str, bool]:
        """The result's text, and whether the call succeeded. By `key`, a server can tell a call that is repeated."""

        async def report(done: float, total: float | None, message: str | None) -> None:
            count = f"{done:g} / {total:g}" if total else f"{done:g}"
            progress(message or count)

        meta: Any = {IDEMPOTENCY_KEY: key}
        result = await self._client.call_tool(tool, arguments, progress_callback=report, meta=meta)  # type: ignore[arg-type]
        text = "\n".join(_text(block) for block in result.content)
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        return text, not result.is_error

    async def prompt(self, name: str, arguments: dict[str, str]) -> str:
        result = await self._client.get_prompt(name, arguments)
        return "\n\n".join(_text(message.content) for message in result.messages)

    async def resource(self, uri: str, variables: dict[str, str]) -> str:
        if variables:
            uri = UriTemplate.parse(uri).expand(variables)
        result = await self._client.read_resource(uri, cache_mode="refresh")
        return "\n".join(_text(block) for block in result.contents)


async def _all_pages(fetch: Callable[..., Awaitable[Any]], field: str, *, supported: bool) -> list[Any]:
    """The items in `field` of each page, even from a server whose cursor never advances."""
    if not supported:
        return []
    items: list[Any] = []
    cursor = None
    used_cursors: set[str | None] = set()  # the first is None, so the last page ends the loop too
    while cursor not in used_cursors and len(used_cursors) < MAX_PAGES and len(items) < MAX_ITEMS:
        used_cursors.add(cursor)
        try:
            page = await fetch(cursor=cursor, cache_mode="refresh")
        except MCPError as error:
            # A server is still of use without its other lists.
            if isinstance(error, GONE) or (field == "tools" and error.code != types.METHOD_NOT_FOUND):
                raise
            break
        recent = items[-_RECENT_ITEMS:]
        items += [item for item in getattr(page, field) if item not in recent]
        cursor = page.next_cursor or None
    return items[:MAX_ITEMS]


def _remote_tools(tools: list[types.Tool]) -> tuple[RemoteTool, ...]:
    """One for each name. Mending the schemas takes long enough to stall the window."""
    by_name = {tool.name: tool for tool in tools}
    return tuple(_remote_tool(tool) for tool in by_name.values())


def _remote_tool(tool: types.Tool) -> RemoteTool:
    hints = tool.annotations or types.ToolAnnotations()
    return RemoteTool(
        name=tool.name,
        title=tool.title or hints.title or tool.name,
        description=tool.description or "",
        schema=schemas.mended(tool.input_schema),
        read_only=bool(hints.read_only_hint),
        open_world=hints.open_world_hint is not False,
    )


def _server_prompt(server: str, prompt: types.Prompt) -> ServerPrompt:
    arguments = prompt.arguments or ()
    fields = {argument.name: {"type": "string", "description": argument.description or ""} for argument in arguments}
    required = [argument.name for argument in arguments if argument.required]
    schema = {"type": "object", "properties": fields, "required": required}
    return ServerPrompt(server=server, name=prompt.name, description=prompt.description or "", schema=schema)


def _text(block: Any) -> str:
    """A block of content, for a model to read."""
    if isinstance(block, types.EmbeddedResource):
        return _text(block.resource)
    if isinstance(block, types.ResourceLink):
        return f"[{block.name}: {block.uri}]"
    return block.text if hasattr(block, "text") else f"[{block.mime_type or 'Binary'} data, which is not shown]"
