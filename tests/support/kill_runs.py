"""Runs one turn in processes that kill themselves at chosen event boundaries, until it is done.

A line of standard input is one run: {"folder", "agent", "seed", "kills"}. The reply is the exit code of each life.
Each life is a fork, so it starts in milliseconds and still dies by a real SIGKILL.
"""

import asyncio
import json
import os
import random
import signal
import sys
import traceback
from pathlib import Path

import chardet
import filelock  # noqa: F401
import httpx2  # noqa: F401
import jsonschema  # noqa: F401  # these are imported once, and not in every life
import openai.resources.chat  # noqa: F401
import yaml  # noqa: F401

from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.activity import VerifyLog
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import Decide, ListApprovals
from deskhand.protocol.tools import GrantFolder
from deskhand.store.conversations import ConversationLog
from deskhand.tools.changes import Backups

NEVER = 0  # boundaries count from 1
LIFE_SECONDS = 60


def die_at(number, folder):
    """Has this process kill itself at a boundary: before or after storing events, or after writing a file."""
    passed = 0

    def boundary():
        nonlocal passed
        passed += 1
        (folder / "boundaries").write_text(str(passed))
        if passed == number:
            os.kill(os.getpid(), signal.SIGKILL)

    append = ConversationLog.append
    write = Backups.write

    async def bounded_append(*arguments, **options):
        boundary()
        await append(*arguments, **options)
        boundary()

    def bounded_write(*arguments, **options):
        change = write(*arguments, **options)
        boundary()
        return change

    ConversationLog.append = bounded_append
    Backups.write = bounded_write


class User:
    """Decides by the seed, and keeps a journal of what they saw and did."""

    def __init__(self, engine, folder, seed):
        self._call = engine.call
        self._folder = folder
        self._seed = seed

    async def finish_turn(self, agent):
        conversation = await self._conversation(agent)
        turn = await self._call(chat.WaitForAnswer(conversation))
        while not turn.ended:
            if waiting := await self._call(ListApprovals()):
                await self._decide_some(waiting)
            else:
                await self._call(chat.Resume(conversation))
            turn = await self._call(chat.WaitForAnswer(conversation))
        verdict = await self._call(VerifyLog())
        left_waiting = await self._call(ListApprovals())
        self._note("ended", turn.ended.outcome, verdict.broken, len(left_waiting))

    async def _conversation(self, agent):
        """Returns the one of an earlier life, or else begins it."""
        if earlier := await self._call(chat.ListConversations()):
            return earlier[0].id
        await self._call(GrantFolder(str(self._folder / "files")))
        conversation = await self._call(chat.NewConversation(chat.ChatSetup(agent=agent, collections=())))
        await self._call(chat.Send(conversation.id, "Begin"))
        return conversation.id

    async def _decide_some(self, waiting):
        for approval in waiting:
            name = approval.call.arguments.get("path", "question")
            self._note("shown", name, approval.id, approval.state, bool(approval.call.decided))
        count = len(waiting) if self._seed % 2 else 1  # all at once, or one at a time
        for approval in random.Random(self._seed).sample(waiting, count):
            if approval.is_question:
                await self._call(Decide(approval.id, "respond", "yes"))
            else:
                await self._decide(approval)

    async def _decide(self, approval):
        name = approval.call.arguments["path"]
        if approval.state == "unknown":
            has_run = "ran" in (self._folder / "files" / name).read_text()
            decision = "reject" if has_run else "approve"
        else:
            decision = random.Random(f"{self._seed} {name}").choice(["approve", "approve", "edit", "reject"])
            self._note("wants", name, decision)
        edited = approval.call.arguments | {"new": "ran edited END"}
        try:
            await self._call(Decide(approval.id, decision, arguments=edited, again=True))
        except DeskhandError:  # approved before the kill, it has gone on with the call that was just decided
            assert approval.call.decided
        self._note("decided", name, approval.id)

    def _note(self, *words):
        with (self._folder / "journal").open("a") as journal:
            print(*words, file=journal)


async def live(folder, agent, seed):
    async with asyncio.timeout(LIFE_SECONDS), Engine(folder / "home") as engine:
        await User(engine, folder, seed).finish_turn(agent)


def one_life(run, kill):
    """Returns the exit code."""
    if child := os.fork():
        _, status = os.waitpid(child, 0)
        return os.waitstatus_to_exitcode(status)
    try:
        folder = Path(run["folder"])
        die_at(kill, folder)
        asyncio.run(live(folder, run["agent"], run["seed"]))
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def main():
    chardet.detect("警告".encode())  # loads its tables once, and not in every life
    for line in sys.stdin:
        run = json.loads(line)
        codes = []
        for kill in (*run["kills"], NEVER):
            codes.append(one_life(run, kill))
            if codes[-1] != -signal.SIGKILL:
                break
        print(json.dumps(codes), flush=True)


if __name__ == "__main__":
    main()
