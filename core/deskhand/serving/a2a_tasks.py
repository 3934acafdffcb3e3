"""A2A tasks as turns of conversations. The log is the truth, so a task survives a restart as its turn does."""

import asyncio
import contextlib
from collections import deque
from typing import Any

from a2a import types
from a2a.helpers import new_task_from_user_message, new_text_artifact, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.tasks import InMemoryTaskStore, TaskStore, TaskUpdater
from a2a.types import TaskState
from google.protobuf.json_format import MessageToDict, ParseDict
from msgspec.structs import replace

from deskhand.common.marked_answers import marked_answer
from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError, Event, Value
from deskhand.protocol.calls import Approval, Decide, ListApprovals
from deskhand.protocol.chat import ChatSetup, Turn
from deskhand.protocol.library import CatchUp
from deskhand.serving.host import Host
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.system import schemas

ANSWER = "answer"  # the name and the id of a task's one artifact
FLUSH_SECONDS = 0.1
FOR_THE_OWNER = "A step waits for its owner's approval, which cannot be given here. Ask for this task again later."
_OPEN = (
    TaskState.TASK_STATE_SUBMITTED,
    TaskState.TASK_STATE_WORKING,
    TaskState.TASK_STATE_INPUT_REQUIRED,
    TaskState.TASK_STATE_AUTH_REQUIRED,
)


class Stored(Value):
    """Ties a task to its turn, or a context to its conversation."""

    conversation: str = ""  # an item with this field is erased with that conversation
    turn: int = 0
    task: dict[str, Any] = {}


class _Outcome(Value):
    state: TaskState
    note: str = ""  # what to tell the caller about that state
    answer: str = ""


class AgentTasks(TaskStore, AgentExecutor):
    def __init__(self, host: Host, database: Database, setup: ChatSetup) -> None:
        self._host = host
        self._setup = setup
        self._executing: set[str] = set()
        # Apart for each thing published, so that a context never brings another collection's passages along.
        publication = schemas.digest(setup.agent, setup.collections)
        self._tasks = Items(database, f"a2a task {publication}", Stored)
        self._contexts = Items(database, f"a2a context {publication}", Stored)

    async def resume_all(self) -> None:
        """Carry on the turns that the last run left unfinished."""
        interrupted = await self._host.call(chat.ListInterrupted())
        contexts = await self._contexts.all()
        conversations = {stored.conversation for stored in contexts.values()}
        for conversation in conversations.intersection(interrupted):
            await self._host.call(chat.Resume(conversation))

    async def save(self, task: types.Task, context: ServerCallContext) -> None:
        await self._change(task.id, task=MessageToDict(task))

    async def get(self, task_id: str, context: ServerCallContext) -> types.Task | None:
        stored = await self._tasks.get(task_id)
        if not (stored and stored.task):
            return None
        task = ParseDict(stored.task, types.Task())
        if task.status.state in _OPEN and task_id not in self._executing:  # its turn may have moved on since
            _update(task, await self._outcome(stored))
        return task

    async def list(self, params: types.ListTasksRequest, context: ServerCallContext) -> types.ListTasksResponse:
        listing = InMemoryTaskStore()  # for its filters and pages
        for task_id in await self._tasks.all():
            if task := await self.get(task_id, context):
                await listing.save(task, context)
        return await listing.list(params, context)

    async def delete(self, task_id: str, context: ServerCallContext) -> None:
        await self._tasks.delete(task_id)

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message and context.task_id and context.context_id
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        self._executing.add(context.task_id)
        try:
            if not context.current_task:
                await event_queue.enqueue_event(new_task_from_user_message(context.message))
            await updater.start_work()
            stored = await self._run_turn(context.task_id, context.context_id, context.get_user_input(), updater)
            outcome = await self._outcome(stored)
        except DeskhandError as error:
            outcome = _Outcome(TaskState.TASK_STATE_FAILED, note=str(error.problem.cause))
        finally:
            self._executing.discard(context.task_id)
        if outcome.answer:  # in place of what streamed: only now are its citations checked
            parts = [new_text_part(outcome.answer)]
            await updater.add_artifact(parts, artifact_id=ANSWER, name=ANSWER, append=False, last_chunk=True)
        note = updater.new_agent_message([new_text_part(outcome.note)]) if outcome.note else None
        await updater.update_status(outcome.state, note)

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.task_id and context.context_id
        stored = await self._tasks.get(context.task_id)
        if stored and stored.turn:
            with contextlib.suppress(DeskhandError):
                turn = await self._turn(stored)
                if not turn.ended:
                    await self._host.call(chat.Stop(stored.conversation))
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()

    async def _run_turn(self, task_id: str, context_id: str, text: str, updater: TaskUpdater) -> Stored:
        """Start the task's turn or answer its question, and stream the turn until it ends or waits."""
        stored = await self._tasks.get(task_id) or Stored()
        conversation = stored.conversation if stored.turn else await self._conversation(context_id)
        pieces: deque[str] = deque()

        def on_event(event: Event) -> None:
            if isinstance(event, chat.Streamed) and event.conversation == conversation:
                pieces.append(event.text)

        unsubscribe = self._host.subscribe(on_event)
        try:
            if not stored.turn:
                stored = await self._start_turn(task_id, conversation, text)
            elif question := await self._question(stored):  # the only decision that a caller can ever make
                await self._host.call(Decide(question.id, "respond", text))
            await self._stream_answer(conversation, pieces, updater)
        finally:
            unsubscribe()
        return stored

    async def _start_turn(self, task_id: str, conversation: str, text: str) -> Stored:
        await self._change(task_id, conversation=conversation)  # so that the task is erased with it from now on
        await self._host.call(CatchUp(self._setup.collections))
        turn = await self._host.call(chat.Send(conversation, text))
        return await self._change(task_id, conversation=conversation, turn=turn.id)

    async def _stream_answer(self, conversation: str, pieces: deque[str], updater: TaskUpdater) -> None:
        """Pass on, in batches, the text that arrives in `pieces` until the turn ends or waits."""
        answering = asyncio.ensure_future(self._host.call(chat.WaitForAnswer(conversation)))
        begun = False
        try:
            while True:
                await asyncio.wait([answering], timeout=FLUSH_SECONDS)
                if answering.done():
                    return
                if text := "".join(pieces):
                    pieces.clear()
                    await updater.add_artifact([new_text_part(text)], artifact_id=ANSWER, name=ANSWER, append=begun)
                    begun = True
        finally:
            answering.cancel()

    async def _change(self, task_id: str, **changes: Any) -> Stored:
        return await self._tasks.change(task_id, lambda stored: replace(stored or Stored(), **changes))

    async def _conversation(self, context_id: str) -> str:
        """The conversation of a context, which is made at its first task."""
        if stored := await self._contexts.get(context_id):
            return stored.conversation
        conversation = await self._host.call(chat.NewConversation(self._setup))
        await self._contexts.put(context_id, Stored(conversation.id))
        return conversation.id

    async def _turn(self, stored: Stored) -> Turn:
        return await self._host.call(chat.ShowTurn(stored.conversation, stored.turn))

    async def _question(self, stored: Stored) -> Approval | None:
        """The question on which the task's turn waits, if it does."""
        turn = await self._turn(stored)
        for approval in await self._host.call(ListApprovals(stored.conversation)):
            if approval.is_question and approval.id in turn.calls:
                return approval
        return None

    async def _outcome(self, stored: Stored) -> _Outcome:
        try:
            turn = await self._turn(stored)
        except DeskhandError:
            return _Outcome(TaskState.TASK_STATE_FAILED, note="The task was lost before it began. Send it again.")
        if turn.ended:
            if turn.ended.outcome == "done":
                return _Outcome(TaskState.TASK_STATE_COMPLETED, answer=_with_sources(turn))
            if turn.ended.problem:
                return _Outcome(TaskState.TASK_STATE_FAILED, note=str(turn.ended.problem.cause))
            return _Outcome(TaskState.TASK_STATE_CANCELED)
        if question := await self._question(stored):
            return _Outcome(TaskState.TASK_STATE_INPUT_REQUIRED, note=question.call.arguments["question"])
        if await self._host.call(ListApprovals(stored.conversation)):
            return _Outcome(TaskState.TASK_STATE_AUTH_REQUIRED, note=FOR_THE_OWNER)
        return _Outcome(TaskState.TASK_STATE_WORKING)


def _with_sources(turn: Turn) -> str:
    sources = "\n".join(f"[{cited.number}] {cited.hit.label}" for cited in turn.citations)
    return f"{marked_answer(turn)}\n\n{sources}".strip()


def _update(task: types.Task, outcome: _Outcome) -> None:
    task.status.state = outcome.state
    task.status.ClearField("message")
    if outcome.note:
        task.status.message.CopyFrom(new_text_message(outcome.note, context_id=task.context_id, task_id=task.id))
    if outcome.answer:
        task.ClearField("artifacts")
        task.artifacts.append(new_text_artifact(ANSWER, outcome.answer, artifact_id=ANSWER))
