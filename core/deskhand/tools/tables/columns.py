"""Gives each column of a table its kind and its values, from its cells."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TypeVar

from deskhand.common.messages import listing, message
from deskhand.common.table_text import cell_text
from deskhand.documents.tables.model import Row, Stored
from deskhand.protocol.base import Text, Value
from deskhand.protocol.tables import Cell, ColumnKind, Option, Question
from deskhand.tools.tables import notation
from deskhand.tools.tables.dates import Day, date_from_number, iso_text, read_date
from deskhand.tools.tables.figures import Figure, is_currency, merged_units, read_figure, stored_figure
from deskhand.tools.tables.names import identifier
from deskhand.tools.tables.notation import Notation, Verdict
from deskhand.tools.tables.totals import has_total_word

T = TypeVar("T")
Entry = str | Stored  # a cell's text, or its value where a workbook has a number or a date

_PLACEHOLDER = re.compile(
    r"[-—–?.*/ $€£¥]*|#[A-Z/0_]+[!?]?|n\.?/?[am]\.?|null|none|nil|nan|tb[acd]|pending|unknown|无|暂无|待定|未知|不适用",
    re.IGNORECASE,
)
_CODE_HEADER = re.compile(
    r"(?:\b|_)(?:id|code|zip|postcode|phone|tel|mobile|sku|ref|no|account|branch|isbn)\.?$|[号码]$|电话|邮编|手机",
    re.IGNORECASE,
)
_DATE_HEADER = re.compile(
    r"^date(?:\b|_)|(?<!to)[ _]date$|^(?:day|datum|dob|born|birthda(?:y|te)|timestamp)$|日期|生日", re.IGNORECASE
)
_BIRTH_HEADER = re.compile(r"birth|\bborn\b|\bdob\b|出生|生日", re.IGNORECASE)
MONEY_HEADER = re.compile(
    r"amount|price|cost|total|value|fee|paid|balance|revenue|sales|salary|budget|profit|income|[额价费款]|预算|收入|利润",
    re.IGNORECASE,
)
_LENGTH_HEADER = re.compile(
    r"length|width|height|depth|distance|altitude|elevation|duration|time|[长宽高深]度?$|距离|海拔", re.IGNORECASE
)
_ABBREVIATED = re.compile(r"\d ?([kmb])\)?$", re.IGNORECASE)
_HALF_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_YEARS_AHEAD = 30  # that a year of two digits may lie, unless it is a birth's
_SAMPLED = 200  # cells, which show whether a column is worth reading as figures or as dates


class Choice(Value):
    """Two readings. The first option is the one that holds until there is an answer."""

    question: Question
    assumption: Text = ""  # what to tell the user, if there is evidence enough not to ask


@dataclass(frozen=True, kw_only=True)
class Column:
    name: str
    kind: ColumnKind
    values: Sequence[Cell]  # None for a cell that is empty, or not of the column's kind
    unit: str = ""
    units: Sequence[str] = ()  # of each row, if they differ
    unit_column: str = ""  # the name of the column that has those
    is_respelled: bool = False  # so a query may name a label in any of its spellings
    choice: Choice | None = None
    other_values: Sequence[Cell] = ()  # under the choice's second option
    notes: Sequence[Text] = ()


@dataclass
class _Cells:
    """A column's cells, with each different one read once."""

    name: str
    texts: list[str]
    entries: list[Entry]
    figures: dict[Entry, Figure] = field(default_factory=dict)
    days: dict[Entry, Day] = field(default_factory=dict)
    notes: list[Text] = field(default_factory=list)


def read_columns(table: str, names: Sequence[str], rows: Sequence[Row], separator: str) -> list[Column]:
    """`table` is the table's name, and `separator` that of the CSV file which it came from."""
    all_cells = [_read_cells(name, index, rows) for index, name in enumerate(names)]
    shown: set[Notation] = set()
    for cells in all_cells:
        shown |= notation.marks_shown(cells.figures.values()) | notation.orders_shown(cells.days.values())
    columns = []
    for cells in all_cells:
        if cells.days:
            columns.append(_date_column(table, cells, notation.decide_order(cells.days.values(), shown)))
        elif cells.figures:
            columns.append(_number_column(table, cells, notation.decide_mark(cells.figures.values(), shown, separator)))
        else:
            columns.append(_text_column(cells))
    return columns


def is_placeholder(text: str) -> bool:
    """It stands where a value is missing, as "n/a" and "#DIV/0!" do."""
    return bool(_PLACEHOLDER.fullmatch(text))


def label_key(text: str) -> str:
    """The same for labels that differ only in case, width or a full stop."""
    return text.translate(_HALF_WIDTH).casefold().rstrip(".。") or text


def _entry(row: Row, index: int) -> Entry:
    stored = row.stored[index] if index < len(row.stored) else None
    if stored is None:
        return row.cells[index]
    if stored.problem:
        return ""
    return stored if isinstance(stored.value, Decimal | datetime.date) else row.cells[index]


def _read_cells(name: str, index: int, rows: Sequence[Row]) -> _Cells:
    texts = [row.cells[index] for row in rows]
    cells = _Cells(name, texts, entries=[_entry(row, index) if row.stored else row.cells[index] for row in rows])
    counts = Counter(cells.entries)
    del counts[""]
    figures = _read_all(counts, _figure)
    abbreviated = _abbreviated_figures(name, counts, figures)
    figures |= abbreviated

    last_year = datetime.date.today().year + (0 if _BIRTH_HEADER.search(name) else _YEARS_AHEAD)
    days = _read_all([entry for entry in counts if entry not in figures], lambda entry: _day(entry, last_year))
    numbered_days = _numbered_days(figures) if _DATE_HEADER.search(name) else {}
    days |= numbered_days
    if days and _is_mostly(days, counts):
        cells.days = days
        if numbered_days:
            cells.notes.append(_serial_note(cells, numbered_days))
        if any(day.has_short_year for day in days.values()):
            cells.notes.append(_short_year_note(name, last_year))
    elif figures and not _holds_codes(cells, figures):
        if _is_mostly(figures, counts):
            cells.figures = figures
            _sign_by_side(cells)
            if abbreviated:
                cells.notes.append(_abbreviation_note(name, str(next(iter(abbreviated)))))
        else:
            cells.notes.append(
                message(
                    "tables.mostly_text",
                    "“{column}” holds both text and numbers, so it is compared and sorted as text.",
                    column=name,
                )
            )
    return cells


def _abbreviated_figures(name: str, entries: Collection[Entry], figures: Mapping[Entry, Figure]) -> dict[Entry, Figure]:
    """Cells such as "2.5M" and "3k" with no currency, unless the column may hold lengths, or labels like "4K"."""
    texts = [entry for entry in entries if isinstance(entry, str) and entry[-1] in "kmbKMB)"]
    bare = [text for text in texts if text not in figures or figures[text].unit == "m"]
    letters = {found[1] for text in bare if (found := _ABBREVIATED.search(text))}
    units = {figure.unit for figure in figures.values()}
    if not letters or _LENGTH_HEADER.search(name) or units & {"km", "cm", "mm", "h"}:
        return {}
    holds_amounts = MONEY_HEADER.search(name) or any(map(is_currency, units))
    is_no_unit = "k" in letters or "M" in letters  # the metre is "m", and a label is in capitals
    if not (holds_amounts or is_no_unit):
        return {}
    return {text: figure for text in bare if (figure := read_figure(text, abbreviates=True))}


def _sign_by_side(cells: _Cells) -> None:
    """Debits are negative. But where only credits are marked, as on a card's statement, they are the exception."""
    sides = {figure.side for figure in cells.figures.values() if figure.with_point or figure.with_comma}
    negative = sides & {"DR", "OD"}
    if sides == {"CR", ""}:
        if any(figure.unit == "INR" for figure in cells.figures.values()):  # where Cr may as well be a crore
            cells.figures = {entry: figure for entry, figure in cells.figures.items() if not figure.side}
            return
        negative = {"CR"}
    if not negative:
        return
    cells.figures = {entry: one.negated() if one.side in negative else one for entry, one in cells.figures.items()}
    cells.notes.append(
        message(
            "tables.sides",
            "In “{column}”, amounts marked {marks} are counted as negative.",
            column=cells.name,
            marks=listing(sorted(negative)),
        )
    )


def _read_all(entries: Collection[Entry], read: Callable[[Entry], T | None]) -> dict[Entry, T]:
    sample = list(entries)[:: max(1, len(entries) // _SAMPLED)]
    if len(entries) > _SAMPLED and sum(read(entry) is not None for entry in sample) < len(sample) / 10:
        return {}
    return {entry: value for entry in entries if (value := read(entry)) is not None}


def _figure(entry: Entry) -> Figure | None:
    if isinstance(entry, str):
        return read_figure(entry)
    return stored_figure(entry.value, entry.unit) if isinstance(entry.value, Decimal) else None


def _day(entry: Entry, last_year: int) -> Day | None:
    if isinstance(entry, str):
        return read_date(entry, last_year)
    if isinstance(entry.value, datetime.date):
        return Day(iso_text(entry.value), iso_text(entry.value))
    return None


def _numbered_days(figures: Mapping[Entry, Figure]) -> dict[Entry, Day]:
    """The figures as dates, if all of them can be."""
    days = {}
    for entry, figure in figures.items():
        date = date_from_number(figure.with_point or figure.with_comma or 0)
        if date is None or figure.unit:
            return {}
        days[entry] = Day(date, date)
    return days


def _is_mostly(read: Collection[Entry], counts: Counter[Entry]) -> bool:
    """Placeholders and the labels of totals do not count against a kind."""
    others = 0
    for entry, count in counts.items():
        if entry not in read and not (isinstance(entry, str) and (is_placeholder(entry) or has_total_word(entry))):
            others += count
    return sum(counts[entry] for entry in read) >= others


def _holds_codes(cells: _Cells, figures: Collection[Entry]) -> bool:
    """Codes such as 007 keep all their digits, whereas 09 among 100 and 3 is a number."""
    texts = set(cells.texts)
    widths = {len(text) for text in texts if text.isdecimal()}
    padded = [text for text in texts if text[:1] == "0" and len(text) > 1 and text.isdecimal()]
    unread = {entry for entry in cells.entries if isinstance(entry, str) and entry not in figures}
    if any(text.isdecimal() for text in unread):  # too long for a number
        return True
    if _CODE_HEADER.search(cells.name):
        has_letters = any(not is_placeholder(text) and not has_total_word(text) for text in unread)
        return bool(padded) or has_letters or any(text[:1] == "+" for text in texts)
    longest = max(map(len, padded), default=0)
    return longest >= 4 or (longest == 3 and widths == {3})


def _text_column(cells: _Cells) -> Column:
    """A label that is typed in several ways gets its commonest spelling, so that its rows are counted together."""
    commonest: dict[str, str] = {}
    respelled = {}
    for text, _ in Counter(filter(None, cells.texts)).most_common():
        usual = commonest.setdefault(label_key(text), text)
        if usual != text and not (text.isascii() and text.lower() == usual.lower()):  # as SQLite compares them anyway
            respelled[text] = usual
    notes = list(cells.notes)
    if respelled:
        text, usual = next(iter(respelled.items()))
        notes.append(
            message(
                "tables.respelled",
                "In “{column}”, labels that differ only in case, width or a full stop count as one: "
                "“{cell}” is “{usual}”.",
                column=cells.name,
                cell=text,
                usual=usual,
            )
        )
    values = [respelled.get(text, text) or None for text in cells.texts]
    return Column(name=cells.name, kind="text", values=values, is_respelled=bool(respelled), notes=notes)


def _number_column(table: str, cells: _Cells, verdict: Verdict) -> Column:
    readings: dict[Notation, dict[Entry, Cell]] = {
        "decimal_point": {entry: figure.with_point for entry, figure in cells.figures.items()},
        "decimal_comma": {entry: figure.with_comma for entry, figure in cells.figures.items()},
    }
    column = _in_notation(table, cells, "number", verdict, readings)
    merged = merged_units({figure.unit for figure in cells.figures.values()})
    units = set(merged.values())
    if len(units) == 1:
        return replace(column, unit=units.pop())
    by_entry = {entry: merged[figure.unit] for entry, figure in cells.figures.items()}
    return replace(column, units=[by_entry.get(entry, "") for entry in cells.entries])


def _date_column(table: str, cells: _Cells, verdict: Verdict) -> Column:
    readings: dict[Notation, dict[Entry, Cell]] = {
        "day_first": {entry: day.day_first for entry, day in cells.days.items()},
        "month_first": {entry: day.month_first for entry, day in cells.days.items()},
    }
    return _in_notation(table, cells, "date", verdict, readings)


def _in_notation(
    table: str, cells: _Cells, kind: ColumnKind, verdict: Verdict, readings: Mapping[Notation, Mapping[Entry, Cell]]
) -> Column:
    chosen = _completed(readings[verdict.notation], readings[notation.OPPOSITE[verdict.notation]])
    column = Column(name=cells.name, kind=kind, values=list(map(chosen.get, cells.entries)), notes=cells.notes)
    if verdict.certainty == "shown":
        return column
    other = _completed(readings[notation.OPPOSITE[verdict.notation]], chosen)
    example = next(entry for entry in chosen if chosen[entry] != other[entry])
    meanings = {name: values[example] for name, values in readings.items()}
    choice = _choice(table, cells.name, verdict, str(example), meanings)
    return replace(column, choice=choice, other_values=list(map(other.get, cells.entries)))


def _completed(reading: Mapping[Entry, Cell], other: Mapping[Entry, Cell]) -> dict[Entry, Cell]:
    """A cell that can be read in one way only keeps that value in both readings."""
    return {entry: other[entry] if value is None else value for entry, value in reading.items()}


def _choice(table: str, column: str, verdict: Verdict, example: str, readings: Mapping[Notation, Cell]) -> Choice:
    def option(name: Notation) -> Option:
        return Option(f"{table}.{identifier(column)}:{name}", cell_text(readings[name]))

    first = option(verdict.notation)
    second = option(notation.OPPOSITE[verdict.notation])
    text = message(
        "tables.which_reading",
        "In “{column}”, does “{cell}” mean {first} or {second}?",
        column=column,
        cell=example,
        first=first.text,
        second=second.text,
    )
    assumption = message(
        "tables.assumed_reading",
        "In “{column}”, “{cell}” was taken to mean {value}, and the other cells likewise.",
        column=column,
        cell=example,
        value=first.text,
    )
    return Choice(Question(text, (first, second)), assumption if verdict.certainty == "assumed" else "")


def _serial_note(cells: _Cells, days: Mapping[Entry, Day]) -> Text:
    entry, day = next(iter(days.items()))
    return message(
        "tables.serial_dates",
        "The numbers in “{column}” were taken for dates: {cell} is {date}.",
        column=cells.name,
        cell=cells.texts[cells.entries.index(entry)],
        date=day.day_first,
    )


def _abbreviation_note(column: str, cell: str) -> Text:
    return message(
        "tables.abbreviated",
        "In “{column}”, k, M and B were taken for thousands, millions and billions, as in “{cell}”.",
        column=column,
        cell=cell,
    )


def _short_year_note(column: str, last_year: int) -> Text:
    return message(
        "tables.short_years",
        "In “{column}”, years of two digits were taken to lie from {first} to {last}.",
        column=column,
        first=str(last_year - 99),
        last=str(last_year),
    )
