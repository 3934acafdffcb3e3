"""The window's menus."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from deskhand.protocol.settings import ChangeSettings
from deskhand_desktop.link import Link
from deskhand_desktop.settings import backups
from deskhand_desktop.shell.actions import Action
from deskhand_desktop.shell.pages import PAGES
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import Scroller, form
from deskhand_desktop.ui.widgets import Label

if TYPE_CHECKING:
    from deskhand_desktop.window import MainWindow

Role = QAction.MenuRole


def menus(window: "MainWindow", link: Link) -> dict[str, list[Action | None]]:
    chat, sidebar = window.chat, window.sidebar
    pages = [
        Action(tr(title), partial(window.show_page, name), f"Ctrl+{number}")
        for number, (name, (title, _)) in enumerate(PAGES.items(), 2)
        if name != "settings"
    ]
    themes = {"system": tr("Theme: follow the system"), "light": tr("Theme: light"), "dark": tr("Theme: dark")}
    return {
        tr("&File"): [
            Action(tr("New chat"), partial(window.new_chat, False), "Ctrl+N"),
            Action(tr("Temporary chat"), partial(window.new_chat, True), "Ctrl+Shift+N"),
            None,
            Action(tr("Add a folder to the library…"), lambda: link.spawn(window.add_folder()), "Ctrl+O"),
            Action(tr("Attach files to this chat…"), chat.composer.attach_wanted.emit, "Ctrl+Shift+O"),
            Action(tr("Export this chat…"), chat.export_open, "Ctrl+Shift+E"),
            None,
            Action(tr("Back up…"), lambda: link.spawn(backups.back_up(window, link))),
            Action(tr("Restore a backup…"), lambda: link.spawn(backups.restore(window, link))),
            None,
            Action(tr("Settings"), partial(window.show_page, "settings"), "Ctrl+,", role=Role.PreferencesRole),
            Action(tr("Close the window"), window.close, "Ctrl+W"),
            Action(tr("Quit"), window.quit, "Ctrl+Q", role=Role.QuitRole),
        ],
        tr("&View"): [
            Action(tr("Command palette…"), lambda: link.spawn(window.show_palette()), "Ctrl+K"),
            Action(tr("Search chats"), window.search_chats, "Ctrl+F"),
            Action(tr("Previous chat"), partial(sidebar.step, -1), "Ctrl+PgUp"),
            Action(tr("Next chat"), partial(sidebar.step, 1), "Ctrl+PgDown"),
            None,
            Action(tr("Chat"), partial(window.show_page, "chat"), "Ctrl+1"),
            *pages,
            None,
            Action(tr("Show or hide the sidebar"), window.toggle_sidebar, "Ctrl+B"),
            Action(tr("Go to the next pane"), window.focus_next_pane, "F6"),
            *(Action(title, partial(link.do, ChangeSettings({"theme": name}))) for name, title in themes.items()),
        ],
        tr("&Help"): [
            Action(tr("Keyboard shortcuts"), lambda: link.spawn(_show_shortcuts(window)), "Ctrl+/"),
            Action(tr("Diagnostics"), partial(window.show_page, "diagnostics")),
            Action(tr("About Deskhand"), lambda: link.spawn(_show_about(window)), role=Role.AboutRole),
        ],
    }


async def _show_shortcuts(window: "MainWindow") -> None:
    typing = {
        tr("Send"): "Enter",
        tr("New line"): "Shift+Enter",
        tr("Stop the answer, or close the source"): "Esc",
        tr("Scroll the chat"): "PgUp, PgDown",
        tr("Rename or delete a chat in the list"): "F2, Del",
    }
    keys = typing | {action.title: action.hint for action in window.commands if action.keys}
    rows = form(*((title, Label(hint, "muted", wrap=False)) for title, hint in keys.items()))
    rows.setHorizontalSpacing(32)
    await dialogs.show(window, tr("Keyboard shortcuts"), Scroller(rows), width=520)


async def _show_about(window: "MainWindow") -> None:
    from importlib.metadata import version

    about = tr("Answers from your files, with the page. It collects nothing about you.")
    licence = tr("Free software under the GNU AGPL, version 3. It comes with no warranty.")
    await dialogs.tell(window, f"Deskhand {version('deskhand')}", f"{about}\n\n{licence}")
