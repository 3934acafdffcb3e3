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
from deskhand.inference.encoders import access, runtime
from deskhand.models.interface import ToolSpec
from deskhand.tools.router import FEW


async def main(folder):
    tools, queries = (
        [json.loads(line) for line in (folder / f"{name}.jsonl").read_bytes().splitlines()]
        for name in ("tools", "queries")
    )
    offered, found, seconds = [ToolSpec(one["name"], one["description"], {}) for one in tools], [], []
    with tempfile.TemporaryDirectory() as home:
        async with Engine(Path(home)) as engine:
            for query in queries:
                began = time.perf_counter()
                found.append(
                    query["tool"] in (await engine._toolbox.router.choose("", query["text"], offered, [])).tools
                )
                seconds.append(time.perf_counter() - began)
    encoder = runtime.loaded(access.default("english_embedder"))
    vectors = np.stack([encoder.embed(f"{tool.name}: {tool.description}", "") for tool in offered])
    plain = [
        query["tool"] in [offered[at].name for at in np.argsort(-vectors @ encoder.embed(query["text"], ""))[:FEW]]
        for query in queries
    ]
    for name, hits in (("router", found), ("plain similarity", plain)):
        half = len(hits) // 2
        print(f"{name}: {np.mean(hits):.3f} (first half {np.mean(hits[:half]):.3f}, second {np.mean(hits[half:]):.3f})")
    median, p95 = (1000 * statistics.quantiles(seconds[1:], n=20)[at] for at in (9, 18))
    print(f"median {median:.1f} ms, p95 {p95:.1f} ms; the first, which loads and embeds, {seconds[0]:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    asyncio.run(main(parser.parse_args().folder))
