"""The dialogs of the Help menu."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.actions import Action
from deskhand_desktop.ui.layouts import Scroller, form
from deskhand_desktop.ui.theme import GAP
from deskhand_desktop.ui.widgets import Label


async def show_shortcuts(window: QWidget, actions: Sequence[Action]) -> None:
    while_typing = {
        tr("Send"): "Enter",
        tr("New line"): "Shift+Enter",
        tr("Stop the answer, or close the source"): "Esc",
        tr("Scroll the chat"): "PgUp, PgDown",
        tr("Rename or delete a chat in the list"): "F2, Del",
    }
    shortcuts = while_typing | {action.title: action.hint for action in actions if action.keys}
    rows = form(*((title, Label(keys, "muted", wrap=False)) for title, keys in shortcuts.items()))
    rows.setHorizontalSpacing(4 * GAP)
    await dialogs.show(window, tr("Keyboard shortcuts"), Scroller(rows), width=dialogs.NARROW)


async def show_about(window: QWidget) -> None:
    from importlib.metadata import version

    about = tr("Answers from your files, with the page. It collects nothing about you.")
    licence = tr("Free software under the GNU AGPL, version 3. It comes with no warranty.")
    await dialogs.tell(window, f"Deskhand {version('deskhand')}", f"{about}\n\n{licence}")
