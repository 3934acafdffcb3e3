"""The A2A client, on the official SDK. Importing this is slow."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Callable, Iterable
from urllib.parse import urlsplit

import httpx
from a2a import types
from a2a.client import A2ACardResolver, Client, ClientConfig, ClientFactory
from a2a.helpers import get_data_parts, get_text_parts, new_text_part
from a2a.types import TaskState

from deskhand.common.messages import message
from deskhand.peers.reply import Reply
from deskhand.protocol.agents import Card
from deskhand.protocol.base import DeskhandError
from deskhand.system.http import CONNECT_SECONDS, READ_SECONDS, is_loopback
from deskhand.system.text import shorten

MAX_REPLY = 2_000_000  # characters
_MAX_REASON = 300
_CARD_SECONDS = 20
_POLL_SECONDS = 0.5
_CANCEL_SECONDS = 3
_UNFINISHED = (TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING)


async def read_card(url: str, token: str) -> Card:
    async with _connected(url, token) as (_, card):
        skills = tuple((skill.name, skill.description) for skill in card.skills)
        return Card(name=card.name, description=card.description, skills=skills, streaming=card.capabilities.streaming)


async def send(
    url: str, token: str, *, key: str, text: str, task: str, context: str, stream: Callable[[str], None]
) -> Reply:
    outgoing = types.Message(
        message_id=key, role=types.Role.ROLE_USER, parts=[new_text_part(text)], task_id=task, context_id=context
    )
    remote_task = _RemoteTask(stream)
    async with _connected(url, token) as (http, card):
        config = ClientConfig(httpx_client=http, polling=True, supported_protocol_bindings=["JSONRPC", "HTTP+JSON"])
        client = ClientFactory(config).create(card)
        try:
            await _follow(client, outgoing, remote_task)
        except asyncio.CancelledError:
            if remote_task.id:
                with contextlib.suppress(Exception):
                    cancelling = client.cancel_task(types.CancelTaskRequest(id=remote_task.id))
                    await asyncio.wait_for(cancelling, _CANCEL_SECONDS)
            raise
    return remote_task.reply()


async def _follow(client: Client, outgoing: types.Message, task: "_RemoteTask") -> None:
    """Send the message, and follow its task until that ends or needs input: by its stream, and then by polling."""
    events = client.send_message(types.SendMessageRequest(message=outgoing))
    async with contextlib.aclosing(events):  # type: ignore[type-var]
        async for event in events:
            task.update(event)
            if event.HasField("status_update") and not task.is_working:
                break
    while task.is_working:
        await asyncio.sleep(_POLL_SECONDS)
        polled = await client.get_task(types.GetTaskRequest(id=task.id))
        task.update(types.StreamResponse(task=polled))


@contextlib.asynccontextmanager
async def _connected(url: str, token: str) -> AsyncIterator[tuple[httpx.AsyncClient, types.AgentCard]]:
    """A connection and the agent's card. Failures while it is open are put in the user's terms."""
    http = await asyncio.to_thread(
        httpx.AsyncClient,
        headers={"Authorization": f"Bearer {token}"} if token else {},
        timeout=httpx.Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
        trust_env=not is_loopback(url),
    )
    try:
        async with http:
            yield http, await _fetch_card(http, url)
    except DeskhandError:
        raise
    except Exception as error:
        if "401" in str(error) or "403" in str(error):  # the SDK gives the status only in its error's text
            raise DeskhandError(
                "key",
                message("peer.token_refused", "The agent at {url} refused the token.", url=url),
                message("peer.add_with_token", "Add it again, with its token."),
            ) from error
        reason = shorten(str(error), _MAX_REASON)
        cause = message("peer.failed", "The agent at {url} failed: {reason}", url=url, reason=reason)
        raise DeskhandError("unreachable", cause) from error


async def _fetch_card(http: httpx.AsyncClient, url: str) -> types.AgentCard:
    """With only the interfaces on the host of `url`: the user approves sending to that host, and to no other."""
    resolver = A2ACardResolver(http, url.removesuffix("/.well-known/agent-card.json"))
    card = await resolver.get_agent_card(http_kwargs={"timeout": _CARD_SECONDS})
    usable = [interface for interface in card.supported_interfaces if _host(interface.url) == _host(url)]
    if not usable:
        raise DeskhandError(
            "server",
            message("peer.other_host", "The card at {url} names no address on that host.", url=url),
            message("peer.add_by_own_address", "Add the agent by its own address."),
        )
    card.ClearField("supported_interfaces")
    card.supported_interfaces.extend(usable)
    return card


def _host(url: str) -> str | None:
    return "localhost" if is_loopback(url) else urlsplit(url).hostname


class _RemoteTask:
    """What the events so far say about a task. `stream` gets the new text of its artifacts."""

    def __init__(self, stream: Callable[[str], None]) -> None:
        self.id = ""
        self._context = ""
        self._status = types.TaskStatus()
        self._artifacts: dict[str, str] = {}
        self._stream = stream

    @property
    def is_working(self) -> bool:
        return self._status.state in _UNFINISHED

    def update(self, event: types.StreamResponse) -> None:
        if event.HasField("message"):
            self._context = event.message.context_id
            self._status = types.TaskStatus(state=TaskState.TASK_STATE_COMPLETED, message=event.message)
        elif event.HasField("task"):
            self.id = event.task.id
            self._context = event.task.context_id
            self._status = event.task.status
            self._artifacts = {artifact.artifact_id: _text(artifact.parts) for artifact in event.task.artifacts}
        elif event.HasField("status_update"):
            self.id = event.status_update.task_id
            self._context = event.status_update.context_id
            self._status = event.status_update.status
        else:
            self._update_artifact(event.artifact_update)

    def reply(self) -> Reply:
        """The text of a completed task is in its artifacts, and that of any other in its status, if it is there."""
        state = TaskState.Name(self._status.state).removeprefix("TASK_STATE_").lower()
        status = _text(self._status.message.parts)
        artifacts = "\n\n".join(self._artifacts.values())
        text = (artifacts or status) if state == "completed" else (status or artifacts)
        return Reply(state=state, text=text, task=self.id, context=self._context)

    def _update_artifact(self, update: types.TaskArtifactUpdateEvent) -> None:
        text = _text(update.artifact.parts)
        earlier = self._artifacts.get(update.artifact.artifact_id, "")
        if update.append or not earlier:
            self._stream(text)
        self._artifacts[update.artifact.artifact_id] = earlier + text if update.append else text
        size = sum(len(artifact) for artifact in self._artifacts.values())
        if size > MAX_REPLY:
            raise DeskhandError(
                "server", message("peer.too_long", "The agent sent over {size:,} characters.", size=size)
            )


def _text(parts: Iterable[types.Part]) -> str:
    """The text parts, then each data part as a line of JSON."""
    parts = list(parts)
    data = [json.dumps(value, ensure_ascii=False) for value in get_data_parts(parts)]
    return "\n".join(["".join(get_text_parts(parts)), *data])
