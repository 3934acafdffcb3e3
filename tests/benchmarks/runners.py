"""The built-in runtime and Ollama behind one interface, for timing them on the same file."""

import asyncio
import contextlib
import json
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import NamedTuple

import psutil

from deskhand.engine import Engine
from deskhand.models.builtin import BuiltIn
from deskhand.models.interface import ChatMessage, Finish, Request
from deskhand.system.worker import usable_cores
from tests.support import real

SYSTEM = ChatMessage("system", "You are a helpful assistant.")


class Answer(NamedTuple):
    text: str
    tokens: int
    first_token: float  # seconds from the request
    last_token: float

    @property
    def rate(self):
        """Tokens a second, without the wait for the first."""
        return (self.tokens - 1) / (self.last_token - self.first_token)


def messages(*texts):
    """Questions and answers in turn."""
    return (SYSTEM, *(ChatMessage("assistant" if index % 2 else "user", text) for index, text in enumerate(texts)))


def listed(sent):
    return [{"role": message.role, "content": message.content} for message in sent]


def largest_process(marker):
    """The bytes in memory of the largest of our descendants with that in its command."""
    descendants = psutil.Process().children(recursive=True)
    return max(process.memory_info().rss for process in descendants if marker in " ".join(process.cmdline()))


class Deskhand:
    name = "Deskhand"

    def __init__(self, engine, path):
        self.engine = engine
        self.path = path
        self.backend = BuiltIn(engine._models.runtime, str(path))

    async def answer(self, sent, limit, *, temperature=0, chat="chat"):
        request = Request(sent, max_tokens=limit, temperature=temperature, owner=f"{chat} benchmark")
        began = time.perf_counter()
        times = []
        text = ""
        async for part in self.backend.stream(request):
            times.append(time.perf_counter() - began)
            if isinstance(part, Finish):
                return Answer(text, part.usage.completion, first_token=times[0], last_token=times[-1])
            text += part.text

    async def unload(self):
        await self.engine._models.runtime.unload()

    def memory(self):
        return largest_process("start_child")


class Ollama:
    """With its default context, and without a repeat penalty, which would keep it from copying."""

    name = "Ollama"

    def __init__(self, url):
        self._url = url

    async def answer(self, sent, limit, *, temperature=0, chat=None):
        options = {"num_predict": limit, "temperature": temperature, "repeat_penalty": 1, "num_thread": usable_cores()}
        body = json.dumps({"model": "timed", "messages": listed(sent), "options": options}).encode()
        return await asyncio.to_thread(self._answer, body)

    async def unload(self):
        body = b'{"model": "timed", "keep_alive": 0}'
        await asyncio.to_thread(real.fetch, f"{self._url}/api/generate", "POST", body)
        await asyncio.sleep(1)

    def memory(self):
        return largest_process("ollama")

    def _answer(self, body):
        began = time.perf_counter()
        times = []
        text = ""
        with real.direct.open(urllib.request.Request(f"{self._url}/api/chat", body)) as lines:
            for line in lines:
                times.append(time.perf_counter() - began)
                part = json.loads(line)
                text += part["message"]["content"]
        ended_by_itself = part["done_reason"] == "stop"  # it counts that token, which Deskhand does not
        tokens = part["eval_count"] - 1 if ended_by_itself else part["eval_count"]
        return Answer(text, tokens, first_token=times[0], last_token=times[-1])


@contextlib.asynccontextmanager
async def deskhand_with(path):
    with tempfile.TemporaryDirectory() as home:
        async with Engine(Path(home)) as engine:
            yield Deskhand(engine, path)


@contextlib.contextmanager
def ollama_with(path):
    with tempfile.TemporaryDirectory() as store, real.empty_ollama(store) as url:
        real.import_into_ollama(url, "timed", path)
        yield Ollama(url)
