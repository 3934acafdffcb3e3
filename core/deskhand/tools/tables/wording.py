"""What the model is told about tables and results."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from deskhand.common.table_text import cell_text, join_cells
from deskhand.protocol.tables import Cell, ColumnInfo, Description, QueryResult, Question, TableInfo

MAX_LISTED = 40  # tables that are only named
SHORT_RESULT = 600  # characters. The notes come before a longer one, whose end the model may never read
MAX_TITLE = 100
MAX_SAMPLE = 400  # characters of a row that is shown as an example


def description_text(description: Description, unopened: Sequence[str] = ()) -> str:
    """`unopened` has the paths of more files that may hold tables."""
    parts = [*map(str, description.problems), *map(_table_text, description.tables)]
    if description.more:
        count = len(description.more)
        lead = f"{count} tables are not described. Call again with `file` and `find` (a name, a page or words):"
        parts.append("\n".join([lead, *map(_heading, description.more[:MAX_LISTED])]))
    if unopened:
        names = ", ".join(PurePath(path).name for path in unopened)
        parts.append(f"More files, whose tables are described if you give one as `file`: {names}")
    return "\n\n".join(parts) or "The library has no tables."


def result_text(result: QueryResult) -> str:
    if result.questions:
        lead = "No result yet: it depends on how the table is read. Ask the user, then call again with `answers`."
        lines = [lead, *map(_question_text, result.questions)]
    else:
        lines = [join_cells(result.columns), *map(_line, result.rows), f"({len(result.rows)} rows)"]
    notes = [f"Note: {note}" for note in result.notes]
    if sum(map(len, lines)) > SHORT_RESULT:
        return "\n".join([*notes, *lines])
    return "\n".join([*lines, *notes])


def _heading(table: TableInfo) -> str:
    origin = ", ".join(filter(None, [PurePath(table.path).name, table.where]))
    title = f" ({table.title[:MAX_TITLE]})" if table.title else ""
    return f"Table {table.name}, from {origin}: {table.row_count:,} rows{title}"


def _table_text(table: TableInfo) -> str:
    lines = [_heading(table), ", ".join(map(_column_text, table.columns))]
    lines += [_line(row)[:MAX_SAMPLE] for row in table.first_rows]
    lines += [f"Note: {note}" for note in table.notes]
    return "\n".join(lines)


def _column_text(column: ColumnInfo) -> str:
    kind = "date as YYYY-MM-DD" if column.kind == "date" else column.kind
    values = f" ({'; '.join(column.values)})" if column.values else ""
    return f'"{column.name}" {kind}{values}'


def _question_text(question: Question) -> str:
    options = "; ".join(f"for {option.text}, give {option.id}" for option in question.options)
    return f"{question.text} ({options})"


def _line(row: Iterable[Cell]) -> str:
    return join_cells(map(cell_text, row))
