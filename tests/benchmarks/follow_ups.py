"""How often a later message of a conversation finds its passages, beside a search for that message alone.

python -m tests.benchmarks.follow_ups FOLDER [--home FOLDER] [--top K]

The folder has passages.jsonl (_id, text) and conversations.jsonl (turns, passages), as converted from MTRAG-UN.
No chat model takes part, so this measures what a follow-up gets without a rewrite. Only the even conversations
were looked at in tuning, so each half is reported. `--home` keeps the index for the next run.
"""

import argparse
import asyncio
import statistics
import tempfile
from pathlib import Path

from deskhand.agent.planning import follow_ups
from deskhand.agent.planning.names import FileWords
from deskhand.engine import Engine
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import Method
from deskhand.protocol.models import ModelInfo
from deskhand.protocol.records import Answered, Asked, Planned
from tests.benchmarks.router import records
from tests.support.driver import Driver


def last_question(messages):
    """Plans each of the user's messages in turn, as the engine does."""
    turns = []
    for number in range(0, len(messages), 2):
        asked = Asked(messages[number])
        followed = follow_ups.followed_turns([*turns, Turn(number, "", (asked,))])
        question = follow_ups.with_context(asked.text, followed, FileWords())
        planned = Planned("passages", question.whole, earlier=question.earlier)
        answers = [Answered(text, ModelInfo("", "", "", local=True)) for text in messages[number + 1 : number + 2]]
        turns.append(Turn(number, "", (asked, planned, *answers)))
    return question


async def index(engine, passages, folder):
    """Returns the passages' ids by the names of their files, which give nothing away."""
    folder.mkdir(parents=True, exist_ok=True)
    ids = {}
    for number, passage in enumerate(passages):
        path = folder / f"{number:05}.txt"
        if not path.exists():
            path.write_text(passage["text"], encoding="utf-8")
        ids[path.name] = passage["_id"]
    await Driver(engine).index(folder, full=True)
    return ids


def report(name, results):
    alone = statistics.fmean(result["alone"] for result in results)
    planned = statistics.fmean(result["planned"] for result in results)
    gain = 100 * (planned - alone)
    print(f"{name}: alone {alone:.3f}, planned {planned:.3f} ({gain:+.1f} points), of {len(results)}")


async def main(folder, home, top):
    halves = {"even": [], "odd": []}
    (home / "home").mkdir(parents=True, exist_ok=True)
    async with Engine(home / "home") as engine:
        ids = await index(engine, records(folder / "passages.jsonl"), home / "files")

        async def is_found(wanted, text, earlier=""):
            found = await engine._toolbox.library_tools._library.search(["default"], text, top, Method(), earlier)
            return any(ids[hit.name] in wanted for hit in found.hits)

        for number, conversation in enumerate(records(folder / "conversations.jsonl")):
            messages = conversation["turns"]
            wanted = conversation["passages"]
            if len(messages) == 1 or not wanted:
                continue
            question = last_question(messages)
            is_follow_up = question.whole != messages[-1]
            alone = await is_found(wanted, messages[-1])
            planned = await is_found(wanted, question.text, question.earlier) if is_follow_up else alone
            half = "odd" if number % 2 else "even"
            halves[half].append({"alone": alone, "planned": planned, "follows": is_follow_up})

    for half, results in halves.items():
        report(f"{half}, taken for follow-ups", [result for result in results if result["follows"]])
        report(f"{half}, all later messages", results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--top", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(arguments.folder, (arguments.home or Path(scratch)).resolve(), arguments.top))
