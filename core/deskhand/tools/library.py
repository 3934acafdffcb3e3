"""Searching and reading the library."""

import contextlib
from collections.abc import Sequence
from pathlib import PurePath

from deskhand.common.messages import lines, message
from deskhand.common.paths import files_at, is_remote
from deskhand.library.library import Library
from deskhand.library.rows import Found
from deskhand.middleware.base import Result, ToolUse
from deskhand.middleware.local_only import LocalOnly
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError, Message
from deskhand.protocol.library import Hit, Method
from deskhand.protocol.records import Arguments
from deskhand.protocol.tools import WITHIN_CHAT
from deskhand.run.context import RunContext
from deskhand.system.schemas import parameters
from deskhand.system.text import estimate_tokens
from deskhand.tools.tool import Tool, summary_only

TOP = 8
MAX_LISTED = 2000
MAX_SUGGESTED = 30
MAX_PASSAGES = 100_000
LABEL_TOKENS = 20  # for a passage's number and file name


class LibraryTools:
    def __init__(self, library: Library, models: Models, local_only: LocalOnly) -> None:
        self._library = library
        self._models = models
        self._local_only = local_only
        self.search = Tool(
            name="search_library",
            description=message("tool.search_library", "Search the user's documents for numbered passages."),
            schema=parameters("query", query=""),
            access=WITHIN_CHAT,
            run=self._search,
            preview=summary_only(_search_summary),
        )
        self.read = Tool(
            name="read_document",
            description=message(
                "tool.read_document", "Read one of the user's documents in order. Without a file, list them."
            ),
            schema=parameters(file="its name", page={"type": "integer"}, start={"type": "integer", "minimum": 1}),
            access=WITHIN_CHAT,
            run=self._read,
            preview=summary_only(_read_summary),
        )

    async def method(self, context: RunContext, *, hyde: bool | None = False) -> Method:
        """How to search. A query from a chat with local-only content must not reach a cloud embedder or reranker."""
        on_servers = set()
        for key in context.collections:
            options = (await self._library.collections.get(key)).options
            on_servers |= {name for name in (options.embedder, options.reranker) if name and is_remote(name)}
        if on_servers and await self._local_only.holds(context) and not await self._are_local(on_servers):
            return Method(vectors=False, rerank=False, hyde=False)
        return Method(hyde=hyde)

    async def files(self, context: RunContext) -> list[str]:
        """The documents that a run may know of."""
        paths = await self._in_scope(context)
        if not context.access.leaves:
            return paths
        areas = await self._local_only.areas()
        return [path for path in paths if not areas.cover(path)]

    async def _in_scope(self, context: RunContext) -> list[str]:
        paths = await self._library.searchable_paths(context.collections)
        return paths if context.limited_to is None else files_at(context.limited_to, paths)

    async def _are_local(self, models: set[str]) -> bool:
        with contextlib.suppress(DeskhandError):  # a model that cannot be asked does not count as local
            return all([await self._models.is_local(name) for name in models])
        return False

    async def _search(self, use: ToolUse) -> Result:
        context = use.context
        query = use.arguments["query"]
        method = await self.method(context)
        within = None if context.limited_to is None else await self._in_scope(context)
        found = await self._library.search(context.collections, query, TOP, method, within=within)
        if await self._library.read_scans_first(context.collections, query, found):
            found = await self._library.search(context.collections, query, TOP, method, within=within)
        if not found.hits:
            return Result.success(message("tool.no_match", "Nothing matches."))
        return Result(hits=_one_page(found.hits, context), untrusted=False)

    async def _read(self, use: ToolUse) -> Result:
        paths = await self.files(use.context)
        name = use.arguments.get("file", "").strip()
        if not name:
            listed = tuple(paths[:MAX_LISTED])
            return Result("\n".join([f"{len(paths):,} documents:", *listed]), sources=listed)
        matches = matching(paths, name)
        if not matches:
            return _suggesting(
                message("tool.no_document", "No document is named “{name}”. There are:", name=name), paths
            )
        if len(matches) > 1:
            return _suggesting(message("tool.which_document", "Which of these?"), matches)

        await self._library.read_scans_first(use.context.collections, "", Found([], named=tuple(matches)))
        hits, _ = await self._library.passages(use.context.collections, matches, MAX_PASSAGES)
        first = _first_wanted(hits, use.arguments)
        part = _one_page(hits[first:], use.context)
        if not part:
            return Result.failure(
                message(
                    "tool.document_ends", "The document ends before that: it has {count} passages.", count=len(hits)
                )
            )
        end = first + len(part)
        more = f"To go on, call again with start {end + 1}." if end < len(hits) else "That is the end."
        return Result(f"Passages {first + 1} to {end} of {len(hits)}. {more}", hits=part, untrusted=False)


def matching(paths: Sequence[str], name: str) -> list[str]:
    """By the whole path, its end, the name without its type, or any part: the first of these that fits anything."""
    wanted = _comparable(name)
    comparable = {path: _comparable(path) for path in paths}
    return (
        [path for path, text in comparable.items() if text == wanted or text.endswith(f"/{wanted}")]
        or [path for path, text in comparable.items() if PurePath(text).stem == wanted]
        or [path for path, text in comparable.items() if wanted in PurePath(text).name]
    )


def _comparable(path: str) -> str:
    return path.replace("\\", "/").casefold()


def _search_summary(arguments: Arguments) -> Message:
    return message("tool.search_library.summary", "Search the library for “{query}”", query=arguments["query"])


def _read_summary(arguments: Arguments) -> Message:
    if not any(arguments.values()):
        return message("tool.read_document.list", "List the library's documents")
    return message("tool.read_document.summary", "Read the library: {file}", file=arguments.get("file", ""))


def _suggesting(reason: Message, paths: Sequence[str]) -> Result:
    suggested = tuple(paths[:MAX_SUGGESTED])
    return Result.failure(lines([reason, *suggested]), untrusted=True, sources=suggested)


def _first_wanted(hits: Sequence[Hit], arguments: Arguments) -> int:
    """The position of the passage to begin with."""
    if "start" in arguments:
        return int(arguments["start"]) - 1
    for position, hit in enumerate(hits):
        if (hit.page or 1) >= arguments.get("page", 1):
            return position
    return len(hits)


def _one_page(hits: Sequence[Hit], context: RunContext) -> tuple[Hit, ...]:
    """As many of the first hits as the model reads at a time, and at least one."""
    used = 0.0
    for count, hit in enumerate(hits):
        used += estimate_tokens(hit.text) + LABEL_TOKENS
        if count and used > context.page_tokens:
            return tuple(hits[:count])
    return tuple(hits)
