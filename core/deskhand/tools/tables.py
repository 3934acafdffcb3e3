"""Read-only SQL over the library's spreadsheets and CSV files."""

import re
from collections import Counter
from pathlib import PurePath
from typing import TYPE_CHECKING

from deskhand.middleware.base import Result
from deskhand.system.schemas import parameters
from deskhand.system.worker import RemoteModule, Worker
from deskhand.tools.documents import Documents, matching
from deskhand.tools.tool import Tool, Use, says

if TYPE_CHECKING:
    from deskhand.tools import sql
else:
    sql = RemoteModule("deskhand.tools.sql")

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv")
MAX_DESCRIBED, MAX_NAMED = 8, 200


class Tables:
    def __init__(self, documents: Documents) -> None:
        self._documents, self.worker = documents, Worker("table reader", idle=120, limit=180)
        self.tool = Tool(
            "query_tables",
            "Exact counts and sums from the user's spreadsheets and CSV files, with a SQLite SELECT. "
            "Call it without sql first, to see the tables and their columns.",
            parameters(sql="", file="a file to describe"),
            self._run,
            says("Query the tables: {sql} {file}"),
            confined=True,
        )

    async def _run(self, use: Use) -> Result:
        paths = sorted(path for path in await self._documents.files(use.scope) if path.lower().endswith(SUFFIXES))
        names, query, file = table_names(paths), use.arguments.get("sql", "").strip(), use.arguments.get("file", "")
        words = set(re.findall(r"\w+", query.casefold()))
        meant = [path for path in paths if any(word.partition("__")[0] == names[path] for word in words)]
        chosen = meant or (matching(paths, file) if file else []) or paths
        described = {path: names[path] for path in (meant or chosen[:MAX_DESCRIBED])}
        text, ok = await self.worker.call(sql.answer, described, query)
        if others := [path for path in chosen if path not in described][:MAX_NAMED] * (not query or not ok):
            text += "\nMore files, to describe by name: " + ", ".join(PurePath(path).name for path in others)
        return Result(text, ok, sources=(*described, *others))


def table_names(paths: list[str]) -> dict[str, str]:
    """Files of the same name are told apart by their folders, or else by a number."""
    stems = Counter(identifier(PurePath(path).stem) for path in paths)
    names: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for path in paths:
        if stems[name := identifier(PurePath(path).stem)] > 1:
            name = identifier(f"{PurePath(path).parent.name} {PurePath(path).name}")
        taken[name] += 1
        names[path] = name if taken[name] == 1 else f"{name}_{taken[name]}"
    return names


def identifier(text: str) -> str:
    name = "_".join(re.findall(r"[^\W_]+", text.casefold()))
    return name if name[:1].isalpha() and not name.startswith("sqlite_") else f"t_{name}".rstrip("_")
