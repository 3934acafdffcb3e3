"""The engine's own time for a step, and the size of the log, as a conversation grows.

uv run python -m tests.benchmarks.steps [--turns 200] [--cloud]

A turn has 1.7 KB of text and three steps: a model call, a tool call and a model call. The model answers at once from
this process, so that only the engine is timed, including the building and encoding of each request.
"""

import argparse
import asyncio
import itertools
import random
import statistics
import tempfile
import time
from pathlib import Path

import httpx2

from deskhand.engine import Engine
from deskhand.protocol.models import Endpoint
from deskhand.system import http
from tests.support.driver import Driver
from tests.support.scripted import DONE, call, delta

STEPS = 3
WORDS = "rent lease notice period tenant landlord deposit month clause agree repair keys garden heating payment".split()


def text(length):
    return " ".join(random.choices(WORDS, k=length // 5))[:length]


def instant_client(route):
    """Stands in for the network only: it makes a call, then answers, and so on."""
    makes_a_call = itertools.cycle([True, False])

    def reply(request):
        if request.method == "GET":
            return httpx2.Response(200, json={"data": []})
        parts = call("calculate", expression="6*7").parts if next(makes_a_call) else [delta(content=text(1200)), *DONE]
        return httpx2.Response(200, content=b"".join(parts), headers={"Content-Type": "text/event-stream"})

    return httpx2.AsyncClient(transport=httpx2.MockTransport(reply))


async def main(turns, cloud):
    http._new_client = instant_client
    seconds = []
    with tempfile.TemporaryDirectory() as home:
        async with Engine(Path(home)) as engine:
            app = Driver(engine)
            endpoint = Endpoint("E", "http://model.invalid", local=not cloud, context=10_000_000, models=("m",))
            await app.set(endpoints=(endpoint,), model="E:m")
            conversation = await app.chat()
            for number in range(1, turns + 1):
                began = time.perf_counter()
                assert (await app.ask(text(500), conversation)).ended.outcome == "done"
                seconds.append(time.perf_counter() - began)
                app.events.clear()
                if number in (20, turns // 2, turns):
                    await engine._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
                    size = Path(home, "deskhand.db").stat().st_size / 1e6
                    step = 1000 * statistics.median(seconds[-11:]) / STEPS
                    print(f"turn {number}: {step:.1f} ms a step, {size:.2f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--cloud", action="store_true", help="with masking, and each request kept")
    asyncio.run(main(**vars(parser.parse_args())))
