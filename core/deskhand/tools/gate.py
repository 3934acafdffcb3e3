"""The one gate. It turns a model's tool call into records, and runs a call only once those allow it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from deskhand.common.errors import explain
from deskhand.common.messages import message, problem_text
from deskhand.middleware.base import Result, ToolUse
from deskhand.middleware.guards import Guards
from deskhand.models.interface import ToolCall
from deskhand.protocol.base import DeskhandError, Message, Text
from deskhand.protocol.calls import Call
from deskhand.protocol.records import Arguments, Decided, Finished, Held, Record, Requested, Started
from deskhand.run.context import RunContext
from deskhand.system import schemas
from deskhand.system.text import estimate_tokens, shorten, storable
from deskhand.tools import approval, provenance
from deskhand.tools.approval import Ask, Forbid, Situation, Skip
from deskhand.tools.decisions import invalid_arguments, not_run
from deskhand.tools.permissions import Permissions
from deskhand.tools.tool import EndTurnError, Preview, Tool, WaitingError

T = TypeVar("T")
log = logging.getLogger(__name__)

MAX_RESULT = 2_000_000  # characters that are stored
MAX_TRANSLATED = 20_000
MAX_SUMMARY = 400
MAX_TOOLS_NAMED = 40
REHEARSED = "Done."


class Gate:
    def __init__(self, permissions: Permissions, guards: Guards) -> None:
        self._permissions = permissions
        self._guards = guards
        self.running: set[str] = set()  # the calls that this process is running

    async def request(
        self, context: RunContext, tools: Mapping[str, Tool], tool_call: ToolCall, *, approved: bool = False
    ) -> tuple[Requested, list[Record]]:
        """The records to store: the request, then its refusal, its approval, or that it waits for the user.

        `approved` says that the user typed these very arguments for this receiver.
        """
        call_id = secrets.token_hex(5)
        requested = Requested(
            call_id,
            tool_call.name,
            tool_call.arguments,
            agent=context.agent.name,
            model_id=tool_call.id,
            model_extra=tool_call.extra,
        )
        tool = tools.get(tool_call.name)
        if tool_call.fault or tool is None:
            return requested, [not_run(call_id, "error", tool_call.fault or _no_such_tool(tool_call.name, tools))]
        requested = replace(requested, definition=tool.definition)

        # Asked before the preview too, because even a preview's error tells the model something.
        situation = await self._situation(context, tool)
        verdict = approval.decide(tool.access, situation)
        if isinstance(verdict, Forbid):
            return requested, await self._refusal(context, tool, call_id, verdict)

        use = ToolUse(context, tool.name, tool_call.arguments, tool.access, call_id)
        try:
            await _check_arguments(tool, use.arguments)
            preview = await tool.preview(use)
        except (DeskhandError, OSError, ValueError) as error:
            return requested, [not_run(call_id, "error", problem_text(explain(error)))]
        requested = replace(requested, summary=_one_line(preview.summary))

        if approved:
            return requested, [Decided(call_id, "approve", by="user")]
        match approval.decide(tool.access, replace(situation, target=preview.target)):
            case Skip(by):
                return requested, [Decided(call_id, "approve", by)]
            case Ask() as ask:
                return requested, [await _held(use, tool, preview, ask)]
            case Forbid() as forbid:
                return requested, await self._refusal(context, tool, call_id, forbid)

    async def settle(
        self,
        context: RunContext,
        tools: Mapping[str, Tool],
        calls: Iterable[Call],
        on_progress: Callable[[str], None] | None = None,
    ) -> None:
        """Runs what may run, side by side. Raises WaitingError if anything is left for the user.

        A call's progress is shown on its card, unless `on_progress` takes it.
        """
        await together(self._settle(context, tools, call, on_progress) for call in calls if not call.finished)

    async def _settle(
        self, context: RunContext, tools: Mapping[str, Tool], call: Call, on_progress: Callable[[str], None] | None
    ) -> None:
        if not call.decided or call.in_flight:
            raise WaitingError
        assert call.decided.decision in ("approve", "edit")  # the others are stored together with their result

        tool = tools.get(call.requested.tool)
        if tool is None or tool.definition != call.requested.definition:
            reason = message("gate.tool_changed", "Not run: the tool has changed or gone since it was called.")
            await context.record(not_run(call.id, "error", reason))
            return

        # While the call waited, its policy may have changed, or another call may have read local-only content.
        if call.held or tool.access.leaves:
            verdict = approval.decide(tool.access, await self._situation(context, tool))
            if isinstance(verdict, Forbid):
                await context.record(*await self._refusal(context, tool, call.id, verdict))
                return

        use = ToolUse(
            context,
            tool.name,
            call.arguments,
            tool.access,
            call.id,
            basis=call.held.basis if call.held else "",
            progress=on_progress or partial(context.recorder.call_progress, call.id),
        )
        self.running.add(call.id)
        try:
            if not call.started:
                repeatable = tool.access.writes == "nothing"
                await context.record(Started(call.id, repeatable=repeatable, opaque=tool.access.reads == "anything"))
            began = time.monotonic()
            result = await self._run(tool, use)
            await context.record(_finished(context, call.id, result, time.monotonic() - began))
        finally:
            self.running.discard(call.id)

    async def _situation(self, context: RunContext, tool: Tool) -> Situation:
        policy = await self._permissions.policy(tool)
        may_send = tool.access.network != "never"  # otherwise the history need not be searched
        return Situation(
            mode=policy.mode,
            decisions=policy.decisions,
            granted=await self._permissions.granted_targets(tool),
            origin=context.origin,
            holds_untrusted=provenance.holds_untrusted(context.history),
            holds_local_only=may_send and await self._guards.local_only.holds(context),
        )

    async def _refusal(self, context: RunContext, tool: Tool, call_id: str, verdict: Forbid) -> list[Record]:
        if verdict.reason == "policy":
            reason = message("gate.forbidden", "The user forbids this tool.")
            return [Decided(call_id, "reject", by="policy"), not_run(call_id, "rejected", reason)]
        advice = message("gate.do_without", "Do without it, or start a new chat.")
        error = await self._guards.local_only.refuse(context, tool.access.receiver or tool.name, advice)
        return [not_run(call_id, "error", problem_text(error.problem))]

    async def _run(self, tool: Tool, use: ToolUse) -> Result:
        is_harmless = tool.access.has_no_effect and tool.access.reads in ("chat", "folders")
        if use.context.origin == "test" and not is_harmless:
            return Result(REHEARSED, untrusted=False)
        try:
            return await self._guards.call_tool(use, partial(_run_catching, tool))
        except EndTurnError:
            raise
        except DeskhandError as error:
            return Result.failure(problem_text(error.problem))


async def together(jobs: Iterable[Awaitable[T]]) -> list[T]:
    """Every job gets as far as it can. Waiting comes before a failure, which is met again when the turn goes on."""
    outcomes = await asyncio.gather(*jobs, return_exceptions=True)
    results = []
    errors = []
    for outcome in outcomes:
        if isinstance(outcome, WaitingError):
            raise outcome
        if isinstance(outcome, BaseException):
            errors.append(outcome)
        else:
            results.append(outcome)
    if errors:
        raise errors[0]
    return results


async def _run_catching(tool: Tool, use: ToolUse) -> Result:
    """A tool's failure is a result, which is screened like any other and goes back to the model."""
    try:
        return await tool.run(use)
    except (WaitingError, EndTurnError):
        raise
    except Exception as error:
        expected = isinstance(error, DeskhandError | OSError)
        log.log(logging.DEBUG if expected else logging.WARNING, "Tool failed", exc_info=True)
        may_quote_others = tool.access.reads == "anything" or tool.access.leaves
        return Result.failure(problem_text(explain(error)), untrusted=may_quote_others)


async def _check_arguments(tool: Tool, arguments: Arguments) -> None:
    if fault := await asyncio.to_thread(schemas.fault, tool.schema, arguments):
        advice = message("gate.signature", "They are: {signature}", signature=schemas.signature(tool.schema))
        raise DeskhandError("input", invalid_arguments(fault), advice)


async def _held(use: ToolUse, tool: Tool, preview: Preview, ask: Ask) -> Held:
    borrowed: dict[str, Text] = {}
    if approval.UNTRUSTED in ask.warnings:
        borrowed = await asyncio.to_thread(provenance.borrowed, use.arguments, use.context.history)
    return Held(
        use.call,
        decisions=ask.decisions,
        target=preview.target,
        diff=preview.diff,
        basis=preview.basis,
        warnings=ask.warnings,
        borrowed=borrowed,
        grantable=ask.grantable,
        schema=tool.schema,
    )


def _no_such_tool(name: str, tools: Mapping[str, Tool]) -> Message:
    known = ", ".join(list(tools)[:MAX_TOOLS_NAMED])
    return message("gate.no_such_tool", "There is no tool “{name}”. There are: {known}.", name=name, known=known)


def _one_line(summary: Text) -> Text:
    """Short and without line breaks in every language, so that an argument cannot pose as more of the dialog."""
    if isinstance(summary, str):
        return shorten(summary, MAX_SUMMARY)
    arguments = {
        name: shorten(value, MAX_SUMMARY) if isinstance(value, str) else value
        for name, value in summary.arguments.items()
    }
    return replace(summary, text=shorten(summary.text, MAX_SUMMARY), arguments=arguments)


def _finished(context: RunContext, call_id: str, result: Result, seconds: float) -> Finished:
    text = storable(result.text[:MAX_RESULT])
    if len(result.text) > MAX_RESULT:
        text += f"\n(Cut off after {MAX_RESULT:,} characters.)"
    # A message holds its text twice more, which is too much for a program's long output.
    translatable = result.with_text(text).message if len(text) <= MAX_TRANSLATED else None

    page_length = 0
    tokens = estimate_tokens(text)
    if tokens > context.page_tokens and not result.paged:
        page_length = max(1, int(len(text) * context.page_tokens / tokens))

    return Finished(
        call_id,
        "ok" if result.ok else "error",
        text,
        seconds=round(seconds, 3),
        page=page_length,
        passages=context.number(result.hits),
        citations=result.citations,
        untrusted=result.untrusted,
        sources=result.sources,
        change=result.change,
        data=result.data,
        message=translatable,
        table=result.table,
    )
