"""Reading a text file, and working out a change that keeps its encoding and its line ends."""

import difflib
from pathlib import Path

from deskhand.common.decoding import decode, encoding_of
from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Value

MAX_MB = 20
MAX_DIFFED_LINES = 20_000
CONTEXT_LINES = 3
DIFF_HEADER_LINES = 3  # two file names, and the first position


class Edit(Value):
    old: bytes | None  # None if the file is new
    new: bytes


def read(path: Path) -> str:
    return _text(path, _content(path))


def replacing_all(path: Path, content: str) -> Edit:
    old = _content(path) if path.exists() else None
    text, encoding = _exact_text(path, old or b"")
    return Edit(old, _encoded(path, _with_line_ends_of(text, content), encoding))


def replacing_piece(path: Path, piece: str, replacement: str) -> Edit:
    old = _content(path)
    text, encoding = _exact_text(path, old)
    piece = _with_line_ends_of(text, piece)
    count = text.count(piece) if piece else 0
    if count != 1:
        cause = message("file.not_once", "That text occurs {count} times in {path}, not once.", count=count, path=path)
        raise DeskhandError("input", cause)
    return Edit(old, _encoded(path, text.replace(piece, _with_line_ends_of(text, replacement)), encoding))


def diff(path: Path, edit: Edit) -> str:
    before = _text(path, edit.old or b"").splitlines()
    after = _text(path, edit.new).splitlines()

    # Most edits touch a few lines of a long file, and difflib is slow on the rest.
    same_start = _common_length(before, after)
    same_end = _common_length(before[same_start:][::-1], after[same_start:][::-1])
    cut_start = max(0, same_start - CONTEXT_LINES)
    cut_end = max(0, same_end - CONTEXT_LINES)
    before = before[cut_start : len(before) - cut_end]
    after = after[cut_start : len(after) - cut_end]

    if len(before) + len(after) > MAX_DIFFED_LINES:  # matching them up would take minutes
        return "\n".join([f"-{line}" for line in before] + [f"+{line}" for line in after])
    lines = list(difflib.unified_diff(before, after, n=CONTEXT_LINES, lineterm=""))[DIFF_HEADER_LINES:]
    return "\n".join("…" if line.startswith("@@") else line for line in lines)


def not_a_file(path: Path) -> DeskhandError:
    return DeskhandError("input", message("file.not_a_file", "{path} is not a file.", path=path))


def _content(path: Path) -> bytes:
    if not path.exists():
        raise DeskhandError("input", message("file.missing", "{path} does not exist.", path=path))
    if not path.is_file():
        raise not_a_file(path)
    if path.stat().st_size > MAX_MB << 20:
        raise DeskhandError(
            "input", message("file.too_large", "{path} is larger than {size} MB.", path=path, size=MAX_MB)
        )
    return path.read_bytes()


def _text(path: Path, data: bytes) -> str:
    try:
        return decode(data) if data else ""
    except UnicodeError as error:
        raise DeskhandError("input", message("file.not_text", "{path} is not a text file.", path=path)) from error


def _exact_text(path: Path, data: bytes) -> tuple[str, str]:
    """The text with its own line ends and nothing replaced, and its encoding."""
    # Plain ASCII is detected as a legacy encoding, in which new Chinese text could not be saved.
    is_ascii = data.isascii() and b"\0" not in data
    encoding = encoding_of(data) if _text(path, data) and not is_ascii else "utf-8"
    try:
        return data.decode(encoding), encoding
    except UnicodeError as error:
        raise _would_harm(path, encoding) from error


def _encoded(path: Path, text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeError as error:
        raise _would_harm(path, encoding) from error


def _would_harm(path: Path, encoding: str) -> DeskhandError:
    cause = message(
        "file.encoding_lacks",
        "{path} is saved as {encoding}, and this change cannot be made in that without harm.",
        path=path,
        encoding=encoding,
    )
    return DeskhandError("input", cause, message("file.write_new", "Write a new file instead."))


def _with_line_ends_of(original: str, text: str) -> str:
    line_end = "\r\n" if "\r\n" in original else "\n"
    return text.replace("\r\n", "\n").replace("\n", line_end)


def _common_length(first: list[str], second: list[str]) -> int:
    """How many lines both begin with."""
    for position, (left, right) in enumerate(zip(first, second, strict=False)):
        if left != right:
            return position
    return min(len(first), len(second))
