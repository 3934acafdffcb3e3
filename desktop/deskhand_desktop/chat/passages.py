"""Passages and operands, as chips that open their source."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QWidget

from deskhand.protocol.library import Hit
from deskhand.protocol.records import Passage
from deskhand.protocol.statements import Operand, Quote
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import Flow, panel
from deskhand_desktop.ui.widgets import Button
from deskhand_desktop.wording import hit_label, quote_text

MAX_LABEL_WIDTH = 380  # so that a chip fits in the narrowest chat


def passage_chips(link: Link, passages: Sequence[Passage], quotes: Sequence[Quote] = ()) -> QWidget:
    """A passage opens at those of the `quotes` that are from it."""
    chips = Flow()
    for passage in passages:
        own = tuple(quote for quote in quotes if quote.passage == passage.number)
        chips.addWidget(_chip(link, passage.hit, f"{passage.number}  {hit_label(passage.hit)}", quotes=own))
    return panel(chips)


def source_chips(link: Link, hits: Sequence[Hit]) -> QWidget:
    """For sources that have no number."""
    return panel(Flow(*(_chip(link, hit, hit_label(hit)) for hit in hits)))


def operand_chips(link: Link, operands: Sequence[Operand], passages: Sequence[Passage]) -> QWidget:
    hits = {passage.number: passage.hit for passage in passages}
    chips = Flow()
    for operand in operands:
        quote = operand.quote
        if hit := hits.get(quote.passage):
            source = tr(", ").join(name for name in (quote.row, quote.column) if name) or hit_label(hit)
            tip = f"{hit_label(hit)}\n{quote_text(quote)}"
            chips.addWidget(_chip(link, hit, f"{operand.value} · {source}", quotes=(quote,), tip=tip))
    return panel(chips)


def _chip(link: Link, hit: Hit, text: str, *, quotes: tuple[Quote, ...] = (), tip: str = "") -> Button:
    return Button(chip_label(text), look="chip", tip=tip or hit.path, on=partial(link.quotes_wanted.emit, hit, quotes))


def chip_label(text: str) -> str:
    return QFontMetrics(QApplication.font()).elidedText(text, Qt.TextElideMode.ElideMiddle, MAX_LABEL_WIDTH)
