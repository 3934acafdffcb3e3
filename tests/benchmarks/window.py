"""Launch and memory beside a bare Qt window, stalls, and each page, with a long history.

xvfb-run uv run python -m tests.benchmarks.window FOLDER [--chats N]

Needs xdotool. The launches come last, so they find FOLDER in the library and all of the chats.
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
from PySide6.QtWidgets import QApplication

from deskhand.engine import Engine
from deskhand.protocol import library
from deskhand.protocol.upkeep import MakeBackup
from deskhand_desktop import launch
from deskhand_desktop.link import Link
from deskhand_desktop.shell.pages import PAGES
from deskhand_desktop.ui.tabs import Tabs
from deskhand_desktop.window import MainWindow
from tests.support.driver import COMMAND
from tests.support.history import ANSWER, fill_history
from tests.support.scripted import DONE, Raw, ScriptedModel, delta

BARE = "from PySide6.QtWidgets import *; a = QApplication(); w = QTextEdit(windowTitle='Deskhand'); w.show(); a.exec()"


def launched(command, rest):
    """Seconds until the window is on screen, the memory of all processes after `rest` seconds, and seconds to quit."""
    started, search = time.perf_counter(), ["xdotool", "search", "--onlyvisible", "--name", "^Deskhand$"]
    with psutil.Popen(command) as process:
        while subprocess.run(search, capture_output=True).returncode:
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        time.sleep(rest)
        memory = sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 1e6
        started = time.perf_counter()
        process.terminate()
    return seconds, memory, time.perf_counter() - started


async def timed(name, condition, start=bool):
    """Until the condition holds and the window is drawn. A stall is a wait of the event loop."""
    started = last = time.perf_counter()
    start()
    longest, done = 0, False
    while not done:
        done = bool(condition())
        await asyncio.sleep(0.002)
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    print(f"{name}: {1000 * (last - started):.0f} ms, longest stall {1000 * longest:.0f} ms", flush=True)


async def stream_while_indexing(window, engine, model, folder):
    page, views, state, text = window.chat, window.chat.transcript.views, window._state, ANSWER * 50
    await engine.call(library.ConfigureCollection("default", library.Options(keywords_only=True)))
    await window.add_to_library([folder])
    page.pickers.use_collection("default", False)
    model.say(Raw([part for at in range(0, len(text), 4) for part in (delta(content=text[at : at + 4]), 0.005)] + DONE))
    typed = time.monotonic() + 1
    await timed("typing while indexing", lambda: time.monotonic() > typed, lambda: page.composer.fill("Go on", ()))
    await timed(
        "streaming 200 tokens/s while indexing", lambda: views and not views[-1].running, page.composer.submitted.emit
    )
    assert state.progress(state.statuses["default"]).stage != "idle", "FOLDER is too small to outlast the answer"
    await timed("the rest of the indexing", lambda: state.progress(state.statuses["default"]).stage == "idle")


async def use(folder, model, chats):
    async with Engine(background=True) as engine:
        long_chat = await fill_history(engine, chats)
        window = await MainWindow.open(link := Link(engine))
        page, views, sidebar = window.chat, window.chat.transcript.views, window.sidebar
        await asyncio.sleep(1)
        await stream_while_indexing(window, engine, model, folder)

        page.start_new()
        page.pickers.use_collection("default", True)
        page.composer.fill("How do I read a file?", ())
        await timed("question to passages", lambda: views and views[-1].turn.passages, page.composer.submitted.emit)
        hit = views[-1].turn.passages[0].hit
        await timed("first click to the source", lambda: window.source.view, lambda: link.source_wanted.emit(hit))
        await timed(
            "open a 5,000-message chat", lambda: views[-1].turn.conversation == long_chat, lambda: page.open(long_chat)
        )
        for query in ("word17 word4", "paragraph", "p", "丁丁", "nowhere", "ordinary length"):
            await asyncio.sleep(0.3)
            before = sidebar._conversations
            await timed(
                f"search {chats:,} chats for “{query}”",
                lambda b=before: sidebar._conversations is not b,
                lambda q=query: sidebar.search.setText(q),
            )
        for name in PAGES:
            await timed(
                f"open {name}", lambda: not link._tasks or settled(window), lambda name=name: window.show_page(name)
            )
            for tab in list(shown._builders)[1:] if isinstance(shown := window.pages[name], Tabs) else ():
                await timed(f"  open {tab}", lambda: settled(window), lambda s=shown, t=tab: s.open(t))
        link.spawn(window.show_palette())
        await timed("open the palette", QApplication.activeModalWidget)
        with tempfile.TemporaryDirectory() as place:
            await timed("back up", link.spawn(link.call(MakeBackup(f"{place}/backup.zip"))).done)
        await link.close()
        window.quit()


def settled(window):
    shown = window.pages[window.page]
    shown = shown._stack.currentWidget() if isinstance(shown, Tabs) else shown
    table = next((getattr(shown, name) for name in ("files", "turns", "table") if hasattr(shown, name)), None)
    return table.rows if table else getattr(shown, "_shown", True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--chats", type=int, default=10_000)
    arguments, model = parser.parse_args(), ScriptedModel(otherwise="OK.")
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"DESKHAND_HOME": home, "LLM_BASE_URL": model.url}
        launch.run(lambda _: use(arguments.folder, model, arguments.chats))
        commands = {"bare Qt": [sys.executable, "-c", BARE], "Deskhand": COMMAND}
        for name, command in commands.items():
            seconds, _, quitting = map(statistics.median, zip(*(launched(command, 1) for _ in range(5)), strict=True))
            print(f"{name}: launch {seconds:.2f} s, quit {quitting:.2f} s, {launched(command, 15)[1]:.0f} MB at rest")


if __name__ == "__main__":
    main()
