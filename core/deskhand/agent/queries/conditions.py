"""Turns the values, periods and comparisons that a question mentions into conditions on columns."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from deskhand.agent.queries import vocabulary
from deskhand.agent.queries.lexicon import Lexicon, key
from deskhand.agent.queries.mentions import Mention, Question
from deskhand.agent.queries.query import Condition, Topic, Undecided
from deskhand.agent.queries.vocabulary import phrases

_EQUALS = re.compile(r" ?(?:is not|is|was|of|number|no\.|[#:]|不?[是为])? ?")
_SCALED = phrases(r"thousands?|millions?|billions?|000s?|[km]|[千万亿]")


class MisfitError(Exception):
    """The question asks for something that a `Query` cannot express."""


class UndecidedError(Exception):
    def __init__(self, undecided: Undecided) -> None:
        self.undecided = undecided


class Decisions:
    """What a model has decided so far, by the key of each `Undecided`."""

    def __init__(self, table: Lexicon, made: Mapping[str, str]) -> None:
        self._table = table
        self._made = made

    def among(self, options: Sequence[str], *, topic: Topic, word: str = "") -> str:
        if not options:
            raise MisfitError
        if len(options) == 1:
            return options[0]
        undecided = Undecided(self._table.source, topic, word, tuple(options))
        if self._made.get(undecided.key) not in options:
            raise UndecidedError(undecided)
        return self._made[undecided.key]


class Conditions:
    def __init__(self, question: Question, table: Lexicon, decisions: Decisions) -> None:
        self._question = question
        self._table = table
        self._decisions = decisions
        self.used: set[Mention] = set()  # the columns and operators that belong to a condition
        self.found: list[Condition] = []
        for mention in question.mentions:
            if condition := self._condition(mention):
                self._add(mention, condition)
        if set(question.having("not", "besides", "or")) - self.used:
            raise MisfitError

    def _condition(self, mention: Mention) -> Condition | None:
        match mention.role:
            case "value":
                return self._on_value(mention)
            case "period":
                return Condition(self._date_column(), "period", periods=mention.periods)
            case "comparison":
                return Condition(self._compared_column(mention), mention.test, mention.numbers)
            case "number":
                return self._on_number(mention)
            case "column":
                return self._on_column(mention)
        return None

    def _on_value(self, mention: Mention) -> Condition:
        holders = list(mention.values)
        beside = [self._question.before(mention, past=("not",)), self._question.after(mention)]
        named = [one for one in beside if one and one.column in holders and not self._is_subject(one)]
        self.used.update(named[:1])
        column = named[0].column if named else self._decisions.among(holders, topic="holder", word=mention.word)
        values = mention.values[column]
        if mention.is_partial and len(values) > 1:
            return Condition(column, "contains", values, part=self._question.written[mention.start : mention.end])
        return Condition(column, "is", values)

    def _is_subject(self, column: Mention) -> bool:
        """As in "which region other than North"."""
        before = self._question.before(column)
        return bool(before and before.role in ("which", "count", "distinct"))

    def _date_column(self) -> str:
        named = [one for one in self._question.having("column") if one.column in self._table.dates]
        self.used.update(named[-1:])
        return named[-1].column if named else self._decisions.among(self._table.dates, topic="date")

    def _compared_column(self, mention: Mention) -> str:
        column = self._column_beside(mention) or self._likely_column(mention)
        if _SCALED.search(f"{column} {self._table.dataset.table.units}".lower()) and _has_scale(mention):
            raise MisfitError  # its figures are not in the question's unit
        return column

    def _column_beside(self, mention: Mention) -> str:
        """As in "more than 5 units", or else "a price of more than 5"."""
        question = self._question
        after = question.after(mention)
        if after and question.touch(mention, after):
            if after.role == "rows" and question.text.isascii():  # "more than 5 orders" is about groups
                raise MisfitError
            following = question.after(after)
            if self._holds_numbers(after) and not (following and following.role == "comparison"):
                self.used.add(after)
                return after.column
        before = question.before(mention, past=("not",))
        if before and self._holds_numbers(before):
            self.used.add(before)
            return before.column
        return ""

    def _holds_numbers(self, mention: Mention) -> bool:
        return mention.role == "column" and self._table.columns[mention.column].kind == "number"

    def _likely_column(self, mention: Mention) -> str:
        table = self._table
        if vocabulary.AGE_WORDS.search(mention.word):
            return self._decisions.among(table.columns_for(vocabulary.AGE), topic="compared")
        ranges = {name: table.numbers(name) or [0] for name in table.measures}
        within = [name for name, numbers in ranges.items() if min(numbers) <= mention.numbers[0] <= max(numbers)]
        options = within or table.measures
        if table.amount in options:
            return table.amount
        return self._decisions.among(options, topic="compared", word=mention.word)

    def _on_number(self, mention: Mention) -> Condition | None:
        """As in "invoice 1042". Any other number says how many are wanted, or has no place."""
        before = self._question.before(mention, past=("not",))
        after = self._question.after(mention)
        years = self._table.year_column
        if years and mention.numbers[0] in self._table.numbers(years):
            self.used.update(one for one in (before, after) if one and one.column == years)
            column = years
        elif (
            before and self._holds_numbers(before) and _EQUALS.fullmatch(self._question.text, before.end, mention.start)
        ):
            self.used.add(before)
            column = before.column
        else:
            return None
        self.used.add(mention)
        return Condition(column, "is", mention.numbers)

    def _on_column(self, mention: Mention) -> Condition | None:
        """As in "are paid", where "Paid" holds yes or no, and in "have no manager"."""
        before = self._question.before(mention)
        after = self._question.after(mention, past=("not",))
        has_own_test = after and (mention.column in after.values or after.role in ("comparison", "number", "period"))
        if mention in self.used or (before and before.role == "each"):
            return None
        yes = self._yes_values(mention.column)
        if yes and not (after and mention.column in after.values):
            self.used.add(mention)
            return Condition(mention.column, "is", yes)
        if before and before.word in ("no", "without", "missing", "没有") and not has_own_test:
            self.used.update((before, mention))
            return Condition(mention.column, "empty")
        return None

    def _yes_values(self, column: str) -> tuple[str, ...]:
        values = {str(cell) for cell in self._table.cells(column)}
        yes = {value for value in values if key(value.lower()) in map(key, vocabulary.YES.split())}
        if all(value.lower() in vocabulary.NO.split() for value in values - yes):
            return tuple(sorted(yes))
        return ()

    def _add(self, mention: Mention, condition: Condition) -> None:
        """Values or periods of one column in a row are alternatives, whether "and" or "or" joins them."""
        negated = self._takes_negation(mention)
        previous = self.found[-1] if self.found else None
        begins_exception = negated and not self._is_closed(mention)  # as in "in 2031, but not in May"
        if previous and _can_join(previous, condition) and (previous.negated or not begins_exception):
            if (joint := self._question.before(mention, past=("column",))) and joint.role == "or":
                self.used.add(joint)
            self.found[-1] = replace(
                previous,
                values=previous.values + condition.values,
                periods=previous.periods + condition.periods,
                negated=previous.negated or negated,
            )
        elif previous and previous.column == condition.column and condition.test == "contains":
            raise MisfitError
        else:
            self.found.append(replace(condition, negated=negated))

    def _is_closed(self, mention: Mention) -> bool:
        after = self._question.after(mention, past=("column",))
        return bool(after and after.role == "besides")

    def _takes_negation(self, mention: Mention) -> bool:
        before = self._question.before(mention, past=("column", "rows", "each"))
        after = self._question.after(mention, past=("column",))
        negations = [one for one, role in ((before, "not"), (after, "besides")) if one and one.role == role]
        negations = [one for one in negations if one not in self.used]
        self.used.update(negations)
        return bool(negations)


def _can_join(first: Condition, second: Condition) -> bool:
    """Open periods are no alternatives: "after March" and "before June" must both hold."""
    if (first.column, first.test) != (second.column, second.test):
        return False
    return first.test == "is" or (first.test == "period" and all(map(all, first.periods + second.periods)))


def _has_scale(mention: Mention) -> bool:
    return any(mention.word.rstrip("元以上下内").endswith(scale) for scale in vocabulary.SCALES)
