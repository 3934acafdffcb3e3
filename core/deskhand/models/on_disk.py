"""GGUF files that Ollama or LM Studio already hold, and the vision projector that goes with a model."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from deskhand.models import gguf
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import FoundModel

_ENCODERS = ("bert", "clip", "embed")  # in an architecture's name


def found() -> list[FoundModel]:
    stores = filter(None, (os.environ.get("OLLAMA_MODELS"), "~/.ollama/models", "/usr/share/ollama/.ollama/models"))
    files = {layers["model"]: "Ollama" for store in stores for _, layers in _manifests(Path(store).expanduser())}
    for folder in ("~/.lmstudio/models", "~/.cache/lm-studio/models"):
        paths = map(str, sorted(Path(folder).expanduser().glob("*/*/*.gguf")))
        files |= {path: "LM Studio" for path in paths if gguf.parts(path)[0] == path}
    models = []
    for path, program in files.items():
        with contextlib.suppress(DeskhandError, OSError):
            if is_chat_model(shape := gguf.read_file(path)):
                models.append(FoundModel(name_of(path), path, program, shape.weights))
    return models


def is_chat_model(shape: gguf.Shape) -> bool:
    return not any(word in shape.architecture for word in _ENCODERS)


def name_of(path: str) -> str:
    return next((name for name, _ in _owners(path)), Path(path).name.removesuffix(".gguf"))


def projector_of(path: str, shape: gguf.Shape) -> str:
    """One beside the model counts if it has the model's width, and its name or a folder to themselves."""
    if own := next((layers.get("projector") for _, layers in _owners(path)), None):
        return own
    family = Path(path).name.casefold().split("-")[0]
    beside = list(Path(path).parent.glob("*.gguf")) if path.endswith(".gguf") else []
    alone = all("mmproj" in name or name.startswith(family) for name in (file.name.casefold() for file in beside))
    for file in sorted(beside):
        with contextlib.suppress(DeskhandError, OSError):
            named = "mmproj" in file.name.casefold() and (alone or family in file.name.casefold())
            if named and gguf.read_file(str(file)).width == shape.width:
                return str(file)
    return ""


def _owners(path: str) -> Iterator[tuple[str, dict[str, str]]]:
    if Path(path).name.startswith("sha256-"):
        yield from (one for one in _manifests(Path(path).parent.parent) if one[1]["model"] == path)


def _manifests(store: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each of Ollama's models, with the path of each of its layers by kind."""
    with contextlib.suppress(OSError):
        for manifest in sorted(store.glob("manifests/*/*/*/*")):
            with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
                listed = json.loads(manifest.read_bytes())["layers"]
                layers = {
                    one["mediaType"].rpartition(".")[2]: str(store / "blobs" / one["digest"].replace(":", "-"))
                    for one in listed
                }
                if "model" in layers:
                    yield f"{manifest.parent.name}:{manifest.name}".removesuffix(":latest"), layers
