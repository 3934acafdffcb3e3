"""Questions with their right answers, and the form in which they are typed: "question | file | page"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.library import Hit

_PAGES = re.compile(r"((p\.?|pages?|第) ?)?[\d,，、; ]*页?", re.IGNORECASE)


class Question(Value):
    text: str
    grades: dict[str, float]  # by path, or by "path#page"; empty if only the answer is to be judged
    by_page: bool = False

    def ranking(self, hits: Sequence[Hit]) -> list[str]:
        """The hits as keys of `grades`, each once."""
        keys = [f"{hit.path}#{hit.page}" if self.by_page else hit.path for hit in hits]
        return list(dict.fromkeys(keys))


def as_line(question: str, answer: Hit) -> str:
    text = " ".join(re.sub(r"[|｜]", " ", question).split())
    line = f"{text} | {answer.path}"
    return f"{line} | {answer.page}" if answer.page else line


def parse(text: str, paths: Sequence[str]) -> list[Question]:
    """One question a line. Its file is one of `paths`, and may be given without its folder or suffix."""
    paths_by_name = _paths_by_name(paths)
    questions = []
    for number, line in enumerate(text.split("\n"), 1):
        question, name, pages = _cells(line)
        if not question:
            continue
        path = _only_path(paths_by_name[name.casefold()], name, number) if name else None
        page_numbers = _page_numbers(pages, number)
        if path is None:
            questions.append(Question(question, {}))
        else:
            keys = [f"{path}#{page}" for page in page_numbers] or [path]
            questions.append(Question(question, dict.fromkeys(keys, 1.0), by_page=bool(page_numbers)))
    return questions


def _paths_by_name(paths: Sequence[str]) -> defaultdict[str, list[str]]:
    paths_by_name = defaultdict(list)
    for path in paths:
        file = PurePath(path)
        for name in {path, file.name, file.stem, "/".join(file.parts[-2:])}:
            paths_by_name[name.casefold()].append(path)
    return paths_by_name


def _cells(line: str) -> list[str]:
    """Always three."""
    cells = [cell.strip() for cell in re.split(r"[|｜\t]", line, maxsplit=2)]
    while len(cells) < 3:
        cells.append("")
    return cells


def _only_path(paths: list[str], name: str, line: int) -> str:
    if len(paths) == 1:
        return paths[0]
    if paths:
        cause = message(
            "evaluation.ambiguous_file",
            "Line {line} names “{name}”, but several files have that name.",
            line=line,
            name=name,
        )
    else:
        cause = message(
            "evaluation.unknown_file",
            "Line {line} names “{name}”, but the collection has no such file.",
            line=line,
            name=name,
        )
    raise DeskhandError("input", cause, message("evaluation.write_full_path", "Write the file's full path."))


def _page_numbers(pages: str, line: int) -> list[int]:
    if not _PAGES.fullmatch(pages):
        cause = message("evaluation.bad_pages", "Line {line} has “{pages}” for its pages.", line=line, pages=pages)
        raise DeskhandError("input", cause, message("evaluation.write_pages", "Write them as 12 or 12, 13."))
    return [int(page) for page in re.findall(r"\d+", pages)]
