"""The built-in runtime beside Ollama, on the same GGUF file and in one run. It needs a quiet computer.

uv run python -m tests.benchmarks.runtime [--model FILE] [--memory --copying --writing --returning --busy --stop]

Without a part's flag, all parts run. Without a file, it takes the one that tests.benchmarks.model_file builds.
Both programs get the same messages and the same number of threads, and take turns.
"""

import argparse
import asyncio
import contextlib
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from deskhand.protocol.model_store import FitModel
from deskhand.protocol.records import Answered
from tests.benchmarks import model_file, runners
from tests.benchmarks.runners import messages
from tests.support.driver import Driver

CLAUSE = (
    "The Tenant shall keep the interior of the Premises, including all doors, windows, fittings and appliances, in "
    "good and clean condition throughout the Term, fair wear and tear excepted, and shall report any defect to the "
    "Landlord in writing within fourteen days of noticing it. If the Tenant fails to do so, the Landlord may enter "
    "the Premises on giving 48 hours' notice, carry out the necessary work, and recover its reasonable cost, up to a "
    "limit of 2,750 euros in any one year, as if it were unpaid rent."
)
LEASE = (
    "1. The rent is 1,180 euros a month, payable in advance on the first working day.\n\n"
    f"2. {CLAUSE}\n\n"
    "3. Either party may end this lease by giving three months' notice in writing."
)
PARAGRAPH = (
    "The committee met on Tuesday to review the budget for the new libary building. Most members agreed that the "
    "estimate for the roof was too low, and asked the architect to obtain two further quotes before the end of March. "
    "The treasurer reported that donations had risen by twelve percent since last year, which will cover the cost of "
    "the children's reading room. The next meeting will be held in the town hall, and all residents are welcom to "
    "attend and to put their questions to the chair."
)
COPYING = {
    "quote a clause": f"{LEASE}\n\nQuote clause 2 in full, word for word.",
    "correct a paragraph": f"Correct the spelling in this paragraph. Reply with the whole paragraph.\n\n{PARAGRAPH}",
}
WRITING = (
    "Write a long story about a lighthouse keeper.",
    "Explain in detail how a heat pump works.",
    f"{LEASE}\n\nWhat should a tenant think about before signing this? Answer at length, in your own words.",
)
USUAL_TEMPERATURE = 0.8  # of both programs
TOKENS_A_LINE = 25  # of a diary, with SmolLM2's vocabulary


def diary(seed, tokens):
    chance = random.Random(seed)
    goods = ("timber", "salt", "wool", "coal", "grain", "slate")
    return "\n".join(
        f"On day {day}, {chance.randrange(2, 9)} ships passed the light, and the largest carried "
        f"{chance.randrange(100, 999)} tons of {chance.choice(goods)}."
        for day in range(1, tokens // TOKENS_A_LINE + 1)
    )


def report(what, unit, ours, theirs, *, target, lower_is_better=False):
    ratio = theirs / ours if lower_is_better else ours / theirs
    print(f"{what}: Deskhand {ours:.3g} {unit}, Ollama {theirs:.3g}; {ratio:.2f}x (target {target}x)", flush=True)


async def in_turn(both, questions, limit, **options):
    """The answers of each program. Which goes first alternates."""
    answers = {runner: [] for runner in both}
    for number, question in enumerate(questions):
        for runner in reversed(both) if number % 2 else both:
            answers[runner].append(await runner.answer(messages(question), limit, **options))
    return answers.values()


def median_rate(answers):
    return statistics.median(answer.rate for answer in answers if answer.last_token > answer.first_token)


async def copying(deskhand, ollama):
    for name, question in COPYING.items():
        ours, theirs = await in_turn((deskhand, ollama), [question] * 3, limit=160)
        report(f"Copying, {name}", "tokens a second", median_rate(ours), median_rate(theirs), target=2)
        same = "the same text" if ours[0].text.strip() == theirs[0].text.strip() else "different texts"
        print(f"  {ours[0].tokens} and {theirs[0].tokens} tokens, {same}")


async def writing(deskhand, ollama):
    ours, theirs = await in_turn((deskhand, ollama), WRITING * 2, limit=100, temperature=USUAL_TEMPERATURE)
    report("Other writing", "tokens a second", median_rate(ours), median_rate(theirs), target=0.97)


async def returning(deskhand, ollama):
    """To a chat of 2,000 tokens, after another one."""
    seconds = []
    for runner, returns in ((deskhand, 3), (ollama, 1)):  # Ollama reads it all again, which takes long
        texts = [f"{diary('long', 2000)}\n\nWhich goods are named?"]
        answer = await runner.answer(messages(*texts), limit=8, chat="long")
        waits = []
        for number in range(returns):
            await runner.answer(messages(WRITING[number]), limit=30, chat="other")
            texts += [answer.text, f"And on day {number + 1}?"]
            answer = await runner.answer(messages(*texts), limit=8, chat="long")
            waits.append(answer.first_token)
        seconds.append(statistics.median(waits))
    report("First token on returning", "seconds", *seconds, target=20, lower_is_better=True)


@contextlib.contextmanager
def busy_process():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


async def busy(deskhand, ollama):
    with busy_process():
        questions = [f"{diary(seed, 100)}\n\n{WRITING[0]}" for seed in range(2)]
        ours, theirs = await in_turn((deskhand, ollama), questions, limit=24)
    report("Writing beside a busy process", "tokens a second", median_rate(ours), median_rate(theirs), target=1)
    waits = [statistics.median(answer.first_token for answer in answers) for answers in (ours, theirs)]
    report("First token beside a busy process", "seconds", *waits, target=1, lower_is_better=True)


async def memory(deskhand, ollama):
    """Of the process that holds the model. Deskhand has a real chat, with its own instructions and tools."""
    await deskhand.unload()
    app = Driver(deskhand.engine)
    questions = ("What is the capital of France? Answer in one word.", "And of Spain?")
    conversation = await app.chat(model=str(deskhand.path), collections=())
    for question in questions:
        turn = await app.ask(question, conversation)
    await ollama.answer(messages(questions[0]), limit=20)
    report(
        "Memory for a short chat", "GB", deskhand.memory() / 1e9, ollama.memory() / 1e9, target=1, lower_is_better=True
    )
    print(f"  Deskhand's last prompt had {turn.last(Answered).usage.prompt} tokens")


async def stop(deskhand, ollama):
    """From Stop until the runtime is free again, in a prompt that makes the context grow to its full size."""
    runtime = deskhand.engine._models.runtime
    long = messages(diary("stop", 5000))
    waits = []
    for _ in range(8):
        reading = asyncio.ensure_future(deskhand.answer(long, limit=1, chat="stop"))
        await asyncio.sleep(2 + random.random())
        began = time.perf_counter()
        reading.cancel()
        await asyncio.wait([reading])
        await runtime._worker.call(time.time)
        waits.append(time.perf_counter() - began)
    print(f"Stop while reading: median {statistics.median(waits):.3f} seconds, longest {max(waits):.3f} (target 0.2)")
    estimate = (await deskhand.engine.call(FitModel(str(deskhand.path)))).total_bytes
    print(f"Memory with the whole context: {deskhand.memory() / 1e9:.2f} GB, estimated {estimate / 1e9:.2f}")


PARTS = (memory, copying, writing, returning, busy, stop)


async def main(path, parts):
    with runners.ollama_with(path) as ollama:
        async with runners.deskhand_with(path) as deskhand:
            await in_turn((deskhand, ollama), ["Hello."], limit=2)  # loads both
            for part in parts:
                await part(deskhand, ollama)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", type=Path)
    for part in PARTS:
        parser.add_argument(f"--{part.__name__}", dest="parts", action="append_const", const=part)
    arguments = parser.parse_args()
    asyncio.run(main(arguments.model.resolve() if arguments.model else model_file.build(), arguments.parts or PARTS))
