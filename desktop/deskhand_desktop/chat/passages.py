"""Numbered passages, as chips that open their source and as the tooltips of citations."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from deskhand.protocol.library import Hit
from deskhand.protocol.records import Passage
from deskhand_desktop.link import Link
from deskhand_desktop.ui.layouts import Flow, panel
from deskhand_desktop.ui.widgets import Button
from deskhand_desktop.wording import hit_label

MAX_LABEL_WIDTH = 380  # so that a chip fits in the narrowest chat


def passage_chips(link: Link, passages: Sequence[Passage]) -> QWidget:
    return _chips(link, [(f"{passage.number}  ", passage.hit) for passage in passages])


def source_chips(link: Link, hits: Sequence[Hit]) -> QWidget:
    """For sources that have no number."""
    return _chips(link, [("", hit) for hit in hits])


def _chips(link: Link, sources: Sequence[tuple[str, Hit]]) -> QWidget:
    chips = Flow()
    holder = panel(chips)
    for lead, hit in sources:
        label = holder.fontMetrics().elidedText(hit_label(hit), Qt.TextElideMode.ElideMiddle, MAX_LABEL_WIDTH)
        chips.addWidget(Button(lead + label, look="chip", tip=hit.path, on=partial(link.source_wanted.emit, hit)))
    return holder


def citation_labels(passages: Sequence[Passage]) -> dict[int, str]:
    return {passage.number: hit_label(passage.hit) for passage in passages}
