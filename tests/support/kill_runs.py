"""Runs one turn in processes that kill themselves at chosen event boundaries, until it is done.

A line of standard input is one run: {"folder", "agent", "seed", "kills"}. The reply is the boundaries that were passed.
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
import yaml  # noqa: F401

from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.activity import VerifyLog
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import Decide, ListApprovals
from deskhand.protocol.tools import GrantFolder
from deskhand.store.conversations import ConversationLog
from deskhand.tools.changes import Backups


def die_at(number, folder):
    passed = 0

    def boundary():
        nonlocal passed
        (folder / "boundaries").write_text(str(passed := passed + 1))
        if passed == number:
            os.kill(os.getpid(), signal.SIGKILL)

    append, write = ConversationLog.append, Backups.write

    async def bounded_append(*arguments):
        boundary()
        await append(*arguments)
        boundary()

    def bounded_write(*arguments):
        change = write(*arguments)
        boundary()
        return change

    ConversationLog.append, Backups.write = bounded_append, bounded_write


async def live(folder, agent, seed):
    """The user: decides by the seed, and keeps a journal of what they saw and did."""

    def note(*words):
        with (folder / "journal").open("a") as journal:
            print(*words, file=journal)

    async with Engine(folder / "home") as engine:
        if not (known := await engine.call(chat.ListConversations())):
            await engine.call(GrantFolder(str(folder / "files")))
            known = [await engine.call(chat.NewConversation(chat.ChatSetup(agent=agent, collections=())))]
            await engine.call(chat.Send(known[0].id, "Begin"))
        conversation = known[0].id
        while not (turn := await engine.call(chat.WaitForAnswer(conversation))).ended:
            if not (waiting := await engine.call(ListApprovals())):
                await engine.call(chat.Resume(conversation))
                continue
            for one in waiting:
                note("shown", one.call.arguments.get("path", "question"), one.id, one.state, bool(one.call.decided))
            for approval in random.Random(seed).sample(waiting, 1 + seed % 2 * (len(waiting) - 1)):
                if approval.is_question:
                    await engine.call(Decide(approval.id, "respond", "yes"))
                    continue
                name = approval.call.arguments["path"]
                decision = random.Random(f"{seed} {name}").choice(["approve", "approve", "edit", "reject"])
                if approval.state == "unknown":
                    decision = "reject" if "ran" in (folder / "files" / name).read_text() else "approve"
                else:
                    note("wants", name, decision)
                edited = approval.call.arguments | {"new": "ran edited END"}
                try:
                    await engine.call(Decide(approval.id, decision, arguments=edited, again=True))
                except DeskhandError:  # approved before the kill, it has gone on with the call that was just decided
                    assert approval.call.decided
                note("decided", name, approval.id)
        note(
            "ended",
            turn.ended.outcome,
            (await engine.call(VerifyLog())).broken,
            len(await engine.call(ListApprovals())),
        )


def one_life(run, kill):
    if not (child := os.fork()):
        try:
            die_at(kill, Path(run["folder"]))
            asyncio.run(asyncio.wait_for(live(Path(run["folder"]), run["agent"], run["seed"]), 60))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


chardet.detect("警告".encode())
for line in sys.stdin:
    run, codes = json.loads(line), []
    for kill in (*run["kills"], 0):
        codes.append(one_life(run, kill))
        if codes[-1] != -signal.SIGKILL:
            break
    print(json.dumps(codes), flush=True)
