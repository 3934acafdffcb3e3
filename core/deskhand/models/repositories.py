"""The GGUF files of any repository, as a catalog entry."""

import io
import re
from pathlib import PurePosixPath

from deskhand.common.messages import message
from deskhand.models import catalog, gguf
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.model_store import CatalogModel, Hardware, ModelFile
from deskhand.system import downloads

HEADER_BYTES = 1 << 20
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
    files = _model_files(sizes)
    if not files:
        cause = message("model.no_gguf", "{repository} has no GGUF file.", repository=repository)
        advice = message("model.look_for_gguf", "Look for a repository whose name ends in -GGUF.")
        raise DeskhandError("input", cause, advice)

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
    header = await downloads.beginning(repository, files[0].name, source, HEADER_BYTES)
    return catalog.judged(model, gguf.read(io.BytesIO(header), 0, files[0].name), machine, context)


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
