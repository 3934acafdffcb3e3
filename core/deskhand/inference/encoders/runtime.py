"""Runs in a worker: embeds and scores text."""

import hashlib
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import onnxruntime
import tokenizers

from deskhand.inference.encoders.values import QueryVector
from deskhand.protocol.base import Value
from deskhand.system.worker import usable_cores

Array = np.ndarray[Any, Any]

RERANK_TOKENS = 384
MAX_QUERY_WINDOWS = 4
# Figures in a table cost most of its tokens and tell an embedder nothing; keyword search covers them.
_FIGURE_CELL = re.compile(r" \| [-–—+$€£¥( ]*[\d.,]*[ %)]*(?= \| |$)", re.MULTILINE)
# Nor do articles, brackets and decimals. Leaving them out saves a fifth of the time and ranks as well.
_FILLER = re.compile(r"[,;:()\[\]\"“”|$•›]|\b(?:the|an?)\b|(?<![\w.,-])\d+[.,][\d.,]*\d(?!\w)", re.IGNORECASE)

onnxruntime.disable_telemetry_events()
# One sequence to a core, without padding, beats batches that the cores share.
cores = ThreadPoolExecutor(usable_cores())
_loading = threading.Lock()


class Spec(Value):
    graph: str
    tokenizer: str
    limit: int
    first_token: bool
    query_prefix: str
    passage_prefix: str


def spec_path(name: str) -> Path:
    """In the assets folder of the shared Hugging Face cache, found here without the slow import."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    assets = Path(os.environ.get("HF_ASSETS_CACHE") or Path(os.environ.get("HF_HOME") or cache, "assets"))
    key = f"{re.sub(r'[^A-Za-z0-9]+', '-', Path(name).name)}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return assets.expanduser() / "deskhand" / "encoders" / f"{key}.json"


def unit(vector: Array) -> Array:
    return np.asarray(vector / max(np.linalg.norm(vector), 1e-12), np.float32)


class Encoder:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self._tokenizer = tokenizers.Tokenizer.from_file(spec.tokenizer).compile()
        self.unknown = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_mem_pattern = 1, False
        self._session = onnxruntime.InferenceSession(
            spec.graph,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is several times slower than its parts
        )
        self._inputs = [found.name for found in self._session.get_inputs()]

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=None).ids

    def run(self, ids: list[int], types: list[int] | None = None) -> Array:
        values = {
            "input_ids": ids,
            "token_type_ids": types or [0] * len(ids),
            "attention_mask": [1] * len(ids),
            "position_ids": range(len(ids)),
        }
        feed = {name: np.array([values[name]], np.int64) for name in self._inputs}
        return np.atleast_2d(self._session.run(None, feed)[0][0])

    def embed(self, text: str, prefix: str, most_windows: int | None = None) -> Array:
        """Text over the model's limit is embedded in equal windows and averaged, so none of it is lost."""
        *opening, closing = self.encode(prefix.strip())
        ids = self.encode(text)[1:-1]
        windows = np.array_split(ids, max(1, -(-len(ids) // (self.spec.limit - len(opening) - 1))))
        states = [self.run([*opening, *window, closing]) for window in windows[:most_windows]]
        return unit(np.sum([unit(state[0] if self.spec.first_token else state.mean(0)) for state in states], axis=0))

    def score(self, query: str, text: str) -> float:
        limit = tokenizers.Truncation(min(self.spec.limit, RERANK_TOKENS))
        pair = self._tokenizer.encode((query, text), encode_special_tokens=True, padding=None, truncation=limit)
        return float(self.run(pair.ids, pair.type_ids)[0, -1])

    def known_share(self, text: str) -> float:
        """How much of a text the vocabulary covers. An English model has few tokens for Chinese."""
        ids = self.encode(text)[1:-1]
        return 1 - sum(token in self.unknown for token in ids) / max(len(ids), 1)


@lru_cache(maxsize=3)
def _cached(name: str) -> Encoder:
    return Encoder(msgspec.json.decode(spec_path(name).read_bytes(), type=Spec))


def loaded(name: str) -> Encoder:
    with _loading:
        return _cached(name)


def is_prepared(name: str) -> bool:
    try:
        spec = msgspec.json.decode(spec_path(name).read_bytes(), type=Spec)
    except (OSError, msgspec.MsgspecError):
        return False
    return Path(spec.graph).exists() and Path(spec.tokenizer).exists()


def load(name: str) -> bool:
    return is_prepared(name) and bool(loaded(name))


def embed_passages(name: str, texts: list[str]) -> list[bytes]:
    encoder = loaded(name)
    prefix = encoder.spec.passage_prefix
    return list(
        cores.map(lambda text: encoder.embed(_FILLER.sub(" ", _FIGURE_CELL.sub("", text)), prefix).tobytes(), texts)
    )


def embed_query(name: str, text: str) -> QueryVector | None:
    if not is_prepared(name):
        return None
    encoder = loaded(name)
    vector = encoder.embed(text, encoder.spec.query_prefix, MAX_QUERY_WINDOWS)
    return QueryVector(name, vector.tobytes(), encoder.known_share(text))


def score(name: str, query: str, texts: list[str]) -> list[float] | None:
    """None if the model is not downloaded yet, or cannot read the language."""
    if not is_prepared(name):
        return None
    encoder = loaded(name)
    if min(encoder.known_share(query), encoder.known_share(" ".join(texts))) < 0.9:
        return None
    return list(cores.map(lambda text: encoder.score(query, _FIGURE_CELL.sub("", text)), texts))
