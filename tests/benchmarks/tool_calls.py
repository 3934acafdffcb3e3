"""Validity and accuracy of tool calls on the Berkeley Function Calling Leaderboard's single-turn sets.

uv run python -m tests.benchmarks.tool_calls FOLDER MODEL [--each 40]

"plain" describes the tools in the prompt and reads the reply. "deskhand" is the product's way: an example, a call
that is forced where a tool evidently fits, and a grammar for any call that is not valid.
"""

import argparse
import asyncio
import json
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from msgspec.structs import replace

from deskhand.engine import Engine
from deskhand.models import prompted
from deskhand.models.interface import ChatMessage, Delta, Request, ToolSpec
from deskhand.system import schemas

SETS = ("simple_python", "multiple", "parallel", "parallel_multiple", "irrelevance")


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def fits(value, allowed):
    """`allowed` lists the right values; "" among them means that the argument may be left out."""

    def same(one, other):
        if isinstance(other, dict):
            return (
                isinstance(one, dict)
                and not one.keys() - other.keys()
                and all(fits(one.get(key, ""), other[key]) for key in other)
            )
        if isinstance(other, list):
            return isinstance(one, list) and len(one) == len(other) and all(map(same, one, other))
        return (
            "".join(filter(str.isalnum, one.lower())) == "".join(filter(str.isalnum, other.lower()))
            if isinstance(one, str) and isinstance(other, str)
            else one == other
        )

    return any(same(value, other) for other in (allowed if isinstance(allowed, list) else [allowed]))


def right(calls, truth):
    left = [(name.replace(".", "_"), arguments) for one in truth for name, arguments in one.items()]
    for call in calls:
        if not (match := next((one for one in left if one[0] == call.name and fits(call.arguments, [one[1]])), None)):
            return False
        left.remove(match)
    return not left


async def attempts(model, router, example):
    tools = {
        (name := one["name"].replace(".", "_")): ToolSpec(name, one["description"], schemas.mended(one["parameters"]))
        for one in example["function"]
    }
    question = example["question"][0][-1]["content"]
    request, splitter = (
        Request((ChatMessage("user", question),), 120, False, tuple(tools.values())),
        prompted.CallSplitter(list(tools)),
    )
    async for part in model.plain(prompted.as_text(request)):
        splitter.feed(part.text if isinstance(part, Delta) else "")
    if await model.backend.tool_support() == "untrained":
        request = replace(request, must_call=await router.evident(question, request.tools))
    own = [part async for part in model.stream(request)][-1].calls
    return tools, {"plain": list(map(prompted.parsed, dict.fromkeys(splitter.finish()[1]))), "deskhand": own}


async def main(arguments):
    totals = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as home:
        async with Engine(Path(home)) as engine:
            model = await engine._models.open(arguments.model)
            for name in SETS:
                answers = {
                    one["id"]: one["ground_truth"]
                    for one in lines(arguments.folder / f"possible_answer/BFCL_v4_{name}.json")
                }
                examples, scores = lines(arguments.folder / f"BFCL_v4_{name}.json"), Counter()
                for example in (chosen := random.Random(0).sample(examples, min(arguments.each, len(examples)))):
                    tools, ways = await attempts(model, engine._toolbox.router, example)
                    for way, calls in ways.items():
                        scores[way] += right(calls, answers.get(example["id"], []))
                        for call in calls:
                            valid = (
                                not call.fault
                                and call.name in tools
                                and not schemas.fault(tools[call.name].schema, call.arguments)
                            )
                            totals[way].update(calls=1, valid=valid, unfinished=way != "plain" and bool(call.fault))
                print(name, {way: round(score / len(chosen), 3) for way, score in scores.items()}, flush=True)
    print({way: dict(counts) for way, counts in totals.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model")
    parser.add_argument("--each", type=int, default=40)
    asyncio.run(main(parser.parse_args()))
