"""The commands index, search, remove and collections."""

import argparse
import asyncio
import os
from collections import deque
from collections.abc import Sequence

from deskhand.common.paths import is_within
from deskhand.engine import Engine
from deskhand.protocol import library
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.library import CollectionStatus, FileInfo, Hit
from deskhand_desktop.cli.arguments import Commands, add_command, read_text
from deskhand_desktop.cli.output import ProgressLine, hit_json, report_damage, say, show, show_hits, show_json
from deskhand_desktop.wording import count

QUERIES_AT_ONCE = 3


def add_commands(commands: Commands) -> None:
    command = add_command(commands, "index", index, "Add files or folders to a collection.", collection=True)
    command.add_argument("paths", nargs="+", metavar="PATH")
    command.add_argument("--embedder", metavar="MODEL", help="a hub repository, a folder, or PROVIDER:MODEL")
    command.add_argument("--keywords-only", action="store_true", help="skip vectors and OCR")
    command.add_argument("--retry", action="store_true", help="try again the files that could not be read")
    command.add_argument("--allow-cloud", action="store_true", help="confirm that a cloud embedder gets the text")

    command = add_command(commands, "search", search, "Find the best passages.", collection=True, json=True)
    queries = command.add_mutually_exclusive_group(required=True)
    queries.add_argument("query", nargs="?", metavar="QUERY")
    queries.add_argument("--batch", metavar="FILE", help="one query a line (- for standard input); prints JSON lines")
    command.add_argument("--top", type=int, default=10, metavar="K")

    command = add_command(commands, "remove", remove, "Erase files or folders from the index.", collection=True)
    command.add_argument("paths", nargs="+", metavar="PATH")

    add_command(commands, "collections", list_collections, "List the collections.", json=True)


async def index(engine: Engine, arguments: argparse.Namespace) -> int:
    paths = await _usable_paths(engine, arguments.paths)
    if not paths:
        return 1
    engine.subscribe(ProgressLine().follow_indexing)
    report_damage(engine)
    add = library.AddPaths(paths, arguments.collection, embedder=arguments.embedder, confirmed=arguments.allow_cloud)
    try:
        await engine.call(add)
    except DeskhandError as error:
        if error.problem.kind == "consent":
            raise DeskhandError("consent", error.problem.cause, "Add --allow-cloud to confirm.") from error
        raise
    status = await engine.call(
        library.FinishIndexing(
            arguments.collection, keywords_only=arguments.keywords_only, retry_failed=arguments.retry
        )
    )
    files = _files_under(paths, await engine.call(library.ListFiles(arguments.collection)))
    _report_indexing(status, files)
    return 0 if any(file.passages for file in files) else 1


async def _usable_paths(engine: Engine, paths: Sequence[str]) -> tuple[str, ...]:
    """The paths as the library writes them. Those that it refuses are reported and left out."""
    usable: list[str] = []
    for path in paths:
        try:
            usable += await engine.call(library.CheckPaths((path,)))
        except DeskhandError as error:
            say(f"Not read: {error}")
    return tuple(usable)


def _files_under(paths: Sequence[str], files: Sequence[FileInfo]) -> list[FileInfo]:
    named = set(paths)
    folders = [path for path in paths if os.path.isdir(path)]

    def is_wanted(file: FileInfo) -> bool:
        return file.path in named or any(is_within(file.path, folder) for folder in folders)

    return [file for file in files if is_wanted(file)]


def _report_indexing(status: CollectionStatus, files: Sequence[FileInfo]) -> None:
    unread = [file for file in files if not file.passages]
    for file in unread:
        say(f"Not read: {file.path}: {_why_unread(file)}")
    if problem := status.progress.problem:
        say(f"Keyword search works, but indexing is not complete. {problem}")
    if not files:
        say("There are no files to read there. Hidden files, key files and dependency folders are skipped.")
    passages = count(sum(file.passages for file in files), "passage")
    read = count(len(files) - len(unread), "file")
    show(f"{read} and {passages} in “{status.collection.name}”; {len(unread)} not read.")


def _why_unread(file: FileInfo) -> Text:
    if file.reason:
        return file.reason
    return "it needs OCR" if file.state == "scanning" else file.state


async def search(engine: Engine, arguments: argparse.Namespace) -> int:
    report_damage(engine)
    if unread := await engine.call(library.CatchUp((arguments.collection,))):
        say(f"Not searched, because they have not been read yet: {count(unread, 'file')}.")
    if arguments.batch:
        await _search_batch(engine, arguments)
        return 0
    hits = await _find(engine, arguments.query, arguments)
    if arguments.json:
        show_json([hit_json(hit) for hit in hits])
    else:
        show_hits(hits)
    if not hits:
        say("Nothing matches. `deskhand collections` shows what is indexed.")
    return 0


async def _search_batch(engine: Engine, arguments: argparse.Namespace) -> None:
    """Runs a few queries at once, and prints their hits in the order of the queries."""
    waiting = deque(_read_lines(arguments.batch))
    running: deque[asyncio.Task[tuple[Hit, ...]]] = deque()
    try:
        while waiting or running:
            while waiting and len(running) < QUERIES_AT_ONCE:
                running.append(asyncio.create_task(_find(engine, waiting.popleft(), arguments)))
            hits = await running.popleft()
            show_json([hit_json(hit) for hit in hits])
    finally:
        await asyncio.gather(*running, return_exceptions=True)


async def _find(engine: Engine, query: str, arguments: argparse.Namespace) -> tuple[Hit, ...]:
    return await engine.call(library.Search(query, (arguments.collection,), top=arguments.top))


def _read_lines(file: str) -> list[str]:
    text = read_text(file)
    return text.removesuffix("\n").split("\n") if text else []


async def remove(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(library.RemovePaths(tuple(arguments.paths), arguments.collection))
    show("Erased from the index. The files themselves were not touched.")
    return 0


async def list_collections(engine: Engine, arguments: argparse.Namespace) -> int:
    statuses = await engine.call(library.ListCollections())
    if arguments.json:
        show_json([_collection_json(status) for status in statuses])
    else:
        for status in statuses:
            show(f"{status.collection.name}: {count(status.files, 'file')}, {count(status.passages, 'passage')}")
            for root in status.collection.roots:
                is_missing = any(is_within(root, folder) for folder in status.missing)
                show(f"    {root} (missing)" if is_missing else f"    {root}")
    return 0


def _collection_json(status: CollectionStatus) -> dict[str, object]:
    return {
        "name": status.collection.name,
        "folders": status.collection.roots,
        "missing": status.missing,
        "files": status.files,
        "failed": status.failed,
        "passages": status.passages,
        "embedder": status.embedder,
    }
