"""Settles what a question wants computed. Every column and number that it mentions must get a part in that."""

from msgspec.structs import replace

from deskhand.agent.queries import vocabulary
from deskhand.agent.queries.conditions import Conditions, Decisions, MisfitError
from deskhand.agent.queries.lexicon import Lexicon
from deskhand.agent.queries.mentions import Mention, Question
from deskhand.agent.queries.query import Aggregate, Order, Query

MAX_TOP = 30
USUAL_TOP = 5  # for "the top customers"
MAX_COLUMNS = 8  # of listed rows
_ORDERS: dict[str, Order] = {
    **dict.fromkeys(("largest", "most", "latest", "top"), "largest"),
    **dict.fromkeys(("smallest", "fewest", "earliest", "bottom"), "smallest"),
}
_ROW_WORDS = (vocabulary.ANY_ROWS, vocabulary.TRADE_ROWS, vocabulary.PEOPLE_ROWS)


def shape(question: Question, table: Lexicon, decisions: Decisions) -> Query:
    """Raises MisfitError or UndecidedError."""
    return _Shaper(question, table, decisions).query()


def follow_up(earlier: Query, question: Question, table: Lexicon, decisions: Decisions) -> Query:
    """As in "And in May?" and "What about the average?". An earlier condition holds unless its column comes up."""
    shaper = _Shaper(question, table, decisions, earlier)
    if shaper.has_only_conditions():
        return shaper.in_units(replace(earlier, conditions=shaper.conditions))
    query = shaper.query()
    kept = (one for one in query.conditions if one.column != query.group or one not in earlier.conditions)
    return replace(query, conditions=tuple(kept))


class _Shaper:
    def __init__(self, question: Question, table: Lexicon, decisions: Decisions, earlier: Query | None = None) -> None:
        self._question = question
        self._table = table
        self._decisions = decisions
        conditions = Conditions(question, table, decisions)
        self._earlier_column = earlier.column if earlier else ""
        self._has_own_conditions = bool(conditions.found)
        named = {one.column for one in conditions.found}
        inherited = [one for one in earlier.conditions if one.column not in named] if earlier else []
        self.conditions = (*inherited, *conditions.found)
        self._free = [one for one in question.having("column", "interval", "number") if one not in conditions.used]
        self._ranking = question.having(*_ORDERS)

    def query(self) -> Query:
        orders = {_ORDERS[one.role] for one in self._ranking if one.role != "top" or len(self._ranking) == 1}
        if len(orders) > 1:
            raise MisfitError
        query = Query(self._table.source, "rows", conditions=self.conditions, order=next(iter(orders), ""))
        if query.order:
            query = replace(query, top=self._top())
        counted = self._counted()
        query = self._grouped(query)
        query = self._aggregated(query, counted)
        if query.aggregate == "rows":
            query = self._listed(query)
        if not all(map(self._needs_no_part, self._free)):
            raise MisfitError
        self._refuse_conditions_on_groups(query)
        return self.in_units(query)

    def has_only_conditions(self) -> bool:
        operators = set(vocabulary.OPERATORS) - {"not", "besides", "or"}
        return self._has_own_conditions and not (self._free or self._has(*operators))

    def _has(self, *roles: str) -> bool:
        return bool(self._question.having(*roles))

    def _use(self, mention: Mention) -> Mention:
        self._free = [one for one in self._free if one is not mention]
        return mention

    def _labels(self) -> list[Mention]:
        return [one for one in self._free if one.role != "number" and one.column not in self._table.measures]

    def _measures(self) -> list[Mention]:
        return [one for one in self._free if one.column in self._table.measures]

    def _follows(self, mention: Mention, *roles: str) -> bool:
        before = self._question.before(mention, past=("distinct", "number", "table"))
        return bool(before and before.role in roles)

    def _needs_no_part(self, mention: Mention) -> bool:
        """It is only a verb, or says what the rows are, as in "the total weight of the parcels"."""
        is_label = mention.role == "column" and mention.column not in self._table.measures
        is_one_per_row = is_label and not self._has("which") and self._table.is_unique(mention.column)
        return mention.is_loose or is_one_per_row or self._is_row_word(mention) or self._is_all(mention)

    def _is_row_word(self, mention: Mention) -> bool:
        return any(pattern.fullmatch(mention.word) for pattern in _ROW_WORDS)

    def _is_all(self, mention: Mention) -> bool:
        """As in "across all regions"."""
        return self._question.text[: mention.start].endswith(("all ", "all the ", "所有", "全部"))

    def _top(self) -> int:
        numbers = [self._use(one).numbers[0] for one in self._free if one.role == "number"]
        if not numbers:
            after = self._question.after(self._ranking[0])
            is_plural = self._has("top", "bottom") and after and after.word.endswith("s")
            return USUAL_TOP if is_plural else 1
        if len(numbers) > 1 or numbers[0] not in range(1, MAX_TOP + 1):
            raise MisfitError
        return int(numbers[0])

    def _counted(self) -> Mention | None:
        """The column whose different values are counted, as in "how many customers" and "the most customers"."""
        for label in self._labels():
            before = self._question.before(label, past=("distinct",))
            is_most = before and before.word in ("most", "fewest") and len(self._labels()) > 1
            after = self._question.after(label)
            is_counted = (before and before.role == "count") or (after and after.word in vocabulary.COUNT_AFTER.split())
            if is_most or is_counted:
                return self._use(label)
        return None

    def _grouped(self, query: Query) -> Query:
        labels = [one for one in self._labels() if not self._is_all(one)]
        groups = [one for one in labels if self._follows(one, "each") or (one.interval and one.word.endswith("ly"))]
        groups = [one for one in groups if not self._names_rows(one)]
        if query.order and groups:  # the largest of each group
            raise MisfitError
        is_aggregate = self._has("count", "sum", "average", "how_much")
        if query.order or (is_aggregate and self._has("which")):
            groups = [one for one in labels if not self._names_rows(one)]
        if len(groups) > 1:
            raise MisfitError
        if not groups:
            return replace(query, group=self._implied_group(query))
        group = self._use(groups[0])
        if group.role == "column" and group.column not in self._table.dates:
            return replace(query, group=group.column)
        if self._has("average") and self._is_rate(group):
            raise MisfitError
        column = group.column or self._date_column()
        return replace(query, group=column, interval=group.interval or "day")

    def _names_rows(self, label: Mention) -> bool:
        return label.role == "column" and self._is_row_word(label) and self._table.is_unique(label.column)

    def _is_rate(self, interval: Mention) -> bool:
        """The average per month is one figure, and not one for each month."""
        before = self._question.before(interval)
        return interval.word.endswith("ly") or bool(before and before.word in ("per", "每", "每个"))

    def _date_column(self) -> str:
        named = [one.column for one in self._question.mentions if one.column in self._table.dates]
        return named[0] if named else self._decisions.among(self._table.dates, topic="date")

    def _person(self) -> str:
        labels = [name for name in self._table.columns if name not in self._table.measures]
        return self._table.column_for(vocabulary.PERSON, labels)

    def _implied_group(self, query: Query) -> str:
        """As in "who spent the most", and in "North and South respectively"."""
        if query.order and self._has("who"):
            return self._person()
        keeps_apart = any(one.word != "by" for one in self._question.having("each"))
        if keeps_apart or (query.order and self._has("or")):
            compared = [one for one in query.conditions if len(one.values + one.periods) > 1 and not one.negated]
            if any(one.periods for one in compared):
                raise MisfitError
            return next((one.column for one in compared if one.test == "is"), "")
        return ""

    def _aggregated(self, query: Query, counted: Mention | None) -> Query:
        if self._has("latest", "earliest"):
            if self._has("count", "sum", "average"):
                raise MisfitError
            return replace(self._ungrouped(query), column=self._date_column(), by_date=True)
        if self._has("average"):
            if self._has("count") or self._counts_rows_per_group():
                raise MisfitError
            return replace(query, aggregate="average", column=self._measure())
        if counted:
            if counted.role == "interval":
                raise MisfitError
            if self._names_rows(counted):
                return replace(query, aggregate="count")
            return replace(query, aggregate="distinct", column=counted.column)
        if quantity := self._counted_quantity():
            return replace(query, aggregate="sum", column=quantity)
        if self._counts_rows(query):
            if self._has("distinct") or (query.order and not query.group):
                raise MisfitError
            return replace(query, aggregate="count")
        if query.order:
            return self._ranked(query)
        aggregate = self._plain_aggregate(query)
        return replace(query, aggregate=aggregate, column=self._measure() if aggregate == "sum" else "")

    def _counts_rows_per_group(self) -> bool:
        return (
            not self._measures()
            and any(one.word == "per" for one in self._question.having("each"))
            and self._has_counted_rows()
        )

    def _has_counted_rows(self) -> bool:
        """Whether a word for rows is one that stands for their number, as "orders" does and "sales" does not."""
        words = [one.word for one in self._question.having("rows")]
        return any(
            vocabulary.COUNTED_TRADE.fullmatch(word) or not vocabulary.TRADE_ROWS.fullmatch(word) for word in words
        )

    def _counted_quantity(self) -> str:
        """The column to add up for "how many units", and for "how many laptops" where each row has a quantity."""
        quantity = self._table.column_for(vocabulary.QUANTITY, self._table.measures)
        for count in self._question.having("count"):
            after = self._question.after(count)
            if after in self._measures() and after and not self._is_verb(count, after):
                return self._use(after).column
            if after and after.role == "value" and quantity and not self._has("rows"):
                return quantity
        return ""

    def _is_verb(self, count: Mention, measure: Mention) -> bool:
        """As in "how many were paid"."""
        return measure.is_loose and not self._question.touch(count, measure)

    def _counts_rows(self, query: Query) -> bool:
        question = self._question
        if self._has("count"):
            return True
        if self._has("most", "fewest") and not self._has("sum"):
            rows_follow = any(self._follows(one, "most", "fewest") for one in question.having("rows"))
            if rows_follow or vocabulary.OCCURRING.search(question.text):
                return True
            return not self._measures() and (self._has("rows") or not self._table.amount)
        if self._measures():
            return False
        if not self._table.measures:
            return self._has("sum", "how_much") or bool(query.group)
        totalled = [
            after for one in question.having("sum") if (after := question.after(one)) and question.touch(one, after)
        ]
        asks_number = any(one.word == "多少" for one in question.having("how_much"))
        is_bare = bool(query.group) and not self._has("sum", "how_much") and not query.order
        return self._has_counted_rows() and (is_bare or asks_number or any(one.role == "rows" for one in totalled))

    def _ranked(self, query: Query) -> Query:
        """Groups are ranked by their sum, unless the question is about one row, as "the largest sale" is."""
        column = self._measure()
        rows = [one for one in self._question.having("rows") if self._follows(one, *_ORDERS)]
        is_one_row = self._has("single") or any(one.word.isascii() and not one.word.endswith("s") for one in rows)
        if self._has("sum") and not query.group and query.top > 1:  # the total of the top three
            raise MisfitError
        if self._has("sum") and query.group and not self._has("single"):
            return replace(query, aggregate="sum", column=column)
        if query.group and self._is_additive(column) and not is_one_row:
            return replace(query, aggregate="sum", column=column)
        return replace(self._ungrouped(query), column=column)

    def _ungrouped(self, query: Query) -> Query:
        """What seemed to be a group is a column of the wanted row."""
        return replace(query, group="", interval="", shown=tuple(filter(None, [query.group])))

    def _is_additive(self, column: str) -> bool:
        return column == self._table.amount or bool(vocabulary.ADDITIVE.search(self._table.plain_names[column]))

    def _plain_aggregate(self, query: Query) -> Aggregate:
        if self._has("sum") or query.group:
            return "sum"
        if self._has("list", "which", "who", "when") or self._labels():
            return "rows"
        if measures := self._measures():
            return "sum" if self._is_additive(measures[0].column) else "rows"
        is_about_money = any(one.word.endswith("s") for one in self._question.having("rows")) and self._table.amount
        if self._has("how_much") or (is_about_money and not self._has_counted_rows()):
            return "sum"
        raise MisfitError

    def _measure(self) -> str:
        table = self._table
        named = sorted(self._measures(), key=lambda one: one.is_loose)
        if named:
            self._free = [one for one in self._free if one.column != named[0].column]
            return named[0].column
        for mention in self._question.having("column"):  # as in "the average age over 40"
            if mention.column in table.measures and self._follows(mention, "sum", "average", *_ORDERS):
                return mention.column
        if any(vocabulary.AGE_WORDS.search(one.word) for one in self._ranking):
            return self._decisions.among(table.columns_for(vocabulary.AGE), topic="measure")
        if any("expensive" in one.word or one.word in ("cheapest", "最贵", "最便宜") for one in self._ranking):
            return self._decisions.among(
                table.columns_for(vocabulary.PRICE) or table.columns_for(vocabulary.AMOUNT), topic="measure"
            )
        if self._earlier_column in table.measures:
            return self._earlier_column
        return table.amount or self._decisions.among(table.measures, topic="measure")

    def _listed(self, query: Query) -> Query:
        asked = [one for one in self._free if one.role == "column"]
        if not query.order and len(asked) == 1 and self._has_repeats(asked[0]):
            return replace(query, aggregate="count", group=self._use(asked[0]).column)
        if not (query.order or query.conditions or self._has("list")):
            raise MisfitError
        self._free = [one for one in self._free if one.role == "number"]
        person = self._person() if self._has("who") and not asked else ""
        first = [*query.shown, person, *(one.column for one in asked), query.column]
        shown = dict.fromkeys(filter(None, [*first, *self._table.columns]))
        return replace(query, shown=tuple(shown)[:MAX_COLUMNS])

    def _has_repeats(self, label: Mention) -> bool:
        """So "which customers" lists each of them once."""
        is_plural = label.word.endswith("s") or self._has("list", "distinct") or "哪些" in self._question.text
        return label in self._labels() and is_plural and not self._table.is_unique(label.column)

    def _refuse_conditions_on_groups(self, query: Query) -> None:
        """Whether a customer "spent over 500" or "did not buy in May" depends on all of their rows together."""
        subject = query.column if query.aggregate == "distinct" else query.group
        if not subject or query.order or self._has("each") or self._table.is_unique(subject):
            return
        is_summed = self._has("sum", "average") or any(one.is_loose for one in self._question.mentions)
        for condition in query.conditions:
            if condition.column != subject and condition.negated:
                raise MisfitError
            if condition.column in self._table.measures and is_summed:
                raise MisfitError

    def in_units(self, query: Query) -> Query:
        """Amounts in several currencies are kept apart."""
        columns = self._table.columns
        narrowed = {one.column for one in query.conditions if len(one.values) == 1 and not one.negated}
        compared = [columns[one.column] for one in query.conditions]
        if any(column.unit_column and column.unit_column not in narrowed for column in compared):
            raise MisfitError
        if not query.column:
            return query
        column = columns[query.column]
        if not column.unit_column or column.unit_column in narrowed or column.unit_column == query.group:
            return replace(query, unit=column.unit)
        if query.group or query.order:
            raise MisfitError
        return replace(query, group=column.unit_column)
