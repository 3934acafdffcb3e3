"""The engine's own time for a step, and the size of the log, as a conversation grows.

uv run python -m tests.benchmarks.steps [--turns 200] [--cloud]

A turn has 1.7 KB of text and three steps: a model call, a tool call and a model call. The model answers at once from
this process, so that only the engine is timed, including the building and encoding of each request.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

import msgspec

from deskhand.engine import Engine
from deskhand.models.endpoints.connection import Connection
from deskhand.protocol.models import Endpoint
from tests.support.driver import Driver

STEPS = 3
WORDS = "rent lease notice period tenant landlord deposit month clause agree repair keys garden heating payment".split()


def text(length):
    return " ".join(random.choices(WORDS, k=length // 5))[:length]


async def chunks(server, body):
    msgspec.json.encode(body)
    if body["messages"][-1]["role"] == "tool":
        yield {"choices": [{"delta": {"content": text(1200)}}]}
    else:
        yield {
            "choices": [
                {"delta": {"tool_calls": [{"function": {"name": "calculate", "arguments": '{"expression": "6*7"}'}}]}}
            ]
        }
    yield None


async def no_list(server):
    return {}


async def main(turns, cloud):
    Connection.chunks, Connection.entries, seconds = chunks, no_list, []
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
                    size, step = (
                        Path(home, "deskhand.db").stat().st_size / 1e6,
                        1000 * statistics.median(seconds[-11:]) / STEPS,
                    )
                    print(f"turn {number}: {step:.1f} ms a step, {size:.2f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--cloud", action="store_true", help="with masking, and each request kept")
    asyncio.run(main(**vars(parser.parse_args())))
