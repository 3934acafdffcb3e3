"""Runs in a worker: the weights of a BERT-family model, and its computation in plain float32, without torch."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from deskhand.protocol.base import Value

Array = np.ndarray[Any, Any]
MODEL_TYPES = ("bert", "roberta", "xlm-roberta")


class Classifier(Value):
    """The names of a cross-encoder's last two layers."""

    hidden: str
    output: str


_CLASSIFIERS = (Classifier("pooler.dense", "classifier"), Classifier("classifier.dense", "classifier.out_proj"))


class Bert:
    """An encoder, or a cross-encoder if the weights have a classifier. It takes one unpadded sequence."""

    def __init__(self, weights: Path, config: dict[str, Any]) -> None:
        self.weights = {_plain_name(name): value for name, value in load_file(weights).items()}
        self.layers = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
        self.heads = config["num_attention_heads"]
        self.epsilon = config.get("layer_norm_eps", 1e-12)
        # RoBERTa counts positions from just after its padding token.
        first_position = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
        self.positions = self.get("embeddings.position_embeddings.weight")[first_position:]
        classifiers = [names for names in _CLASSIFIERS if f"{names.output}.weight" in self.weights]
        self.classifier = classifiers[0] if classifiers else None

    def get(self, name: str) -> Array:
        return self.weights[name].astype(np.float32, copy=False)

    def dense(self, name: str) -> tuple[Array, Array]:
        """The matrix and bias of a linear layer."""
        return self.get(f"{name}.weight").T, self.get(f"{name}.bias")

    def reference(self, ids: Array, types: Array) -> Array:
        """The model's output, to check the int8 graph against."""
        words = self.weights["embeddings.word_embeddings.weight"][ids]
        token_types = self.get("embeddings.token_type_embeddings.weight")[types]
        states = self._normalised(words + self.positions[: len(ids)] + token_types, "embeddings")
        for layer in self.layers:
            attended = self._linear(self._attention(states, layer), f"{layer}.attention.output.dense")
            states = self._normalised(states + attended, f"{layer}.attention.output")
            inner = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._normalised(states + self._linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        if self.classifier:
            hidden = np.tanh(self._linear(states[:1], self.classifier.hidden))
            states = self._linear(hidden, self.classifier.output)
        return np.asarray(states)

    def _attention(self, states: Array, layer: str) -> Any:
        def by_head(projection: str) -> Any:
            projected = self._linear(states, f"{layer}.attention.self.{projection}")
            return projected.reshape(len(states), self.heads, -1).transpose(1, 0, 2)

        query = by_head("query")
        scores = query @ by_head("key").transpose(0, 2, 1) / np.sqrt(query.shape[-1])
        scores = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = scores / scores.sum(-1, keepdims=True) @ by_head("value")
        return mixed.transpose(1, 0, 2).reshape(states.shape)

    def _linear(self, states: Array, name: str) -> Any:
        matrix, bias = self.dense(name)
        return states @ matrix + bias

    def _normalised(self, states: Array, name: str) -> Any:
        states = (states - states.mean(-1, keepdims=True)) / np.sqrt(states.var(-1, keepdims=True) + self.epsilon)
        return states * self.get(f"{name}.LayerNorm.weight") + self.get(f"{name}.LayerNorm.bias")


def _plain_name(name: str) -> str:
    return re.sub(r"^(bert|roberta)\.", "", name).replace(".gamma", ".weight").replace(".beta", ".bias")


def _gelu(values: Array) -> Any:
    """The usual approximation by tanh."""
    return values * 0.5 * (1 + np.tanh(0.7978846 * (values + 0.044715 * values**3)))
