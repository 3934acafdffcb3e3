"""GGUF files that Ollama or LM Studio already hold, and the vision projector that goes with a model."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from deskhand.models import gguf
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.model_store import FoundModel

# In the names of architectures that do not chat: encoders, and drafts that run only beside another model.
_OTHER_ARCHITECTURES = ("bert", "clip", "embed", "eagle3", "dflash", "-assistant")
_OLLAMA_STORES = ("~/.ollama/models", "/usr/share/ollama/.ollama/models")
_LM_STUDIO_FOLDERS = ("~/.lmstudio/models", "~/.cache/lm-studio/models")


class _OllamaModel(Value):
    name: str
    path: str
    projector: str


def found() -> list[FoundModel]:
    programs = dict.fromkeys(_ollama_files(), "Ollama") | dict.fromkeys(_lm_studio_files(), "LM Studio")
    models = []
    for path, program in programs.items():
        with contextlib.suppress(DeskhandError, OSError):
            shape = gguf.read_file(path)
            if is_chat_model(shape):
                models.append(FoundModel(name_of(path), path, program, shape.weights))
    return models


def is_chat_model(shape: gguf.Shape) -> bool:
    return not any(word in shape.architecture for word in _OTHER_ARCHITECTURES)


def name_of(path: str) -> str:
    if model := _ollama_model_of(path):
        return model.name
    return Path(path).name.removesuffix(".gguf")


def projector_of(path: str, shape: gguf.Shape) -> str:
    """One beside the model counts if it has the model's width, and its name or a folder to themselves."""
    if model := _ollama_model_of(path):
        return model.projector
    if not path.endswith(".gguf"):
        return ""
    family = Path(path).name.casefold().split("-")[0]
    beside = {file: file.name.casefold() for file in sorted(Path(path).parent.glob("*.gguf"))}
    has_own_folder = all("mmproj" in name or name.startswith(family) for name in beside.values())
    for file, name in beside.items():
        if "mmproj" in name and (has_own_folder or family in name):
            with contextlib.suppress(DeskhandError, OSError):
                if gguf.read_file(str(file)).width == shape.width:
                    return str(file)
    return ""


def _ollama_files() -> Iterator[str]:
    for store in (os.environ.get("OLLAMA_MODELS"), *_OLLAMA_STORES):
        if store:
            yield from (model.path for model in _ollama_models(Path(store).expanduser()))


def _lm_studio_files() -> Iterator[str]:
    for folder in _LM_STUDIO_FOLDERS:
        for file in sorted(Path(folder).expanduser().glob("*/*/*.gguf")):
            if gguf.parts(str(file))[0] == str(file):
                yield str(file)


def _ollama_model_of(path: str) -> _OllamaModel | None:
    """If the file is a blob in Ollama's store."""
    if Path(path).name.startswith("sha256-"):
        for model in _ollama_models(Path(path).parent.parent):
            if model.path == path:
                return model
    return None


def _ollama_models(store: Path) -> list[_OllamaModel]:
    models = []
    with contextlib.suppress(OSError):
        for manifest in sorted(store.glob("manifests/*/*/*/*")):
            with contextlib.suppress(OSError, ValueError, KeyError, TypeError):  # not a model's manifest
                models.append(_read_manifest(store, manifest))
    return models


def _read_manifest(store: Path, manifest: Path) -> _OllamaModel:
    blobs = {}
    for layer in json.loads(manifest.read_bytes())["layers"]:
        kind = layer["mediaType"].rpartition(".")[2]
        blobs[kind] = str(store / "blobs" / layer["digest"].replace(":", "-"))
    name = f"{manifest.parent.name}:{manifest.name}".removesuffix(":latest")
    return _OllamaModel(name, path=blobs["model"], projector=blobs.get("projector", ""))
