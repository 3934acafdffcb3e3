"""Indexing memory, search latency, rescans and change latency on a generated folder.

uv run python -m tests.benchmarks.library --passages 200000 --files 20000
"""

import argparse
import asyncio
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from deskhand.engine import Engine
from deskhand.inference.encoders import access
from deskhand.library.index import tables
from deskhand.library.rows import Location
from deskhand.protocol import library
from tests.support.driver import COMMAND, Driver, until


def sentences():
    """Real English, so that words have their real frequencies: the docstrings of the standard library."""
    text = " ".join(path.read_text("utf-8", "replace") for path in Path(os.__file__).parent.glob("*.py"))
    return sorted({" ".join(found.split()) for found in re.findall(r"[A-Z][a-z]+(?:\s+[a-z,]+){7,25}\.", text)})


def measured(*arguments):
    """Runs a command. Returns its seconds, and the peak memory of all its processes together in MB."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(
        [*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            try:
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            except psutil.Error:
                continue
            time.sleep(0.05)
    return {"seconds": round(time.perf_counter() - started, 2), "peak_mb": peak >> 20}


def fill_with_random_vectors(folder, embedder):
    """Embedding this many passages takes over an hour. Random vectors cost a search the same."""
    location, chance = Location(str(folder / "files.db"), str(folder / "index")), np.random.default_rng(0)
    rows = tables.select(tables.tables(location).table(tables.PASSAGES), ["id", "file"]).to_pylist()
    for start in range(0, len(rows), 20_000):
        batch = rows[start : start + 20_000]
        vectors = chance.standard_normal((len(batch), 384), np.float32) / np.float32(384**0.5)
        tables.add_vectors(
            location, embedder, [(r["id"], r["file"], v.tobytes()) for r, v in zip(batch, vectors, strict=True)]
        )
    tables.tidy(location, False)
    return len(rows)


async def percentiles(app, queries, **method):
    times = []
    for query in queries:
        started = time.perf_counter()
        await app.search(query, **method)
        times.append(1000 * (time.perf_counter() - started))
    return {"p50_ms": round(statistics.median(times[5:])), "p95_ms": round(statistics.quantiles(times[5:], n=20)[-1])}


async def searches(home, queries):
    async with Engine() as engine:
        app, embedder = Driver(engine), access.default("english_embedder")
        for name in (embedder, access.default("reranker")):
            await engine._library._encoders.prepare(name, lambda *_: None)
        count = fill_with_random_vectors(home / "library" / "default", embedder)
        await (await engine._library.open("default")).shelf.catalog.set_note("embedder", embedder)
        fused, reranked = await percentiles(app, queries, rerank=False), await percentiles(app, queries[:60])
        return {"passages": count, "fused": fused, "reranked": reranked}


async def changes(folder):
    async with Engine(background=True) as engine:
        app, seconds, path = Driver(engine), {}, folder / "0" / "new.txt"
        await engine.call(library.ConfigureCollection("default", library.Options(keywords_only=True, rerank=False)))
        await app.search("warm")
        await asyncio.sleep(3)
        for name, act, query, expected in (
            ("add", lambda: path.write_text("aardvark"), "aardvark", ["new.txt"]),
            ("edit", lambda: path.write_text("zanzibar"), "zanzibar", ["new.txt"]),
            ("rename", lambda: path.rename(path.with_name("moved.txt")), "zanzibar", ["moved.txt"]),
            ("delete", lambda: path.with_name("moved.txt").unlink(), "zanzibar", []),
            ("add during erasure", lambda: path.write_text("aardvark"), "aardvark", ["new.txt"]),
        ):

            async def shown(query=query, expected=expected):
                return await app.names(query) == expected

            started = time.perf_counter()
            act()
            await until(shown, 300)
            seconds[name] = round(time.perf_counter() - started, 2)
            await asyncio.sleep(2)
        return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passages", type=int, default=20_000)
    parser.add_argument("--files", type=int, default=2_000)
    arguments, pool, chance = parser.parse_args(), sentences(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = Path(scratch, "home").resolve(), Path(scratch, "files").resolve()
        os.environ["DESKHAND_HOME"] = str(home)
        for number in range(arguments.files):
            (path := folder / str(number % 100) / f"note-{number}.txt").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(" ".join(chance.choices(pool, k=19 * arguments.passages // arguments.files)))
        queries = [" ".join(sentence.split()[:10]) for sentence in chance.sample(pool, 205)]
        for name, step in {
            "searchable": lambda: measured("index", folder, "--keywords-only"),
            "rescan": lambda: measured("index", folder, "--keywords-only"),
            "search": lambda: asyncio.run(searches(home, queries)),
            "one search from the command line": lambda: measured("search", queries[0]),
            "seconds until a change shows": lambda: asyncio.run(changes(folder)),
        }.items():
            print(name, json.dumps(step()), flush=True)


if __name__ == "__main__":
    sys.exit(main())
