"""The wait for a local model in a whole turn, beside Ollama and plain llama-cpp-python with the same GGUF, in one run.

uv run python -m tests.benchmarks.first_token FOLDER QUESTIONS

FOLDER has documents, and QUESTIONS one question about them a line. Each figure is a median. For a document question the
peers get four 1,000-character chunks and no time for retrieval; Deskhand's time includes its search.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import llama_cpp

from deskhand.engine import Engine
from deskhand.protocol import chat, library, models
from deskhand.system.worker import usable_cores
from tests.benchmarks import runners
from tests.benchmarks.runners import Answer, messages
from tests.support import real
from tests.support.driver import Driver, until

RUNS = 3
CONTEXT = 8192
CHAT_TOKENS = 2000
STORY = "Write a very long story about a lighthouse keeper."


class Plain:
    name = "llama-cpp-python"

    def __init__(self, path):
        self._path = path
        self._llama = None

    def beginning(self, text, tokens):
        llama = self._loaded()
        return llama.detokenize(llama.tokenize(text.encode())[:tokens]).decode(errors="ignore")

    async def answer(self, sent, limit):
        began = time.perf_counter()
        times = []
        text = ""
        chunks = self._loaded().create_chat_completion(runners.listed(sent), max_tokens=limit, stream=True)
        for chunk in chunks:
            if piece := chunk["choices"][0]["delta"].get("content"):
                times.append(time.perf_counter() - began)
                text += piece
        times = times or [time.perf_counter() - began]
        return Answer(text, len(times), first_token=times[0], last_token=times[-1])

    async def unload(self):
        self._llama = None

    def _loaded(self):
        if not self._llama:
            self._llama = llama_cpp.Llama(str(self._path), n_ctx=CONTEXT, n_threads=usable_cores(), verbose=False)
        return self._llama


async def writing_rate(runner):
    """A list of one, or of none if the answer was too short to time."""
    answer = await runner.answer(messages(STORY), limit=150)
    return [answer.rate] if answer.tokens > 20 else []


async def measure_peer(peer, chats, prompts):
    async def wait_for(*texts):
        return (await peer.answer(messages(*texts), limit=1)).first_token

    found = defaultdict(list)
    await wait_for("Hello")
    for text in chats:
        await wait_for(text)
        await wait_for(STORY)
        found["another chat"].append(await wait_for(text, "OK.", "And then?"))
        await peer.unload()
        found["a restart"].append(await wait_for(text, "OK.", "And then?"))
    for prompt in prompts:
        found["document question"].append(await wait_for(prompt))
    for _ in range(2 * RUNS):
        found["tokens a second"] += await writing_rate(peer)
    return found


async def first_token(app, conversation, text):
    arrived = asyncio.Event()

    def notice(event):
        if isinstance(event, chat.Streamed):
            arrived.set()

    unsubscribe = app.engine.subscribe(notice)
    began = time.perf_counter()
    await app.call(chat.Send(conversation, text))
    either = [asyncio.ensure_future(arrived.wait()), asyncio.ensure_future(app.call(chat.WaitForAnswer(conversation)))]
    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    seconds = time.perf_counter() - began
    unsubscribe()
    await app.call(chat.Stop(conversation))
    return seconds


async def measure_returning(home, text, found):
    async with Engine(home, background=True) as engine:
        app = Driver(engine)
        conversation = await app.chat(collections=())
        await first_token(app, conversation, text)
        await first_token(app, await app.chat(collections=()), STORY)
        found["another chat"].append(await first_token(app, conversation, "And then?"))
    async with Engine(home, background=True) as engine:
        found["a restart"].append(await first_token(Driver(engine), conversation, "And after that?"))
    async with Engine(home, background=True) as engine:
        await engine.call(chat.WarmUp(chat.ChatSetup(collections=()), conversation))
        found["a restart, while typing"].append(await first_token(Driver(engine), conversation, "And at last?"))


async def rates_while_indexing(app, runner, folder):
    indexing = asyncio.ensure_future(app.index(folder, collection="again", full=True))
    await until(lambda: app.seen(library.IndexProgress))
    rates = []
    for _ in range(3 * RUNS):
        if indexing.done():
            break
        rates += await writing_rate(runner)
        await asyncio.sleep(1.5)
    indexing.cancel()
    await asyncio.wait([indexing])
    return rates


async def measure_deskhand(home, path, chats, questions, folder):
    found = defaultdict(list)
    for text in chats:
        await measure_returning(home, text, found)
    async with Engine(home) as engine:
        app = Driver(engine)
        for question in questions:
            await app.call(chat.WarmUp(chat.ChatSetup(collections=("documents",))))
            conversation = await app.chat(collections=("documents",))
            found["document question"].append(await first_token(app, conversation, question))
        runner = runners.Deskhand(engine, path)
        for _ in range(2 * RUNS):
            found["tokens a second"] += await writing_rate(runner)
        found["tokens a second while indexing"] = await rates_while_indexing(app, runner, folder)
    return found


async def prepare(home, path, folder, questions):
    """Adds the model and indexes the folder. Returns the text that a search finds for each question."""
    texts = []
    async with Engine(home) as engine:
        app = Driver(engine)
        await app.call(models.AddModelFile(str(path)))
        await app.index(folder, collection="documents", full=True)
        for question in questions:
            hits = await app.search(question, "documents", 20, keywords=False, rerank=False)
            texts.append(" ".join(hit.body for hit in hits))
    return texts


def show(results):
    for name, own in results["Deskhand"].items():
        if own:
            medians = [f"{who} {statistics.median(found[name]):.3g}" for who, found in results.items() if found[name]]
            print(f"{name}: {', '.join(medians)} (Deskhand from {min(own):.3g} to {max(own):.3g})")


async def main(folder, questions):
    path = real.gguf()
    questions = questions.read_text("utf-8").splitlines()[:6]
    plain = Plain(path)
    with tempfile.TemporaryDirectory() as home:
        texts = await prepare(Path(home), path, folder, questions)
        chats = [plain.beginning(text, CHAT_TOKENS) for text in texts[:RUNS]]
        results = {"Deskhand": await measure_deskhand(Path(home), path, chats, questions, folder)}
    prompts = [f"{text[:4000]}\n\n{question}" for text, question in zip(texts, questions, strict=True)]
    results[plain.name] = await measure_peer(plain, chats, prompts)
    with runners.ollama_with(path) as ollama:
        results[ollama.name] = await measure_peer(ollama, chats, prompts)
    show(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", type=Path)
    asyncio.run(main(**vars(parser.parse_args())))
