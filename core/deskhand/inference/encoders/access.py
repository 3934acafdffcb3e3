"""Embedding and reranking by a model's name: a hub repository, a folder, or PROVIDER:MODEL on a server."""

import asyncio
import contextlib
from typing import TYPE_CHECKING, Literal

from deskhand.common.messages import message
from deskhand.common.paths import is_remote
from deskhand.inference.encoders.values import QueryVector
from deskhand.inference.model import SmallModel
from deskhand.inference.runner import ProgressReport, Runner
from deskhand.inference.sources import ModelSources
from deskhand.protocol.base import DeskhandError
from deskhand.system import resources
from deskhand.system.priority import Priority
from deskhand.system.tasks import cancel
from deskhand.system.terms import is_foreign
from deskhand.system.worker import RemoteModule

if TYPE_CHECKING:
    from deskhand.inference.encoders import ranking, runtime
else:
    ranking = RemoteModule("deskhand.inference.encoders.ranking")
    runtime = RemoteModule("deskhand.inference.encoders.runtime")

Role = Literal["english_embedder", "multilingual_embedder", "english_reranker", "multilingual_reranker"]

MAX_QUERY = 4000  # characters
DOWNLOAD_WAIT_SECONDS = 8  # how long the first ranking waits for its embedder


def encoder_model(name: str) -> SmallModel:
    return SmallModel(
        kind="encoders",
        name=name,
        worker_name=message("inference.embedder", "embedder"),
        loader="deskhand.inference.encoders.runtime:load_encoder",
        files=(
            ("config.json",),
            ("tokenizer.json",),
            ("onnx/model_quantized.onnx", "model.safetensors", "onnx/model.onnx", "model.onnx"),
            ("sentence_bert_config.json",),
            ("config_sentence_transformers.json",),
            ("1_Pooling/config.json",),
        ),
        converter="deskhand.inference.encoders.convert:convert",
        calls_at_once=2,
    )


def default(role: Role) -> str:
    return str(resources.toml("models")["defaults"][role])


class Encoders:
    """Passages are embedded in the background. Someone waits for all the rest."""

    def __init__(self, runner: Runner, sources: ModelSources) -> None:
        self._runner = runner
        self._sources = sources
        self._ranking_download: asyncio.Task[None] | None = None

    async def install(self, name: str, report: ProgressReport | None = None) -> None:
        if not is_remote(name):
            await self._runner.install(encoder_model(name), report)

    async def preload(self, name: str) -> None:
        """Load a model for questions, if it has been downloaded."""
        if not is_remote(name):
            await self._runner.preload(encoder_model(name))

    async def embed_passages(self, name: str, texts: list[str]) -> list[bytes]:
        if is_remote(name):
            server = await self._sources.remote_encoder(name)
            return await server.embed(texts)
        return await self._runner.run(encoder_model(name), Priority.BACKGROUND, runtime.embed_passages, texts)

    async def embed_query(self, name: str, text: str) -> QueryVector | None:
        """None if the model is not downloaded yet."""
        if is_remote(name):
            server = await self._sources.remote_encoder(name)
            (vector,) = await server.embed([text])
            return QueryVector(name, vector)
        return await self._runner.run(encoder_model(name), Priority.INTERACTIVE, runtime.embed_query, text)

    async def score(self, name: str, query: str, texts: list[str]) -> list[float] | None:
        """A reranker's score for each text. None if it is not downloaded yet, or cannot read the language."""
        if is_remote(name):
            server = await self._sources.remote_encoder(name)
            return await server.score(query, texts)
        return await self._runner.run(encoder_model(name), Priority.INTERACTIVE, runtime.score, query, texts)

    async def odds(self, query: str, texts: list[str]) -> list[float] | None:
        """The log-odds that each text answers the query, by a default reranker. None if none is there and can read."""
        roles: list[Role] = ["english_reranker"]
        if is_foreign(query) or any(map(is_foreign, texts)):
            roles.insert(0, "multilingual_reranker")
        for role in roles:
            with contextlib.suppress(DeskhandError):
                if scores := await self.score(default(role), query[:MAX_QUERY], texts):
                    return [score - resources.toml("models")["even_odds"][role] for score in scores]
        return None

    async def rank(self, query: str, texts: list[str], top: int) -> list[int]:
        """The positions of the best texts. By keywords alone until the embedder is downloaded, which is tried once."""
        if not texts:
            return []
        query = query[:MAX_QUERY]
        model = encoder_model(default("english_embedder"))
        if not self._ranking_download:
            self._ranking_download = asyncio.ensure_future(self._try_to_install(model))
            await asyncio.wait([self._ranking_download], timeout=DOWNLOAD_WAIT_SECONDS)
        multilingual = encoder_model(default("multilingual_embedder"))
        if is_foreign(query) and await self._runner.is_installed(multilingual):
            model = multilingual
        return await self._runner.run(model, Priority.INTERACTIVE, ranking.rank, query, texts, top)

    async def close(self) -> None:
        await cancel(self._ranking_download)

    async def _try_to_install(self, model: SmallModel) -> None:
        with contextlib.suppress(DeskhandError):
            await self._runner.install(model)
