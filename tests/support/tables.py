"""Queries over files, in the test's own process."""

from deskhand.common.table_text import cell_text
from deskhand.tools.tables import queries


def query(path, sql, *answers):
    """The file's table is named t."""
    return queries.run({str(path): "t"}, sql, answers)


def figures(result):
    assert not result.questions
    return "; ".join(" ".join(map(cell_text, row)) for row in result.rows)


def notes(result):
    return "\n".join(map(str, result.notes))
