"""Runs in a worker: turns BERT-family weights into an int8 ONNX graph, without torch."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

Array = np.ndarray[Any, Any]
MODEL_TYPES = ("bert", "roberta", "xlm-roberta")
_PROJECTIONS = ("query", "key", "value")


class Bert:
    """An encoder, or a cross-encoder if the weights have a classifier. It takes one unpadded sequence."""

    def __init__(self, weights: Path, config: dict[str, Any]) -> None:
        self.weights = {
            re.sub(r"^(bert|roberta)\.", "", name).replace(".gamma", ".weight").replace(".beta", ".bias"): value
            for name, value in load_file(weights).items()
        }
        self.layers, self.heads = config["num_hidden_layers"], config["num_attention_heads"]
        self.epsilon = config.get("layer_norm_eps", 1e-12)
        first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
        self.positions = self.get("embeddings.position_embeddings.weight")[first:]
        heads = (("pooler.dense", "classifier"), ("classifier.dense", "classifier.out_proj"))
        self.head = next((names for names in heads if f"{names[1]}.weight" in self.weights), None)

    def get(self, name: str) -> Array:
        return self.weights[name].astype(np.float32, copy=False)

    def dense(self, *names: str) -> tuple[Array, Array]:
        """The matrix and bias of some layers, side by side."""
        matrix = np.concatenate([self.get(f"{name}.weight") for name in names]).T
        return matrix, np.concatenate([self.get(f"{name}.bias") for name in names])

    def reference(self, ids: Array, types: Array) -> Array:
        """The same computation in plain float32, to check the graph against."""

        def linear(x: Array, *names: str) -> Any:
            matrix, bias = self.dense(*names)
            return x @ matrix + bias

        def norm(x: Array, name: str) -> Any:
            x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + self.epsilon)
            return x * self.get(f"{name}.LayerNorm.weight") + self.get(f"{name}.LayerNorm.bias")

        x = self.weights["embeddings.word_embeddings.weight"][ids] + self.positions[: len(ids)]
        x = norm(x + self.get("embeddings.token_type_embeddings.weight")[types], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self.layers)):
            projected = linear(x, *(f"{layer}.attention.self.{name}" for name in _PROJECTIONS))
            query, key, value = projected.reshape(len(ids), 3, self.heads, -1).transpose(1, 2, 0, 3)
            scores = query @ key.transpose(0, 2, 1) / np.sqrt(query.shape[-1])
            scores = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = (scores / scores.sum(-1, keepdims=True) @ value).transpose(1, 0, 2).reshape(x.shape)
            x = norm(x + linear(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
            inner = linear(x, f"{layer}.intermediate.dense")
            inner *= 0.5 * (1 + np.tanh(0.7978846 * (inner + 0.044715 * inner**3)))
            x = norm(x + linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        return np.asarray(linear(np.tanh(linear(x[:1], self.head[0])), self.head[1]) if self.head else x)

    def save_graph(self, path: Path) -> None:
        graph = _Graph(self)
        x = graph.embeddings()
        for number in range(self.layers):
            # A classifier reads only the first token, so the last layer can drop the rest early.
            x = graph.layer(x, f"encoder.layer.{number}", first_only=bool(self.head) and number == self.layers - 1)
        if self.head:
            x = graph.linear(graph.node("Tanh", graph.linear(x, self.head[0])), self.head[1])
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in _Graph.INPUTS]
        output = helper.make_tensor_value_info(x, TensorProto.FLOAT, None)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        built = helper.make_graph(graph.nodes, "bert", inputs, [output], graph.constants)
        onnx.save(helper.make_model(built, opset_imports=versions, ir_version=10), path)


class _Graph:
    INPUTS = ("input_ids", "token_type_ids", "position_ids")

    def __init__(self, bert: Bert) -> None:
        self._bert = bert
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(operator, names, [output := f"n{len(self.nodes)}"], **attributes))
        return output

    def linear(self, x: str, *names: str) -> str:
        matrix, bias = self._bert.dense(*names)
        # Seven bits: without VNNI, the processor's multiply-add saturates on eight.
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / 63
        weights = np.round(matrix / scale).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", x, weights, scale, "", bias, domain="com.microsoft")

    def add_and_norm(self, x: str, skipped: str, name: str) -> str:
        scale, bias = (self._bert.get(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.node("LayerNormalization", self.node("Add", x, skipped), scale, bias, epsilon=self._bert.epsilon)

    def embeddings(self) -> str:
        table = self._bert.weights["embeddings.word_embeddings.weight"]
        scale = np.maximum(table.max(axis=1), -table.min(axis=1)).astype(np.float32)[:, None] / 127 + 1e-12
        # In slices: a multilingual table is hundreds of megabytes.
        slices = [slice(start, start + 8192) for start in range(0, len(table), 8192)]
        small = np.concatenate([np.round(table[rows] / scale[rows]).astype(np.int8) for rows in slices])
        words = self.node("Cast", self.node("Gather", small, "input_ids"), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", scale, "input_ids"))
        types = self.node("Gather", self._bert.get("embeddings.token_type_embeddings.weight"), "token_type_ids")
        positions = self.node("Gather", self._bert.positions, "position_ids")
        return self.add_and_norm(self.node("Add", words, types), positions, "embeddings")

    def layer(self, x: str, name: str, first_only: bool) -> str:
        key, value = (self.linear(x, f"{name}.attention.self.{part}") for part in _PROJECTIONS[1:])
        if first_only:
            x = self.node("Slice", x, np.array([0]), np.array([1]), np.array([1]))
        query = self.linear(x, f"{name}.attention.self.query")
        mixed = self.node("MultiHeadAttention", query, key, value, num_heads=self._bert.heads, domain="com.microsoft")
        x = self.add_and_norm(self.linear(mixed, f"{name}.attention.output.dense"), x, f"{name}.attention.output")
        inner = self.node("Gelu", self.linear(x, f"{name}.intermediate.dense"), approximate="tanh")
        return self.add_and_norm(self.linear(inner, f"{name}.output.dense"), x, f"{name}.output")
