"""The wait for a local model, beside Ollama and plain llama-cpp-python with the same GGUF, in one run.

uv run python -m tests.benchmarks.first_token FOLDER QUESTIONS

FOLDER has documents, and QUESTIONS one question about them a line. Each figure is a median. For a document question the
peers get four 1,000-character chunks and no time for retrieval; Deskhand's time includes its search.
"""

import argparse
import asyncio
import contextlib
import json
import random
import statistics
import tempfile
import time
import urllib.request
from pathlib import Path

import llama_cpp

from deskhand.engine import Engine
from deskhand.models.interface import ChatMessage, Request
from deskhand.protocol import chat, library, models
from deskhand.system.worker import usable_cores
from tests.support import real
from tests.support.driver import Driver, until

RUNS, CONTEXT = 3, 8192
STORY = "Write a very long story about a lighthouse keeper."


def user(text):
    return {"role": "user", "content": text}


class Plain:
    name = "llama-cpp-python"

    def __init__(self, path):
        self._path = path
        self.restart()

    def restart(self):
        self._llama = llama_cpp.Llama(str(self._path), n_ctx=CONTEXT, n_threads=usable_cores(), verbose=False)

    def times(self, messages, limit):
        began = time.perf_counter()
        chunks = self._llama.create_chat_completion(messages, max_tokens=limit, stream=True)
        return [time.perf_counter() - began for chunk in chunks if chunk["choices"][0]["delta"].get("content")] or [
            time.perf_counter() - began
        ]


class Ollama:
    name = "Ollama"

    def __init__(self, url):
        self._url = url

    def restart(self):
        real.fetch(f"{self._url}/api/generate", "POST", b'{"model": "smol", "keep_alive": 0}')
        time.sleep(1)

    def times(self, messages, limit):
        options = {"num_ctx": CONTEXT, "num_predict": limit, "num_thread": usable_cores()}
        body, began = (
            json.dumps({"model": "smol", "messages": messages, "options": options}).encode(),
            time.perf_counter(),
        )
        with real.direct.open(urllib.request.Request(f"{self._url}/api/chat", body)) as lines:
            return [time.perf_counter() - began for _ in lines][: max(1, limit)]


def rate(times):
    return (len(times) - 1) / (times[-1] - times[0]) if len(times) > 20 else None


def measure_peer(peer, chats, prompts):
    found = {"another chat": [], "a restart": [], "document question": []}
    peer.times([user("Hello")], 1)
    for text in chats:
        history = [user(text), {"role": "assistant", "content": "OK."}, user("And then?")]
        peer.times(history[:1], 1)
        peer.times([user(STORY)], 1)
        found["another chat"].append(peer.times(history, 1)[0])
        began = time.perf_counter()
        peer.restart()
        found["a restart"].append((time.perf_counter() - began) * isinstance(peer, Plain) + peer.times(history, 1)[0])
    found["document question"] = [peer.times([user(prompt)], 1)[0] for prompt in prompts]
    found["tokens a second"] = list(filter(None, (rate(peer.times([user(STORY)], 150)) for _ in range(2 * RUNS))))
    return found


async def first_token(app, conversation, text):
    arrived = asyncio.Event()
    stop = app.engine.subscribe(lambda event: isinstance(event, chat.Streamed) and arrived.set())
    began = time.perf_counter()
    await app.call(chat.Send(conversation, text))
    await asyncio.wait(
        [asyncio.ensure_future(one) for one in (arrived.wait(), app.call(chat.WaitForAnswer(conversation)))],
        return_when="FIRST_COMPLETED",
    )
    seconds = time.perf_counter() - began
    stop()
    await app.call(chat.Stop(conversation))
    return seconds


async def generation(app):
    model = await app.engine._models.open()
    parts = [(time.perf_counter(), part) async for part in model.stream(Request((ChatMessage("user", STORY),), 150))]
    (began, _), (ended, finish) = parts[0], parts[-1]
    return (finish.usage.completion - 1) / (ended - began) if finish.usage.completion > 20 else None


async def measure(home, chats, questions, folder):
    found = {name: [] for name in ("another chat", "a restart", "a restart, while typing", "document question", "stop")}
    for number, text in enumerate(chats):
        async with Engine(home, background=True) as engine:
            app = Driver(engine)
            await first_token(app, conversation := await app.chat(collections=()), text)
            await first_token(app, await app.chat(collections=()), STORY)
            found["another chat"].append(await first_token(app, conversation, "And then?"))
        for name in ("a restart", "a restart, while typing"):
            async with Engine(home, background=True) as engine:
                if "typing" in name:
                    await engine.call(chat.WarmUp(chat.ChatSetup(collections=()), conversation))
                found[name].append(await first_token(Driver(engine), conversation, f"And after {number}?"))
    async with Engine(home) as engine:
        app = Driver(engine)
        for question in questions:
            await app.call(chat.WarmUp(chat.ChatSetup(collections=("documents",))))
            found["document question"].append(
                await first_token(app, await app.chat(collections=("documents",)), question)
            )
        for text in chats:  # until the runtime is free again
            await app.call(chat.Send(conversation := await app.chat(collections=()), text[::-1][:3000]))
            await asyncio.sleep(1 + random.random())
            began = time.perf_counter()
            await app.call(chat.Stop(conversation))
            await engine._models.runtime._worker.call(time.time)
            found["stop"].append(time.perf_counter() - began)
        found["tokens a second"] = list(filter(None, [await generation(app) for _ in range(2 * RUNS)]))
        indexing, rates = asyncio.ensure_future(app.index(folder, collection="again", full=True)), []
        await until(lambda: app.seen(library.IndexProgress))
        while not indexing.done() and len(rates) < 3 * RUNS:
            rates.append(await generation(app))
            await asyncio.sleep(1.5)
        found["tokens a second while indexing"] = list(filter(None, rates))
        indexing.cancel()
        await asyncio.wait([indexing])
    return found


async def main(folder, questions):
    path, questions = real.gguf(), questions.read_text("utf-8").splitlines()[:6]
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as servers:
        async with Engine(Path(home)) as engine:
            await engine.call(models.AddModelFile(str(path)))
            await (app := Driver(engine)).index(folder, collection="documents", full=True)
            hits = [await app.search(question, "documents", 20, keywords=False, rerank=False) for question in questions]
        texts = [" ".join(hit.body for hit in found) for found in hits]
        plain = Plain(path)
        chats = [
            plain._llama.detokenize(plain._llama.tokenize(text.encode())[:2000]).decode(errors="ignore")
            for text in texts[:RUNS]
        ]
        prompts = [f"{text[:4000]}\n\n{question}" for text, question in zip(texts, questions, strict=True)]
        results = {
            "Deskhand": await measure(Path(home), chats, questions, folder),
            plain.name: measure_peer(plain, chats, prompts),
        }
        results[Ollama.name] = measure_peer(Ollama(servers.enter_context(real.ollama())), chats, prompts)
    for name, own in results["Deskhand"].items():
        medians = {who: statistics.median(found[name]) for who, found in results.items() if found.get(name)}
        print(
            f"{name}: "
            + ", ".join(f"{who} {value:.3g}" for who, value in medians.items())
            + f" (Deskhand from {min(own):.3g} to {max(own):.3g})"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", type=Path)
    asyncio.run(main(**vars(parser.parse_args())))
