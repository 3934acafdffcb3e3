"""Listing, reading and changing files, within the folders that the user granted."""

import asyncio
import difflib
import os
from pathlib import Path

from deskhand.common.decoding import decode, encoding_of
from deskhand.common.paths import is_within
from deskhand.documents.reader import DocumentReader
from deskhand.library.indexing.scan import is_key_file
from deskhand.middleware.base import Result
from deskhand.middleware.local_only import WITHHELD, LocalOnly
from deskhand.protocol.base import DeskhandError
from deskhand.store.preferences import Preferences
from deskhand.system.schemas import parameters
from deskhand.tools import changes
from deskhand.tools.tool import Preview, Tool, Use, says

MAX_BYTES, MAX_ENTRIES, MAX_DIFFED_LINES = 20 << 20, 5000, 20_000
DOCUMENTS = (
    ".pdf",
    ".docx",
    ".doc",
    ".pptx",
    ".ppt",
    ".xlsx",
    ".xls",
    ".xlsm",
    ".odt",
    ".ods",
    ".odp",
    ".epub",
    ".msg",
)
_KEY_FOLDERS = {".ssh", ".gnupg", ".aws", ".kube", ".docker"}


class Files:
    def __init__(self, home: Path, preferences: Preferences, reader: DocumentReader, local_only: LocalOnly) -> None:
        self._home, self._preferences, self._reader, self._local_only = home, preferences, reader, local_only
        self.backups, self._one_at_a_time = changes.Backups(home / "undo"), asyncio.Lock()
        self.tools = (
            Tool(
                "list_files",
                "List a folder. Without a path, list the folders that you may use.",
                parameters(path=""),
                self._list,
                says("List files: {path}", "List the granted folders"),
            ),
            Tool("read_file", "Read a file.", parameters("path", path=""), self._read, says("Read {path}")),
            Tool(
                "write_file",
                "Create a text file, or replace all of its text.",
                parameters("path", "content", path="", content=""),
                self._write,
                self._preview_write,
                "change",
            ),
            Tool(
                "edit_file",
                "Replace a piece of text that occurs exactly once in a file.",
                parameters("path", "old", "new", path="", old="", new=""),
                self._write,
                self._preview_write,
                "change",
            ),
            Tool(
                "move_file",
                "Move or rename a file.",
                parameters("path", "to", path="", to=""),
                self._move,
                self._preview_move,
                "change",
            ),
        )

    async def _path(self, use: Use, key: str = "path") -> Path:
        """With links resolved, so that what is checked and shown is what is touched."""
        folders, given = self._preferences.current.folders, Path(os.path.expanduser(use.arguments[key].strip()))
        # A relative path may begin with a granted folder's own name.
        options = [Path(folder, given) for folder in folders]
        options += [Path(folder).parent / given for folder in folders if given.parts[:1] == (Path(folder).name,)]
        ranked = sorted(options, key=lambda option: (not option.exists(), not option.parent.exists()))
        path = Path(os.path.realpath(ranked[0] if ranked else given))
        if not any(is_within(os.path.normcase(path), os.path.normcase(folder)) for folder in folders):
            raise DeskhandError("input", f"{path} is outside the granted folders: {', '.join(folders) or 'none'}.")
        own = is_within(str(path).casefold(), str(self._home).casefold())
        if own or is_key_file(path.name) or _KEY_FOLDERS.intersection(str(path).casefold().split(os.sep)):
            raise DeskhandError("input", f"{path} holds keys or Deskhand's own data, which tools never touch.")
        if use.scope.exposed and (await self._local_only.areas()).cover(str(path)):
            raise DeskhandError("blocked", WITHHELD)
        return path

    async def _list(self, use: Use) -> Result:
        if not use.arguments.get("path", "").strip():
            return Result("\n".join(self._preferences.current.folders), untrusted=False)
        path = await self._path(use)
        return Result(await asyncio.to_thread(_listing, path), sources=(str(path),))

    async def _read(self, use: Use) -> Result:
        path = await self._path(use)
        if path.suffix.lower() in DOCUMENTS and path.is_file():
            return Result(await self._reader.text(str(path)), sources=(str(path),))
        return Result(await asyncio.to_thread(lambda: _text(path, _content(path, True))), sources=(str(path),))

    async def _preview_write(self, use: Use) -> Preview:
        path = await self._path(use)
        old, data = await asyncio.to_thread(_planned, path, use)
        whole = f"Create {path}" if old is None else f"Replace all the text of {path}"
        summary = f"Change {path}" if "old" in use.arguments else whole
        diff = await asyncio.to_thread(_diff, _text(path, old or b""), _text(path, data))
        return Preview(summary, str(path), diff, f"{path}\n{changes.digest(old)}")

    async def _write(self, use: Use) -> Result:
        async with self._one_at_a_time:  # in the order in which they were called
            path = await self._path(use)
            old, data = await asyncio.to_thread(_planned, path, use)
            shown, _, digest = use.basis.rpartition("\n")
            edited = use.scope.turn.calls[use.call].edited is not None
            moved = shown != str(path) and not edited
            if use.basis and (
                moved or (shown == str(path) and "content" in use.arguments and digest != changes.digest(old))
            ):
                raise DeskhandError(
                    "input", f"Not written: {path} has changed since the user was shown this.", "Read it again."
                )
            change = await asyncio.to_thread(self.backups.write, use.scope.turn.conversation, path, old, data)
        return Result(f"Wrote {path}.", untrusted=False, change=change)

    async def _ends(self, use: Use) -> tuple[Path, Path]:
        source, target = await self._path(use), await self._path(use, "to")
        if target.is_dir() or use.arguments["to"].endswith(("/", "\\")):
            target /= source.name
        if not source.is_file():
            raise DeskhandError("input", f"{source} is not a file.")
        if os.path.lexists(target):
            raise DeskhandError("input", f"{target} exists already, and a move never replaces a file.")
        return source, target

    async def _preview_move(self, use: Use) -> Preview:
        source, target = await self._ends(use)
        return Preview(f"Move {source} to {target}", f"{source} → {target}")

    async def _move(self, use: Use) -> Result:
        async with self._one_at_a_time:
            source, target = await self._ends(use)
            change = await asyncio.to_thread(changes.move, source, target)
        return Result(f"Moved to {target}.", untrusted=False, change=change)


def _listing(folder: Path) -> str:
    with os.scandir(folder) as found:
        entries = sorted(found, key=lambda entry: entry.name.casefold())
    lines = [
        f"{entry.name}/" if entry.is_dir() else f"{entry.name} ({entry.stat(follow_symlinks=False).st_size:,} bytes)"
        for entry in entries[:MAX_ENTRIES]
    ]
    return "\n".join([f"{folder} has {len(entries):,} entries:", *lines])


def _content(path: Path, needed: bool) -> bytes | None:
    if not (path.exists() or needed):
        return None
    if not path.is_file():
        raise DeskhandError("input", f"{path} is not a file." if path.exists() else f"{path} does not exist.")
    if path.stat().st_size > MAX_BYTES:
        raise DeskhandError("input", f"{path} is larger than {MAX_BYTES >> 20} MB.")
    return path.read_bytes()


def _text(path: Path, data: bytes | None) -> str:
    try:
        return decode(data) if data else ""
    except UnicodeError as error:
        raise DeskhandError("input", f"{path} is not a text file.") from error


def _planned(path: Path, use: Use) -> tuple[bytes | None, bytes]:
    """The file now, and as it will be. It keeps its encoding and its line ends."""
    if path.suffix.lower() in DOCUMENTS:
        raise DeskhandError("input", f"Only text can be written, and {path.suffix} is not.", "Use .md, .txt or .csv.")
    arguments, old = use.arguments, _content(path, "old" in use.arguments)
    encoding = encoding_of(old) if _text(path, old) and old and not _is_plain_utf8(old) else "utf-8"
    try:
        text = (old or b"").decode(encoding)
        ending = "\r\n" if "\r\n" in text else "\n"
        new, piece = (arguments.get(key, "").replace("\r\n", "\n").replace("\n", ending) for key in ("new", "old"))
        if "content" in arguments:
            return old, arguments["content"].replace("\r\n", "\n").replace("\n", ending).encode(encoding)
        if not piece or text.count(piece) != 1:
            raise DeskhandError(
                "input", f"That text occurs {text.count(piece) if piece else 0} times in {path}, not once."
            )
        return old, text.replace(piece, new).encode(encoding)
    except UnicodeError as error:
        cause = f"{path} is saved as {encoding}, and this change cannot be made in that without harm."
        raise DeskhandError("input", cause, "Write a new file instead.") from error


def _is_plain_utf8(data: bytes) -> bool:
    """Plain ASCII is detected as a legacy encoding, in which new Chinese text could not be saved."""
    return data.isascii() and b"\0" not in data


def _diff(old: str, new: str) -> str:
    before, after = old.splitlines(), new.splitlines()
    same = _common(before, after)
    tail = _common(before[same:][::-1], after[same:][::-1])
    before, after = (lines[max(0, same - 3) : len(lines) - max(0, tail - 3)] for lines in (before, after))
    if len(before) + len(after) > MAX_DIFFED_LINES:  # matching them up would take minutes
        return "\n".join([*(f"-{line}" for line in before), *(f"+{line}" for line in after)])
    lines = list(difflib.unified_diff(before, after, lineterm=""))[3:]
    return "\n".join("…" if line.startswith("@@") else line for line in lines)


def _common(first: list[str], second: list[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))
