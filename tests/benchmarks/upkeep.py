"""A cold search, what many watched collections cost at rest, and the peak memory of indexing at ten times the size.

uv run python -m tests.benchmarks.upkeep cold FOLDER [--against PROGRAM]
uv run python -m tests.benchmarks.upkeep rest [--collections 50] [--window]
uv run python -m tests.benchmarks.upkeep memory

PROGRAM is another version's `deskhand`. The two take turns, each with its own index of FOLDER.
"""

import argparse
import asyncio
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from deskhand.engine import Engine
from deskhand.protocol import library
from tests.benchmarks.library import generate, measured, report, sentences
from tests.support import files
from tests.support.driver import COMMAND, Driver

SEARCHES = 7
SETTLING_SECONDS = 10
RESTING_SECONDS = 15
RESTING_ENGINE = """
import asyncio
from deskhand.engine import Engine

async def rest():
    async with Engine(background=True):
        await asyncio.Event().wait()

asyncio.run(rest())
"""


def timed(program, home, *arguments):
    """The seconds that a command takes: by the clock, and of CPU in all its processes."""
    before = os.times()
    started = time.perf_counter()
    environment = os.environ | {"DESKHAND_HOME": str(home)}
    subprocess.run([*program, *map(str, arguments)], env=environment, check=True, capture_output=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - started, cpu


def cold(scratch, folder, against):
    programs = {"this": COMMAND}
    if against:
        programs["other"] = [against]
    runs = {name: [] for name in programs}
    for name, program in programs.items():
        timed(program, scratch / name, "index", folder)
    for _ in range(SEARCHES):
        for name, program in programs.items():
            runs[name].append(timed(program, scratch / name, "search", "How long is the notice period?"))
    for name, times in runs.items():
        wall, cpu = (round(statistics.median(column), 2) for column in zip(*times, strict=True))
        report(name, {"seconds": wall, "cpu_seconds": cpu})


async def fill(scratch, collections):
    async with Engine() as engine:
        for number in range(collections):
            name = f"Collection {number}"
            await engine.call(library.CreateCollection(name))
            await engine.call(library.ConfigureCollection(name, library.Options(keywords_only=True)))
            await Driver(engine).index(files.write(scratch / name, note_txt=f"note {number}"), collection=name)


def rest(scratch, collections, window):
    os.environ["DESKHAND_HOME"] = str(scratch / "home")
    asyncio.run(fill(scratch, collections))
    with psutil.Popen(COMMAND if window else [sys.executable, "-c", RESTING_ENGINE]) as parent:
        time.sleep(SETTLING_SECONDS)
        processes = [parent, *parent.children(recursive=True)]
        before = cpu_seconds(processes)
        time.sleep(RESTING_SECONDS)
        figures = {
            "processes": len(processes),
            "rss_mb": sum(process.memory_info().rss for process in processes) >> 20,
            "percent_of_a_core": round(100 * (cpu_seconds(processes) - before) / RESTING_SECONDS, 1),
        }
        parent.kill()
    report(f"{collections} collections at rest", figures)


def memory(scratch):
    peaks = []
    for passages in (20_000, 200_000):
        folder = scratch / str(passages)
        generate(folder, sentences(), random.Random(0), passages=passages, files=passages // 10)
        os.environ["DESKHAND_HOME"] = str(scratch / f"home {passages}")
        figures = measured("index", folder, "--keywords-only")
        report(f"{passages} passages", figures)
        peaks.append(figures["peak_mb"])
    report("growth", {"percent": round(100 * (peaks[1] / peaks[0] - 1))})


def cpu_seconds(processes):
    return sum(process.cpu_times().user + process.cpu_times().system for process in processes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("cold", "rest", "memory"))
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--against", metavar="PROGRAM")
    parser.add_argument("--collections", type=int, default=50)
    parser.add_argument("--window", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.what == "cold":
            cold(Path(scratch).resolve(), arguments.folder, arguments.against)
        elif arguments.what == "memory":
            memory(Path(scratch).resolve())
        else:
            rest(Path(scratch).resolve(), arguments.collections, arguments.window)


if __name__ == "__main__":
    main()
