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
from functools import partial
from typing import NamedTuple

import psutil
from PySide6.QtWidgets import QApplication

from deskhand.engine import Engine
from deskhand.protocol import library
from deskhand.protocol.upkeep import MakeBackup
from deskhand_desktop import launch
from deskhand_desktop.link import Link
from deskhand_desktop.shell.pages import PAGES
from deskhand_desktop.ui.tabs import Section, Tabs
from deskhand_desktop.window import MainWindow
from tests.support.driver import COMMAND
from tests.support.history import ANSWER, fill_history
from tests.support.scripted import DONE, Raw, ScriptedModel, delta

BARE = "from PySide6.QtWidgets import *; a = QApplication(); w = QTextEdit(windowTitle='Deskhand'); w.show(); a.exec()"
FIND_WINDOW = ["xdotool", "search", "--onlyvisible", "--name", "^Deskhand$"]
LAUNCHES = 5
QUERIES = ("word17 word4", "paragraph", "p", "丁丁", "nowhere", "ordinary length")
TOKEN_CHARACTERS = 4
TOKEN_SECONDS = 0.005


class Launch(NamedTuple):
    start_seconds: float  # until the window is on screen
    megabytes: float  # of all its processes, after a rest
    quit_seconds: float


def measure_launch(command, rest_seconds):
    started = time.perf_counter()
    with psutil.Popen(command) as process:
        while subprocess.run(FIND_WINDOW, capture_output=True).returncode:
            time.sleep(0.01)
        start_seconds = time.perf_counter() - started
        time.sleep(rest_seconds)
        megabytes = sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 1e6
        terminated = time.perf_counter()
        process.terminate()
    return Launch(start_seconds, megabytes, quit_seconds=time.perf_counter() - terminated)


async def timed(name, *, until, start=None):
    """Prints the time until the condition holds and the window is drawn. A stall is a wait of the event loop."""
    started = time.perf_counter()
    if start:
        start()
    last = started
    longest = 0
    done = False
    while not done:
        done = bool(until())
        await asyncio.sleep(0.002)
        now = time.perf_counter()
        longest = max(longest, now - last)
        last = now
    print(f"{name}: {1000 * (last - started):.0f} ms, longest stall {1000 * longest:.0f} ms", flush=True)


def slow_stream(text):
    parts = []
    for start in range(0, len(text), TOKEN_CHARACTERS):
        parts += [delta(content=text[start : start + TOKEN_CHARACTERS]), TOKEN_SECONDS]
    return Raw(parts + DONE)


async def stream_while_indexing(window, engine, model, folder):
    composer = window.chat.composer
    views = window.chat.transcript.views

    def is_indexed():
        return window._state.progress(window._state.statuses["default"]).stage == "idle"

    await engine.call(library.ConfigureCollection("default", library.Options(keywords_only=True)))
    await window.add_to_library([folder])
    window.chat.controller.use_collection("default", use=False)
    model.say(slow_stream(ANSWER * 50))
    typed = time.monotonic() + 1
    await timed(
        "typing while indexing", start=partial(composer.set_text, "Go on"), until=lambda: time.monotonic() > typed
    )
    await timed(
        "streaming 200 tokens/s while indexing",
        start=composer.submitted.emit,
        until=lambda: views and not views[-1].running,
    )
    assert not is_indexed(), "FOLDER is too small to outlast the answer"
    await timed("the rest of the indexing", until=is_indexed)


async def ask_and_open(window, link, long_chat):
    chat = window.chat
    views = chat.transcript.views
    chat.controller.start_new()
    chat.controller.use_collection("default", use=True)
    chat.composer.set_text("How do I read a file?")
    await timed(
        "question to passages", start=chat.composer.submitted.emit, until=lambda: views and views[-1].turn.passages
    )
    show_source = partial(link.source_wanted.emit, views[-1].turn.passages[0].hit)
    await timed("first click to the source", start=show_source, until=lambda: window.source.view)
    await timed(
        "open a 5,000-message chat",
        start=partial(chat.controller.open, long_chat),
        until=lambda: views[-1].turn.conversation == long_chat,
    )


async def search_chats(sidebar, query, chats):
    await asyncio.sleep(0.3)
    before = sidebar._conversations
    await timed(
        f"search {chats:,} chats for “{query}”",
        start=partial(sidebar.search.setText, query),
        until=lambda: sidebar._conversations is not before,
    )


async def open_page(window, link, name):
    await timed(
        f"open {name}", start=partial(window.show_page, name), until=lambda: not link._tasks or is_filled(window)
    )
    page = window.pages[name]
    if isinstance(page, Tabs):
        for tab in page.names[1:]:
            await timed(f"  open {tab}", start=partial(page.open, tab), until=partial(is_filled, window))


def is_filled(window):
    page = window.pages[window.page]
    if isinstance(page, Tabs):
        page = page._stack.currentWidget()
    for table in ("files", "turns", "table"):
        if hasattr(page, table):
            return bool(getattr(page, table).rows)
    return page.is_loaded if isinstance(page, Section) else True


async def use(folder, model, chats):
    async with Engine(background=True) as engine:
        long_chat = await fill_history(engine, chats)
        link = Link(engine)
        window = await MainWindow.open(link)
        await asyncio.sleep(1)
        await stream_while_indexing(window, engine, model, folder)
        await ask_and_open(window, link, long_chat)
        for query in QUERIES:
            await search_chats(window.sidebar, query, chats)
        for name in PAGES:
            await open_page(window, link, name)
        link.spawn(window.show_palette())
        await timed("open the palette", until=QApplication.activeModalWidget)
        with tempfile.TemporaryDirectory() as backups:
            backing_up = link.spawn(link.call(MakeBackup(f"{backups}/backup.zip")))
            await timed("back up", until=backing_up.done)
        await link.close()
        window.quit()


def report_launches(name, command):
    launches = [measure_launch(command, rest_seconds=1) for _ in range(LAUNCHES)]
    start_seconds = statistics.median(each.start_seconds for each in launches)
    quit_seconds = statistics.median(each.quit_seconds for each in launches)
    megabytes = measure_launch(command, rest_seconds=15).megabytes
    print(f"{name}: launch {start_seconds:.2f} s, quit {quit_seconds:.2f} s, {megabytes:.0f} MB at rest")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--chats", type=int, default=10_000)
    arguments = parser.parse_args()
    model = ScriptedModel(otherwise="OK.")
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"DESKHAND_HOME": home, "LLM_BASE_URL": model.url}
        launch.run(lambda _: use(arguments.folder, model, arguments.chats))
        report_launches("bare Qt", [sys.executable, "-c", BARE])
        report_launches("Deskhand", COMMAND)


if __name__ == "__main__":
    main()
