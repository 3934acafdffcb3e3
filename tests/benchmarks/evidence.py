"""How much of the evidence is in the passages that a slow local model gets, and in how many characters.

uv run python -m tests.benchmarks.evidence SET

SET has corpus.jsonl, and queries.jsonl in which each query has `text` and `evidence`, a list of objects with `text`.
The share counts the evidence's runs of five words that are found. The baseline is the four 1,000-character chunks that
are nearest to the question by the same embedder.
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from deskhand.agent import excerpts
from deskhand.agent.budget import SLOW_READ
from deskhand.agent.evidence import LOCAL_PASSAGES
from deskhand.engine import Engine
from tests.support.driver import Driver

QUERIES = 150
CHUNK = 1000  # characters
OVERLAP = 20
BASELINE_CHUNKS = 4
RUN = 5  # words


def runs(text):
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + RUN]) for start in range(max(1, len(words) - RUN + 1))}


def share(query, texts):
    wanted = set().union(*(runs(evidence["text"]) for evidence in query["evidence"]))
    return len(wanted & set().union(*map(runs, texts))) / len(wanted)


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


async def gather(folder):
    """Each query with Deskhand's hits and the baseline's."""
    queries = lines(folder / "queries.jsonl")
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as work:
        whole = Path(work, "whole")
        cut = Path(work, "cut")
        whole.mkdir()
        cut.mkdir()
        for number, text in enumerate(document["text"] for document in lines(folder / "corpus.jsonl")):
            (whole / f"{number}.txt").write_text(text, "utf-8")
            for start in range(0, len(text), CHUNK - OVERLAP):
                (cut / f"{number}-{start}.txt").write_text(text[start : start + CHUNK], "utf-8")
        async with Engine(Path(home)) as engine:
            app = Driver(engine)
            gathered = []
            await app.index(whole, full=True)
            await app.index(cut, collection="cut", full=True)
            for query in random.Random(0).sample(queries, min(QUERIES, len(queries))):
                nearest = await app.search(query["text"], "cut", top=12, keywords=False, steering=False, rerank=False)
                paths = list(dict.fromkeys(hit.path for hit in nearest))
                chunks = [Path(path).read_text("utf-8") for path in paths[:BASELINE_CHUNKS]]
                gathered.append((query, await app.search(query["text"], top=LOCAL_PASSAGES), chunks))
    return gathered


def report(gathered):
    results = defaultdict(list)
    for query, hits, chunks in gathered:
        given = {
            "baseline": chunks,
            "whole passages": [hit.text for hit in hits],
            "condensed": [hit.text for hit in excerpts.condensed(query["text"], hits, SLOW_READ)],
        }
        for name, texts in given.items():
            results[name].append((share(query, texts), sum(map(len, texts))))
    for name, pairs in results.items():
        shares, lengths = zip(*pairs, strict=True)
        print(f"{name}: {statistics.fmean(shares):.3f} of the evidence in {statistics.fmean(lengths):.0f} characters")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    report(asyncio.run(gather(parser.parse_args().set)))
