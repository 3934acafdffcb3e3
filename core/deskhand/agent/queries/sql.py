"""Writes a query as SQL. The last column of its result has the number of rows that it drew on."""

from deskhand.agent.queries.query import Condition, Period, Query
from deskhand.common.table_text import cell_text

MAX_SHOWN = 30  # rows of a result, in an answer
_OPERATORS = {"above": ">", "at_least": ">=", "below": "<", "at_most": "<="}
_DIRECTIONS = {"largest": "DESC", "smallest": "ASC"}
_DATE_LENGTHS = {"year": 4, "month": 7, "day": 10}


def as_sql(query: Query) -> str:
    conditions = list(map(_condition, query.conditions))
    if query.column and (query.order or query.group):
        conditions.append(f"{_name(query.column)} IS NOT NULL")
    source = f"FROM {_name(query.source.table)}"
    if conditions:
        source += f" WHERE {' AND '.join(conditions)}"
    if query.aggregate == "rows":
        return _rows(query, source)
    figure = f"{_figure(query)} AS {_name(query.aggregate)}"
    if not query.group:
        count = f"count({_name(query.column)})" if query.column else "count(*)"
        return f'SELECT {figure}, {count} AS "rows" {source}'
    group = f"{_group(query)} AS {_name(query.interval or query.group)}"
    order = f"2 {_DIRECTIONS[query.order]}, 1" if query.order else "1"
    return f'SELECT {group}, {figure}, sum(count(*)) OVER () AS "rows in all" {source} GROUP BY 1 ORDER BY {order}'


def _rows(query: Query, source: str) -> str:
    """A ranking has more rows than are wanted, so that ties show."""
    select = f'SELECT {", ".join(map(_name, query.shown))}, count(*) OVER () AS "rows in all" {source}'
    if query.order:
        select += f" ORDER BY {_name(query.column)} {_DIRECTIONS[query.order]}"
    return f"{select} LIMIT {MAX_SHOWN + 1}"


def _figure(query: Query) -> str:
    column = _name(query.column)
    figures = {"sum": f"sum({column})", "average": f"avg({column})", "distinct": f"count(DISTINCT {column})"}
    return figures.get(query.aggregate, "count(*)")


def _group(query: Query) -> str:
    column = _name(query.group)
    if query.interval == "quarter":
        quarter = f"substr('111222333444', CAST(substr({column}, 6, 2) AS INTEGER), 1)"
        return f"substr({column}, 1, 4) || '-Q' || {quarter}"
    if query.interval:
        return f"substr({column}, 1, {_DATE_LENGTHS[query.interval]})"
    return column


def _condition(condition: Condition) -> str:
    column = _name(condition.column)
    values = list(map(_literal, condition.values))
    match condition.test:
        case "empty":
            test = f"{column} IS NULL"
        case "period":
            test = " OR ".join(_within(column, period) for period in condition.periods)
        case "between":
            test = f"{column} BETWEEN {values[0]} AND {values[1]}"
        case "is" | "contains":
            test = f"{column} IN ({', '.join(values)})"
            if condition.negated:  # an empty cell is not that value either
                return f"({column} IS NULL OR NOT {test})"
        case _:
            test = f"{column} {_OPERATORS[condition.test]} {values[0]}"
    if condition.negated:
        return f"NOT ({test})"
    return f"({test})" if len(condition.periods) > 1 else test


def _within(column: str, period: Period) -> str:
    day = f"substr({column}, 1, {_DATE_LENGTHS['day']})"  # without the time
    first, last = period
    if first and last:
        return f"{day} BETWEEN {_literal(first)} AND {_literal(last)}"
    return f"{day} >= {_literal(first)}" if first else f"{day} <= {_literal(last)}"


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _literal(value: str | float) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return cell_text(value)
