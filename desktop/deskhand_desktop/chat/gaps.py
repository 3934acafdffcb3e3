"""Under an answer: what was not found or not read, with the offers to ask in another way."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from deskhand.common.marked_answers import share_read
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Approach, Planned, Retrieved
from deskhand_desktop.library.hit_card import HitCard
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.fold import Fold
from deskhand_desktop.ui.layouts import Flow, column, panel, row
from deskhand_desktop.ui.remark import Remark
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Button, Label, code_area, styled

SHOWN_NEAREST = 3

AskAgain = Callable[[Approach], object]


def not_found(link: Link, turn: Turn, ask_again: AskAgain) -> QWidget:
    lines = column()
    heading = tr("Your files don't say this") if turn.statements else tr("Your files don't say")
    if not turn.answer.startswith(heading):  # as Deskhand's own answer does
        lines.addWidget(Remark("magnifying-glass", heading, look="heading"))
    nearest = turn.nearest[:SHOWN_NEAREST]
    if nearest:
        lines.addWidget(Label(tr("The nearest passages:"), "muted"))
    for hit in nearest:
        lines.addWidget(HitCard(link, hit, query=turn.question.text))
    offers = Flow(Button(tr("Answer from general knowledge"), "globe", on=partial(ask_again, "general")))
    if turn.retrieved and turn.retrieved.nearest and turn.question.approach != "nearest":
        offers.addWidget(Button(tr("Try these passages"), "quotes", on=partial(ask_again, "nearest")))
    lines.addWidget(panel(offers))
    return panel(lines)


def is_not_from_files(turn: Turn) -> bool:
    """Whether the files were searched, and the answer then made no use of them."""
    planned = turn.last(Planned)
    was_searched = planned is not None and planned.need != "nothing" and turn.retrieved is not None
    is_whole = turn.ended is not None and turn.ended.outcome == "done"
    may_rest_on_files = bool(turn.citations or turn.statements or turn.calls) or turn.found is not None
    return was_searched and is_whole and not may_rest_on_files and turn.question.approach != "general"


class PartlyRead(QFrame):
    """For an answer over part of a set of files."""

    def __init__(self, turn: Turn, retrieved: Retrieved, ask_again: AskAgain) -> None:
        super().__init__()
        self.offer = Button(tr("Read the rest"), on=partial(ask_again, "rest"))
        share = Remark("files", translated(share_read(turn)), look="heading")
        files = Fold(tr("Which files"), partial(_file_lists, retrieved.read, retrieved.unread))
        lines = column(row(share, self.offer, grow=share), files, gap=2, margins=(12, GAP, 12, GAP))
        styled(self, "card").setLayout(lines)


def _file_lists(read: Sequence[str], unread: Sequence[str]) -> QWidget:
    lines = column(gap=4)
    for title, paths in ((tr("Not read"), unread), (tr("Files that were read"), read)):
        if paths:
            listing = code_area("\n".join(paths), read_only=True)
            listing.setAccessibleName(title)
            lines.addWidget(Label(title, "muted"))
            lines.addWidget(listing)
    return panel(lines)
