"""Finds what each word of a question stands for in one table. The surer kinds of match come first."""

import datetime
import re

from deskhand.agent.queries import vocabulary
from deskhand.agent.queries.comparisons import take_comparisons, take_numbers
from deskhand.agent.queries.lexicon import MAX_NAME, Lexicon, key, stem, stems
from deskhand.agent.queries.mentions import TOKEN, Question
from deskhand.agent.queries.periods import take_periods
from deskhand.system.terms import fold
from deskhand.system.text import has_chinese

MAX_PARTIAL_VALUES = 200
MAX_SYNONYM = 4  # Chinese characters
LONG_CODE = 5  # digits, which are unlikely to be anything but the value that they match
_GRAMMAR = (vocabulary.FUNCTION_WORDS, *vocabulary.OPERATORS.values(), *vocabulary.INTERVALS.values())
_MONEY = (vocabulary.AMOUNT, vocabulary.INCOME, vocabulary.SPENDING)
_FIGURES = (*_MONEY, vocabulary.SALARY, vocabulary.PRICE, vocabulary.QUANTITY, vocabulary.AGE)


def ground(text: str, table: Lexicon, today: datetime.date) -> Question:
    question = Question(text)
    for match in re.finditer(re.escape(table.file_name), question.rest):
        question.take("table", *match.span())
    _take_names(question, table, with_grammar=False)
    question.take_all("beyond", vocabulary.BEYOND)
    take_comparisons(question)
    if table.dates:
        take_periods(question, table.days, today)
    for role, pattern in vocabulary.OPERATORS.items():
        question.take_all(role, pattern)
    _take_names(question, table, with_grammar=True)
    _take_rows(question, table)
    _take_synonyms(question, table)
    _take_titles(question, table)
    question.take_all("count", vocabulary.any_of(vocabulary.COUNT_AFTER))
    for interval, pattern in vocabulary.INTERVALS.items():
        if table.dates:
            for mention in question.take_all("interval", pattern):
                mention.interval = interval
    take_numbers(question)
    _take_parts(question, table)
    _skip_fillers(question)
    return question


def _is_grammar(word: str) -> bool:
    return any(pattern.fullmatch(word) or pattern.fullmatch(f"{word} of") for pattern in _GRAMMAR)


def _is_filler(text: str) -> bool:
    return not TOKEN.search(vocabulary.FUNCTION_WORDS.sub("", vocabulary.NEUTRAL_WORDS.sub("", text)))


def _take_names(question: Question, table: Lexicon, *, with_grammar: bool) -> None:
    """Whole names of columns, and whole values. A column such as "Total" waits until the operators are found."""
    for start, end in question.spans(MAX_NAME):
        word = question.text[start:end]
        column = table.names.get(stem(word))
        if column and (with_grammar or not _is_grammar(word)):
            question.take("column", start, end).column = column
        elif (values := table.values.get(key(word))) and _means_value(question, start, end, table):
            written = question.text[start:]
            mention = question.take("value", start, end)
            mention.values = {name: _as_written(found, written) for name, found in values.items()}


def _means_value(question: Question, start: int, end: int, table: Lexicon) -> bool:
    """A value such as "IT", "A" or "12" needs a capital, or the name of its column beside it."""
    word = question.text[start:end]
    if word.isdecimal():
        if len(word) >= LONG_CODE or word.startswith("0"):
            return True
    else:
        is_common = _is_grammar(word) or (len(word) == 1 and word.isascii())
        if not is_common or (question.is_capitalised(start) and word != "i"):
            return True
    before = stem(question.text[:start].rstrip(" :=是为").removesuffix(" is"))
    after = stem(question.text[end:])
    names = [name for name, column in table.names.items() if name and column in table.values[key(word)]]
    is_article = word in ("a", "an", "the", "no")
    return any(before.endswith(name) or (after.startswith(name) and not is_article) for name in names)


def _as_written(values: list[str], written: str) -> tuple[str, ...]:
    """Of values that share a key, as "A" and "A+" do, those that the question spells out."""
    spelled = [value for value in values if written.startswith(fold(value))]
    longest = max(map(len, spelled), default=0)
    return tuple(value for value in spelled if len(value) == longest) or tuple(values)


def _take_rows(question: Question, table: Lexicon) -> None:
    patterns = [vocabulary.ANY_ROWS]
    has_money = table.columns_for(" ".join(_MONEY))
    if has_money:
        patterns.append(vocabulary.COUNTED_TRADE if table.has_money_both_ways else vocabulary.TRADE_ROWS)
    has_names = table.column_for(vocabulary.PERSON, table.columns)
    if table.columns_for(f"{vocabulary.WAGES} {vocabulary.AGE}") or (has_names and not has_money):
        patterns.append(vocabulary.PEOPLE_ROWS)
    synonyms = {word for group in vocabulary.SYNONYMS for word in stems(group)}
    for start, end in question.spans(MAX_SYNONYM):
        word = question.text[start:end]
        is_in_longer_word = has_chinese(word) and stem(question.text[start : end + 1]) in synonyms - {stem(word)}
        if any(pattern.fullmatch(word) for pattern in patterns) and not is_in_longer_word:
            question.take("rows", start, end)


def _take_synonyms(question: Question, table: Lexicon) -> None:
    for start, end in question.spans(MAX_SYNONYM):
        word = stem(question.text[start:end])
        groups = [group for group in vocabulary.SYNONYMS if word in stems(group)]
        columns = [table.column_for(group, table.measures if group in _FIGURES else table.columns) for group in groups]
        values = [table.values[key(other)] for group in groups for other in group.split() if key(other) in table.values]
        if values and not any(columns):
            question.take("value", start, end).values = {name: tuple(found) for name, found in values[0].items()}
        elif column := next(filter(None, columns), "") or _amount_for(groups, table):
            mention = question.take("column", start, end)
            mention.column = column
            mention.is_loose = column in table.measures


def _amount_for(groups: list[str], table: Lexicon) -> str:
    meant = [vocabulary.AMOUNT] if table.has_money_both_ways else _MONEY
    return table.amount if any(group in meant for group in groups) else ""


def _take_titles(question: Question, table: Lexicon) -> None:
    titles = [f" {key(title)} " for title in table.titles]
    for start, end in question.spans(MAX_NAME):
        word = question.text[start:end]
        if len(word) > 1 and not _is_filler(word) and any(f" {key(word)} " in title for title in titles):
            question.take("table", start, end)


def _take_parts(question: Question, table: Lexicon) -> None:
    """Words from the name of a column, or from values: "Acme" for "Acme Ltd"."""
    for start, end in question.spans(MAX_NAME):
        word = question.text[start:end]
        if len(word) < 2 or _is_filler(word):
            continue
        if len(columns := table.columns_with(stem(word), table.columns)) == 1:
            question.take("column", start, end).column = columns[0]
            continue
        values: dict[str, list[str]] = {}
        part = f" {key(word)} "
        for value_key, by_column in table.values.items():
            if part in f" {value_key} ":
                for name, found in by_column.items():
                    values.setdefault(name, []).extend(found)
        if values and not columns and max(map(len, values.values())) <= MAX_PARTIAL_VALUES:
            mention = question.take("value", start, end)
            mention.values = {name: tuple(found) for name, found in values.items()}
            mention.is_partial = True


def _skip_fillers(question: Question) -> None:
    """With a capital, such a word is a name: "for Will"."""
    for pattern in (vocabulary.NEUTRAL_WORDS, vocabulary.FUNCTION_WORDS):
        for match in pattern.finditer(question.rest):
            if match[0] == "i" or not question.is_capitalised(match.start()):
                question.skip(*match.span())
