"""The user's question at the top of a turn, with its attachments, its scope and its other versions."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QBoxLayout, QWidget

from deskhand.protocol.chat import Turn
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import column, panel, row
from deskhand_desktop.ui.theme import COLUMN
from deskhand_desktop.ui.widgets import Button, Label, OneLine, copy_to_clipboard, tooltip

SHOWN_CHARACTERS = 3000  # Copy and Edit get all of it
MAX_BUBBLE_WIDTH = COLUMN * 4 // 5
BUBBLE_PADDING = 14  # on the left and on the right


def question_view(turn: Turn, *, edit: Callable[[], object], show_version: Callable[[int], object]) -> QWidget:
    asked = turn.question
    bubble = _bubble(asked.text)
    lines = column(row(None, bubble, grow=bubble), gap=2)
    names = [PurePath(path).name for path in asked.attachments] + [resource.name for resource in asked.resources]
    for name in names:
        lines.addLayout(row(None, OneLine(tr("Attached: {}").format(name), "muted")))
    for path in asked.scope:
        limit = OneLine(tr("Only in: {}").format(PurePath(path).name or path), "muted")
        limit.setToolTip(tooltip(path))
        lines.addLayout(row(None, limit))
    if asked.approach == "rest":
        lines.addLayout(row(None, OneLine(tr("The rest of the files"), "muted")))
    buttons = row(None, gap=0)
    if len(turn.versions) > 1:
        buttons.addLayout(_version_pager(turn, show_version))
    buttons.addWidget(
        Button(symbol="copy", look="flat", tip=tr("Copy message"), on=partial(copy_to_clipboard, asked.text))
    )
    buttons.addWidget(Button(symbol="pencil-simple", look="flat", tip=tr("Edit"), on=edit))
    lines.addLayout(buttons)
    return panel(lines)


def _bubble(text: str) -> QWidget:
    shown = text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…"
    label = Label(shown, selectable=True)
    label.setMinimumWidth(1)  # a long address must not widen the page
    bubble = panel(column(label, margins=(BUBBLE_PADDING, 9, BUBBLE_PADDING, 9)), "bubble")
    widest_line = max(label.fontMetrics().horizontalAdvance(line) for line in shown.split("\n"))
    slack = 6  # or rounding would wrap the last word
    bubble.setMaximumWidth(min(widest_line + 2 * BUBBLE_PADDING + slack, MAX_BUBBLE_WIDTH))
    return bubble


def _version_pager(turn: Turn, show_version: Callable[[int], object]) -> QBoxLayout:
    versions = turn.versions
    index = versions.index(turn.id)
    back = Button(
        symbol="caret-left", look="flat", tip=tr("Previous version"), on=lambda: show_version(versions[index - 1])
    )
    back.setEnabled(index > 0)
    forward = Button(
        symbol="caret-right", look="flat", tip=tr("Next version"), on=lambda: show_version(versions[index + 1])
    )
    forward.setEnabled(index < len(versions) - 1)
    return row(back, Label(f"{index + 1} / {len(versions)}", "muted", wrap=False), forward, gap=0)
