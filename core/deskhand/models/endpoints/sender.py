"""Gets a request accepted. If a server refuses it, plainer ones are tried, and what worked is kept for the next."""

import contextlib
from collections.abc import AsyncGenerator, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus

from msgspec.structs import replace

from deskhand.models.endpoints import chat_completions, claude, providers, responses, tool_offer, tuning
from deskhand.models.endpoints.connection import Connection
from deskhand.models.endpoints.providers import Api, Json, Rules
from deskhand.models.endpoints.reading import Reader
from deskhand.models.endpoints.tool_offer import ToolOffer, Tools
from deskhand.models.interface import ChatMessage, Request, broke_off
from deskhand.system.http import StatusError

_BODIES: dict[Api, Callable[[Request, str, Rules], Json]] = {
    "chat": chat_completions.body,
    "responses": responses.body,
    "messages": claude.body,
}
_READERS: dict[Api, Callable[[], Reader]] = {
    "chat": chat_completions.ChunkReader,
    "responses": responses.EventReader,
    "messages": claude.EventReader,
}
_NO_SUCH_API = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)
# Ways to ask for less, for a model that is newer than providers.toml or has a name of the user's choosing.
_CONCESSIONS: tuple[Json, ...] = (
    {"no_thinking": {}},
    {"temperature": "never"},
    {"thinking": {}},
    {"effort_field": ""},
)


@dataclass(frozen=True)
class Accepted:
    """An answer that has begun. Its events must be closed."""

    first_event: Json
    later_events: AsyncGenerator[Json, None]
    reader: Reader


class Sender:
    def __init__(self, connection: Connection, model: str, rules: Rules) -> None:
        self.rules = rules
        self.offer = ToolOffer()
        self._connection = connection
        self._model = model
        self._proven_tools: Tools = ()  # of the last accepted request that had any

    async def send(self, request: Request) -> Accepted:
        """Raises the server's refusal if nothing helps, and NoToolsError if it takes no tools at all."""
        offer = self.offer
        while True:
            try:
                return await self._accepted(request, self.rules, offer)
            except StatusError as error:
                refusal = error
            if refusal.status in _NO_SUCH_API and self._may_be_a_relay():
                return await self._through_chat_completions(request, refusal)
            if refusal.status not in self.rules.refusals:
                raise refusal

            tools = offer.remaining(request.tools)
            has_new_tools = any(tool not in self._proven_tools for tool in tools)
            refused = tool_offer.named_in(refusal.detail, tools) if has_new_tools else ()
            if not refused and (accepted := await self._with_less(request, offer)):
                return accepted
            if not refused and has_new_tools:
                refused = await tool_offer.refused_among(tools, partial(self._takes, request, offer))
            if not refused:
                raise refusal
            offer = offer.after_refusal_of(refused)

    async def _with_less(self, request: Request, offer: ToolOffer) -> Accepted | None:
        tried = [self._body(request, self.rules, offer)]
        for plainer, rules in self._plainer(request):
            body = self._body(plainer, rules, offer)
            if body not in tried:
                tried.append(body)
                with self._unless_refused():
                    return await self._accepted(plainer, rules, offer)
        return None

    def _plainer(self, request: Request) -> Iterator[tuple[Request, Rules]]:
        """One thing less at a time, and then all that the request uses."""
        fields = tuning.fields(request, self.rules)
        all_conceded = self.rules
        for concession in _CONCESSIONS:
            rules = replace(self.rules, **concession)
            if tuning.fields(request, rules) != fields:
                all_conceded = replace(all_conceded, **concession)
                yield request, rules
        # Signed reasoning stops being valid when the key becomes another account's.
        messages = tuple(replace(message, provider_state=None) for message in request.messages)
        yield replace(request, messages=messages), self.rules
        yield request, all_conceded

    def _may_be_a_relay(self) -> bool:
        connection = self._connection
        return self.rules.api != "chat" and not connection.provider.is_at(connection.endpoint.base_url)

    async def _through_chat_completions(self, request: Request, refusal: StatusError) -> Accepted:
        """A relay may stand in for OpenAI or Claude without having their own API."""
        relay = providers.rules_for(providers.provider_at("", providers.CUSTOM), self._model)
        if self.rules.api == "responses":
            relay = replace(relay, max_tokens_field="max_completion_tokens")
        try:
            return await self._accepted(request, relay, self.offer)
        except StatusError as error:
            if error.status in _NO_SUCH_API:
                raise refusal from None
            self.rules = relay  # the API is there, so its refusal is dealt with like any other
            if error.status not in relay.refusals:
                raise
        return await self.send(request)

    async def _takes(self, request: Request, offer: ToolOffer, tools: Tools) -> bool:
        """Whether a tiny request with these tools is accepted. Its answer is not waited for."""
        trial = Request((ChatMessage("user", "Say OK."),), max_tokens=1, tools=tools, on_request=request.on_request)
        with self._unless_refused():
            accepted = await self._open(trial, replace(self.rules, thinking={}, always_thinks=False), offer)
            await accepted.later_events.aclose()
            return True
        return False

    async def _accepted(self, request: Request, rules: Rules, offer: ToolOffer) -> Accepted:
        rules_before = self.rules
        accepted = await self._open(request, rules, offer)
        if rules is not rules_before:  # otherwise it keeps what another request has found out meanwhile
            self.rules = rules
        if request.tools:
            self.offer = offer
            self._proven_tools = offer.remaining(request.tools)
        return accepted

    async def _open(self, request: Request, rules: Rules, offer: ToolOffer) -> Accepted:
        body = self._body(request, rules, offer)
        if request.on_request:
            await request.on_request(body)
        events = self._connection.events(rules, body)
        first_event = await anext(events, None)  # some servers refuse only here, after the status 200
        if first_event is None:
            raise broke_off(self._connection.endpoint.name)
        return Accepted(first_event, events, _READERS[rules.api]())

    def _body(self, request: Request, rules: Rules, offer: ToolOffer) -> Json:
        tools = offer.sent(request.tools, rules.rejected_keywords)
        return _BODIES[rules.api](replace(request, tools=tools), self._model, rules)

    @contextlib.contextmanager
    def _unless_refused(self) -> Iterator[None]:
        try:
            yield
        except StatusError as error:
            if error.status not in self.rules.refusals:
                raise
