"""Validity and accuracy of tool calls on the Berkeley Function Calling Leaderboard's single-turn sets.

uv run python -m tests.benchmarks.tool_calls FOLDER MODEL [--each 40] [--half report] [--sets simple_python ...]

Each set is halved by the position of its examples. Change prompts by the "tune" half, and quote only the other.
"""

import argparse
import asyncio
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

from deskhand.engine import Engine
from deskhand.models.interface import ChatMessage, Request, ToolSpec
from deskhand.system import schemas

SETS = ("simple_python", "multiple", "parallel", "parallel_multiple", "irrelevance")
HALVES = ("tune", "report")
MAX_TOKENS = 160
TOKENS_TO_SEE_NO_CALL = 40


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def portable(name):
    return name.replace(".", "_")


def letters(text):
    return "".join(filter(str.isalnum, text.lower()))


def same(value, wanted):
    if isinstance(wanted, dict):
        if not isinstance(value, dict) or value.keys() - wanted.keys():
            return False
        return all(fits(value.get(key, ""), allowed) for key, allowed in wanted.items())
    if isinstance(wanted, list):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(same, value, wanted))
    if isinstance(value, str) and isinstance(wanted, str):
        return letters(value) == letters(wanted)
    return value == wanted


def fits(value, allowed):
    """`allowed` lists the right values; "" among them means that the argument may be left out."""
    return any(same(value, wanted) for wanted in (allowed if isinstance(allowed, list) else [allowed]))


def right(calls, truth):
    missing = [(portable(name), arguments) for call in truth for name, arguments in call.items()]
    for call in calls:
        matches = [wanted for wanted in missing if wanted[0] == call.name and same(call.arguments, wanted[1])]
        if not matches:
            return False
        missing.remove(matches[0])
    return not missing


def is_valid(call, tools):
    return not call.fault and call.name in tools and not schemas.fault(tools[call.name].schema, call.arguments)


async def score(model, example, truth):
    tools = {}
    for function in example["function"]:
        name = portable(function["name"])
        tools[name] = ToolSpec(name, function["description"], schemas.mended(function["parameters"]))
    request = Request(
        (ChatMessage("user", example["question"][0][-1]["content"]),),
        max_tokens=MAX_TOKENS if truth else TOKENS_TO_SEE_NO_CALL,
        think=False,
        temperature=0,
        tools=tuple(tools.values()),
    )
    calls = [part async for part in model.stream(request)][-1].calls
    valid = sum(is_valid(call, tools) for call in calls)
    return Counter(examples=1, right=int(right(calls, truth)), calls=len(calls), valid=valid)


async def main(arguments):
    with tempfile.TemporaryDirectory() as home:
        async with Engine(Path(home)) as engine:
            model = await engine._models.open(arguments.model)
            for name in arguments.sets:
                answers = lines(arguments.folder / f"possible_answer/BFCL_v4_{name}.json")
                truths = {answer["id"]: answer["ground_truth"] for answer in answers}
                examples = lines(arguments.folder / f"BFCL_v4_{name}.json")[HALVES.index(arguments.half) :: 2]
                random.Random(0).shuffle(examples)
                total = Counter()
                for example in examples[: arguments.each]:
                    total.update(await score(model, example, truths.get(example["id"], [])))
                print(name, dict(total), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model")
    parser.add_argument("--each", type=int, default=40)
    parser.add_argument("--half", choices=HALVES, default="report")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    asyncio.run(main(parser.parse_args()))
