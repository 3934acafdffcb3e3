"""Read-only SQL over the tables in the library's files."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskhand.common.messages import lines, message, problem_text
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import DeskhandError, Message
from deskhand.protocol.records import Arguments
from deskhand.protocol.tables import Description, QueryResult
from deskhand.protocol.tools import WITHIN_CHAT
from deskhand.run.context import RunContext
from deskhand.system.schemas import parameters
from deskhand.system.worker import RemoteModule, Worker, WorkerDiedError
from deskhand.tools.library import LibraryTools, matching
from deskhand.tools.tables import wording
from deskhand.tools.tables.names import SPREADSHEET_SUFFIXES, file_names, is_spreadsheet
from deskhand.tools.tool import Tool, summary_only

if TYPE_CHECKING:
    from deskhand.tools.tables import catalog, queries
else:
    catalog = RemoteModule("deskhand.tools.tables.catalog")
    queries = RemoteModule("deskhand.tools.tables.queries")

_DOCUMENT_SUFFIXES = """.pdf .docx .docm .dotx .doc .rtf .wps .odt .pptx .pptm .ppt .pps .dps .odp .html .htm .xhtml
    .mht .mhtml .eml .msg .epub .md .markdown .ipynb .mbox .zip""".split()
SUFFIXES = (*SPREADSHEET_SUFFIXES, *_DOCUMENT_SUFFIXES)
MAX_OPENED = 8  # spreadsheets that are described at once
MAX_NAMED = 100  # other files
MAX_SHOWN_ROWS = 200  # in the window
MAX_SHOWN_CELL = 300  # characters


class Tables:
    def __init__(self, library_tools: LibraryTools) -> None:
        self._library_tools = library_tools
        self.worker = Worker("table reader", idle=120, limit=180)
        self.tool = Tool(
            name="query_tables",
            description=message(
                "tool.query_tables",
                "Exact counts and sums from the tables in the user's spreadsheets and documents, with a SQLite SELECT. "
                "Call it without sql first, to see the tables and their columns.",
            ),
            schema=parameters(
                sql="", file="a file to describe", find="a table's page or words", answers="if a result asked for them"
            ),
            access=WITHIN_CHAT,
            run=self._run,
            preview=summary_only(_summary),
        )

    async def files(self, context: RunContext) -> dict[str, str]:
        """By path, the name in a query of each file that the run may know of and that may hold tables."""
        paths = await self._library_tools.files(context)
        return file_names(sorted(path for path in paths if path.lower().endswith(SUFFIXES)))

    async def describe(self, files: Mapping[str, str], find: str = "") -> Description:
        """Reads all of these files. `find` is a page, or words from the wanted tables."""
        return await self.worker.call(catalog.describe, files, find)

    async def query(self, files: Mapping[str, str], sql: str, answers: Collection[str] = ()) -> QueryResult:
        """Reads only the files that the query names. Raises DeskhandError for a query that fails."""
        return await self.worker.call(queries.run, files, sql, answers)

    async def _run(self, use: ToolUse) -> Result:
        files = await self.files(use.context)
        sql = use.arguments.get("sql", "").strip()
        if not sql:
            return await self._described(files, use.arguments)
        named: list[str] = []
        try:
            named = await self.worker.call(queries.files_named, files, sql)
            result = await self.query(files, sql, re.findall(r"[\w.]+:\w+", use.arguments.get("answers", "")))
        except WorkerDiedError:
            raise
        except DeskhandError as error:
            described = await self._described(files, use.arguments, named)
            text = lines([problem_text(error.problem), described.text])
            return Result.failure(text, untrusted=True, sources=described.sources)
        return Result(wording.result_text(result), sources=tuple(named), table=_for_window(result))

    async def _described(self, files: Mapping[str, str], arguments: Arguments, named: Sequence[str] = ()) -> Result:
        """Of the `named` files, or else those that the arguments ask for. A document is read only on request."""
        file = arguments.get("file", "").strip()
        wanted = named or [path for path, name in files.items() if name == file]
        if file and not wanted:
            wanted = matching(list(files), file)
        candidates = wanted or list(files)
        opened = [path for path in candidates if is_spreadsheet(path)][:MAX_OPENED]
        if named or len(candidates) == 1:
            opened = list(candidates)
        unopened = [path for path in candidates if path not in opened][:MAX_NAMED]
        description = await self.describe({path: files[path] for path in opened}, arguments.get("find", ""))
        if file and not wanted:
            missing = message("tables.no_file", "No file with tables is named “{name}”.", name=file)
            description = replace(description, problems=(missing, *description.problems))
        return Result(wording.description_text(description, unopened), sources=(*opened, *unopened))


def _for_window(result: QueryResult) -> QueryResult:
    """Small enough to be stored with the chat."""
    rows = []
    for row in result.rows[:MAX_SHOWN_ROWS]:
        rows.append(tuple(cell[:MAX_SHOWN_CELL] if isinstance(cell, str) else cell for cell in row))
    return replace(result, rows=tuple(rows))


def _summary(arguments: Arguments) -> Message:
    query = arguments.get("sql", "")
    return message(
        "tool.query_tables.summary", "Query the tables: {sql} {file}", sql=query, file=arguments.get("file", "")
    )
