"""Which files a question means when it wants them whole."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from deskhand.common.paths import files_at
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Retrieved
from deskhand.system.terms import FUNCTION_WORDS, fold
from deskhand.system.text import CJK

_ANY_FILE = re.compile(r"\b(files?|documents?|docs|library)\b|文件|文档|资料")
_PLURAL = re.compile(r"\b([a-z]{3,})s\b|\b(?:each|every|which) ([a-z]{3,})\b")
_CHINESE_SORT = re.compile(f"(?:[份个篇张些]|所有的?|全部的?)([{CJK}]{{2}})")


def current(earlier: Sequence[Turn], files: Sequence[str]) -> list[str]:
    """What "this file" stands for: those last attached or read, or the one last cited."""
    for turn in reversed(earlier):
        retrieved = turn.last(Retrieved)
        cited = [passage.hit.path for passage in turn.citations[:1]]
        if paths := files_at(turn.question.attachments or (retrieved and retrieved.read) or cited, files):
            return paths
    return []


def speaks_of_files(question: str) -> bool:
    return bool(_ANY_FILE.search(fold(question)))


def of_the_sort(question: str, files: Sequence[str]) -> tuple[list[str], str]:
    """The files whose name or folder has a word such as the "contracts" of the question, and those words."""
    folded = fold(question)
    sorts = [plural or single for plural, single in _PLURAL.findall(folded)] + _CHINESE_SORT.findall(folded)
    sorts = [sort for sort in sorts if f"{sort}s" not in FUNCTION_WORDS and not _ANY_FILE.fullmatch(sort)]
    names = {path: fold(f"{PurePath(path).parent.name} {PurePath(path).stem}") for path in files}
    matching = {sort: [path for path, name in names.items() if sort in name] for sort in sorts}
    found = dict.fromkeys(path for paths in matching.values() for path in paths)
    return list(found), " ".join(sort for sort, paths in matching.items() if paths)
