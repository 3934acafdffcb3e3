"""index, search, remove and collections."""

import argparse
import asyncio
import os
from collections import deque

from deskhand.common.paths import is_within
from deskhand.engine import Engine
from deskhand.protocol import library
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Hit
from deskhand_desktop.cli.output import (
    Commands,
    ProgressLine,
    add_command,
    hit_json,
    read_text,
    say,
    show,
    show_hits,
    show_json,
)
from deskhand_desktop.wording import count

QUERIES_AT_ONCE = 3


def add_commands(commands: Commands) -> None:
    command = add_command(commands, "index", index, "Add files or folders to a collection.", "collection")
    command.add_argument("paths", nargs="+", metavar="PATH")
    command.add_argument("--embedder", metavar="MODEL", help="a hub repository, a folder, or PROVIDER:MODEL")
    command.add_argument("--keywords-only", action="store_true", help="skip vectors and OCR")
    command.add_argument("--retry", action="store_true", help="try again the files that could not be read")
    command.add_argument("--allow-cloud", action="store_true", help="confirm that a cloud embedder gets the text")

    command = add_command(commands, "search", search, "Find the best passages.", "collection", "json")
    queries = command.add_mutually_exclusive_group(required=True)
    queries.add_argument("query", nargs="?", metavar="QUERY")
    queries.add_argument("--batch", metavar="FILE", help="one query a line (- for standard input); prints JSON lines")
    command.add_argument("--top", type=int, default=10, metavar="K")

    command = add_command(commands, "remove", remove, "Erase files or folders from the index.", "collection")
    command.add_argument("paths", nargs="+", metavar="PATH")

    add_command(commands, "collections", collections, "List the collections.", "json")


async def index(engine: Engine, arguments: argparse.Namespace) -> int:
    usable: list[str] = []
    for path in arguments.paths:
        try:
            usable += await engine.call(library.CheckPaths((path,)))
        except DeskhandError as error:
            say(f"Not read: {error}")
    if not usable:
        return 1
    engine.subscribe(ProgressLine())
    try:
        await engine.call(
            library.AddPaths(tuple(usable), arguments.collection, arguments.embedder, arguments.allow_cloud)
        )
    except DeskhandError as error:
        if error.problem.kind == "consent":
            raise DeskhandError("consent", error.problem.cause, "Add --allow-cloud to confirm.") from error
        raise
    status = await engine.call(library.FinishIndexing(arguments.collection, arguments.keywords_only, arguments.retry))
    files = await engine.call(library.ListFiles(arguments.collection))
    given = set(usable)
    folders = [path for path in usable if os.path.isdir(path)]
    files = tuple(file for file in files if file.path in given or any(is_within(file.path, root) for root in folders))
    unread = [file for file in files if not file.passages]
    for file in unread:
        say(f"Not read: {file.path}: {file.reason or ('it needs OCR' if file.state == 'scanning' else file.state)}")
    if problem := status.progress.problem:
        say(f"Keyword search works, but indexing is not complete. {problem}")
    if not files:
        say("There are no files to read there. Hidden files, key files and dependency folders are skipped.")
    passages = count(sum(file.passages for file in files), "passage")
    read = count(len(files) - len(unread), "file")
    show(f"{read} and {passages} in “{status.collection.name}”; {len(unread)} not read.")
    return 0 if len(unread) < len(files) else 1


async def search(engine: Engine, arguments: argparse.Namespace) -> int:
    def start(query: str) -> asyncio.Future[tuple[Hit, ...]]:
        return asyncio.ensure_future(engine.call(library.Search(query, (arguments.collection,), arguments.top)))

    queries = _lines(arguments.batch) if arguments.batch else []
    await engine.call(library.CatchUp((arguments.collection,)))
    if arguments.batch:
        waiting, running = deque(queries), deque[asyncio.Future[tuple[Hit, ...]]]()
        try:
            while waiting or running:
                while waiting and len(running) < QUERIES_AT_ONCE:
                    running.append(start(waiting.popleft()))
                show_json([hit_json(hit) for hit in await running.popleft()])
        finally:
            await asyncio.gather(*running, return_exceptions=True)
        return 0
    hits = await start(arguments.query)
    if arguments.json:
        show_json([hit_json(hit) for hit in hits])
    else:
        show_hits(hits)
    if not hits:
        say("Nothing matches. `deskhand collections` shows what is indexed.")
    return 0


def _lines(file: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if (text := read_text(file)) else []


async def remove(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(library.RemovePaths(tuple(arguments.paths), arguments.collection))
    show("Erased from the index. The files themselves were not touched.")
    return 0


async def collections(engine: Engine, arguments: argparse.Namespace) -> int:
    found = await engine.call(library.ListCollections())
    if arguments.json:
        fields = ("files", "failed", "passages", "embedder")
        show_json(
            [
                {"name": status.collection.name, "folders": status.collection.roots}
                | {name: getattr(status, name) for name in fields}
                for status in found
            ]
        )
    else:
        for status in found:
            show(f"{status.collection.name}: {count(status.files, 'file')}, {count(status.passages, 'passage')}")
            show("".join(f"    {root}\n" for root in status.collection.roots), end="")
    return 0
