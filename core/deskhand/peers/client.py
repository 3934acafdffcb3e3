"""The A2A client, on the official SDK. Importing this is slow."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Callable, Iterable
from urllib.parse import urlsplit

import httpx
from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory
from a2a.helpers import get_data_parts, get_text_parts, new_text_part
from a2a.types import TaskState

from deskhand.peers.remote import Reply
from deskhand.protocol.agents import Card
from deskhand.protocol.base import DeskhandError
from deskhand.system.http import CONNECT_SECONDS, READ_SECONDS, is_loopback
from deskhand.system.text import shorten

MAX_REPLY = 2_000_000
_UNFINISHED = (TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING)


@contextlib.asynccontextmanager
async def _connected(url: str, token: str) -> AsyncIterator[tuple[httpx.AsyncClient, types.AgentCard]]:
    headers, timeout = (
        {"Authorization": f"Bearer {token}"} if token else {},
        httpx.Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
    )
    http = await asyncio.to_thread(httpx.AsyncClient, headers=headers, timeout=timeout, trust_env=not is_loopback(url))
    try:
        async with http:
            base = url.removesuffix("/.well-known/agent-card.json")
            card = await A2ACardResolver(http, base).get_agent_card(http_kwargs={"timeout": 20})
            # The user approves sending to this host, so a card cannot name another.
            usable = [one for one in card.supported_interfaces if _host(one.url) == _host(url)]
            if not usable:
                raise DeskhandError(
                    "server", f"The card at {url} names no address on that host.", "Add the agent by its own address."
                )
            card.ClearField("supported_interfaces")
            card.supported_interfaces.extend(usable)
            yield http, card
    except DeskhandError:
        raise
    except Exception as error:
        if "401" in str(error) or "403" in str(error):
            raise DeskhandError(
                "key", f"The agent at {url} refused the token.", "Add it again, with its token."
            ) from error
        raise DeskhandError("unreachable", f"The agent at {url} failed: {shorten(str(error), 300)}") from error


def _host(url: str) -> str | None:
    return "localhost" if is_loopback(url) else urlsplit(url).hostname


async def read_card(url: str, token: str) -> Card:
    async with _connected(url, token) as (_, card):
        skills = tuple((skill.name, skill.description) for skill in card.skills)
        return Card(card.name, card.description, skills, card.capabilities.streaming)


async def send(
    url: str, token: str, key: str, text: str, task: str, context: str, stream: Callable[[str], None]
) -> Reply:
    """`key` identifies the message. Cancelling this cancels the remote task."""
    message = types.Message(
        message_id=key, role=types.Role.ROLE_USER, parts=[new_text_part(text)], task_id=task, context_id=context
    )
    async with _connected(url, token) as (http, card):
        config = ClientConfig(httpx_client=http, polling=True, supported_protocol_bindings=["JSONRPC", "HTTP+JSON"])
        client, state = ClientFactory(config).create(card), _State(stream)
        try:
            async with contextlib.aclosing(client.send_message(types.SendMessageRequest(message=message))) as events:  # type: ignore[type-var]
                async for event in events:
                    state.take(event)
                    if event.HasField("status_update") and state.status.state not in _UNFINISHED:
                        break
            while state.status.state in _UNFINISHED:
                await asyncio.sleep(0.5)
                state.take(types.StreamResponse(task=await client.get_task(types.GetTaskRequest(id=state.task))))
        except asyncio.CancelledError:
            with contextlib.suppress(Exception):
                if state.task:
                    await asyncio.wait_for(client.cancel_task(types.CancelTaskRequest(id=state.task)), 3)
            raise
    return state.reply()


class _State:
    def __init__(self, stream: Callable[[str], None]) -> None:
        self._stream, self._artifacts, self._size = stream, dict[str, str](), 0
        self.task, self._context, self.status = "", "", types.TaskStatus()

    def take(self, event: types.StreamResponse) -> None:
        if event.HasField("message"):
            self._context = event.message.context_id
            self.status = types.TaskStatus(state=TaskState.TASK_STATE_COMPLETED, message=event.message)
        elif event.HasField("task"):
            self.task, self._context, self.status = event.task.id, event.task.context_id, event.task.status
            self._artifacts = {one.artifact_id: _text(one.parts) for one in event.task.artifacts}
        elif event.HasField("status_update"):
            update = event.status_update
            self.task, self._context, self.status = update.task_id, update.context_id, update.status
        else:
            artifact, text = event.artifact_update.artifact, _text(event.artifact_update.artifact.parts)
            before = self._artifacts.get(artifact.artifact_id, "")
            if event.artifact_update.append or not before:
                self._stream(text)
            self._artifacts[artifact.artifact_id] = before + text if event.artifact_update.append else text
            if (size := sum(map(len, self._artifacts.values()))) > MAX_REPLY:
                raise DeskhandError("server", f"The agent sent over {size:,} characters.")

    def reply(self) -> Reply:
        said, made = _text(self.status.message.parts), "\n\n".join(self._artifacts.values())
        state = TaskState.Name(self.status.state).removeprefix("TASK_STATE_").lower()
        text = made or said if state == "completed" else said or made
        return Reply(state, text, self.task, self._context)


def _text(parts: Iterable[types.Part]) -> str:
    parts = list(parts)
    return "\n".join(
        ["".join(get_text_parts(parts)), *(json.dumps(data, ensure_ascii=False) for data in get_data_parts(parts))]
    )
