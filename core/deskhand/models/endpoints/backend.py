"""One model of an endpoint."""

import contextlib
from collections.abc import Iterable

from msgspec.structs import astuple, replace

from deskhand.common.errors import RETRY_OR_CHANGE_MODEL
from deskhand.common.messages import message
from deskhand.models.endpoints import listing, providers, sdk, tuning
from deskhand.models.endpoints.connection import Connection
from deskhand.models.endpoints.providers import Json
from deskhand.models.endpoints.reading import Reader
from deskhand.models.endpoints.sender import Sender
from deskhand.models.endpoints.surrogates import joined_within
from deskhand.models.interface import Delta, Finish, NoToolsError, Request, Stream, ToolSupport, broke_off
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.records import Usage

DEFAULT_CONTEXT = 32_768
MAX_ANSWER_CHARACTERS = 1_000_000  # of text, reasoning and calls together


class EndpointBackend:
    def __init__(self, connection: Connection, model: str, known_context: int | None) -> None:
        self._connection = connection
        self._server = connection.endpoint.name
        self._model = model
        self._known_context = known_context
        self._entry: Json | None = None
        self._sender: Sender | None = None
        self._refuses_tools = False
        self._yet_to_hear_of_no_tools: set[str] = set()  # owners of requests
        self._told: list[tuple[str, Text]] = []  # each owner gets a note once

    async def context_size(self) -> int:
        if self._sender is None:  # this is the first thing that a turn asks
            sdk.start_loading(providers.rules_for(self._connection.provider, self._model).api)
        given = self._connection.endpoint.context
        return given or await self.reported_context() or self._known_context or DEFAULT_CONTEXT

    async def reported_context(self) -> int | None:
        return listing.context(await self._listed())

    async def tool_support(self) -> ToolSupport:
        return "prompted" if self._refuses_tools or listing.lacks_tools(await self._listed()) else "native"

    async def sees(self) -> bool:
        return self._connection.endpoint.vision or listing.sees(await self._listed())

    async def stream(self, request: Request) -> Stream:
        sender = await self._get_sender()
        had_room = sender.rules.always_thinks
        has_text = False
        finish = Finish()
        async with contextlib.aclosing(self._answer(request, sender)) as parts:
            async for part in parts:
                if isinstance(part, Finish):
                    finish = part
                else:
                    has_text = has_text or bool(part.text.strip())
                    yield part

        only_reasoned = finish.cut_off and not (has_text or finish.calls)
        if only_reasoned and request.max_tokens and not (request.think or had_room):
            sender.rules = replace(sender.rules, always_thinks=True)
            async with contextlib.aclosing(self._answer(request, sender)) as parts:
                async for part in parts:
                    yield replace(part, usage=_sum(part.usage, finish.usage)) if isinstance(part, Finish) else part
        else:
            yield finish

    async def _answer(self, request: Request, sender: Sender) -> Stream:
        try:
            accepted = await sender.send(request)
        except NoToolsError:
            self._refuses_tools = True
            self._yet_to_hear_of_no_tools.add(request.owner)
            raise
        except DeskhandError as error:
            if error.problem.kind == "unreachable" and not self._entry:  # it may have a list once it is up
                self._entry = None
                self._sender = None
            raise

        reader = accepted.reader
        characters = 0
        event: Json | None = accepted.first_event
        async with contextlib.aclosing(accepted.later_events) as events:
            while event is not None:
                delta = self._read(reader, event)
                yield delta
                characters += len(delta.text) + len(delta.reasoning)
                if characters + reader.fragments.characters > MAX_ANSWER_CHARACTERS:
                    reader.stop_reason = "length"
                    break
                event = await anext(events, None)
        yield self._finish(reader, notes=self._notes(request, sender))

    def _read(self, reader: Reader, event: Json) -> Delta:
        try:
            return reader.feed(event)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            cause = message(
                "model.odd_event", "{server} sent something that its API does not have.", server=self._server
            )
            raise DeskhandError("server", cause, RETRY_OR_CHANGE_MODEL) from error

    def _finish(self, reader: Reader, notes: list[Text]) -> Finish:
        if not reader.stop_reason:
            raise broke_off(self._server)
        ending = reader.ending()
        if ending == "filtered":
            raise DeskhandError(
                "server",
                message("model.filtered", "The provider's content filter stopped the answer."),
                message("model.reword", "Reword the question."),
            )
        cut_off_reason: Text = ""
        if ending == "abnormal":
            cut_off_reason = message(
                "model.ended_early",
                "{server} ended the answer early ({reason}).",
                server=self._server,
                reason=reader.stop_reason,
            )
        cut_off = ending != "complete"
        return Finish(
            usage=reader.usage,
            cut_off=cut_off,
            cut_off_reason=cut_off_reason,
            calls=reader.fragments.calls(cut_off=cut_off),
            provider_data=joined_within(reader.provider_data()) or None,
            notes=tuple(notes),
        )

    def _notes(self, request: Request, sender: Sender) -> list[Text]:
        notes = [
            *sender.offer.notes(request.tools, self._server),
            *tuning.unused_settings(request, sender.rules, self._model),
        ]
        if request.owner in self._yet_to_hear_of_no_tools:
            self._yet_to_hear_of_no_tools.remove(request.owner)
            notes.append(
                message(
                    "model.no_native_tools",
                    "{server} takes no tools for {model}, so they are described in the prompt, which is less reliable.",
                    server=self._server,
                    model=self._model,
                )
            )
        return self._not_yet_told(request.owner, notes)

    def _not_yet_told(self, owner: str, notes: Iterable[Text]) -> list[Text]:
        new = [note for note in notes if (owner, note) not in self._told]
        self._told += [(owner, note) for note in new]
        return new

    async def _get_sender(self) -> Sender:
        if self._sender is None:
            provider = self._connection.provider
            entry = await self._listed() if provider.name == providers.CUSTOM else {}
            rules = providers.rules_for(provider, self._model, owned_by=str(entry.get("owned_by") or ""))
            self._sender = Sender(self._connection, self._model, rules)
        return self._sender

    async def _listed(self) -> Json:
        """What the server's list says of this model."""
        if self._entry is None:
            entries = {}
            with contextlib.suppress(DeskhandError):  # many servers have no list; the chat request tells what is wrong
                entries = await self._connection.entries()
            entry = entries.get(self._model.removeprefix(self._connection.provider.name_prefix), {})
            if not entry and len(entries) == 1:  # a server with one model answers to any name
                (entry,) = entries.values()
            if entry.get("owned_by") == "llamacpp":
                entry |= await self._connection.properties()
            self._entry = entry
        return self._entry


def _sum(first: Usage, second: Usage) -> Usage:
    return Usage(*(one + other for one, other in zip(astuple(first), astuple(second), strict=True)))
