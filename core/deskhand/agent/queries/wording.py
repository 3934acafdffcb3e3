"""Puts a query and its result into words, in the language of the question."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from deskhand.agent.queries.query import Condition, Period, Query, Unplaced
from deskhand.agent.queries.sql import MAX_SHOWN
from deskhand.common.table_text import cell_text
from deskhand.protocol.base import Message, Text
from deskhand.protocol.tables import Cell, QueryResult, Question
from deskhand.system import resources
from deskhand.system.text import has_chinese

MAX_NAMED = 12  # columns or tables in a sentence
_MARKDOWN = re.compile(r"[\\`*<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>]|^[-+](?= )")
_BRACKET = re.compile(r"\[|【(?=\d)")  # escaped with a backslash, it would begin a formula

Row = Sequence[Cell]


class Worded(NamedTuple):
    sentence: str
    result: str  # its figure or name alone
    table: str = ""  # in Markdown


def as_text(text: object) -> str:
    """So that Markdown shows it as it is, and nothing in it passes for a citation."""
    escaped = _MARKDOWN.sub(r"\\\g<0>", " ".join(str(text).split()))
    return _BRACKET.sub(lambda bracket: f"&#{ord(bracket[0])};", escaped)


class Wording:
    def __init__(self, question: str) -> None:
        self.is_chinese = has_chinese(question)
        self._phrases: dict[str, str] = resources.toml("queries")["chinese" if self.is_chinese else "english"]

    def result(self, query: Query, result: QueryResult) -> Worded:
        row_count = result.rows[0][-1] if result.rows else 0
        rows = self._say("one_row" if row_count == 1 else "rows", count=_figure(row_count))
        where = self._where(query.conditions)
        table = as_text(query.source.label)
        if query.aggregate == "count" and not query.group:
            return Worded(self._say("counted", figure=_figure(row_count), table=table, where=where), _figure(row_count))
        if not row_count:
            kind = "no_values" if query.column and not query.conditions else "no_rows"
            return Worded(self._say(kind, table=table, where=where, column=as_text(query.column)), "")
        scope = self._say("scope", rows=rows, table=table, where=where)
        if query.aggregate == "rows":
            return self._rows(query, [row[:-1] for row in result.rows], scope)
        if query.group:
            return self._groups(query, [row[:-1] for row in result.rows], scope)
        figure = _figure(result.rows[0][0], rounded=query.aggregate == "average")
        return Worded(self._say("figure", figure=figure, what=self._what(query), scope=scope), figure)

    def remarks(self, query: Query, result: QueryResult) -> list[str]:
        """What Deskhand itself left out or assumed."""
        remarks = []
        if len(_wanted(query, result.rows)) > MAX_SHOWN:
            remarks.append(self._say("first_rows", count=MAX_SHOWN))
        if query.row_word:
            remarks.append(self._say("row_word", word=as_text(query.row_word)))
        if query.rivals:
            remarks.append(self._say("rivals", tables=self._listing(query.rivals)))
        return remarks

    def unplaced(self, unplaced: Unplaced) -> str:
        return self._say(
            "unplaced",
            words=self._listing(f"“{word}”" for word in unplaced.words),
            table=as_text(unplaced.source.label),
            columns=self._listing(unplaced.source.columns),
        )

    def question(self, question: Question) -> str:
        first, second = (self._translated(option.text) for option in question.options)
        return self._say("question", question=self._translated(question.text), first=first, second=second)

    def _translated(self, text: Text) -> str:
        if isinstance(text, Message) and text.id in self._phrases:
            return self._say(text.id, **{name: as_text(value) for name, value in text.arguments.items()})
        return as_text(text)

    def _say(self, phrase: str, /, **values: object) -> str:
        return self._phrases[phrase].format(**values)

    def _listing(self, texts: Iterable[str]) -> str:
        names = list(map(as_text, texts))
        if len(names) > MAX_NAMED:
            names[MAX_NAMED:] = ["…"]
        return self._say("comma").join(names)

    def _what(self, query: Query) -> str:
        column = f"{query.column} ({query.unit})" if query.unit and query.unit not in query.column else query.column
        return self._say(f"of_{query.aggregate}", column=as_text(column))

    def _groups(self, query: Query, rows: Sequence[Row], scope: str) -> Worded:
        group = self._say(query.interval) if query.interval else as_text(query.group)
        rounded = query.aggregate == "average"
        cells = [(self._cell(name), _figure(figure, rounded=rounded)) for name, figure in _wanted(query, rows)]
        parts = {"what": self._what(query), "group": group, "scope": scope}
        table = _table([group, parts["what"]], cells)
        if not query.order:
            return Worded(self._say("groups", **parts), "", table)
        name, figure = cells[0]
        order = self._say(query.order)
        if len(cells) == 1:
            return Worded(self._say("best_group", name=name, figure=figure, order=order, **parts), f"{name}: {figure}")
        return Worded(self._say("best_groups", order=order, **parts), "", table)

    def _rows(self, query: Query, rows: Sequence[Row], scope: str) -> Worded:
        header = list(map(as_text, query.shown))
        cells = [list(map(self._cell, row)) for row in _wanted(query, rows)]
        table = _table(header, cells)
        if not query.order and len(cells) == 1:
            sentence = self._say("only_row", value=cells[0][0], column=header[0], scope=scope)
            return Worded(sentence, cells[0][0], table)
        if not query.order:
            return Worded(self._say("listed", scope=scope), "", table)
        order = self._say(f"{query.order}_date" if query.by_date else query.order)
        parts = {"order": order, "what": self._what(query), "scope": scope}
        if query.top > 1:
            return Worded(self._say("best_rows", **parts), "", table)
        figure = _figure(rows[0][query.shown.index(query.column)])
        if query.shown[0] != query.column and len(cells) == 1:
            return Worded(self._say("best_row", name=cells[0][0], figure=figure, **parts), figure, table)
        return Worded(self._say("extreme", figure=figure, **parts), figure, table)

    def _cell(self, cell: Cell) -> str:
        return self._say("blank") if cell is None else as_text(cell_text(cell))

    def _where(self, conditions: Sequence[Condition]) -> str:
        if not conditions:
            return ""
        return self._say("where", conditions=self._say("and").join(map(self._condition, conditions)))

    def _condition(self, condition: Condition) -> str:
        values = [as_text(cell_text(value)) for value in condition.values]
        either = self._say("or")
        match condition.test:
            case "is":
                test = self._say("one_of", values=either.join(values))
            case "period":
                test = either.join(map(self._period, condition.periods))
            case _:
                test = self._phrases[condition.test].format(*values, part=as_text(condition.part))
        return self._say("is_not" if condition.negated else "is", column=as_text(condition.column), test=test)

    def _period(self, period: Period) -> str:
        first, last = period
        if first == last:
            return self._say("one_of", values=first)
        if first and last:
            return self._phrases["between"].format(first, last)
        return self._say("since", day=first) if first else self._say("until", day=last)


def _wanted(query: Query, rows: Sequence[Row]) -> Sequence[Row]:
    """The top of a ranking, with all that tie for its last place."""
    if not query.order or len(rows) <= query.top:
        return rows
    ranked = query.shown.index(query.column) if query.aggregate == "rows" else 1
    last = rows[query.top - 1][ranked]
    return [row for at, row in enumerate(rows) if at < query.top or row[ranked] == last]


def _figure(cell: Cell, *, rounded: bool = False) -> str:
    if cell is None or isinstance(cell, str):
        return as_text(cell or "")
    number = Decimal(cell_text(cell))
    if rounded and number != round(number):
        places = max(2, 2 - number.adjusted())  # a small figure keeps three digits
        number = number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    return f"{number:,f}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows[:MAX_SHOWN]]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
