"""The result of a query over tables, on its call's card."""

from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.common.table_text import cell_text
from deskhand.protocol.tables import Cell, QueryResult
from deskhand_desktop.chat.passages import source_chips
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import column, panel
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.widgets import Label

ROWS_IN_VIEW = 6
STRETCHED_COLUMNS = 4  # more than these keep a width of their own, and scroll
COLUMN_WIDTH = 130


def query_result(link: Link, result: QueryResult) -> QWidget:
    """Its rows or its questions, what was left out or assumed, and the rows that it came from."""
    widgets: list[QWidget] = []
    if result.questions:
        widgets.append(Label(tr("There is no result yet, because the table can be read in two ways."), "warning"))
        widgets += [Label(translated(question.text), "warning", selectable=True) for question in result.questions]
    else:
        widgets.append(_table(result))
    if result.row_count > len(result.rows):
        widgets.append(Label(tr("The first {} of {} rows").format(len(result.rows), result.row_count), "muted"))
    widgets += [Label(translated(note), "muted", selectable=True) for note in result.notes]
    if result.sources:
        widgets.append(source_chips(link, result.sources))
    return panel(column(*widgets, margins=(8, 0, 4, 6)))


def _table(result: QueryResult) -> QWidget:
    width = COLUMN_WIDTH if len(result.columns) > STRETCHED_COLUMNS else 0
    columns = [Column(name, partial(_cell, index), width=width) for index, name in enumerate(result.columns)]
    table = Table(*columns, empty=tr("No rows"))
    table.present(result.rows)
    rows_height = table.verticalHeader().defaultSectionSize() * min(max(len(result.rows), 1), ROWS_IN_VIEW)
    height = table.horizontalHeader().sizeHint().height() + rows_height + 2 * table.frameWidth()
    if width:
        height += table.horizontalScrollBar().sizeHint().height()
    table.setFixedHeight(height)
    return table


def _cell(index: int, row: tuple[Cell, ...]) -> str:
    return cell_text(row[index])
