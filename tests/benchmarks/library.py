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
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from deskhand.engine import Engine
from deskhand.inference.encoders import access
from deskhand.library.index import tables, writing
from deskhand.library.rows import Location, PassageVector
from deskhand.protocol import library
from tests.support.driver import COMMAND, Driver, until

DIMENSIONS = 384
VECTORS_PER_WRITE = 20_000
SENTENCES_PER_PASSAGE = 19
WARM_UP_QUERIES = 5
QUERIES = 200
RERANKED_QUERIES = 55


def sentences():
    """Real English, so that words have their real frequencies: the docstrings of the standard library."""
    text = " ".join(path.read_text("utf-8", "replace") for path in Path(os.__file__).parent.glob("*.py"))
    return sorted({" ".join(sentence.split()) for sentence in re.findall(r"[A-Z][a-z]+(?:\s+[a-z,]+){7,25}\.", text)})


def generate(folder, pool, chance, passages, files):
    for number in range(files):
        path = folder / str(number % 100) / f"note-{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(chance.choices(pool, k=SENTENCES_PER_PASSAGE * passages // files)))


def measured(*arguments):
    """Runs a command. Returns its seconds, and the peak memory of all its processes together in MB."""
    started = time.perf_counter()
    peak = 0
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
    location = Location(str(folder / "files.db"), str(folder / "index"))
    chance = np.random.default_rng(0)
    rows = tables.select(tables.tables_at(location).passages(), ["id", "file"]).to_pylist()
    for start in range(0, len(rows), VECTORS_PER_WRITE):
        batch = rows[start : start + VECTORS_PER_WRITE]
        matrix = chance.standard_normal((len(batch), DIMENSIONS), np.float32) / np.float32(DIMENSIONS**0.5)
        vectors = [
            PassageVector(row["id"], row["file"], vector.tobytes()) for row, vector in zip(batch, matrix, strict=True)
        ]
        writing.add_vectors(location, embedder, vectors)
    writing.tidy(location)
    return len(rows)


async def percentiles(app, queries, **method):
    times = []
    for query in queries:
        started = time.perf_counter()
        await app.search(query, **method)
        times.append(1000 * (time.perf_counter() - started))
    times = times[WARM_UP_QUERIES:]
    return {"p50_ms": round(statistics.median(times)), "p95_ms": round(statistics.quantiles(times, n=20)[-1])}


async def searches(home, queries):
    async with Engine() as engine:
        app = Driver(engine)
        embedder = access.default("english_embedder")
        for name in (embedder, access.default("english_reranker")):
            await engine._inference.encoders.install(name)
        count = fill_with_random_vectors(home / "library" / "default", embedder)
        indexer = await engine._library.open("default")
        await indexer.collection.catalog.set_note("embedder", embedder)
        return {
            "passages": count,
            "fused": await percentiles(app, queries, rerank=False),
            "reranked": await percentiles(app, queries[: WARM_UP_QUERIES + RERANKED_QUERIES]),
        }


async def changes(folder):
    async with Engine(background=True) as engine:
        app = Driver(engine)
        seconds = {}
        path = folder / "0" / "new.txt"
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


def report(name, figures):
    print(name, json.dumps(figures), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passages", type=int, default=20_000)
    parser.add_argument("--files", type=int, default=2_000)
    arguments = parser.parse_args()
    pool = sentences()
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home").resolve()
        folder = Path(scratch, "files").resolve()
        os.environ["DESKHAND_HOME"] = str(home)
        generate(folder, pool, chance, passages=arguments.passages, files=arguments.files)
        queries = [" ".join(sentence.split()[:10]) for sentence in chance.sample(pool, WARM_UP_QUERIES + QUERIES)]
        report("searchable", measured("index", folder, "--keywords-only"))
        report("rescan", measured("index", folder, "--keywords-only"))
        report("search", asyncio.run(searches(home, queries)))
        report("one search from the command line", measured("search", queries[0]))
        report("seconds until a change shows", asyncio.run(changes(folder)))


if __name__ == "__main__":
    main()
