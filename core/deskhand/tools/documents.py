"""Searching and reading the library."""

import contextlib
from collections.abc import Sequence
from pathlib import PurePath

from deskhand.inference.encoders.access import is_remote
from deskhand.library.library import Library
from deskhand.middleware.base import Result
from deskhand.middleware.guards import Guards
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Hit, Method
from deskhand.system.schemas import parameters
from deskhand.system.text import estimate_tokens
from deskhand.tools.tool import Tool, Use, Workspace, says

TOP, MAX_LISTED, MAX_PASSAGES = 8, 2000, 100_000


class Documents:
    def __init__(self, library: Library, models: Models, guards: Guards) -> None:
        self._library, self._models, self._guards = library, models, guards
        self.tools = (
            Tool(
                "search_library",
                "Search the user's documents for numbered passages.",
                parameters("query", query=""),
                self._search,
                says("Search the library for “{query}”"),
                confined=True,
            ),
            Tool(
                "read_document",
                "Read one of the user's documents in order. Without a file, list them.",
                parameters(file="its name", page={"type": "integer"}, start={"type": "integer", "minimum": 1}),
                self._read,
                says("Read the library: {file}", "List the library's documents"),
                confined=True,
            ),
        )

    async def method(self, place: Workspace, hyde: bool | None = False) -> Method:
        """A query from a chat with local-only content must not reach a cloud embedder or reranker."""
        collections = [await self._library.collections.get(key) for key in place.collections]
        names = {name for one in collections for name in (one.options.embedder, one.options.reranker) if name}
        if any(map(is_remote, names)) and await self._guards.local_only.holds(place):
            with contextlib.suppress(DeskhandError):
                if all([await self._models.is_local(name) for name in names if is_remote(name)]):
                    return Method(hyde=hyde)
            return Method(vectors=False, rerank=False, hyde=False)
        return Method(hyde=hyde)

    async def files(self, place: Workspace) -> list[str]:
        shelves = await self._library.filled(place.collections)
        paths = dict.fromkeys([file.path for shelf in shelves for file in await shelf.catalog.files() if file.passages])
        areas = await self._guards.local_only.areas()
        return [path for path in paths if not (place.exposed and areas.cover(path))]

    async def _search(self, use: Use) -> Result:
        place = use.scope
        found = await self._library.search(place.collections, use.arguments["query"], TOP, await self.method(place))
        return Result("" if found.hits else "Nothing matches.", untrusted=False, hits=_fitting(found.hits, place))

    async def _read(self, use: Use) -> Result:
        paths = await self.files(use.scope)
        if not (name := use.arguments.get("file", "").strip()):
            return _listing(f"{len(paths):,} documents:", paths)
        if len(found := matching(paths, name)) != 1:
            return _listing(
                "Which of these?" if found else f"No document is named “{name}”. There are:", found or paths, False
            )
        hits, _ = await self._library.passages(use.scope.collections, found, MAX_PASSAGES)
        on_page = (at for at, hit in enumerate(hits) if (hit.page or 1) >= use.arguments.get("page", 1))
        first = int(use.arguments["start"]) - 1 if "start" in use.arguments else next(on_page, len(hits))
        if not (part := _fitting(hits[first:], use.scope)):
            return Result(f"The document ends before that: it has {len(hits)} passages.", ok=False, untrusted=False)
        end = first + len(part)
        more = f"To go on, call again with start {end + 1}." if end < len(hits) else "That is the end."
        return Result(f"Passages {first + 1} to {end} of {len(hits)}. {more}", untrusted=False, hits=part)


def matching(paths: Sequence[str], name: str) -> list[str]:
    """By the whole path, its end, the name without its type, or any part: the first of these that fits anything."""
    wanted, plain = name.replace("\\", "/").casefold(), {path: path.replace("\\", "/").casefold() for path in paths}
    return (
        [path for path, text in plain.items() if text == wanted or text.endswith(f"/{wanted}")]
        or [path for path, text in plain.items() if PurePath(text).stem == wanted]
        or [path for path, text in plain.items() if wanted in PurePath(text).name]
    )


def _listing(title: str, paths: Sequence[str], ok: bool = True) -> Result:
    shown = tuple(paths[: MAX_LISTED if ok else 30])
    return Result("\n".join([title, *shown]), ok, sources=shown)


def _fitting(hits: Sequence[Hit], place: Workspace) -> tuple[Hit, ...]:
    used = 0.0
    for count, hit in enumerate(hits):
        if (used := used + estimate_tokens(hit.text) + 20) > place.page_tokens and count:
            return tuple(hits[:count])
    return tuple(hits)
