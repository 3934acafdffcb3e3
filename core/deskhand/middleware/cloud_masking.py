"""The way out to the cloud: whatever passes through it is masked, and kept as it was sent."""

import asyncio
import contextlib
import copy
import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskhand.common.personal import MASKING
from deskhand.middleware.base import Middleware, ModelCall, NextModel, NextTool, Result, Scope, ToolUse
from deskhand.models.interface import ChatMessage, Delta, Request, Stream, ToolCall
from deskhand.protocol.guardrails import Personal
from deskhand.protocol.records import Noted
from deskhand.store.preferences import Preferences
from deskhand.system import resources, values

if TYPE_CHECKING:
    from deskhand.guardrails.masking import Mask


class CloudMasking(Middleware):
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    async def masked(self, texts: Sequence[str]) -> Sequence[str]:
        """For texts that do not come back, such as those to embed."""
        return (await self._mask(texts)).texts

    def around_model(self, call: ModelCall, proceed: NextModel) -> Stream:
        return proceed(call) if call.model.info.local else self._through(call, proceed)

    async def around_tool(self, use: ToolUse[Scope], proceed: NextTool) -> Result:
        if not use.receiver:
            return await proceed(use)
        await self._tell(use.scope, use.receiver)
        # With what the agent was sent before, so that a placeholder keeps its meaning for it.
        calls = (call for turn in use.scope.history for call in turn.calls.values())
        earlier = [
            call.arguments for call in calls if call.requested.tool == use.tool and call.finished and call.started
        ]
        mask = await self._mask(list(values.texts([*earlier, use.arguments])))
        hidden, streamed = iter(mask.texts), copy.copy(mask)
        arguments = values.rewritten([*earlier, use.arguments], lambda _: next(hidden))[-1]
        await use.scope.keep_request(use.receiver, {"messages": [arguments]})
        inner = dataclasses.replace(
            use, arguments=arguments, progress=lambda text: use.progress(streamed.restore(text))
        )
        result = await proceed(inner)
        return replace(result, text=mask.restored(result.text))

    async def _through(self, call: ModelCall, proceed: NextModel) -> Stream:
        provider, request = call.model.info.provider, call.request
        await self._tell(call.scope, provider)
        answer = await self._mask(texts := _texts(request))
        reasoning = copy.copy(answer)  # each stream holds back its own unfinished end
        if changed := {old: new for old, new in zip(texts, answer.texts, strict=True) if old != new}:
            request = _rewritten(request, changed)
        first, *rest = (_without_images(old, provider) if old.images else old for old in request.messages)
        if answer.count:
            first = replace(first, content=f"{first.content}\n\n{resources.prompt('placeholders')}")
        request = replace(request, messages=(first, *rest), on_request=partial(call.scope.keep_request, provider))
        async with contextlib.aclosing(proceed(dataclasses.replace(call, request=request))) as parts:
            async for part in parts:
                if isinstance(part, Delta):
                    yield Delta(answer.restore(part.text), reasoning.restore(part.reasoning))
                else:
                    yield Delta(answer.restore("", last=True), reasoning.restore("", last=True))
                    yield replace(part, masked=answer.count, calls=_calls(part.calls, answer.restored))

    async def _mask(self, texts: Sequence[str]) -> "Mask":
        settings = self._preferences.current
        return await asyncio.to_thread(_mask, texts, settings.personal if settings.mask_cloud else None)

    async def _tell(self, scope: Scope, provider: str) -> None:
        settings = self._preferences.current
        if scope.history and settings.mask_cloud and not settings.told_of_masking:
            await scope.record(Noted(f"This goes to {provider}. {MASKING}"))
            await self._preferences.change(told_of_masking=True)


def _mask(texts: Sequence[str], own: Personal | None) -> "Mask":
    # Imported late: the patterns take a while to compile, and most runs need none.
    from deskhand.guardrails import finder
    from deskhand.guardrails.masking import Mask

    return Mask(texts, finder.for_cloud(own).find if own else lambda _: [])


def _texts(request: Request) -> list[str]:
    """Every text in a request, in the order in which a prompt grows. A schema's numbers are limits, not details."""
    texts = [text for tool in request.tools for text in (tool.description, *values.texts(tool.schema, numbers=False))]
    for message in request.messages:
        texts += _texts_of(message)
    return list(dict.fromkeys(texts))


def _texts_of(message: ChatMessage) -> list[str]:
    return [
        message.reasoning,
        message.content,
        *(text for call in message.calls for text in values.texts(call.arguments)),
    ]


def _rewritten(request: Request, changed: dict[str, str]) -> Request:
    def new(text: str) -> str:
        return changed.get(text, text)

    tools = tuple(
        replace(tool, description=new(tool.description), schema=values.rewritten(tool.schema, new, numbers=False))
        for tool in request.tools
    )
    messages = tuple(
        old
        if changed.keys().isdisjoint(_texts_of(old))
        else replace(old, reasoning=new(old.reasoning), content=new(old.content), calls=_calls(old.calls, new))
        for old in request.messages
    )
    return replace(request, tools=tools, messages=messages)


def _without_images(message: ChatMessage, provider: str) -> ChatMessage:
    """They cannot be masked, so each goes only where the user let it."""
    return replace(message, images=tuple(image for image in message.images if image.provider == provider))


def _calls(calls: Sequence[ToolCall], rewrite: Callable[[str], str]) -> tuple[ToolCall, ...]:
    return tuple(replace(call, arguments=values.rewritten(call.arguments, rewrite)) for call in calls)
