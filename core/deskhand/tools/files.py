"""Listing, reading and changing files, within the folders that the user granted."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from deskhand.common.messages import message
from deskhand.common.paths import folded, is_within
from deskhand.common.skipped_names import is_key_file
from deskhand.documents.formats import format_of
from deskhand.documents.reader import DocumentReader
from deskhand.middleware.base import Result, ToolUse
from deskhand.middleware.local_only import WITHHELD, LocalOnly
from deskhand.protocol.base import DeskhandError, Message
from deskhand.protocol.records import Arguments
from deskhand.protocol.tools import Access
from deskhand.store.preferences import Preferences
from deskhand.system.schemas import parameters
from deskhand.tools import changes, text_files
from deskhand.tools.changes import Basis
from deskhand.tools.tool import Preview, Tool, summary_only

MAX_ENTRIES = 5000
_KEY_FOLDERS = {".ssh", ".gnupg", ".aws", ".kube", ".docker"}
_READING = Access(reads="folders", writes="nothing", network="never")
_CHANGING = Access(reads="folders", writes="folders", network="never")


class Files:
    def __init__(self, home: Path, preferences: Preferences, reader: DocumentReader, local_only: LocalOnly) -> None:
        self._home = home
        self._preferences = preferences
        self._reader = reader
        self._local_only = local_only
        self._one_at_a_time = asyncio.Lock()  # changes happen in the order in which they were called
        self.backups = changes.Backups(home / "undo")
        self.tools = (
            Tool(
                name="list_files",
                description=message(
                    "tool.list_files", "List a folder. Without a path, list the folders that you may use."
                ),
                schema=parameters(path=""),
                access=_READING,
                run=self._list,
                preview=summary_only(_list_summary),
            ),
            Tool(
                name="read_file",
                description=message("tool.read_file", "Read a file."),
                schema=parameters("path", path=""),
                access=_READING,
                run=self._read,
                preview=summary_only(_read_summary),
            ),
            Tool(
                name="write_file",
                description=message("tool.write_file", "Create a text file, or replace all of its text."),
                schema=parameters("path", "content", path="", content=""),
                access=_CHANGING,
                run=self._write,
                preview=self._preview_write,
            ),
            Tool(
                name="edit_file",
                description=message("tool.edit_file", "Replace a piece of text that occurs exactly once in a file."),
                schema=parameters("path", "old", "new", path="", old="", new=""),
                access=_CHANGING,
                run=self._write,
                preview=self._preview_write,
            ),
            Tool(
                name="move_file",
                description=message("tool.move_file", "Move or rename a file."),
                schema=parameters("path", "to", path="", to=""),
                access=_CHANGING,
                run=self._move,
                preview=self._preview_move,
            ),
        )

    async def _path(self, use: ToolUse, argument: str = "path") -> Path:
        """The path in an argument, if the tools may touch it."""
        folders = self._preferences.current.folders
        path = _resolved(use.arguments[argument], folders)
        if not _is_granted(path, folders):
            granted = ", ".join(folders) or message("file.no_folders", "none")
            cause = message(
                "file.outside", "{path} is outside the granted folders: {granted}.", path=path, granted=granted
            )
            raise DeskhandError("input", cause)

        spelling = folded(str(path))
        holds_keys = is_key_file(path.name) or _KEY_FOLDERS.intersection(spelling.split(os.sep))
        if holds_keys or is_within(spelling, folded(str(self._home))):
            cause = message(
                "file.keys", "{path} holds keys or Deskhand's own data, which tools never touch.", path=path
            )
            raise DeskhandError("input", cause)

        if use.context.access.leaves and (await self._local_only.areas()).cover(str(path)):
            raise DeskhandError("blocked", WITHHELD)
        return path

    async def _list(self, use: ToolUse) -> Result:
        if not use.arguments.get("path", "").strip():
            return Result("\n".join(self._preferences.current.folders), untrusted=False)
        path = await self._path(use)
        return Result(await asyncio.to_thread(_listing, path), sources=(str(path),))

    async def _read(self, use: ToolUse) -> Result:
        path = await self._path(use)
        if format_of(path).binary and path.is_file():
            text = await self._reader.text(str(path))
        else:
            text = await asyncio.to_thread(text_files.read, path)
        return Result(text, sources=(str(path),))

    async def _preview_write(self, use: ToolUse) -> Preview:
        path = await self._path(use)
        edit = await asyncio.to_thread(_planned_edit, path, use.arguments)
        if "old" in use.arguments:
            summary = message("tool.edit_file.summary", "Change {path}", path=path)
        elif edit.old is None:
            summary = message("tool.write_file.create", "Create {path}", path=path)
        else:
            summary = message("tool.write_file.replace", "Replace all the text of {path}", path=path)
        diff = await asyncio.to_thread(text_files.diff, path, edit)
        return Preview(summary, target=str(path), diff=diff, basis=Basis.of(path, edit.old).stored)

    async def _write(self, use: ToolUse) -> Result:
        async with self._one_at_a_time:
            path = await self._path(use)
            edit = await asyncio.to_thread(_planned_edit, path, use.arguments)
            if _differs_from_preview(use, Basis.of(path, edit.old)):
                cause = message(
                    "file.stale", "Not written: {path} has changed since the user was shown this.", path=path
                )
                raise DeskhandError("input", cause, message("file.read_again", "Read it again."))
            change = await asyncio.to_thread(self.backups.write, use.context.conversation, path, edit.old, edit.new)
        return Result.success(message("file.written", "Wrote {path}.", path=path), change=change)

    async def _source_and_target(self, use: ToolUse) -> tuple[Path, Path]:
        source = await self._path(use)
        target = await self._path(use, "to")
        if target.is_dir() or use.arguments["to"].endswith(("/", "\\")):
            target /= source.name
        if not source.is_file():
            raise text_files.not_a_file(source)
        if os.path.lexists(target):
            cause = message("file.exists", "{path} exists already, and a move never replaces a file.", path=target)
            raise DeskhandError("input", cause)
        return source, target

    async def _preview_move(self, use: ToolUse) -> Preview:
        source, target = await self._source_and_target(use)
        summary = message("tool.move_file.summary", "Move {source} to {target}", source=source, target=target)
        return Preview(summary, target=f"{source} → {target}")

    async def _move(self, use: ToolUse) -> Result:
        async with self._one_at_a_time:
            source, target = await self._source_and_target(use)
            change = await asyncio.to_thread(changes.move, source, target)
        return Result.success(message("file.moved", "Moved to {path}.", path=target), change=change)


def _is_granted(path: Path, folders: Sequence[str]) -> bool:
    return any(is_within(os.path.normcase(path), os.path.normcase(folder)) for folder in folders)


def _resolved(text: str, folders: Sequence[str]) -> Path:
    """With links resolved, so that what is checked and shown is what is touched."""
    given = Path(os.path.expanduser(text.strip()))
    if _is_on_another_share(given, folders):
        return given  # untouched: Windows would sign in to that server with the user's credentials
    candidates = [Path(folder, given) for folder in folders]
    # A relative path may begin with a granted folder's own name.
    candidates += [Path(folder).parent / given for folder in folders if given.parts[:1] == (Path(folder).name,)]
    best = max(candidates, key=lambda path: (path.exists(), path.parent.exists()), default=given)
    return Path(os.path.realpath(best))


def _is_on_another_share(path: Path, folders: Sequence[str]) -> bool:
    """Whether it is a Windows network or device path, on a share that holds no granted folder."""
    is_network_or_device = path.drive.startswith("\\\\") or str(path).startswith("\\??\\")
    return is_network_or_device and all(Path(folder).drive.casefold() != path.drive.casefold() for folder in folders)


def _planned_edit(path: Path, arguments: Arguments) -> text_files.Edit:
    if format_of(path).binary:
        cause = message("file.only_text", "Only text can be written, and {suffix} is not.", suffix=path.suffix)
        raise DeskhandError("input", cause, message("file.use_text", "Use .md, .txt or .csv."))
    if "content" in arguments:
        return text_files.replacing_all(path, arguments["content"])
    return text_files.replacing_piece(path, arguments["old"], arguments["new"])


def _differs_from_preview(use: ToolUse, now: Basis) -> bool:
    if not use.basis:  # it ran without a dialog
        return False
    shown = Basis.parse(use.basis)
    if shown.path != now.path:  # a link was changed, unless the user edited the path
        return use.context.turn.calls[use.call].edited is None
    # An edit needs its piece to be there, so only replacing everything could lose a later change.
    return "content" in use.arguments and shown.digest != now.digest


def _listing(folder: Path) -> str:
    with os.scandir(folder) as found:
        entries = sorted(found, key=lambda entry: entry.name.casefold())
    lines = [f"{folder} has {len(entries):,} entries:"]
    for entry in entries[:MAX_ENTRIES]:
        if entry.is_dir():
            lines.append(f"{entry.name}/")
        else:
            lines.append(f"{entry.name} ({entry.stat(follow_symlinks=False).st_size:,} bytes)")
    return "\n".join(lines)


def _list_summary(arguments: Arguments) -> Message:
    if arguments.get("path"):
        return message("tool.list_files.summary", "List files: {path}", path=arguments["path"])
    return message("tool.list_files.granted", "List the granted folders")


def _read_summary(arguments: Arguments) -> Message:
    return message("tool.read_file.summary", "Read {path}", path=arguments["path"])
