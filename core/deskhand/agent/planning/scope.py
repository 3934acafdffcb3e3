"""Which files a message is limited to: by what the user picked, or by the files, folders and dates that it names."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import PurePath

from deskhand.agent.planning.kinds import FILE_NAME
from deskhand.agent.planning.periods import Period, period_of_change
from deskhand.common.messages import message
from deskhand.common.paths import is_within
from deskhand.protocol.base import DeskhandError, Value
from deskhand.system.terms import fold

Changed = Mapping[str, date]  # the library's files, each with the day on which it was last changed

MAX_LENGTH = 2000  # characters of a message that are looked at

_FOLDER = r"(?:(?:sub)?folders?\b|director(?:y|ies)\b|文件夹|目录)"
_QUOTE = "[\"'“”‘’「」`/]?"
_ONLY = re.compile(
    r"\b(only|just|solely) (in|from|within|use|using|search|look|read)\b|\bonly\W*$|[只仅][在看用从查搜根限]"
)
_ONLY_IN_FOLDER = re.compile(rf"\bonly (?:in|from) (?:the|my) (\S+) {_FOLDER}|[只仅]在(.{{1,20}}?){_FOLDER}")
_INSIDE = re.compile(rf"(\b(in|within|from|according to|using)|在|根据|从) ?{_QUOTE}$")
_OUTSIDE = re.compile(rf"(\b(not in|outside|outside of|except|except in|excluding)( the| my)?|除了|不在) ?{_QUOTE}$")
_OTHERS = re.compile(r"\b(other|others|else|elsewhere|rest)\b|其他|其它|别的")


class Scope(Value):
    files: tuple[str, ...] | None = None  # that are searched; None for all
    is_strict: bool = False  # the library's tools keep to them too
    named: tuple[str, ...] = ()  # the files whose names the message spells out
    period: Period | None = None


def check_picked(paths: Sequence[str], files: Sequence[str]) -> None:
    """Raises for a path that the user picked, if none of the files is at or below it."""
    known = set(files)
    for path in paths:
        if path not in known and not any(is_within(file, path) for file in files):
            cause = message("agent.scope_outside", "Nothing at {path} can be searched in this chat.", path=path)
            advice = message("agent.scope_advice", "Add it to a collection that the chat uses, or attach it.")
            raise DeskhandError("input", cause, advice)


def may_name_files(text: str) -> bool:
    return bool(FILE_NAME.search(text[:MAX_LENGTH]))


def unknown_names(text: str, named: Sequence[str]) -> list[str]:
    """What looks like a file's name in the message, but is none of those that were found."""
    names = [fold(PurePath(path).name) for path in named]
    written = FILE_NAME.findall(text[:MAX_LENGTH])
    # A name may have spaces, and in Chinese nothing parts it from the words before it.
    return [one for one in written if not any(fold(one) in name or fold(one).endswith(name) for name in names)]


def in_words(text: str, changed: Changed, today: date) -> Scope:
    """What the message itself says. Raises if it insists on a folder that is not there."""
    folded = fold(text[:MAX_LENGTH])
    period = period_of_change(text, today)
    files = _in_named_folders(folded, list(changed))
    if period:
        candidates = changed if files is None else files
        files = [path for path in candidates if period.first <= changed[path] <= period.last]

    positions = _spelled_out(folded, list(changed) if files is None else files)
    named = tuple(positions)
    if files is not None:
        return Scope(tuple(files), is_strict=True, named=named, period=period)
    if named and _ONLY.search(folded):
        return Scope(named, is_strict=True, named=named)
    is_inside = any(_INSIDE.search(folded[:position]) for position in positions.values())
    is_outside = any(_OUTSIDE.search(folded[:position]) for position in positions.values())
    if is_inside and not (is_outside or _OTHERS.search(folded)):
        return Scope(named, named=named)
    return Scope(named=named)


def _spelled_out(folded: str, files: Sequence[str]) -> dict[str, int]:
    """The files whose whole names are in the message, each with its position there, in that order."""
    if not may_name_files(folded):
        return {}
    spans = {}
    for path in files:
        name = fold(PurePath(path).name)
        if "." not in name or name not in folded:
            continue
        if match := re.search(rf"(?<![a-z0-9_-]){re.escape(name)}(?![a-z0-9])", folded):
            spans[path] = match.span()
    # "old lease.pdf" does not name lease.pdf too.
    longest = {end: start for start, end in sorted(spans.values(), reverse=True)}
    starts = {path: start for path, (start, end) in spans.items() if longest[end] == start}
    return dict(sorted(starts.items(), key=lambda item: item[1]))


def _in_named_folders(folded: str, files: Sequence[str]) -> list[str] | None:
    """None if the message names no folder of the library."""
    if not re.search(_FOLDER, folded):
        return None
    folders = {path: set(PurePath(fold(path)).parent.parts[1:]) for path in files}
    wanted: set[str] = set()
    unwanted: set[str] = set()
    for name in set().union(*folders.values()):
        if mention := _mention_of_folder(name, folded):
            if _OUTSIDE.search(folded[: mention.start()]):
                unwanted.add(name)
            else:
                wanted.add(name)
    if wanted or unwanted:
        return [path for path, own in folders.items() if (own & wanted or not wanted) and not own & unwanted]
    if missing := _ONLY_IN_FOLDER.search(folded):
        name = missing[1] or missing[2]
        if name not in ("same", "这个", "那个", "该"):
            cause = message("agent.no_such_folder", "This chat's files have no folder named “{name}”.", name=name)
            raise DeskhandError("input", cause)
    return None


def _mention_of_folder(name: str, folded: str) -> re.Match[str] | None:
    stem = name.removesuffix("s")
    if not stem or stem not in folded:
        return None
    quoted = rf"(?<![a-z0-9]){_QUOTE}{re.escape(stem)}s?{_QUOTE}(?![a-z0-9])"
    before_the_word = rf"{quoted}(?: (?:and|or) \w+)? ?{_FOLDER}"
    return re.search(rf"{before_the_word}|{_FOLDER} ?(?:named |called )?{quoted}", folded)
