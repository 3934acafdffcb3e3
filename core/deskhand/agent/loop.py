"""Reason, call tools, observe, repeat. The loop keeps no state: each step follows from the thread's records."""

import asyncio
import contextlib
import time
from collections.abc import Callable

from msgspec.structs import replace

from deskhand.agent import citations, compaction, images, offer, prompt, runaway
from deskhand.agent.budget import Budget
from deskhand.agent.evidence import Evidence
from deskhand.agent.services import Services
from deskhand.agent.thread import Thread
from deskhand.middleware.chain import Model
from deskhand.models import prompt_cache
from deskhand.models.interface import ChatMessage, Delta, Finish, Request, ToolCall, too_long
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Answered, Noted, Record, Requested, Retrieved
from deskhand.system import resources, values
from deskhand.system.text import estimate_tokens, unquoted
from deskhand.tools import router
from deskhand.tools.tool import Tool, is_given

NO_MODEL_CONTEXT = 32_768  # without a model, this only bounds the passages shown
RESULT_SHARE, MAX_PAGE_TOKENS = 0.25, 6000


class Loop:
    def __init__(self, services: Services, place: Thread) -> None:
        self._services, self._place, self._gate = services, place, services.toolbox.gate
        self._model: Model | None = None
        self._budget, self._offer, self._tools = Budget(NO_MODEL_CONTEXT), offer.Offer(), dict[str, Tool]()
        self._instructions, self._began = place.actor.instructions, time.monotonic()
        self._prompt: prompt.Prompt | None = None
        self._text: list[str] = []
        self._reasoning: list[str] = []

    async def run(self, handed_off: Callable[[], bool] = bool) -> Answered | None:
        """The final answer, or None once another agent has taken over."""
        place = self._place
        if place.own.final:
            return place.own.final
        failure = await self._prepare()
        while True:
            place.working("calling")
            await self._gate.settle(place, self._tools, place.own.calls.values())
            if handed_off():
                return None
            if failure:
                raise failure
            await self._step()
            if place.own.final:
                return place.own.final

    async def warm_up(self, read: bool) -> None:
        """Load what the turn will need and, with `read`, have a model on this computer read all before the question."""
        if not await self._open() and read and self._model and self._model.is_on_this_computer:
            await self._equip()
            built = self._build()
            if self._budget.size(built.tokens, self._offer.declared) <= self._budget.room:
                await self._model.read(self._request_for(built, built.messages))

    async def _prepare(self) -> BaseException | None:
        """Passages are found, and approved calls run, even if the model cannot be opened."""
        place, failure = self._place, await self._open()
        if not (place.own.last(Retrieved) or place.own.last(Answered)):
            if self._model:
                await images.show(self._services, place, self._model)
            await Evidence(self._services, place, self._model, self._budget).gather()
        if self._model or place.own.calls:
            await self._equip()
        return failure

    async def _open(self) -> BaseException | None:
        place, library, toolbox = self._place, self._services.library, self._services.toolbox
        place.collections = await self._services.collections(place)
        if place.actor.tools:
            await toolbox.servers.load()  # they start while the model loads
        place.working("loading")
        opened, _, _ = await asyncio.gather(
            self._services.open(place.model, place),
            library.warm_up(place.collections),
            self._warm_router(),
            return_exceptions=True,
        )
        if not isinstance(opened, BaseException):
            self._model, self._budget = opened
            place.exposed = place.exposed or not self._model.info.local
            place.page_tokens = min(MAX_PAGE_TOKENS, int(RESULT_SHARE * self._budget.room))
        return opened if isinstance(opened, BaseException) else None

    async def _warm_router(self) -> None:
        """Its embedder is small beside a model, and loads in the same time."""
        if self._place.actor.tools and await self._services.models.must_load(self._place.model):
            await self._services.toolbox.router.warm_up()

    async def _equip(self) -> None:
        place, toolbox = self._place, self._services.toolbox
        if names := await toolbox.servers_for(place.actor.tools):
            place.working("connecting")
        for down in await toolbox.servers.started(names) if names else ():
            if down.state != "ready" and not down.offer.tools:
                await self._note(
                    f"The tools of {down.name} are not available. {down.problem or 'It is still starting.'}"
                )
        if place.actor.tools and toolbox.servers.problem:
            await self._note(str(toolbox.servers.problem))
        place.skills = await toolbox.given_skills(place.actor.skills)
        self._tools = {tool.name: tool for tool in place.actor.team_tools} | await toolbox.given(
            place.actor.tools, place
        )
        self._offer = await offer.make(toolbox, place, self._tools, self._budget)
        knows = is_given(toolbox.memory.tool.name, place.actor.tools) and place.setup.origin != "caller"
        if knows and (facts := (await toolbox.memory.facts.all()).values()):
            self._instructions += "\n\n" + resources.prompt("facts", facts="\n".join(f"- {fact}" for fact in facts))

    async def _note(self, text: str) -> None:
        if not any(noted.text == text for turn in self._place.history[-2:] for noted in turn.all(Noted)):
            await self._place.record(Noted(text))

    async def _step(self) -> None:
        place, guards = self._place, self._services.guards
        runaway.check_budget(place.turn, place.actor.limits)
        if stop := runaway.reason_to_stop(place.own, place.actor.limits):
            await self._note(stop)
        screened = guards.screens(place)
        if not (place.thread or screened):
            place.session.partial = lambda: (
                [self._answered(Finish(), "".join(self._text))] * any(self._text + self._reasoning)
            )
        finish, size = await self._complete(not stop, screened)
        text, wishes = "".join(self._text).strip(), () if stop else finish.calls
        if not (text or wishes):
            if stop:
                raise DeskhandError("limit", stop, "Ask again in other words, or for less at a time.")
            cause = "The model ran out of room while reasoning." if finish.cut_off else "The model gave no answer."
            raise DeskhandError("server", cause, "Retry, or choose another model.")
        if text:
            place.working("reviewing" if screened else "thinking")
            text = await guards.after_agent(place, text)
        requests = [
            record
            for at, wish in enumerate(wishes[: runaway.MAX_CALLS + 1])
            for record in await self._request(wish, at)
        ]
        calls = tuple(record.call for record in requests if isinstance(record, Requested))
        # Together, so that no crash leaves a call without its decision or its place in the user's list.
        await place.record(
            replace(self._answered(finish, text), calls=calls, screened=screened), *requests, *_warnings(finish, size)
        )

    async def _request(self, written: ToolCall, position: int) -> list[Record]:
        wish = router.direct(written)
        wish = replace(wish, arguments=values.rewritten(wish.arguments, unquoted))
        if position == runaway.MAX_CALLS:
            wish = replace(wish, fault=f"Not run, nor any after it: {runaway.MAX_CALLS} calls at a time is the limit.")
        elif runaway.was_rejected(self._place.own, wish):
            wish = replace(wish, fault="The user has already declined this very call.")
        asked, *rest = await self._gate.request(self._place, self._tools, wish)
        return [replace(asked, indirect=wish.name != written.name), *rest]

    async def _complete(self, may_call: bool, screened: bool) -> tuple[Finish, float]:
        """Asks the model, making the prompt fit first. Also returns the size that the prompt was taken to have."""
        place, budget, model = self._place, self._budget, self._model
        assert model
        evident: tuple[str, ...] = ()
        if self._offer.declared and not place.own.last(Answered) and await model.is_untrained():
            evident = await self._services.toolbox.router.evident(place.own.asked_text, self._offer.declared)
        while True:
            self._prompt = built = self._build()
            messages = (
                built.messages
                if may_call
                else (*built.messages, ChatMessage("user", resources.prompt("no_more_calls")))
            )
            request = replace(self._request_for(built, messages), may_call=may_call, must_call=evident)
            size = budget.size(built.tokens, request.tools)
            if size > budget.room and await compaction.shrink(place, built, model, budget):
                continue
            if size > budget.context:
                raise too_long(f"it has about {size:,.0f} tokens, and the context holds {budget.context:,}")
            try:
                finish = await self._stream(model, request, screened)
            except DeskhandError as error:
                if error.problem.kind != "too_long" or any(self._text):
                    raise
                budget.refused(size)
                if not await compaction.shrink(place, built, model, budget):
                    raise
            else:
                budget.learn(size, 0 if finish.estimated else finish.usage.prompt)
                return finish, size

    def _build(self) -> prompt.Prompt:
        past = None if self._place.thread else self._place.session.history.past
        return prompt.build(self._place.turns, self._instructions, self._offer, past)

    def _request_for(self, built: prompt.Prompt, messages: tuple[ChatMessage, ...]) -> Request:
        conversation = self._place.turn.conversation
        owner = conversation and prompt_cache.owner(conversation, self._place.agent)
        return Request(
            messages, None, self._place.setup.think, self._offer.declared, owner=owner, shared=int(not built.summary)
        )

    async def _stream(self, model: Model, request: Request, screened: bool) -> Finish:
        self._place.working("thinking")
        self._text, self._reasoning, finish = [], [], Finish()
        began, waited = time.monotonic(), 0.0
        async with contextlib.aclosing(model.stream(request)) as parts:
            async for part in parts:
                if not isinstance(part, Delta):
                    finish = part
                elif part.text or part.reasoning:
                    waited = waited or time.monotonic() - began
                    self._text.append(part.text)
                    self._reasoning.append(part.reasoning)
                    if not screened:
                        self._place.stream(part.text, part.reasoning)
        if passages := self._place.own.passages * (not self._place.own.last(Answered)):  # these cannot have been cached
            self._budget.time(sum(estimate_tokens(one.hit.text) for one in passages), waited)
        return finish

    def _answered(self, finish: Finish, written: str) -> Answered:
        assert self._model and self._prompt
        text, cited = citations.checked(written.strip(), self._prompt.given)
        reasoning, seconds = "".join(self._reasoning).strip(), round(time.monotonic() - self._began, 2)
        model = finish.model or self._model.info
        return Answered(text, model, reasoning, cited, finish.usage, seconds, finish.masked, agent=self._place.agent)


def _warnings(finish: Finish, prompt_size: float) -> list[Noted]:
    notes = [Noted("The answer reached the model's length limit and was cut off.")] if finish.cut_off else []
    if finish.looped:
        notes.append(Noted("The model began to repeat itself, so the answer was ended."))
    # Some compatible servers drop the start of a long prompt and say nothing; their count gives it away.
    if 1000 < finish.usage.prompt < 0.5 * prompt_size and not finish.estimated:
        cause = f"The server read only {finish.usage.prompt:,} of about {prompt_size:,.0f} prompt tokens."
        notes.append(Noted(f"{cause} Set this endpoint's real context size on the Models page, then retry."))
    return notes
