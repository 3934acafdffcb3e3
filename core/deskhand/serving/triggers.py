"""Runs agents on a schedule, or when a file arrives. One process at a time does it."""

import asyncio
import datetime
import os
import time
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from deskhand.common.errors import explain
from deskhand.common.marked_answers import marked_answer
from deskhand.common.messages import message, problem_text, sentences
from deskhand.protocol import agents as commands
from deskhand.protocol import chat
from deskhand.protocol.agents import AgentsChanged, Notice, Trigger, TriggerInfo
from deskhand.protocol.base import DeskhandError, Event, Text, Value
from deskhand.serving import arrivals
from deskhand.serving.host import Host
from deskhand.store.audit import AuditLog
from deskhand.store.database import Database
from deskhand.store.items import Items
from deskhand.system.locks import locked
from deskhand.system.tasks import Tasks
from deskhand.system.text import shorten

POLL_SECONDS = 1.0
RUNS_PER_HOUR = 120  # of one trigger; more files wait their turn
_HOUR = 3600
_NOTICE_LENGTH = 160


class Stored(Value):
    trigger: Trigger
    last: float  # when it last ran, or was saved
    seen: frozenset[str] = frozenset()  # the files in its folder that start no run


class Triggers:
    def __init__(self, home: Path, host: Host, database: Database, emit: Callable[[Event], None]) -> None:
        self._lock = home / "locks" / "triggers"
        self._host = host
        self._emit = emit
        self._log = AuditLog(database)
        self._tasks = Tasks()
        # All of these have the trigger's case-folded name as their key.
        self._stored = Items(database, "trigger", Stored)
        self._settling: dict[str, dict[str, arrivals.Stamp]] = {}  # the new files, as they were last seen
        self._busy: dict[str, asyncio.Task[None]] = {}
        self._runs: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=RUNS_PER_HOUR))
        self._problems: dict[str, Text] = {}

    async def find(self, command: commands.ListTriggers) -> tuple[TriggerInfo, ...]:
        infos = []
        for key, stored in (await self._stored.all()).items():
            scheduled = stored.trigger.schedule and stored.trigger.enabled
            due = _next_due(stored) if scheduled else None
            infos.append(TriggerInfo(stored.trigger, next=due, problem=self._problems.get(key, "")))
        return tuple(infos)

    async def save(self, command: commands.SaveTrigger) -> None:
        trigger = _tidied(command.trigger)
        key = trigger.name.casefold()
        old_key = command.replaces.casefold()
        await self._validate(trigger, is_new_name=key != old_key)
        seen = await self._files_to_ignore(trigger, old=await self._stored.get(old_key))
        stored = Stored(trigger, last=time.time(), seen=seen)
        if trigger.schedule:
            _next_due(stored)  # fails if the schedule is not valid
        await self._stored.put(key, stored)
        if old_key != key:
            await self._stored.delete(old_key)
        self._emit(AgentsChanged())

    async def delete(self, command: commands.DeleteTrigger) -> None:
        trigger = await self._named(command.name)
        await self._stored.delete(trigger.name.casefold())
        self._emit(AgentsChanged())

    async def fire(self, command: commands.FireTrigger) -> str:
        return await self._start_run(await self._named(command.name))

    async def watch(self, command: commands.WatchTriggers) -> None:
        try:
            while not await self._stored.all():
                await asyncio.sleep(POLL_SECONDS)
            async with locked(self._lock, poll=POLL_SECONDS):
                while True:
                    for key, stored in (await self._stored.all()).items():
                        if stored.trigger.enabled and self._may_run(key):
                            await self._poll(key, stored)
                    await asyncio.sleep(POLL_SECONDS)
        finally:
            await self._tasks.close()

    async def _named(self, name: str) -> Trigger:
        stored = await self._stored.get(name.strip().casefold())
        if not stored:
            cause = message("trigger.no_such_trigger", "There is no trigger named “{name}”.", name=name)
            raise DeskhandError("input", cause)
        return stored.trigger

    async def _validate(self, trigger: Trigger, is_new_name: bool) -> None:
        if not (trigger.name and trigger.task.strip()) or bool(trigger.schedule) == bool(trigger.folder):
            cause = message("trigger.incomplete", "A trigger needs a name, a task, and either a schedule or a folder.")
            raise DeskhandError("input", cause)
        if is_new_name and await self._stored.get(trigger.name.casefold()):
            cause = message("trigger.name_taken", "A trigger named “{name}” exists already.", name=trigger.name)
            raise DeskhandError("input", cause)
        if trigger.folder and not os.path.isdir(trigger.folder):
            raise DeskhandError(
                "input", message("trigger.not_a_folder", "{path} is not a folder.", path=trigger.folder)
            )
        if trigger.agent:
            await self._host.call(commands.ReadAgent(trigger.agent))  # fails if there is no such agent

    async def _files_to_ignore(self, trigger: Trigger, old: Stored | None) -> frozenset[str]:
        """Those that are in the folder now, apart from any that the trigger's old version had yet to run for."""
        if not trigger.folder:
            return frozenset()
        if (
            old
            and old.trigger.enabled
            and (old.trigger.folder, old.trigger.pattern) == (trigger.folder, trigger.pattern)
        ):
            return old.seen
        return frozenset(await asyncio.to_thread(arrivals.listing, trigger))

    def _may_run(self, key: str) -> bool:
        if key in self._busy and not self._busy[key].done():
            return False
        runs = self._runs[key]
        return len(runs) < RUNS_PER_HOUR or time.monotonic() - runs[0] >= _HOUR

    async def _poll(self, key: str, stored: Stored) -> None:
        """Start a run if one is due, and note any problem for the window."""
        problem: Text = ""
        try:
            file = await self._arrival(key, stored) if stored.trigger.folder else None
            if file or (stored.trigger.schedule and _next_due(stored) <= time.time()):
                await self._change(key, stored, last=time.time())
                self._runs[key].append(time.monotonic())
                await self._start_run(stored.trigger, file)
        except Exception as error:
            problem = problem_text(explain(error))
        if problem != self._problems.get(key, ""):
            self._problems[key] = problem
            self._emit(AgentsChanged())

    async def _arrival(self, key: str, stored: Stored) -> str | None:
        """The path of the oldest new file that has stopped changing.

        It is noted as seen first, so a crash may skip a run, but never repeats one.
        """
        present = await asyncio.to_thread(arrivals.listing, stored.trigger)
        new = {name: stamp for name, stamp in present.items() if name not in stored.seen}
        before = self._settling.get(key, {})
        self._settling[key] = new
        settled = [name for name, stamp in new.items() if before.get(name) == stamp]
        oldest = min(settled, key=lambda name: new[name].changed, default=None)

        seen = stored.seen.intersection(present)  # a file that goes and comes back is new again
        if oldest:
            seen |= {oldest}
        if seen != stored.seen:
            await self._change(key, stored, seen=seen)
        if not oldest:
            return None

        path = os.path.join(stored.trigger.folder, oldest)
        changed = new[oldest].changed
        turns = await self._log.triggered_since(changed - arrivals.LONGEST_CALL_SECONDS)
        if arrivals.is_own_output(path, changed, turns):
            text = message(
                "trigger.own_output", "{name} came from a triggered agent, so it starts no run.", name=oldest
            )
            self._emit(Notice(stored.trigger.name, text))
            return None
        return path

    async def _change(self, key: str, stored: Stored, **changes: Any) -> None:
        """Change the trigger as it is now, since the user may have edited it after `stored` was read."""
        await self._stored.change(key, lambda current: replace(current or stored, **changes))

    async def _start_run(self, trigger: Trigger, file: str | None = None) -> str:
        """Returns the run's conversation."""
        setup = chat.ChatSetup(agent=trigger.agent, origin="trigger")
        conversation = (await self._host.call(chat.NewConversation(setup))).id
        if file:
            question = chat.Send(conversation, f"{trigger.task}\n\nThe file: {file}", attachments=(file,))
            occasion = Path(file).name
        else:
            question = chat.Send(conversation, trigger.task)
            occasion = time.strftime("%Y-%m-%d %H:%M")
        await self._host.call(question)
        await self._host.call(chat.RenameConversation(conversation, f"{trigger.name}: {occasion}"))
        self._busy[trigger.name.casefold()] = self._tasks.start(self._report(trigger, conversation))
        return conversation

    async def _report(self, trigger: Trigger, conversation: str) -> None:
        turn = await self._host.call(chat.WaitForAnswer(conversation))
        self._emit(Notice(trigger.name, _summary(turn), conversation))


def _tidied(trigger: Trigger) -> Trigger:
    """Without stray spaces, and with the real path of its folder."""
    folder = trigger.folder.strip()
    if folder:
        folder = os.path.realpath(os.path.expanduser(folder))
    return replace(trigger, name=trigger.name.strip(), schedule=" ".join(trigger.schedule.split()), folder=folder)


def _summary(turn: chat.Turn) -> Text:
    if not turn.ended:
        return message("trigger.waiting", "It waits for your decision.")
    if turn.ended.problem:
        return problem_text(turn.ended.problem)
    notice = shorten(marked_answer(turn), _NOTICE_LENGTH)
    if any(statement.support == "missing" for statement in turn.statements):  # the cut may have taken its mark
        return sentences(message("trigger.unsupported", "⚠ Not all of this was matched to your files."), notice)
    return notice


def _next_due(stored: Stored) -> float:
    """When the schedule next comes due. That is in the past if runs were missed, which are then made up for once."""
    from cronsim import CronSim, CronSimError

    schedule = stored.trigger.schedule
    try:
        times = CronSim(schedule, datetime.datetime.fromtimestamp(stored.last))
        return next(times).timestamp()
    except (CronSimError, StopIteration) as error:
        raise DeskhandError(
            "input",
            message("trigger.bad_schedule", "“{schedule}” is not a schedule that ever comes due.", schedule=schedule),
            message("trigger.schedule_form", "Write minute, hour, day, month and weekday, as in 0 9 * * MON-FRI."),
        ) from error
