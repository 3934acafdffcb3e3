"""Embedding and reranking by a model's name: a hub repository, a folder, or PROVIDER:MODEL on a server."""

import asyncio
import contextlib
import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.inference.encoders.values import QueryVector
from deskhand.inference.sources import ModelSources
from deskhand.protocol.base import DeskhandError
from deskhand.system import resources
from deskhand.system.child import LOW, LOWEST
from deskhand.system.downloads import download
from deskhand.system.tasks import cancel
from deskhand.system.terms import is_foreign
from deskhand.system.worker import RemoteModule, Worker

if TYPE_CHECKING:
    from deskhand.inference.encoders import prepare, ranking, runtime
else:
    prepare = RemoteModule("deskhand.inference.encoders.prepare")
    ranking = RemoteModule("deskhand.inference.encoders.ranking")
    runtime = RemoteModule("deskhand.inference.encoders.runtime")

MAX_QUERY = 4000  # characters
FETCH_SECONDS = 8
_FILES = [
    ["config.json"],
    ["tokenizer.json"],
    ["onnx/model_quantized.onnx", "model.safetensors", "onnx/model.onnx", "model.onnx"],
    ["sentence_bert_config.json"],
    ["config_sentence_transformers.json"],
    ["1_Pooling/config.json"],
]


def default(role: str) -> str:
    return str(resources.toml("models")["defaults"][role])


def is_remote(name: str) -> bool:
    return ":" in name and not os.path.isabs(name)


class Encoders:
    def __init__(self, sources: ModelSources) -> None:
        self._sources = sources
        self._questions = Worker("embedder", threads=2)
        self._bulk = Worker("embedder", threads=2, nice=LOWEST, idle=10)
        self._preparing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._fetching: asyncio.Task[None] | None = None

    async def ready(self, name: str) -> bool:
        """Loads the model for questions, if it has been downloaded."""
        return is_remote(name) or await self._questions.call(runtime.load, name)

    async def prepare(self, name: str, report: Callable[[int, int], None]) -> None:
        """Download and convert a model, unless that was done before."""
        async with self._preparing[name]:
            if is_remote(name) or await self._bulk.call(runtime.is_prepared, name):
                return
            if os.path.isabs(name):
                files = await asyncio.to_thread(_files_in, Path(name))
            else:
                files = await download(name, _FILES, self._sources.hub_url(), report)
            converter = Worker("model converter", nice=LOW)  # its memory goes back when it exits
            try:
                await converter.call(prepare.prepare, name, files)
            finally:
                await converter.close()

    async def passages(self, name: str, texts: list[str]) -> list[bytes]:
        if is_remote(name):
            return await (await self._sources.remote_encoder(name)).embed(texts)
        return await self._bulk.call(runtime.embed_passages, name, texts)

    async def query(self, name: str, text: str) -> QueryVector | None:
        if is_remote(name):
            return QueryVector(name, (await self.passages(name, [text]))[0])
        return await self._questions.call(runtime.embed_query, name, text)

    async def scores(self, name: str, query: str, texts: list[str]) -> list[float] | None:
        if is_remote(name):
            return await (await self._sources.remote_encoder(name)).score(query, texts)
        return await self._questions.call(runtime.score, name, query, texts)

    async def rank(self, query: str, texts: list[str], top: int) -> list[int]:
        """The positions of the best texts. By keywords alone until the embedder is fetched, which is tried once."""
        if not texts:
            return []
        query = query[:MAX_QUERY]
        english, multilingual = default("english_embedder"), default("multilingual_embedder")
        if not self._fetching:
            self._fetching = asyncio.ensure_future(self._fetch(english))
            await asyncio.wait([self._fetching], timeout=FETCH_SECONDS)
        foreign = is_foreign(query) and await self.ready(multilingual)
        return await self._questions.call(ranking.rank, multilingual if foreign else english, query, texts, top)

    async def likeness(self, query: str, texts: list[str]) -> list[float]:
        return await self._questions.call(ranking.likeness, default("english_embedder"), query[:MAX_QUERY], texts)

    async def _fetch(self, name: str) -> None:
        with contextlib.suppress(DeskhandError):
            if not await self.ready(name):
                await self.prepare(name, lambda *_: None)

    async def close(self) -> None:
        await cancel(self._fetching)
        await asyncio.gather(self._questions.close(), self._bulk.close())


def _files_in(folder: Path) -> dict[str, str]:
    if not folder.is_dir():
        raise DeskhandError("input", f"The model folder {folder} is missing.")
    present = ([name for name in choices if (folder / name).is_file()] for choices in _FILES)
    return {names[0]: str(folder / names[0]) for names in present if names}
