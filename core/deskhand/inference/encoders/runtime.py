"""Runs in a worker: embeds and scores text."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
import numpy as np
import onnxruntime
import tokenizers

from deskhand.inference.encoders.gist import gist, without_figures
from deskhand.inference.encoders.values import QueryVector
from deskhand.inference.loading import is_installed, load
from deskhand.inference.model import Manifest, SmallModel
from deskhand.protocol.base import Value
from deskhand.system.worker import usable_cores

Array = np.ndarray[Any, Any]

RERANK_TOKENS = 384
MAX_QUERY_WINDOWS = 4
MIN_KNOWN_SHARE = 0.9  # of a text's tokens; with fewer, the model cannot read the language

onnxruntime.disable_telemetry_events()
# One sequence to a core, without padding, beats batches that the cores share.
cores = ThreadPoolExecutor(usable_cores())


class Spec(Value):
    """An encoder's manifest."""

    graph: str
    tokenizer: str
    limit: int  # tokens
    first_token: bool  # whether a text's vector is its first token's, and not the mean of all
    query_prefix: str
    passage_prefix: str


def unit(vector: Array) -> Array:
    return np.asarray(vector / max(np.linalg.norm(vector), 1e-12), np.float32)


class Encoder:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self._tokenizer = tokenizers.Tokenizer.from_file(spec.tokenizer).compile()
        self._unknown_ids = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            spec.graph,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is several times slower than its parts
        )
        self._input_names = [graph_input.name for graph_input in self._session.get_inputs()]

    def encode(self, text: str) -> list[int]:
        """The ids of a text's tokens, between an opening and a closing token."""
        return self._tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=None).ids

    def run(self, ids: list[int], types: list[int] | None = None) -> Array:
        """A row for each token, or a cross-encoder's one row of scores."""
        values = {
            "input_ids": ids,
            "token_type_ids": types or [0] * len(ids),
            "attention_mask": [1] * len(ids),
            "position_ids": range(len(ids)),
        }
        feed = {name: np.array([values[name]], np.int64) for name in self._input_names}
        batch = self._session.run(None, feed)[0]
        return np.atleast_2d(batch[0])

    def embed(self, text: str, prefix: str, max_windows: int | None = None) -> Array:
        """A unit vector. Text over the model's limit is embedded in equal windows and averaged, so none is lost."""
        *opening, closing = self.encode(prefix.strip())
        ids = self.encode(text)[1:-1]
        room = self.spec.limit - len(opening) - 1
        windows = np.array_split(ids, max(1, math.ceil(len(ids) / room)))
        vectors = [self._pooled(self.run([*opening, *window, closing])) for window in windows[:max_windows]]
        return unit(np.sum(vectors, axis=0))

    def score(self, query: str, text: str) -> float:
        limit = tokenizers.Truncation(min(self.spec.limit, RERANK_TOKENS))
        pair = self._tokenizer.encode((query, text), encode_special_tokens=True, padding=None, truncation=limit)
        return float(self.run(pair.ids, pair.type_ids)[0, -1])

    def known_share(self, text: str) -> float:
        """How much of a text the vocabulary covers. An English model has few tokens for Chinese."""
        ids = self.encode(text)[1:-1]
        unknown = [token for token in ids if token in self._unknown_ids]
        return 1 - len(unknown) / max(len(ids), 1)

    def can_read(self, text: str) -> bool:
        return self.known_share(text) >= MIN_KNOWN_SHARE

    def _pooled(self, states: Array) -> Array:
        return unit(states[0] if self.spec.first_token else states.mean(0))


def load_encoder(manifest: Manifest) -> Encoder:
    return Encoder(msgspec.convert(manifest, Spec))


def embed_passages(model: SmallModel, texts: list[str]) -> list[bytes]:
    encoder: Encoder = load(model)

    def embed(text: str) -> bytes:
        return encoder.embed(gist(text), encoder.spec.passage_prefix).tobytes()

    return list(cores.map(embed, texts))


def embed_query(model: SmallModel, text: str) -> QueryVector | None:
    if not is_installed(model):
        return None
    encoder: Encoder = load(model)
    vector = encoder.embed(text, encoder.spec.query_prefix, MAX_QUERY_WINDOWS)
    return QueryVector(model.name, vector.tobytes(), known=encoder.known_share(text))


def score(model: SmallModel, query: str, texts: list[str]) -> list[float] | None:
    if not is_installed(model):
        return None
    encoder: Encoder = load(model)
    if not (encoder.can_read(query) and encoder.can_read(" ".join(texts))):
        return None
    return list(cores.map(lambda text: encoder.score(query, without_figures(text)), texts))
