"""Runs in a worker: makes a downloaded model ready to run, once."""

import json
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from deskhand.inference.encoders import runtime
from deskhand.protocol.base import DeskhandError

MIN_AGREEMENT = 0.97  # cosine between the int8 graph and the float32 weights
MAX_SCORE_ERROR = 1.0
_PROBE = "The lease may be ended with three months' notice. 合同可以提前三个月通知终止。"


def prepare(name: str, files: dict[str, str]) -> None:
    def settings(file: str) -> dict[str, Any]:
        return dict(json.loads(Path(files[file]).read_bytes())) if file in files else {}

    config, graph = (
        settings("config.json"),
        next((path for file, path in files.items() if file.endswith(".onnx")), None),
    )
    if "tokenizer.json" not in files or not (graph or "model.safetensors" in files):
        raise DeskhandError(
            "input", f"{name} has no tokenizer.json with ONNX or safetensors weights.", "Check the name."
        )
    prompts = settings("config_sentence_transformers.json").get("prompts") or {}
    if not any(prompts.values()) and "e5" in Path(name).name.lower().split("-"):
        prompts = {"query": "query: ", "passage": "passage: "}  # E5 was trained with these and does not declare them
    # Without its settings, assume the length that small embedders are commonly trained on.
    limit = settings("sentence_bert_config.json").get("max_seq_length") or (512 if _is_classifier(config) else 256)
    first_token = settings("1_Pooling/config.json").get("pooling_mode_cls_token", "bge-" in name.lower())
    target = runtime.spec_path(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    spec = runtime.Spec(
        graph=graph or str(target.with_suffix(".onnx")),
        tokenizer=files["tokenizer.json"],
        limit=min(limit, 512),
        first_token=first_token,
        query_prefix=prompts.get("query", ""),
        passage_prefix=prompts.get("passage") or prompts.get("document", ""),
    )
    if not graph:
        _convert(name, spec, Path(files["model.safetensors"]), config)
    target.with_suffix(".partial").write_bytes(msgspec.json.encode(spec))
    target.with_suffix(".partial").replace(target)


def _convert(name: str, spec: runtime.Spec, weights: Path, config: dict[str, Any]) -> None:
    from deskhand.inference.encoders.bert import MODEL_TYPES, Bert

    if config.get("model_type") not in MODEL_TYPES or not config.get("hidden_act", "gelu").startswith("gelu"):
        raise DeskhandError("input", f"{name} is not a BERT-family model.", "Choose a repository with an ONNX file.")
    bert, partial = Bert(weights, config), Path(spec.graph).with_suffix(".partial")
    bert.save_graph(partial)
    partial.replace(spec.graph)
    ids = (encoder := runtime.Encoder(spec)).encode(_PROBE)
    found, expected = encoder.run(ids), bert.reference(np.array(ids), np.zeros(len(ids), int))
    if bert.head:
        close = np.abs(found - expected).max() < MAX_SCORE_ERROR
    else:
        close = runtime.unit(found.mean(0)) @ runtime.unit(expected.mean(0)) > MIN_AGREEMENT
    if not close:
        raise DeskhandError("input", f"{name} loses too much accuracy as int8.", "Choose one with an ONNX file.")


def _is_classifier(config: dict[str, Any]) -> bool:
    return any(name.endswith("Classification") for name in config.get("architectures", ()))
