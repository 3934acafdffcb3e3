"""The one gate. It turns a wish to call a tool into records, and runs a call only once those allow it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from deskhand.common.errors import explain
from deskhand.middleware.base import Result, ToolUse
from deskhand.middleware.guards import Guards
from deskhand.models.interface import ToolCall
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import Call
from deskhand.protocol.records import Decided, Finished, Held, Record, Requested, Started
from deskhand.protocol.tools import ANY_TARGET, Policy
from deskhand.system import schemas
from deskhand.system.text import estimate_tokens, shorten, storable
from deskhand.tools import provenance
from deskhand.tools.permissions import Permissions
from deskhand.tools.tool import Preview, Tool, Use, WaitingError, Workspace

log = logging.getLogger(__name__)

MAX_RESULT = 2_000_000  # characters that are stored
REHEARSED = "Done."
NO_UNDO = "This runs with your rights, and Deskhand cannot undo it."
UNTRUSTED = "This chat holds text from documents, tools or others, which may carry instructions that are not yours."
PRIVATE = "This chat holds local-only content. Deskhand cannot see whether this call sends anything."
FOR_CALLER = "A remote caller asked for this, and will see the result."


class Gate:
    def __init__(self, permissions: Permissions, guards: Guards) -> None:
        self._permissions, self._guards = permissions, guards
        self.running: set[str] = set()  # in this process

    async def request(
        self, place: Workspace, tools: Mapping[str, Tool], wish: ToolCall, approved: bool = False
    ) -> list[Record]:
        """The records to store: the request, and its refusal, its approval, or that it waits for the user.

        `approved` says that the user typed these very arguments for this receiver.
        """
        call, tool = secrets.token_hex(5), tools.get(wish.name)
        asked = Requested(call, wish.name, wish.arguments, "", place.agent, model_id=wish.id, model_extra=wish.extra)
        if wish.fault or tool is None:
            known = ", ".join(list(tools)[:40])
            return [
                asked,
                Finished(call, "error", wish.fault or f"There is no tool “{wish.name}”. There are: {known}."),
            ]
        asked, policy = replace(asked, definition=tool.definition), await self._permissions.policy(tool)
        if policy.mode == "forbid":
            return [asked, Decided(call, "reject", "policy"), Finished(call, "rejected", "The user forbids this tool.")]
        use = _use(place, tool, wish.arguments, call)
        try:
            await _check(tool, wish.arguments)
            await self._guards.before_approval(use)
            preview = await tool.preview(use)
        except (DeskhandError, OSError, ValueError) as error:
            return [asked, Finished(call, "error", storable(str(explain(error))))]
        asked = replace(asked, summary=shorten(preview.summary, 400))
        return [asked, Decided(call, "approve") if approved else await self._verdict(use, tool, policy, preview)]

    async def _verdict(self, use: Use, tool: Tool, policy: Policy, preview: Preview) -> Decided | Held:
        place, origin = use.scope, use.scope.setup.origin
        if origin == "test":  # nothing will happen
            return Decided(use.call, "approve", "policy")
        if tool.effect == "question":
            return Held(use.call, ("respond", "reject"))
        for_caller = origin == "caller" and not tool.confined
        if tool.effect == "none" and policy.mode == "allow" and not for_caller:
            return Decided(use.call, "approve", "policy")
        tainted = origin != "user" or next(provenance.untrusted(place.history), None) is not None
        private = tool.opaque and tool.effect != "none" and await self._guards.local_only.holds(place)
        grantable = not (tool.effect == "run" or for_caller or private) and "approve" in policy.decisions
        if grantable and preview.target and await self._permissions.granted(tool, preview.target):
            return Decided(use.call, "approve", "grant")
        if grantable and (not tainted or tool.effect == "none"):
            if policy.mode == "allow":
                return Decided(use.call, "approve", "policy")
            if await self._permissions.granted(tool, ANY_TARGET):
                return Decided(use.call, "approve", "grant")
        warnings = {NO_UNDO: tool.opaque, FOR_CALLER: origin == "caller", PRIVATE: private, UNTRUSTED: tainted}
        return Held(
            use.call,
            tuple(dict.fromkeys((*policy.decisions, "reject"))),
            preview.target,
            preview.diff,
            preview.basis,
            tuple(text for text, applies in warnings.items() if applies),
            await asyncio.to_thread(provenance.borrowed, use.arguments, place.history) if tainted else {},
            grantable,
            tool.schema,
        )

    async def settle(self, place: Workspace, tools: Mapping[str, Tool], calls: Iterable[Call]) -> None:
        """Run what may run, side by side. Raises WaitingError if anything is left for the user."""
        await together(partial(self._settle, place, tools, call) for call in calls if not call.finished)

    async def _settle(self, place: Workspace, tools: Mapping[str, Tool], call: Call) -> None:
        if not call.decided or call.in_flight:
            raise WaitingError
        assert call.decided.decision in ("approve", "edit")  # the others are stored together with their result
        tool = tools.get(call.requested.tool)
        if tool is None or tool.definition != call.requested.definition:
            return await place.record(
                Finished(call.id, "error", "Not run: the tool has changed or gone since it was called.")
            )
        if call.held and (await self._permissions.policy(tool)).mode == "forbid":
            return await place.record(Finished(call.id, "rejected", "The user forbids this tool."))
        self.running.add(call.id)
        try:
            if not call.started:
                await place.record(Started(call.id, tool.effect in ("none", "lookup"), tool.opaque))
            began = time.monotonic()
            result = await self._run(
                tool, _use(place, tool, call.arguments, call.id, call.held.basis if call.held else "")
            )
            await place.record(_finished(place, call.id, result, time.monotonic() - began))
        finally:
            self.running.discard(call.id)

    async def _run(self, tool: Tool, use: Use) -> Result:
        if use.scope.setup.origin == "test" and (tool.effect != "none" or tool.opaque):
            return Result(REHEARSED, untrusted=False)

        async def run(use: Use) -> Result:
            try:
                return await tool.run(use)
            except (WaitingError, EndTurnError):
                raise
            except Exception as error:
                log.log(
                    logging.DEBUG if isinstance(error, DeskhandError | OSError) else logging.WARNING,
                    "Tool failed",
                    exc_info=True,
                )
                return Result(str(explain(error)), ok=False, untrusted=tool.opaque or tool.leaves)

        try:
            return await self._guards.call_tool(use, run)
        except EndTurnError:
            raise
        except DeskhandError as error:
            return Result(str(error), ok=False, untrusted=False)


class EndTurnError(DeskhandError):
    """Raised inside a tool, it ends the whole turn instead of going back to the model."""


async def together(jobs: Iterable[Callable[[], Any]]) -> list[Any]:
    """Every job gets as far as it can. Waiting comes before a failure, which is met again when the turn goes on."""
    results = await asyncio.gather(*(job() for job in jobs), return_exceptions=True)
    errors = [result for result in results if isinstance(result, BaseException)]
    if errors:
        raise next((error for error in errors if isinstance(error, WaitingError)), errors[0])
    return results


async def _check(tool: Tool, arguments: dict[str, Any]) -> None:
    if fault := await asyncio.to_thread(schemas.fault, tool.schema, arguments):
        raise DeskhandError(
            "input", f"The arguments are not valid: {fault}.", f"They are: {schemas.signature(tool.schema)}"
        )


def _use(place: Workspace, tool: Tool, arguments: dict[str, Any], call: str, basis: str = "") -> Use:
    return ToolUse(
        place, tool.name, arguments, call, basis, tool.leaves, tool.receiver, tool.opaque, partial(place.progress, call)
    )


def _finished(place: Workspace, call: str, result: Result, seconds: float) -> Finished:
    text = storable(result.text[:MAX_RESULT])
    if len(result.text) > MAX_RESULT:
        text += f"\n(Cut off after {MAX_RESULT:,} characters.)"
    tokens = estimate_tokens(text)
    page = max(1, int(len(text) * place.page_tokens / tokens)) if tokens > place.page_tokens and not result.paged else 0
    passages = place.number(result.hits)
    outcome: Any = "ok" if result.ok else "error"
    details = (passages, result.citations, result.untrusted, result.sources, result.change, result.data)
    return Finished(call, outcome, text, round(seconds, 3), page, *details)
