"""Runs in a worker: makes a downloaded encoder ready to run, once."""

import json
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from deskhand.common.messages import message
from deskhand.inference.encoders.runtime import Encoder, Spec, unit
from deskhand.inference.loading import manifest_path
from deskhand.inference.model import Manifest, SmallModel
from deskhand.protocol.base import DeskhandError

MIN_AGREEMENT = 0.97  # cosine between the int8 graph and the float32 weights
MAX_SCORE_ERROR = 1.0
MAX_TOKENS = 512
USUAL_EMBEDDER_TOKENS = 256  # what small embedders are commonly trained on
_PROBE = "The lease may be ended with three months' notice. 合同可以提前三个月通知终止。"


def convert(model: SmallModel, files: dict[str, str]) -> Manifest:
    """Read an encoder's settings, and build a graph from its weights unless it comes with one."""
    graphs = [path for name, path in files.items() if name.endswith(".onnx")]
    if "tokenizer.json" not in files or not (graphs or "model.safetensors" in files):
        cause = message(
            "inference.files_missing", "{name} has no tokenizer.json with ONNX or safetensors weights.", name=model.name
        )
        raise DeskhandError("input", cause, message("inference.check_name", "Check the name."))
    config = _settings(files, "config.json")
    prompts = _prompts(model.name, files)
    pooling = _settings(files, "1_Pooling/config.json")
    spec = Spec(
        graph=graphs[0] if graphs else str(manifest_path(model).with_suffix(".onnx")),
        tokenizer=files["tokenizer.json"],
        limit=_token_limit(files, config),
        first_token=pooling.get("pooling_mode_cls_token", "bge-" in model.name.lower()),
        query_prefix=prompts.get("query", ""),
        passage_prefix=prompts.get("passage") or prompts.get("document", ""),
    )
    if not graphs:
        _build_graph(model.name, spec, Path(files["model.safetensors"]), config)
    return msgspec.structs.asdict(spec)


def _settings(files: dict[str, str], name: str) -> dict[str, Any]:
    if name not in files:
        return {}
    return dict(json.loads(Path(files[name]).read_bytes()))


def _prompts(name: str, files: dict[str, str]) -> dict[str, str]:
    prompts: dict[str, str] = _settings(files, "config_sentence_transformers.json").get("prompts") or {}
    if not any(prompts.values()) and "e5" in Path(name).name.lower().split("-"):
        return {"query": "query: ", "passage": "passage: "}  # E5 was trained with these and does not declare them
    return prompts


def _token_limit(files: dict[str, str], config: dict[str, Any]) -> int:
    if declared := _settings(files, "sentence_bert_config.json").get("max_seq_length"):
        return min(int(declared), MAX_TOKENS)
    is_classifier = any(name.endswith("Classification") for name in config.get("architectures", ()))
    return MAX_TOKENS if is_classifier else USUAL_EMBEDDER_TOKENS


def _build_graph(name: str, spec: Spec, weights: Path, config: dict[str, Any]) -> None:
    from deskhand.inference.encoders.bert import MODEL_TYPES, Bert
    from deskhand.inference.encoders.bert_graph import save_graph

    if config.get("model_type") not in MODEL_TYPES or not config.get("hidden_act", "gelu").startswith("gelu"):
        raise DeskhandError(
            "input",
            message("inference.not_bert", "{name} is not a BERT-family model.", name=name),
            message("inference.choose_onnx_repository", "Choose a repository with an ONNX file."),
        )
    bert = Bert(weights, config)
    partial = Path(spec.graph).with_suffix(".partial")
    save_graph(bert, partial)
    partial.replace(spec.graph)

    encoder = Encoder(spec)
    ids = encoder.encode(_PROBE)
    actual = encoder.run(ids)
    expected = bert.reference(np.array(ids), np.zeros(len(ids), int))
    if bert.classifier:
        agrees = np.abs(actual - expected).max() < MAX_SCORE_ERROR
    else:
        agrees = unit(actual.mean(0)) @ unit(expected.mean(0)) > MIN_AGREEMENT
    if not agrees:
        raise DeskhandError(
            "input",
            message("inference.inaccurate", "{name} loses too much accuracy as int8.", name=name),
            message("inference.choose_onnx_model", "Choose one with an ONNX file."),
        )
