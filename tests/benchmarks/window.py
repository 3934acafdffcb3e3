"""Launch time beside a bare Qt window, the wait for a dropped folder, stalls, and long conversations.

xvfb-run uv run python -m tests.benchmarks.window FOLDER

Needs xdotool.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time

import psutil
import qasync
from PySide6.QtWidgets import QApplication

from deskhand.engine import Engine
from deskhand.protocol import chat, library
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Answered, Asked, Ended
from deskhand_desktop.link import Link
from deskhand_desktop.window import MainWindow
from tests.support.driver import COMMAND, until
from tests.support.scripted import DONE, Raw, ScriptedModel, delta

BARE = "from PySide6.QtWidgets import *; a = QApplication(); w = QTextEdit(windowTitle='Deskhand'); w.show(); a.exec()"
ANSWER = (
    "A paragraph with **bold** words and `code` in it, of an ordinary length.\n\n- one\n- two\n\n```py\nx = 1\n```\n"
)


def launch(command):
    """Seconds until the window is on screen, and its memory in MB a moment later."""
    started = time.perf_counter()
    with psutil.Popen(command) as process:
        while subprocess.run(
            ["xdotool", "search", "--onlyvisible", "--name", "^Deskhand$"], capture_output=True
        ).returncode:
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        time.sleep(1)
        memory = sum(each.memory_info().rss for each in [process, *process.children()]) >> 20
        process.terminate()
    return seconds, memory


async def timed(name, condition):
    started = time.perf_counter()
    await until(condition, 600)
    print(f"{name}: {time.perf_counter() - started:.2f} s", flush=True)


async def longest_stall(condition):
    longest = 0
    while not condition():
        started = time.perf_counter()
        await asyncio.sleep(0.002)
        longest = max(longest, time.perf_counter() - started)
    return longest


async def use(folder, model):
    async with Engine(background=True) as engine:
        window = await MainWindow.open(link := Link(engine))
        page, views = window.chat, window.chat.transcript.views
        await engine.call(library.ConfigureCollection("default", library.Options(keywords_only=True)))
        await window.add_to_library([folder])

        async def searchable():
            files = await engine.call(library.ListFiles())
            return files and all(file.state != "waiting" for file in files)

        indexing = asyncio.ensure_future(timed("dropped folder searchable, while an answer streams", searchable))
        page.pickers.use_collection("default", False)
        text = ANSWER * 50
        model.say(
            Raw([part for at in range(0, len(text), 4) for part in (delta(content=text[at : at + 4]), 0.005)] + DONE)
        )
        page.composer.fill("Go on", ())
        await asyncio.sleep(1)  # typing
        page.composer.submitted.emit()
        stall = await longest_stall(lambda: views and not views[-1].running)
        print(f"longest stall at 200 tokens/s while indexing: {1000 * stall:.0f} ms")
        await indexing

        page.start_new()
        page.pickers.use_collection("default", True)
        page.composer.fill("How do I read a file?", ())
        page.composer.submitted.emit()
        await timed("question to passages on screen", lambda: views and views[-1].turn.passages)
        link.source_wanted.emit(views[-1].turn.passages[0].hit)
        await timed("first click to highlighted source", lambda: window.source.view)

        log, conversation = engine._chat._saved, (await engine.call(chat.NewConversation())).id
        for number in range(2500):
            turn = await log.start_turn(conversation, Asked(f"Question {number}"))
            await log.append(turn.id, Answered(ANSWER * 3, ModelInfo("m", "m", "m", True)), Ended("done"))
        page.open(conversation)
        await timed("open a 5,000-message chat", lambda: views[-1].turn.conversation == conversation)
        await link.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    folder, model = parser.parse_args().folder, ScriptedModel()
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"DESKHAND_HOME": home, "LLM_BASE_URL": model.url, "QT_API": "pyside6"}
        for name, command in (("bare Qt", [sys.executable, "-c", BARE]), ("Deskhand", COMMAND)):
            seconds, memory = map(statistics.median, zip(*(launch(command) for _ in range(3)), strict=True))
            print(f"launch, {name}: {seconds:.2f} s, {memory} MB", flush=True)
        with qasync.QEventLoop(QApplication()) as loop:
            asyncio.set_event_loop(loop)
            loop.run_until_complete(use(folder, model))


if __name__ == "__main__":
    main()
