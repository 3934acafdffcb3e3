"""Test sets in BEIR's layout: a corpus, queries, and the grades of documents for queries."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deskhand.common.decoding import decode
from deskhand.common.messages import message
from deskhand.evaluation.questions import Question
from deskhand.protocol.base import DeskhandError
from deskhand.system.text import storable

_GRADE_FILES = ("qrels.tsv", "qrels/test.tsv", "qrels/dev.tsv")
_GRADE = re.compile(r"-?\d+(\.\d+)?")


def unpack(dataset: Path, folder: Path) -> list[Question]:
    """Write a set's corpus into `folder` as text files whose names say nothing, and return its judged queries."""
    corpus = dataset / "corpus.jsonl"
    queries = dataset / "queries.jsonl"
    grade_files = [dataset / name for name in _GRADE_FILES if (dataset / name).is_file()]
    if not (grade_files and corpus.is_file() and queries.is_file()):
        raise DeskhandError(
            "input",
            message("evaluation.not_beir", "{folder} is not a BEIR-style set.", folder=dataset),
            message("evaluation.beir_files", "It needs corpus.jsonl, queries.jsonl, and qrels.tsv or qrels/test.tsv."),
        )
    paths = {}
    for number, (document, text) in enumerate(_records(corpus)):
        path = folder / f"d{number:07x}x.txt"
        path.write_text(text, "utf-8")
        paths[document] = str(path)
    grades: dict[str, dict[str, float]] = defaultdict(dict)
    for query, document, grade in _grades(grade_files[0]):
        grades[query][paths.get(document, document)] = grade
    return [Question(text, grades[query]) for query, text in _records(queries) if query in grades]


def _grades(path: Path) -> Iterator[tuple[str, str, float]]:
    """A query's id, a document's id and the grade. TREC's files have one more column after the query."""
    may_be_header = True
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
        if not line.strip():
            continue
        cells = [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)]
        if len(cells) >= 3 and _GRADE.fullmatch(cells[-1]):
            query, *_, document, grade = cells
            yield query, document, float(grade)
        elif not may_be_header:
            cause = message(
                "evaluation.bad_grade",
                "Line {line} of {file} is not a query, a document and a grade.",
                line=number,
                file=path.name,
            )
            raise DeskhandError("input", cause)
        may_be_header = False


def _records(path: Path) -> Iterator[tuple[str, str]]:
    """Each record's id, and its text under its title."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                record: dict[str, Any] = json.loads(line)
                yield str(record["_id"]), storable(f"{record.get('title') or ''}\n\n{record['text']}".strip())
            except (ValueError, KeyError, TypeError) as error:
                cause = message(
                    "evaluation.bad_record",
                    "Line {line} of {file} is not UTF-8 JSON with _id and text.",
                    line=number,
                    file=path.name,
                )
                raise DeskhandError("input", cause) from error
