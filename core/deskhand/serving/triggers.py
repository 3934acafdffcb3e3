"""Runs agents on a schedule, or when a file arrives. One process at a time does it."""

import asyncio
import datetime
import os
import time
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from deskhand.common.errors import explain
from deskhand.protocol import agents as commands
from deskhand.protocol import chat
from deskhand.protocol.agents import AgentsChanged, Notice, Trigger, TriggerInfo
from deskhand.protocol.base import DeskhandError, Event, Value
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


class Stored(Value):
    trigger: Trigger
    last: float  # when it last ran, or was saved
    seen: frozenset[str] = frozenset()


class Triggers:
    def __init__(self, home: Path, host: Host, database: Database, emit: Callable[[Event], None]) -> None:
        self._lock, self._host, self._emit = home / "locks" / "triggers", host, emit
        self._stored, self._log = Items(database, "trigger", Stored), AuditLog(database)
        self._settling: dict[str, dict[str, arrivals.Stamp]] = {}
        self._busy: dict[str, asyncio.Task[None]] = {}
        self._runs: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=RUNS_PER_HOUR))
        self._problems: dict[str, str] = {}
        self._tasks = Tasks()

    async def find(self, command: commands.ListTriggers) -> tuple[TriggerInfo, ...]:
        return tuple(
            TriggerInfo(
                one.trigger,
                _next(one) if one.trigger.schedule and one.trigger.enabled else None,
                self._problems.get(key, ""),
            )
            for key, one in (await self._stored.all()).items()
        )

    async def save(self, command: commands.SaveTrigger) -> None:
        given = command.trigger
        folder = given.folder.strip() and os.path.realpath(os.path.expanduser(given.folder.strip()))
        trigger = replace(given, name=given.name.strip(), schedule=" ".join(given.schedule.split()), folder=folder)
        key, old_key = trigger.name.casefold(), command.replaces.casefold()
        if not (key and trigger.task.strip()) or bool(trigger.schedule) == bool(folder):
            raise DeskhandError("input", "A trigger needs a name, a task, and either a schedule or a folder.")
        if key != old_key and await self._stored.get(key):
            raise DeskhandError("input", f"A trigger named “{trigger.name}” exists already.")
        if folder and not os.path.isdir(folder):
            raise DeskhandError("input", f"{folder} is not a folder.")
        if trigger.agent:
            await self._host.call(commands.ReadAgent(trigger.agent))
        stored = Stored(
            trigger, time.time(), frozenset(await asyncio.to_thread(arrivals.listing, trigger) if folder else ())
        )
        if trigger.schedule:
            _next(stored)
        old = await self._stored.get(old_key)
        if old and (old.trigger.folder, old.trigger.pattern, old.trigger.enabled) == (folder, trigger.pattern, True):
            stored = replace(stored, seen=old.seen)  # files that wait their turn still get it
        await self._stored.put(key, stored)
        if old_key != key:
            await self._stored.delete(old_key)
        self._emit(AgentsChanged())

    async def delete(self, command: commands.DeleteTrigger) -> None:
        await self._stored.delete((await self._named(command.name)).name.casefold())
        self._emit(AgentsChanged())

    async def fire(self, command: commands.FireTrigger) -> str:
        return await self._begin(await self._named(command.name))

    async def watch(self, command: commands.WatchTriggers) -> None:
        try:
            while not await self._stored.all():
                await asyncio.sleep(POLL_SECONDS)
            async with locked(self._lock, POLL_SECONDS):
                while True:
                    for key, stored in (await self._stored.all()).items():
                        if stored.trigger.enabled and (key not in self._busy or self._busy[key].done()):
                            await self._check(key, stored)
                    await asyncio.sleep(POLL_SECONDS)
        finally:
            await self._tasks.close()

    async def _named(self, name: str) -> Trigger:
        if not (stored := await self._stored.get(name.strip().casefold())):
            raise DeskhandError("input", f"There is no trigger named “{name}”.")
        return stored.trigger

    async def _check(self, key: str, stored: Stored) -> None:
        runs, problem = self._runs[key], ""
        if len(runs) == RUNS_PER_HOUR and time.monotonic() - runs[0] < 3600:
            return
        try:
            file = await self._arrival(key, stored) if stored.trigger.folder else None
            if file or (stored.trigger.schedule and _next(stored) <= time.time()):
                await self._stored.change(key, lambda now: replace(now or stored, last=time.time()))
                runs.append(time.monotonic())
                await self._begin(stored.trigger, file)
        except Exception as error:
            problem = str(explain(error))
        if problem != self._problems.get(key, ""):
            self._problems[key] = problem
            self._emit(AgentsChanged())

    async def _arrival(self, key: str, stored: Stored) -> str | None:
        """One new file that has stopped changing. It is noted first: a crash may skip a run, but never repeats one."""
        present, before = await asyncio.to_thread(arrivals.listing, stored.trigger), self._settling.get(key, {})
        self._settling[key] = new = {name: stamp for name, stamp in present.items() if name not in stored.seen}
        name = min(
            (name for name, stamp in new.items() if before.get(name) == stamp),
            key=lambda name: new[name][1],
            default=None,
        )
        if (seen := stored.seen.intersection(present) | ({name} if name else set())) != stored.seen:
            await self._stored.change(key, lambda now: replace(now or stored, seen=seen))
        if name is None:
            return None
        path, changed = os.path.join(stored.trigger.folder, name), new[name][1]
        if arrivals.is_own_output(path, changed, await self._log.triggered_since(changed - arrivals.LONGEST_CALL)):
            self._emit(Notice(stored.trigger.name, f"{name} came from a triggered agent, so it starts no run."))
            return None
        return path

    async def _begin(self, trigger: Trigger, file: str | None = None) -> str:
        call = self._host.call
        conversation = (await call(chat.NewConversation(chat.ChatSetup(agent=trigger.agent, origin="trigger")))).id
        await call(
            chat.Send(
                conversation, f"{trigger.task}\n\nThe file: {file}" if file else trigger.task, (file,) if file else ()
            )
        )
        await call(
            chat.RenameConversation(
                conversation, f"{trigger.name}: {Path(file).name if file else time.strftime('%Y-%m-%d %H:%M')}"
            )
        )
        self._busy[trigger.name.casefold()] = self._tasks.start(self._report(trigger, conversation))
        return conversation

    async def _report(self, trigger: Trigger, conversation: str) -> None:
        turn = await self._host.call(chat.WaitForAnswer(conversation))
        text = "It waits for your decision." if not turn.ended else str(turn.ended.problem or shorten(turn.answer, 160))
        self._emit(Notice(trigger.name, text, conversation))


def _next(stored: Stored) -> float:
    """In the past if a run was missed, which is then made up for once."""
    from cronsim import CronSim, CronSimError

    try:
        return next(CronSim(stored.trigger.schedule, datetime.datetime.fromtimestamp(stored.last))).timestamp()
    except (CronSimError, StopIteration) as error:
        advice = "Write minute, hour, day, month and weekday, as in 0 9 * * MON-FRI."
        raise DeskhandError(
            "input", f"“{stored.trigger.schedule}” is not a schedule that ever comes due.", advice
        ) from error
