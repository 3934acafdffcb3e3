"""Runs in a worker: turns BERT-family weights into an int8 ONNX graph."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from deskhand.inference.encoders.bert import Array, Bert

_INPUTS = ("input_ids", "token_type_ids", "position_ids")
_MAX_WEIGHT = 63  # seven bits: without VNNI, the processor's multiply-add saturates on eight
_MAX_EMBEDDING = 127
_ROWS_AT_ONCE = 8192  # a multilingual table of embeddings is hundreds of megabytes


def save_graph(bert: Bert, path: Path) -> None:
    graph = _Graph(bert)
    states = graph.embeddings()
    for layer in bert.layers:
        # A classifier reads only the first token, so the last layer can drop the rest early.
        first_token_only = bert.classifier is not None and layer == bert.layers[-1]
        states = graph.layer(states, layer, first_token_only)
    if bert.classifier:
        hidden = graph.node("Tanh", graph.linear(states, bert.classifier.hidden))
        states = graph.linear(hidden, bert.classifier.output)
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in _INPUTS]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    built = helper.make_graph(graph.nodes, "bert", inputs, [output], graph.constants)
    onnx.save(helper.make_model(built, opset_imports=versions, ir_version=10), path)


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, bert: Bert) -> None:
        self._bert = bert
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, states: str, name: str) -> str:
        matrix, bias = self._bert.dense(name)
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / _MAX_WEIGHT
        weights = np.round(matrix / scale).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", states, weights, scale, "", bias, domain="com.microsoft")

    def embeddings(self) -> str:
        table = self._bert.weights["embeddings.word_embeddings.weight"]
        largest = np.maximum(table.max(axis=1), -table.min(axis=1)).astype(np.float32)
        scale = largest[:, None] / _MAX_EMBEDDING + 1e-12
        slices = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(table), _ROWS_AT_ONCE)]
        quantised = np.concatenate([np.round(table[rows] / scale[rows]).astype(np.int8) for rows in slices])
        words = self.node("Cast", self.node("Gather", quantised, "input_ids"), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", scale, "input_ids"))
        types = self.node("Gather", self._bert.get("embeddings.token_type_embeddings.weight"), "token_type_ids")
        positions = self.node("Gather", self._bert.positions, "position_ids")
        return self._add_and_normalise(self.node("Add", words, types), positions, "embeddings")

    def layer(self, states: str, name: str, first_token_only: bool) -> str:
        key = self.linear(states, f"{name}.attention.self.key")
        value = self.linear(states, f"{name}.attention.self.value")
        if first_token_only:
            states = self.node("Slice", states, np.array([0]), np.array([1]), np.array([1]))  # start, end, axis
        query = self.linear(states, f"{name}.attention.self.query")
        mixed = self.node("MultiHeadAttention", query, key, value, num_heads=self._bert.heads, domain="com.microsoft")
        attended = self.linear(mixed, f"{name}.attention.output.dense")
        states = self._add_and_normalise(attended, states, f"{name}.attention.output")
        inner = self.node("Gelu", self.linear(states, f"{name}.intermediate.dense"), approximate="tanh")
        return self._add_and_normalise(self.linear(inner, f"{name}.output.dense"), states, f"{name}.output")

    def _add_and_normalise(self, states: str, residual: str, name: str) -> str:
        scale = self._bert.get(f"{name}.LayerNorm.weight")
        bias = self._bert.get(f"{name}.LayerNorm.bias")
        total = self.node("Add", states, residual)
        return self.node("LayerNormalization", total, scale, bias, epsilon=self._bert.epsilon)

    def _constant(self, value: Array) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name
