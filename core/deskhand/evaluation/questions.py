"""Questions with their right answers: from a BEIR-style folder, or typed."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any

from deskhand.common.decoding import decode
from deskhand.protocol.base import DeskhandError, Value
from deskhand.protocol.library import Hit
from deskhand.system.text import storable

_QRELS = ("qrels.tsv", "qrels/test.tsv", "qrels/dev.tsv")


class Question(Value):
    text: str
    grades: dict[str, float]  # by path, or by "path#page"; empty if only the answer is to be judged
    by_page: bool = False

    def ranking(self, hits: Sequence[Hit]) -> list[str]:
        return list(dict.fromkeys(f"{hit.path}#{hit.page}" if self.by_page else hit.path for hit in hits))


def line(question: str, hit: Hit) -> str:
    text = " ".join(re.sub(r"[|｜]", " ", question).split())
    return f"{text} | {hit.path}" + (f" | {hit.page}" if hit.page else "")


def typed(text: str, paths: Sequence[str]) -> list[Question]:
    by_name = defaultdict(list)
    for path in paths:
        for name in {path, PurePath(path).name, PurePath(path).stem, "/".join(PurePath(path).parts[-2:])}:
            by_name[name.casefold()].append(path)
    questions = []
    for number, row in enumerate(text.split("\n"), 1):
        question, name, pages = [*(cell.strip() for cell in re.split(r"[|｜\t]", row, maxsplit=2)), "", ""][:3]
        if not question:
            continue
        if name and len(files := by_name[name.casefold()]) != 1:
            cause = "several files have that name" if files else "the collection has no such file"
            raise DeskhandError("input", f"Line {number} names “{name}”, but {cause}.", "Write the file's full path.")
        if not re.fullmatch(r"((p\.?|pages?|第) ?)?[\d,，、; ]*页?", pages, re.IGNORECASE):
            raise DeskhandError("input", f"Line {number} has “{pages}” for its pages.", "Write them as 12 or 12, 13.")
        keys = [f"{files[0]}#{int(page)}" for page in re.findall(r"\d+", pages)] or files if name else []
        questions.append(Question(question, dict.fromkeys(keys, 1.0), by_page=bool(name and pages)))
    return questions


def unpack(dataset: Path, folder: Path) -> list[Question]:
    """Write a set's corpus into `folder` as text files whose names say nothing, and return its judged queries."""
    qrels = next((dataset / name for name in _QRELS if (dataset / name).is_file()), None)
    if not (qrels and (dataset / "corpus.jsonl").is_file() and (dataset / "queries.jsonl").is_file()):
        advice = "It needs corpus.jsonl, queries.jsonl, and qrels.tsv or qrels/test.tsv."
        raise DeskhandError("input", f"{dataset} is not a BEIR-style set.", advice)
    paths = {}
    for number, (key, text) in enumerate(_records(dataset / "corpus.jsonl")):
        (path := folder / f"d{number:07x}x.txt").write_text(text, "utf-8")
        paths[key] = str(path)
    grades: dict[str, dict[str, float]] = defaultdict(dict)
    rows = [(n, cells) for n, row in enumerate(decode(qrels.read_bytes()).split("\n"), 1) if (cells := _cells(row))]
    for number, cells in rows:
        if len(cells) >= 3 and re.fullmatch(r"-?\d+(\.\d+)?", cells[-1]):
            grades[cells[0]][paths.get(cells[-2], cells[-2])] = float(cells[-1])
        elif number != rows[0][0]:  # the first row may be a header
            raise DeskhandError("input", f"Line {number} of {qrels.name} is not a query, a document and a grade.")
    return [Question(text, grades[key]) for key, text in _records(dataset / "queries.jsonl") if key in grades]


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().split("\t" if "\t" in row else None)]


def _records(path: Path) -> Iterator[tuple[str, str]]:
    with path.open("rb") as file:
        for number, row in enumerate(file, 1):
            if row.strip():
                try:
                    record: dict[str, Any] = json.loads(row)
                    yield str(record["_id"]), storable(f"{record.get('title') or ''}\n\n{record['text']}".strip())
                except (ValueError, KeyError, TypeError) as error:
                    cause = f"Line {number} of {path.name} is not UTF-8 JSON with _id and text."
                    raise DeskhandError("input", cause) from error
