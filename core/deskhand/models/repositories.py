"""The GGUF files of any repository, as a catalog entry."""

import io
import re
from pathlib import PurePosixPath

from deskhand.models import catalog, gguf
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import CatalogModel, Hardware, ModelFile
from deskhand.system import downloads

HEADER_BYTES = 1 << 20
_QUANTISATION = re.compile(r"(?:UD-)?(?:I?Q\d\w*?|B?F16|F32|MXFP4)(?=[-.]|$)", re.IGNORECASE)


def name_of(text: str) -> str:
    """As people paste it: a name, or the address of its page."""
    found = re.fullmatch(r"(?:(?:https?://)?[\w-]+(?:\.[\w-]+)+/(?:models/)?)?([\w.-]+/[\w.-]+)(?:/.*)?", text.strip())
    if not found or ".." in found[1]:
        raise DeskhandError("input", f"“{text}” is not a repository.", "Write it as owner/name.")
    return found[1]


async def inspect(repository: str, source: str, machine: Hardware, context: int) -> CatalogModel:
    sizes = {
        name: size for name, size in (await downloads.listing(repository, source)).items() if name.endswith(".gguf")
    }
    projectors = sorted(
        (name for name in sizes if "mmproj" in name.lower()), key=lambda name: ("16" not in name, sizes[name])
    )
    firsts = [name for name in sizes if name not in projectors and gguf.parts(name)[0] == name]
    if not firsts:
        raise DeskhandError(
            "input", f"{repository} has no GGUF file.", "Look for a repository whose name ends in -GGUF."
        )
    files = sorted(
        (_file(name, sum(sizes.get(part, 0) for part in gguf.parts(name))) for name in firsts),
        key=lambda one: one.bytes,
    )
    start = await downloads.beginning(repository, files[0].name, source, HEADER_BYTES)
    projector = _file(projectors[0], sizes[projectors[0]]) if projectors else None
    model = CatalogModel(
        repository.partition("/")[2], "vision" if projector else "chat", repository, "", "", tuple(files), projector
    )
    return catalog.judged(model, gguf.read(io.BytesIO(start), 0, files[0].name), machine, context)


def _file(name: str, size: int) -> ModelFile:
    labels = _QUANTISATION.findall(PurePosixPath(name).name)
    return ModelFile(name, labels[-1] if labels else PurePosixPath(name).stem, size)
