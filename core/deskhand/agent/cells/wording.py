"""A reading's answer as a sentence that names the rows and columns that were used, so that a wrong pick shows."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from deskhand.agent.cells.labels import Label
from deskhand.agent.cells.operations import figure_text, result_of, working
from deskhand.agent.cells.readings import Reading
from deskhand.agent.cells.tables import Cell
from deskhand.common.messages import message
from deskhand.documents.tables.units import units_in
from deskhand.protocol.base import Value
from deskhand.protocol.library import Hit
from deskhand.protocol.statements import Calculation, Operand, Quote, Statement
from deskhand.system import resources
from deskhand.system.text import shorten
from deskhand.tools.tables.figures import is_currency, merged_units

MAX_NAME = 100  # characters

_FOOTNOTE = re.compile(r"\[\d+\]")
_OWN_UNITS = re.compile(r"\bper\b|%|每", re.IGNORECASE)  # an amount per share is not "in millions"
_SIGNS = {"$": "$", "¥": "¥", "EUR": "€", "GBP": "£"}


class Worded(Value):
    sentence: str
    cells: Sequence[Cell]
    expression: str = ""  # empty for a look-up
    result: str = ""


def worded(reading: Reading, question: str) -> Worded | None:
    """In the question's language. None if the figures cannot be calculated with."""
    cells = [cell for cell in reading.cells if cell]
    if reading.operation == "look_up":
        return _look_up(reading, cells, question)
    values = [cell.value for cell in cells if cell.value is not None]
    units = set(merged_units({cell.unit for cell in cells}).values())
    if len(values) < len(cells) or len(units) > 1 or (result := result_of(reading.operation, values)) is None:
        return None

    if reading.operation == "share" and abs(values[0]) > abs(values[1]):  # part and whole may have been mixed up
        return None

    unit = units.pop()
    names = [_name(label, reading) for label in reading.varying]
    figures = [_operand(value, unit) for value in values]
    named = [
        resources.phrase("cells_with_note", like=question, figure=figure, note=name)
        for figure, name in zip(figures, names, strict=True)
    ]
    base = _operand(abs(values[-1]), unit)
    shown = _result(reading, result, unit, question)
    is_in_table_units = reading.operation not in ("percent_change", "share", "ratio")
    sentence = resources.phrase(
        f"cells_{reading.operation}",
        like=question,
        subject=_name(reading.fixed, reading),
        result=_with_table_units(shown, reading, cells, question) if is_in_table_units else shown,
        working=working(reading.operation, named, base=base),
        names=", ".join(name for name, value in zip(names, values, strict=True) if value == result),
    )
    return Worded(sentence, cells, expression=working(reading.operation, figures, base=base), result=shown)


def statement_of(answer: Worded, numbers: Mapping[Hit, int]) -> tuple[str, Statement]:
    """The answer's text with its markers, and its one statement. `numbers` are those of the passages."""
    quotes = [
        Quote(numbers[cell.hit], cell.line, cell=cell.index, row=cell.row, column=cell.column) for cell in answer.cells
    ]
    markers = "".join(f"[{number}]" for number in dict.fromkeys(quote.passage for quote in quotes))
    text = f"{answer.sentence} {markers}"
    if not answer.expression:
        finding = message("cells.looked_up", "Deskhand took this from the row and column that it names.")
        return text, Statement(answer.sentence, "quoted", 0, len(text), quotes=tuple(quotes), finding=finding)
    operands = tuple(Operand(cell.written, quote) for cell, quote in zip(answer.cells, quotes, strict=True))
    return text, Statement(
        text=answer.sentence,
        support="computed",
        start=0,
        end=len(text),
        quotes=tuple(quotes),
        calculation=Calculation(answer.expression, answer.result, operands),
        finding=message("cells.calculated", "Deskhand calculated this from the figures that it names."),
    )


def _look_up(reading: Reading, cells: Sequence[Cell], question: str) -> Worded:
    parts = []
    for (row, column), cell in zip(reading.places, cells, strict=True):
        name = ", ".join(filter(None, [_name(row, reading), _name(column, reading)]))
        figure = _with_table_units(_tidy(cell.written), reading, [cell], question)
        parts.append(resources.phrase("cells_look_up", like=question, name=name, figure=figure))
    return Worded(" ".join(parts), cells)


def _name(label: Label, reading: Reading) -> str:
    """With its section, if that is what tells it from others."""
    has_namesake = any(other.text == label.text and other != label for other in reading.table.rows)
    is_section_named = any(word.is_required and word.stem in label.around for word in reading.named)
    name = _tidy(label.text)
    if label.section and (has_namesake or is_section_named):
        return f"{_tidy(label.section)} › {name}"
    return name


def _tidy(name: str) -> str:
    """A footnote's mark such as [2] would be taken for a citation."""
    return shorten(_FOOTNOTE.sub("", name).rstrip(":： "), MAX_NAME)


def _operand(value: Decimal, unit: str) -> str:
    text = figure_text(value) + ("%" if unit == "%" else "")
    return f"({text})" if value < 0 else text


def _result(reading: Reading, result: Decimal, unit: str, question: str) -> str:
    figure = figure_text(abs(result))
    sign = "−" if result < 0 else ""
    if result > 0 and reading.operation in ("change", "percent_change"):
        sign = "+"
    if reading.operation == "ratio":
        return sign + figure
    if unit == "%" and reading.operation in ("change", "difference"):
        return resources.phrase("cells_points", like=question, figure=sign + figure)
    if unit == "%" or reading.operation in ("percent_change", "share"):
        return f"{sign}{figure}%"
    if unit in _SIGNS:
        return f"{sign}{_SIGNS[unit]}{figure}"
    return f"{sign}{figure} {unit}".strip()


def _with_table_units(figure: str, reading: Reading, cells: Sequence[Cell], question: str) -> str:
    """Unchanged where a cell, or the name of its row or column, gives other units."""
    units = reading.table.units
    names = [name for cell in cells for name in (cell.row, cell.column)]
    has_own = any(units_in(name) or _OWN_UNITS.search(name) for name in names)
    if not units or has_own or any(cell.unit and not is_currency(cell.unit) for cell in cells):
        return figure
    return resources.phrase("cells_with_note", like=question, figure=figure, note=units)
