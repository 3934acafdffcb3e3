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

QUERIES, CHUNK, OVERLAP = 150, 1000, 20


def runs(text):
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[at : at + 5]) for at in range(max(1, len(words) - 4))}


def share(query, texts):
    wanted = set().union(*(runs(one["text"]) for one in query["evidence"]))
    return len(wanted & set().union(*map(runs, texts))) / len(wanted)


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


async def gather(folder):
    """Each query with Deskhand's hits and the baseline's."""
    queries = lines(folder / "queries.jsonl")
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as work:
        (whole := Path(work, "whole")).mkdir()
        (cut := Path(work, "cut")).mkdir()
        for number, text in enumerate(document["text"] for document in lines(folder / "corpus.jsonl")):
            (whole / f"{number}.txt").write_text(text, "utf-8")
            for at in range(0, len(text), CHUNK - OVERLAP):
                (cut / f"{number}-{at}.txt").write_text(text[at : at + CHUNK], "utf-8")
        async with Engine(Path(home)) as engine:
            app, found = Driver(engine), []
            await app.index(whole, full=True)
            await app.index(cut, collection="cut", full=True)
            for query in random.Random(0).sample(queries, min(QUERIES, len(queries))):
                near = await app.search(query["text"], "cut", 12, keywords=False, steering=False, rerank=False)
                chunks = [Path(path).read_text("utf-8") for path in dict.fromkeys(hit.path for hit in near)][:4]
                found.append((query, await app.search(query["text"], top=LOCAL_PASSAGES), chunks))
    return found


def report(found):
    results = defaultdict(list)
    for query, hits, chunks in found:
        given = {
            "baseline": chunks,
            "whole passages": [hit.text for hit in hits],
            "condensed": [hit.text for hit in excerpts.condensed(query["text"], hits, SLOW_READ)],
        }
        for name, texts in given.items():
            results[name].append((share(query, texts), sum(map(len, texts))))
    for name, pairs in results.items():
        means = map(statistics.fmean, zip(*pairs, strict=True))
        print("{}: {:.3f} of the evidence in {:.0f} characters".format(name, *means))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    report(asyncio.run(gather(parser.parse_args().set)))
