"""The one way out to the cloud: whatever passes through it is masked, and kept as it was sent."""

import asyncio
import contextlib
import copy
import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskhand.common.messages import message, sentences
from deskhand.common.personal import MASKING
from deskhand.middleware.base import Middleware, ModelCall, NextModel, NextTool, Result, ToolUse
from deskhand.models.interface import ChatMessage, Delta, Request, Stream, ToolCall
from deskhand.protocol.guardrails import Personal
from deskhand.protocol.records import Arguments, Noted
from deskhand.run.context import RunContext
from deskhand.store.preferences import Preferences
from deskhand.system import resources, values

if TYPE_CHECKING:
    from deskhand.guardrails.masking import Mask


class CloudMasking(Middleware):
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    async def masked(self, texts: Sequence[str]) -> Sequence[str]:
        """For texts that do not come back, such as those to embed."""
        mask = await self._mask(texts)
        return mask.texts

    def around_model(self, call: ModelCall, proceed: NextModel) -> Stream:
        if call.model.info.local:
            return proceed(call)
        return self._call_cloud_model(call, proceed)

    async def around_tool(self, use: ToolUse, proceed: NextTool) -> Result:
        receiver = use.access.receiver
        if not receiver:
            return await proceed(use)
        await self._explain_once(use.context, receiver)

        # With what the agent was sent before, so that a placeholder keeps its meaning for it.
        all_arguments = [*_earlier_arguments(use), use.arguments]
        mask = await self._mask(list(values.texts(all_arguments)))
        masked_texts = iter(mask.texts)
        arguments = values.rewritten(all_arguments, lambda text: next(masked_texts))[-1]
        await use.context.keep_request(receiver, {"messages": [arguments]})

        progress_mask = copy.copy(mask)

        def progress(text: str) -> None:
            use.progress(progress_mask.restore(text))

        result = await proceed(dataclasses.replace(use, arguments=arguments, progress=progress))
        return result.with_text(mask.restored(result.text))

    async def _call_cloud_model(self, call: ModelCall, proceed: NextModel) -> Stream:
        provider = call.model.info.provider
        await self._explain_once(call.context, provider)

        texts = _texts(call.request)
        mask = await self._mask(texts)
        request = _masked_request(call.request, dict(zip(texts, mask.texts, strict=True)))
        messages = [_with_allowed_images(chat_message, provider) for chat_message in request.messages]
        if mask.count:
            messages[0] = replace(messages[0], content=f"{messages[0].content}\n\n{resources.prompt('placeholders')}")
        request = replace(request, messages=tuple(messages), on_request=partial(call.context.keep_request, provider))

        reasoning_mask = copy.copy(mask)  # each stream holds back its own unfinished end
        async with contextlib.aclosing(proceed(dataclasses.replace(call, request=request))) as parts:
            async for part in parts:
                if isinstance(part, Delta):
                    yield Delta(mask.restore(part.text), reasoning_mask.restore(part.reasoning))
                else:
                    yield Delta(mask.restore("", last=True), reasoning_mask.restore("", last=True))
                    yield replace(part, masked=mask.count, calls=_rewritten_calls(part.calls, mask.restored))

    async def _mask(self, texts: Sequence[str]) -> "Mask":
        settings = self._preferences.current
        personal = settings.personal if settings.mask_cloud else None
        return await asyncio.to_thread(_mask, texts, personal)

    async def _explain_once(self, context: RunContext, provider: str) -> None:
        settings = self._preferences.current
        if context.recorder.is_stored and settings.mask_cloud and not settings.told_of_masking:
            destination = message("guard.goes_to", "This goes to {provider}.", provider=provider)
            await context.record(Noted(sentences(destination, MASKING)))
            await self._preferences.change(told_of_masking=True)


def _mask(texts: Sequence[str], personal: Personal | None) -> "Mask":
    # Imported late: the patterns take a while to compile, and most runs need none.
    from deskhand.guardrails import finder
    from deskhand.guardrails.masking import Mask

    if personal is None:
        return Mask(texts, lambda text: [])
    return Mask(texts, finder.for_cloud(personal).find)


def _earlier_arguments(use: ToolUse) -> list[Arguments]:
    """Of the calls of the same tool that have run in this chat."""
    earlier = []
    for turn in use.context.history:
        for call in turn.calls.values():
            if call.requested.tool == use.tool and call.started and call.finished:
                earlier.append(call.arguments)
    return earlier


def _texts(request: Request) -> list[str]:
    """Every text in a request, in the order in which a prompt grows."""
    texts = []
    for tool in request.tools:
        texts.append(tool.description)
        texts += values.texts(tool.schema, numbers=False)  # a schema's numbers are limits, not personal details
    for chat_message in request.messages:
        texts += _texts_of(chat_message)
    return list(dict.fromkeys(texts))


def _texts_of(chat_message: ChatMessage) -> list[str]:
    texts = [chat_message.reasoning, chat_message.content]
    for call in chat_message.calls:
        texts += values.texts(call.arguments)
    return texts


def _masked_request(request: Request, masked_texts: dict[str, str]) -> Request:
    changed = {text: masked for text, masked in masked_texts.items() if masked != text}
    if not changed:
        return request

    def masked(text: str) -> str:
        return changed.get(text, text)

    def masked_message(original: ChatMessage) -> ChatMessage:
        if changed.keys().isdisjoint(_texts_of(original)):
            return original
        return replace(
            original,
            reasoning=masked(original.reasoning),
            content=masked(original.content),
            calls=_rewritten_calls(original.calls, masked),
        )

    tools = tuple(
        replace(tool, description=masked(tool.description), schema=values.rewritten(tool.schema, masked, numbers=False))
        for tool in request.tools
    )
    return replace(request, tools=tools, messages=tuple(map(masked_message, request.messages)))


def _with_allowed_images(chat_message: ChatMessage, provider: str) -> ChatMessage:
    """Images cannot be masked, so each goes only where the user let it."""
    if not chat_message.images:
        return chat_message
    allowed = tuple(image for image in chat_message.images if image.provider == provider)
    return replace(chat_message, images=allowed)


def _rewritten_calls(calls: Sequence[ToolCall], rewrite: Callable[[str], str]) -> tuple[ToolCall, ...]:
    return tuple(replace(call, arguments=values.rewritten(call.arguments, rewrite)) for call in calls)
