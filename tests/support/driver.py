"""Short ways to drive the engine and the command line."""

import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from deskhand.protocol import calls, chat, library
from deskhand.protocol.records import Finished
from deskhand.protocol.settings import ChangeSettings
from tests.support.scripted import calling


class Driver:
    def __init__(self, engine):
        self.engine = engine
        self.call = engine.call
        self.events = []
        engine.subscribe(self.events.append)

    async def index(self, *paths, collection="default", embedder=None, full=False):
        await self.call(library.AddPaths(tuple(map(str, paths)), collection, embedder))
        return await self.call(library.FinishIndexing(collection, keywords_only=not (full or embedder)))

    async def search(self, query, collection="default", top=10, **method):
        return await self.call(library.Search(query, (collection,), top, library.Method(**method)))

    async def names(self, query, **options):
        """Returns the names of the files that a search finds, best first."""
        hits = await self.search(query, **options)
        return list(dict.fromkeys(hit.name for hit in hits))

    async def files(self, collection="default"):
        """Returns a collection's files by name."""
        return {Path(file.path).name: file for file in await self.call(library.ListFiles(collection))}

    async def chat(self, temporary=False, **setup):
        conversation = await self.call(chat.NewConversation(chat.ChatSetup(**setup), temporary))
        return conversation.id

    async def ask(self, text, conversation=None, attach=(), replaces=None, **setup):
        conversation = conversation or await self.chat(**setup)
        await self.call(chat.Send(conversation, text, tuple(map(str, attach)), replaces))
        return await self.call(chat.WaitForAnswer(conversation))

    async def pending(self):
        return await self.call(calls.ListApprovals())

    async def decide(self, decision="approve", **details):
        """Decides the oldest call that waits. Returns its turn once that has gone as far as it can."""
        oldest, *_ = await self.pending()
        conversation = await self.call(calls.Decide(oldest.id, decision, **details))
        return await self.call(chat.WaitForAnswer(conversation))

    async def use(self, model, tool, arguments, conversation=None, /, **setup):
        """Has the model make one call, approves it if need be, and returns its Finished record."""
        model.say(calling((tool, arguments)), "Done.")
        turn = await self.ask("Go.", conversation, **setup)
        if turn.waiting:
            turn = await self.decide()
        assert turn.ended.outcome == "done", turn.ended
        return turn.last(Finished)

    async def set(self, **changes):
        await self.call(ChangeSettings(changes))

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


async def until(condition, seconds=60):
    """Waits for a condition, plain or awaitable, and returns its value."""
    deadline = time.monotonic() + seconds
    while True:
        value = condition()
        if asyncio.iscoroutine(value):
            value = await value
        if value:
            return value
        assert time.monotonic() < deadline, "the condition never came true"
        await asyncio.sleep(0.02)


# DESKHAND_PROGRAM names an installed app, for the tests of the command line to run instead.
if "DESKHAND_PROGRAM" in os.environ:
    COMMAND = [os.environ["DESKHAND_PROGRAM"]]
else:
    COMMAND = [sys.executable, "-m", "deskhand_desktop"]


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
