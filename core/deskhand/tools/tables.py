"""Read-only SQL over the library's spreadsheets and CSV files."""

import re
from pathlib import PurePath
from typing import TYPE_CHECKING

from deskhand.common.messages import lines, message
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import Message
from deskhand.protocol.records import Arguments
from deskhand.protocol.tools import WITHIN_CHAT
from deskhand.system.schemas import parameters
from deskhand.system.worker import RemoteModule, Worker
from deskhand.tools.library import LibraryTools, matching
from deskhand.tools.table_names import table_names
from deskhand.tools.tool import Tool, summary_only

if TYPE_CHECKING:
    from deskhand.tools import sql
else:
    sql = RemoteModule("deskhand.tools.sql")

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv")
MAX_DESCRIBED = 8
MAX_NAMED = 200


class Tables:
    def __init__(self, library_tools: LibraryTools) -> None:
        self._library_tools = library_tools
        self.worker = Worker("table reader", idle=120, limit=180)
        self.tool = Tool(
            name="query_tables",
            description=message(
                "tool.query_tables",
                "Exact counts and sums from the user's spreadsheets and CSV files, with a SQLite SELECT. "
                "Call it without sql first, to see the tables and their columns.",
            ),
            schema=parameters(sql="", file="a file to describe"),
            access=WITHIN_CHAT,
            run=self._run,
            preview=summary_only(_summary),
        )

    async def _run(self, use: ToolUse) -> Result:
        query = use.arguments.get("sql", "").strip()
        file = use.arguments.get("file", "")
        paths = sorted(path for path in await self._library_tools.files(use.context) if path.lower().endswith(SUFFIXES))
        names = table_names(paths)

        # A workbook's sheets are named FILE__SHEET.
        words = {word.partition("__")[0] for word in re.findall(r"\w+", query.casefold())}
        opened = [path for path in paths if names[path] in words]
        others = []
        if not opened:
            candidates = matching(paths, file) if file else []
            candidates = candidates or paths
            opened = candidates[:MAX_DESCRIBED]
            others = candidates[MAX_DESCRIBED : MAX_DESCRIBED + MAX_NAMED]

        text, ok = await self.worker.call(sql.answer, {path: names[path] for path in opened}, query)
        sources = tuple(opened)
        if others and not (query and ok):
            text = lines(
                [text, "More files, to describe by name: " + ", ".join(PurePath(path).name for path in others)]
            )
            sources = (*opened, *others)
        if not ok:
            return Result.failure(text, untrusted=True, sources=sources)
        return Result(str(text), sources=sources)


def _summary(arguments: Arguments) -> Message:
    query = arguments.get("sql", "")
    return message(
        "tool.query_tables.summary", "Query the tables: {sql} {file}", sql=query, file=arguments.get("file", "")
    )
