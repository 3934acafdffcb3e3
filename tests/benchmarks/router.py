"""How often the right tool is among those offered, and how long choosing takes, beside plain similarity.

uv run python -m tests.benchmarks.router FOLDER

The folder has tools.jsonl (name, description) and queries.jsonl (text, tool), as converted from ToolE.
The weights were chosen on the first half of ToolE's queries, so each half is reported.
"""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from deskhand.engine import Engine
from deskhand.inference.encoders import access
from deskhand.inference.loading import load
from deskhand.models.interface import ToolSpec
from deskhand.tools.router import FEW


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


async def by_router(tools, queries):
    """For each query, whether its tool was offered, and the seconds that choosing took."""
    offered = []
    seconds = []
    with tempfile.TemporaryDirectory() as home:
        async with Engine(Path(home)) as engine:
            for query in queries:
                started = time.perf_counter()
                choice = await engine._toolbox.router.choose("", query["text"], tools, [])
                seconds.append(time.perf_counter() - started)
                offered.append(query["tool"] in choice.tools)
    return offered, seconds


def by_similarity(tools, queries):
    encoder = load(access.encoder_model(access.default("english_embedder")))
    vectors = np.stack([encoder.embed(f"{tool.name}: {tool.description}", prefix="") for tool in tools])
    offered = []
    for query in queries:
        nearest = np.argsort(-vectors @ encoder.embed(query["text"], prefix=""))[:FEW]
        offered.append(query["tool"] in [tools[index].name for index in nearest])
    return offered


def report(name, hits):
    half = len(hits) // 2
    print(f"{name}: {np.mean(hits):.3f} (first half {np.mean(hits[:half]):.3f}, second {np.mean(hits[half:]):.3f})")


async def main(folder):
    tools = [ToolSpec(tool["name"], tool["description"], {}) for tool in records(folder / "tools.jsonl")]
    queries = records(folder / "queries.jsonl")
    offered, seconds = await by_router(tools, queries)
    report("router", offered)
    report("plain similarity", by_similarity(tools, queries))
    first, *later = seconds
    median = 1000 * statistics.median(later)
    p95 = 1000 * statistics.quantiles(later, n=20)[-1]
    print(f"median {median:.1f} ms, p95 {p95:.1f} ms; the first, which loads and embeds, {first:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    asyncio.run(main(parser.parse_args().folder))
