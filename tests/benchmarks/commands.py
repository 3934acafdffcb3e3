"""Each command from start to exit, on a small data folder and on a large one.

uv run python -m tests.benchmarks.commands FOLDER [--chats N]

The small one has one file and ten chats. The large one has FOLDER, indexed by keyword. Both have a chat of 5,000
messages.
"""

import argparse
import asyncio
import os
import tempfile
import time
from pathlib import Path

from deskhand.engine import Engine
from deskhand.protocol.library import ConfigureCollection, Options
from tests.support import files
from tests.support.driver import Driver, run
from tests.support.history import fill_history
from tests.support.scripted import ScriptedModel

COMMANDS = (
    "--version",
    "collections",
    "search notice",
    "ask Notice?",
    "approvals list",
    "approvals resume",
    "tools list",
    "skills list",
    "agents list",
    "models",
    "models list",
    "audit list",
    "audit list --match nowhere",
    "audit usage",
    "audit verify",
    "audit export {}/audit.csv",
    "backup {}/backup.zip",
    "restore {}/backup.zip",
    "doctor",
)


async def prepare(home, folder, chats):
    async with Engine(home) as engine:
        await engine.call(ConfigureCollection("default", Options(keywords_only=True)))
        await Driver(engine).index(folder)
        await fill_history(engine, chats)


def seconds(command):
    started = time.perf_counter()
    done = run(*command.split())
    assert done.returncode == 0, done.stdout + done.stderr
    return time.perf_counter() - started


def main(folder, chats):
    with tempfile.TemporaryDirectory() as work:
        os.environ |= {"LLM_BASE_URL": ScriptedModel(otherwise="OK.").url, "LLM_LOCATION": "local"}
        sizes = {"small": (files.pdf(Path(work, "lease.pdf"), files.LEASE), 10), "large": (folder, chats)}
        for name, (documents, chat_count) in sizes.items():
            Path(work, name).mkdir()
            asyncio.run(prepare(Path(work, name), documents, chat_count))
        for command in COMMANDS:
            times = []
            for name in sizes:
                os.environ["DESKHAND_HOME"] = str(Path(work, name))
                times.append(f"{name} {seconds(command.format(work)):.2f} s")
            print(f"{command}: {', '.join(times)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--chats", type=int, default=10_000)
    arguments = parser.parse_args()
    main(arguments.folder, arguments.chats)
