"""A SELECT as a tree: which tables it names, and what else has to be run to check it."""

from collections.abc import Collection, Iterator

import sqlglot
from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite
from sqlglot.parsers.sqlite import SQLiteParser

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Text

ROW = "deskhand_row"  # the column with a row's position, which only the queries made here can see
_OPERATORS = {exp.Add: "add", exp.Sub: "sub", exp.Mul: "mul", exp.Div: "truediv", exp.Mod: "mod"}
_COMBINING = {"sum", "total", "avg", "min", "max"}
_AGGREGATES = {*_COMBINING, "count", "group_concat", "string_agg"}


class _Verbatim(SQLite):
    """Leaves functions as they were written, and quotes names with backticks.

    In double quotes, SQLite would take a misspelt column for a text, and answer.
    """

    class Tokenizer(SQLite.Tokenizer):
        IDENTIFIERS = ["`", '"', ("[", "]")]

    class Parser(SQLiteParser):
        FUNCTIONS = {}


def query_error(reason: Text) -> DeskhandError:
    return DeskhandError("input", message("tool.query_failed", "The query failed: {reason}.", reason=reason))


class Statement:
    def __init__(self, sql: str) -> None:
        try:
            trees = [tree for tree in sqlglot.parse(sql, _Verbatim) if tree and not isinstance(tree, exp.Semicolon)]
        except sqlglot.ParseError as error:
            near = error.errors[0]["highlight"] if error.errors else sql
            raise query_error(message("tables.syntax", "its syntax is wrong near “{near}”", near=near)) from error
        except (sqlglot.TokenError, RecursionError) as error:
            raise query_error(message("tables.unclosed", "a quote is not closed, or it is nested too deep")) from error
        if len(trees) != 1 or not isinstance(trees[0], exp.Query):
            raise query_error(message("tables.only_select", "only one SELECT is allowed"))
        self._tree = trees[0]
        own_names = {cte.alias.casefold() for cte in self._tree.find_all(exp.CTE)}
        self.tables = {table.name.casefold() for table in self._tree.find_all(exp.Table)} - own_names

    @property
    def as_written(self) -> str:
        """Its result has the names of columns that the writer expects."""
        return _sql(self._tree)

    @property
    def exact(self) -> str:
        return _exact_sql(self._tree)

    def row_queries(self, table: str) -> Iterator[str]:
        """Queries whose last column lists, with commas, the rows of a table that this one draws on."""
        for select, alias in self._selects_from(table):
            row = exp.column(ROW, table=alias, quoted=True)
            probe = select.select(exp.Anonymous(this="group_concat", expressions=[row]) if _groups(select) else row)
            if select.args.get("distinct") or any(select.find_all(exp.Window)):
                probe.set("distinct", None)
                probe.set("limit", None)
                probe.set("offset", None)
            yield self._standalone(probe, select)

    def mixing_queries(self, table: str, column: str, unit_column: str) -> Iterator[str]:
        """Queries whose last column is true where several units of `column` go into one figure of this one."""
        for select, alias in self._selects_from(table, outermost=False):
            unit = exp.column(unit_column, table=alias, quoted=True)
            calls = [call for call in _calls(select, _COMBINING) if _mentions(call, column)]
            for call in calls:
                if not _converts(call, select, unit_column):
                    probe = select.select(_has_several_units(call, unit))
                    for clause in ("having", "limit", "offset"):
                        probe.set(clause, None)
                    yield self._standalone(probe, select)
            outer = select.find_ancestor(exp.CTE, exp.From, exp.Join)
            if outer and _calls_anywhere(self._tree) and not self._groups_by(unit_column):
                everything = select.select(_has_several_units(None, unit), append=False)
                for clause in ("group", "having", "order", "limit", "offset"):
                    everything.set(clause, None)
                yield self._standalone(everything, select)

    def _groups_by(self, column: str) -> bool:
        """Whether the outermost SELECT keeps a column's values apart, or works with them."""
        parts = [*self._tree.selects, self._tree.args.get("group"), self._tree.args.get("where")]
        return any(_mentions(part, column) for part in parts if part)

    def _selects_from(self, table: str, outermost: bool = True) -> Iterator[tuple[exp.Select, str]]:
        """Each SELECT that reads the table, with its name there. One that only serves a condition may be left out."""
        found = False
        for node in self._tree.find_all(exp.Table):
            if node.name.casefold() != table.casefold() or node.parent_select is None:
                continue
            if not (outermost and found and node.find_ancestor(exp.Where, exp.Having)):
                found = True
                yield node.parent_select, node.alias_or_name

    def _standalone(self, probe: exp.Select, original: exp.Select) -> str:
        if original is not self._tree and not probe.ctes:
            for cte in self._tree.ctes:
                probe = probe.with_(cte.args["alias"].copy(), cte.this.copy())
        return _exact_sql(probe)


def _sql(tree: exp.Expr) -> str:
    return tree.sql(_Verbatim, comments=False, normalize_functions=False)


def _exact_sql(tree: exp.Expr) -> str:
    """With arithmetic done by the functions of `arithmetic`."""
    tree = tree.copy()
    for node in reversed(list(tree.find_all(*_OPERATORS))):
        name = f"decimal_{_OPERATORS[type(node)]}"
        node.replace(exp.Anonymous(this=name, expressions=[node.this, node.expression]))
    return _sql(tree)


def _is_call(call: exp.Anonymous, names: Collection[str]) -> bool:
    name = call.name.casefold()
    return name in names and not (name in ("min", "max") and len(call.expressions) > 1)


def _calls(select: exp.Select, names: Collection[str]) -> list[exp.Anonymous]:
    return [call for call in select.find_all(exp.Anonymous) if _is_call(call, names) and call.parent_select is select]


def _calls_anywhere(tree: exp.Expr) -> bool:
    return any(_is_call(call, _COMBINING) for call in tree.find_all(exp.Anonymous))


def _groups(select: exp.Select) -> bool:
    has_aggregate = any(not isinstance(_whole(call), exp.Window) for call in _calls(select, _AGGREGATES))
    return has_aggregate or bool(select.args.get("group")) or any(select.find_all(exp.GroupConcat))


def _whole(call: exp.Expr) -> exp.Expr:
    """A call with its FILTER and its OVER."""
    while isinstance(call.parent, exp.Filter | exp.Window) and call.arg_key == "this":
        call = call.parent
    return call


def _mentions(tree: exp.Expr, column: str) -> bool:
    return any(node.name.casefold() == column.casefold() for node in tree.find_all(exp.Column))


def _converts(call: exp.Anonymous, select: exp.Select, unit_column: str) -> bool:
    """Whether it applies a rate that depends on the unit."""
    choosers = [call, *select.args.get("joins", [])]
    return bool(call.find(exp.Mul, exp.Div)) and any(_mentions(part, unit_column) for part in choosers)


def _has_several_units(call: exp.Anonymous | None, unit: exp.Column) -> exp.Expr:
    """1 if the rows that an aggregate takes in have several units, else 0. A window cannot count distinct values."""
    units: exp.Expr = exp.Anonymous(this="coalesce", expressions=[unit.copy(), exp.Literal.string("")])
    if call is None:
        return exp.NEQ(this=_call("min", unit), expression=_call("max", unit))
    argument = call.expressions[0]
    argument = argument.expressions[0] if isinstance(argument, exp.Distinct) else argument
    units = exp.case().when(exp.paren(argument).neq(0), units)

    def over_same_rows(name: str) -> exp.Expr:
        whole = _whole(call).copy()
        inner = whole
        while not isinstance(inner, exp.Anonymous):
            inner = inner.this
        inner.set("this", name)
        inner.set("expressions", [units.copy()])
        return whole

    return exp.NEQ(this=over_same_rows("min"), expression=over_same_rows("max"))


def _call(name: str, argument: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=[argument.copy()])
