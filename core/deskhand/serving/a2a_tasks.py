"""A2A tasks as turns of conversations. The log is the truth, so a task survives a restart as its turn does."""

import asyncio
import contextlib
from typing import Any

from a2a import types
from a2a.helpers import new_task_from_user_message, new_text_artifact, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.tasks import InMemoryTaskStore, TaskStore, TaskUpdater
from a2a.types import TaskState
from google.protobuf.json_format import MessageToDict, ParseDict

from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError, Event, Value
from deskhand.protocol.calls import Approval, Decide, ListApprovals
from deskhand.protocol.chat import ChatSetup, Turn
from deskhand.protocol.library import CatchUp
from deskhand.serving.host import Host
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.system import schemas

ANSWER = "answer"
FLUSH_SECONDS = 0.1
FOR_THE_OWNER = "A step waits for its owner's approval, which cannot be given here. Ask for this task again later."
_OPEN = (
    TaskState.TASK_STATE_SUBMITTED,
    TaskState.TASK_STATE_WORKING,
    TaskState.TASK_STATE_INPUT_REQUIRED,
    TaskState.TASK_STATE_AUTH_REQUIRED,
)


class Stored(Value):
    conversation: str = ""  # an item with this field is erased with that conversation
    turn: int = 0
    task: dict[str, Any] = {}


class Tasks(TaskStore, AgentExecutor):
    def __init__(self, host: Host, database: Database, setup: ChatSetup) -> None:
        # Apart for each thing published, so that a context never brings another collection's passages along.
        scope = schemas.digest(setup.agent, setup.collections)
        self._host, self._setup, self._executing = host, setup, set[str]()
        self._tasks, self._contexts = (Items(database, f"a2a {kind} {scope}", Stored) for kind in ("task", "context"))

    async def resume_all(self) -> None:
        interrupted = await self._host.call(chat.ListInterrupted())
        for conversation in {stored.conversation for stored in (await self._contexts.all()).values()}.intersection(
            interrupted
        ):
            await self._host.call(chat.Resume(conversation))

    async def save(self, task: types.Task, context: ServerCallContext) -> None:
        def update(old: Stored | None) -> Stored:
            return Stored(old.conversation if old else "", old.turn if old else 0, MessageToDict(task))

        await self._tasks.change(task.id, update)

    async def get(self, task_id: str, context: ServerCallContext) -> types.Task | None:
        if not ((stored := await self._tasks.get(task_id)) and stored.task):
            return None
        task = ParseDict(stored.task, types.Task())
        if task.status.state in _OPEN and task_id not in self._executing:
            state, text, answer = await self._outcome(stored)
            task.status.state = state
            task.status.ClearField("message")
            if text:
                task.status.message.CopyFrom(new_text_message(text, context_id=task.context_id, task_id=task.id))
            if answer:
                task.ClearField("artifacts")
                task.artifacts.append(new_text_artifact(ANSWER, answer, artifact_id=ANSWER))
        return task

    async def list(self, params: types.ListTasksRequest, context: ServerCallContext) -> types.ListTasksResponse:
        listing = InMemoryTaskStore()
        for key in await self._tasks.all():
            if task := await self.get(key, context):
                await listing.save(task, context)
        return await listing.list(params, context)

    async def delete(self, task_id: str, context: ServerCallContext) -> None:
        await self._tasks.delete(task_id)

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message and context.task_id and context.context_id
        key, updater = context.task_id, TaskUpdater(event_queue, context.task_id, context.context_id)
        self._executing.add(key)
        try:
            if not context.current_task:
                await event_queue.enqueue_event(new_task_from_user_message(context.message))
            await updater.start_work()
            state, text, answer = await self._outcome(await self._work(key, context, updater))
        except DeskhandError as error:
            state, text, answer = TaskState.TASK_STATE_FAILED, str(error.problem.cause), ""
        finally:
            self._executing.discard(key)
        if answer:  # in place of what streamed: only now are its citations checked
            await updater.add_artifact([new_text_part(answer)], ANSWER, ANSWER, append=False, last_chunk=True)
        await updater.update_status(state, updater.new_agent_message([new_text_part(text)]) if text else None)

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.task_id and context.context_id
        if (stored := await self._tasks.get(context.task_id)) and stored.turn:
            with contextlib.suppress(DeskhandError):
                if not (await self._turn(stored)).ended:
                    await self._host.call(chat.Stop(stored.conversation))
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()

    async def _work(self, key: str, context: RequestContext, updater: TaskUpdater) -> Stored:
        call, pieces = self._host.call, list[str]()
        stored = await self._tasks.get(key)
        conversation = (
            stored.conversation if stored and stored.turn else await self._conversation(str(context.context_id))
        )

        def on_event(event: Event) -> None:
            if isinstance(event, chat.Streamed) and event.conversation == conversation:
                pieces.append(event.text)

        with contextlib.ExitStack() as cleanup:
            cleanup.callback(self._host.subscribe(on_event))
            if not (stored and stored.turn):
                await self._tasks.change(key, lambda old: Stored(conversation, 0, old.task if old else {}))
                await call(CatchUp(self._setup.collections))
                turn = await call(chat.Send(conversation, context.get_user_input()))
                stored = await self._tasks.change(
                    key, lambda old: Stored(conversation, turn.id, old.task if old else {})
                )
            elif question := await self._question(stored):  # the only decision that a caller can ever make
                await call(Decide(question.id, "respond", context.get_user_input()))
            cleanup.callback((answering := asyncio.ensure_future(call(chat.WaitForAnswer(conversation)))).cancel)
            begun = False
            while not (await asyncio.wait([answering], timeout=FLUSH_SECONDS))[0]:
                if text := "".join(pieces):
                    pieces.clear()
                    await updater.add_artifact([new_text_part(text)], ANSWER, ANSWER, append=begun)
                    begun = True
        return stored

    async def _conversation(self, context: str) -> str:
        if not (known := await self._contexts.get(context)):
            await self._contexts.put(
                context, known := Stored((await self._host.call(chat.NewConversation(self._setup))).id)
            )
        return known.conversation

    async def _turn(self, stored: Stored) -> Turn:
        return await self._host.call(chat.ShowTurn(stored.conversation, stored.turn))

    async def _question(self, stored: Stored) -> Approval | None:
        own = (await self._turn(stored)).calls
        waiting = await self._host.call(ListApprovals(stored.conversation))
        return next((approval for approval in waiting if approval.is_question and approval.id in own), None)

    async def _outcome(self, stored: Stored) -> tuple[TaskState, str, str]:
        """The state, what to say about it, and the answer."""
        try:
            turn = await self._turn(stored)
        except DeskhandError:
            return TaskState.TASK_STATE_FAILED, "The task was lost before it began. Send it again.", ""
        if turn.ended and turn.ended.outcome == "done":
            sources = "".join(f"\n[{cited.number}] {cited.hit.label}" for cited in turn.citations)
            return TaskState.TASK_STATE_COMPLETED, "", f"{turn.answer}\n{sources}".strip()
        if turn.ended:
            problem = turn.ended.problem
            return (
                (TaskState.TASK_STATE_FAILED, str(problem.cause), "")
                if problem
                else (TaskState.TASK_STATE_CANCELED, "", "")
            )
        if question := await self._question(stored):
            return TaskState.TASK_STATE_INPUT_REQUIRED, question.call.arguments["question"], ""
        if await self._host.call(ListApprovals(stored.conversation)):
            return TaskState.TASK_STATE_AUTH_REQUIRED, FOR_THE_OWNER, ""
        return TaskState.TASK_STATE_WORKING, "", ""
