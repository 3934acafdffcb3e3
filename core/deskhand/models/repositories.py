"""The GGUF files of any repository, as a catalog entry."""

import io
import re
import struct
from pathlib import PurePosixPath

from deskhand.common.messages import message
from deskhand.models import catalog, gguf, on_disk
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.model_store import CatalogModel, Hardware, ModelFile
from deskhand.system import downloads

HEADER_BYTES = 1 << 20
MAX_HEADERS = 6  # that are read to find a model among the other files
# In the names of files that lie beside a model: drafts, adapters and vocabularies.
_COMPANION = re.compile(r"(?<![a-z])(?:mtp|dflash|dspark|eagle3|draft|lora|adapter|vocab)(?![a-z])", re.IGNORECASE)
_TYPE_KEY = b"general.type" + struct.pack("<I", 8)  # 8: a text follows
_MODEL_TYPE = _TYPE_KEY + struct.pack("<Q", len("model")) + b"model"
_TENSOR_COUNT = slice(8, 16)
_QUANTISATION = re.compile(r"(?:UD-)?(?:I?Q\d\w*?|B?F16|F32|MXFP4)(?=[-.]|$)", re.IGNORECASE)
_SITE = r"(?:https?://)?[\w-]+(?:\.[\w-]+)+/(?:models/)?"
_REPOSITORY = re.compile(rf"(?:{_SITE})?(?P<name>[\w.-]+/[\w.-]+)(?:/.*)?")


def name_of(text: str) -> str:
    """As people paste it: a name, or the address of its page."""
    found = _REPOSITORY.fullmatch(text.strip())
    if not found or ".." in found["name"]:
        cause = message("model.not_a_repository", "“{text}” is not a repository.", text=text)
        raise DeskhandError("input", cause, message("model.write_repository", "Write it as owner/name."))
    return found["name"]


async def inspect(repository: str, source: str, machine: Hardware, context: int) -> CatalogModel:
    listing = await downloads.listing(repository, source)
    sizes = {name: size for name, size in listing.items() if name.endswith(".gguf")}
    files = _without_companions(_model_files(sizes), repository)
    if not files:
        cause = message("model.no_gguf", "{repository} has no GGUF file.", repository=repository)
        advice = message("model.look_for_gguf", "Look for a repository whose name ends in -GGUF.")
        raise DeskhandError("input", cause, advice)

    files, shape = await _from_first_model(files, repository, source)
    projector = _projector(sizes)
    model = CatalogModel(
        name=repository.partition("/")[2],
        job="vision" if projector else "chat",
        repository=repository,
        licence="",
        summary="",
        files=tuple(files),
        projector=projector,
    )
    return catalog.judged(model, shape, machine, context)


async def _from_first_model(files: list[ModelFile], repository: str, source: str) -> tuple[list[ModelFile], gguf.Shape]:
    """The files from the first whose header is a chat model's, and its shape. Other kinds of file are smaller."""
    for index, file in enumerate(files[:MAX_HEADERS]):
        header = await downloads.beginning(repository, file.name, source, HEADER_BYTES)
        if _holds_weights(header, file.name):
            shape = gguf.read(io.BytesIO(header), 0, file.name)
            if on_disk.is_chat_model(shape):
                return files[index:], shape
    cause = message("model.no_chat_gguf", "No GGUF file of {repository} is a chat model.", repository=repository)
    advice = message("model.other_ggufs", "Adapters, drafts, embedders and vocabularies cannot answer by themselves.")
    raise DeskhandError("input", cause, advice)


def _holds_weights(header: bytes, name: str) -> bool:
    """False for an adapter or an importance matrix, which declare their type, and for a vocabulary."""
    if _TYPE_KEY in header and _MODEL_TYPE not in header:
        return False
    is_split = len(gguf.parts(name)) > 1  # its first part may hold only the header
    return is_split or any(header[_TENSOR_COUNT])


def _without_companions(files: list[ModelFile], repository: str) -> list[ModelFile]:
    """By their names. If that leaves none, the names say something about the model itself, and all are kept."""
    return [file for file in files if not _is_companion(file.name, repository)] or files


def _is_companion(name: str, repository: str) -> bool:
    if "imatrix" in name.lower() and not _QUANTISATION.search(name):
        return True  # with a quantisation, it is a model that was made with one
    # Where the repository has such a word too, it marks a companion only at the start of a name.
    words = {word.lower() for word in _COMPANION.findall(name)}
    own_words = {word.lower() for word in _COMPANION.findall(repository)}
    return bool(words - own_words or _COMPANION.match(name))


def _model_files(sizes: dict[str, int]) -> list[ModelFile]:
    """Smallest first. A model in several parts counts as its first."""
    files = []
    for name in sizes:
        parts = gguf.parts(name)
        if name == parts[0] and not _is_projector(name):
            files.append(_file(name, sum(sizes.get(part, 0) for part in parts)))
    return sorted(files, key=lambda file: file.bytes)


def _projector(sizes: dict[str, int]) -> ModelFile | None:
    """The smallest one of 16 bits, or else the smallest."""
    projectors = [name for name in sizes if _is_projector(name)]
    if not projectors:
        return None
    name = min(projectors, key=lambda name: ("16" not in name, sizes[name]))
    return _file(name, sizes[name])


def _is_projector(name: str) -> bool:
    return "mmproj" in name.lower()


def _file(name: str, size: int) -> ModelFile:
    path = PurePosixPath(name)
    labels = _QUANTISATION.findall(path.name)
    return ModelFile(name, label=labels[-1] if labels else path.stem, bytes=size)
