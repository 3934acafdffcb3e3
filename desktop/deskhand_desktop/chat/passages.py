"""Numbered passages, as chips that open their source and as the tooltips of citations."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from deskhand.protocol.records import Passage
from deskhand_desktop.link import Link
from deskhand_desktop.ui.layouts import Flow, panel
from deskhand_desktop.ui.widgets import Button
from deskhand_desktop.wording import hit_label

MAX_LABEL_WIDTH = 380  # so that a chip fits in the narrowest chat


def passage_chips(link: Link, passages: Sequence[Passage]) -> QWidget:
    chips = Flow()
    holder = panel(chips)
    for passage in passages:
        label = holder.fontMetrics().elidedText(hit_label(passage.hit), Qt.TextElideMode.ElideMiddle, MAX_LABEL_WIDTH)
        show_source = partial(link.source_wanted.emit, passage.hit)
        chips.addWidget(Button(f"{passage.number}  {label}", look="chip", tip=passage.hit.path, on=show_source))
    return holder


def citation_labels(passages: Sequence[Passage]) -> dict[int, str]:
    return {passage.number: hit_label(passage.hit) for passage in passages}
