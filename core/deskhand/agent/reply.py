"""One request to the model: makes the prompt fit, and streams what comes back."""

import contextlib
import time
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from deskhand.agent import check, compaction, focus, prompt
from deskhand.agent.budget import Budget
from deskhand.agent.dependencies import Dependencies
from deskhand.agent.equipment import Equipment
from deskhand.agent.prompt import Prompt
from deskhand.common.messages import message, sentences
from deskhand.middleware.chain import Model
from deskhand.models import prompt_cache
from deskhand.models.interface import ChatMessage, Delta, Finish, Request, ToolCall, too_long
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.records import Answered, Passage, ProviderState
from deskhand.run.context import RunContext
from deskhand.system import resources

SHORTEST_CUT_PROMPT = 1000  # tokens


@dataclass(frozen=True)
class Reply:
    """What the model wrote, before it is checked."""

    answered: Answered
    tool_calls: tuple[ToolCall, ...]
    passages: Mapping[int, Passage]  # all that the prompt held, by number
    cut_off: bool
    warnings: tuple[Text, ...]


class Replier:
    def __init__(
        self,
        deps: Dependencies,
        context: RunContext,
        model: Model,
        budget: Budget,
        equipment: Equipment,
        began: float,
    ) -> None:
        """`began` is the monotonic time from which an answer's seconds count."""
        self._deps = deps
        self._context = context
        self._model = model
        self._budget = budget
        self._equipment = equipment
        self._began = began
        # Of the request under way.
        self._passages: Mapping[int, Passage] = {}
        self._text: list[str] = []
        self._reasoning: list[str] = []

    async def read_ahead(self) -> None:
        """Has a model on this computer read all that comes before the question."""
        built = self._build()
        if self._budget.size(built.tokens, self._equipment.offer.declared) <= self._budget.room:
            await self._model.read(self._request(built))

    async def reply(self, *, may_call: bool) -> Reply:
        context = self._context
        held_back = self._deps.guards.holds_back_answer(context)
        self._text = []
        self._reasoning = []
        if not (context.thread or held_back):
            context.recorder.keep_if_interrupted(self._unfinished_answer)

        finish, prompt_size = await self._fit_and_stream(may_call, held_back)
        return Reply(
            answered=replace(self._answered(finish), screened=held_back),
            tool_calls=finish.calls if may_call else (),
            passages=self._passages,
            cut_off=finish.cut_off,
            warnings=_warnings(finish, prompt_size),
        )

    async def _fit_and_stream(self, may_call: bool, held_back: bool) -> tuple[Finish, float]:
        """Also returns the size that the prompt was taken to have."""
        budget = self._budget
        while True:
            built = self._build()
            request = replace(self._request(built), may_call=may_call)
            if not may_call:
                reminder = ChatMessage("user", resources.prompt("no_more_calls"))
                request = replace(request, messages=(*request.messages, reminder))

            size = budget.size(built.tokens, request.tools)
            if size > budget.room and await self._shrink(built):
                continue
            if size > budget.context:
                raise too_long(
                    message(
                        "agent.prompt_size",
                        "it has about {size:,.0f} tokens, and the context holds {context:,}",
                        size=size,
                        context=budget.context,
                    )
                )

            self._passages = built.given
            try:
                finish = await self._stream(request, held_back)
            except DeskhandError as error:
                if error.problem.kind != "too_long" or any(self._text):
                    raise
                budget.learn_refusal(size)
                if await self._shrink(built):
                    continue
                raise
            if finish.usage.prompt and not finish.estimated:
                budget.learn_size(size, finish.usage.prompt)
            return finish, size

    def _build(self) -> Prompt:
        if self._equipment.focused:
            return focus.build(self._context.own_turn, self._equipment.instructions)
        earlier = self._deps.earlier_messages(self._context)
        return prompt.build(self._context.visible_turns, self._equipment.instructions, self._equipment.offer, earlier)

    async def _shrink(self, built: Prompt) -> bool:
        return await compaction.shrink(self._context, built, self._model, self._budget)

    def _request(self, built: Prompt) -> Request:
        context = self._context
        return Request(
            built.messages,
            think=context.recorder.setup.think,
            temperature=self._equipment.temperature,
            effort=context.agent.effort,
            tools=self._equipment.offer.declared,
            owner=prompt_cache.owner(context.conversation, context.agent.name) if context.conversation else "",
            shared=0 if built.summary else 1,  # the system message, unless it has this chat's summary
        )

    async def _stream(self, request: Request, held_back: bool) -> Finish:
        self._context.working("thinking")
        self._text = []
        self._reasoning = []
        finish = Finish()
        async with contextlib.aclosing(self._model.stream(request)) as parts:
            async for part in parts:
                if not isinstance(part, Delta):
                    finish = part
                elif part.text or part.reasoning:
                    self._text.append(part.text)
                    self._reasoning.append(part.reasoning)
                    if not held_back:
                        self._context.stream(part.text, part.reasoning)
                    if self._equipment.is_brief and focus.has_said_enough("".join(self._text)):
                        break
        return finish

    def _answered(self, finish: Finish) -> Answered:
        model = finish.model or self._model.info
        return Answered(
            text="".join(self._text).strip(),
            model=model,
            reasoning="".join(self._reasoning).strip(),
            usage=finish.usage,
            seconds=round(time.monotonic() - self._began, 2),
            masked=finish.masked,
            agent=self._context.agent.name,
            provider_state=ProviderState(model.id, finish.provider_data) if finish.provider_data else None,
        )

    def _unfinished_answer(self) -> Answered | None:
        if not self._text:
            return None
        return check.compared_with_sources(self._context, self._answered(Finish()), self._passages)


def _warnings(finish: Finish, prompt_size: float) -> tuple[Text, ...]:
    warnings = list(finish.notes)
    if finish.cut_off:
        at_limit = message("agent.cut_off", "The answer reached the model's length limit and was cut off.")
        warnings.append(finish.cut_off_reason or at_limit)
    if finish.looped:
        warnings.append(message("agent.looped", "The model began to repeat itself, so the answer was ended."))
    # Some compatible servers drop the start of a long prompt and say nothing; their count gives it away.
    if SHORTEST_CUT_PROMPT < finish.usage.prompt < prompt_size / 2 and not finish.estimated:
        cause = message(
            "agent.prompt_cut",
            "The server read only {read:,} of about {size:,.0f} prompt tokens.",
            read=finish.usage.prompt,
            size=prompt_size,
        )
        advice = message("agent.set_context", "Set this endpoint's real context size on the Models page, then retry.")
        warnings.append(sentences(cause, advice))
    return tuple(warnings)
