"""Each thing that the window can be told to do is declared once, for the menus, the shortcuts and the palette."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from deskhand.protocol.base import Value
from deskhand_desktop.translation import tr

Keys = QKeySequence.StandardKey


class Action(Value):
    title: str
    run: Callable[[], object]
    keys: str = ""  # Ctrl is Command on a Mac
    role: QAction.MenuRole = QAction.MenuRole.NoRole  # a Mac has its own places for some
    note: str = ""  # beside it in the palette, if it has no keys

    @property
    def hint(self) -> str:
        return QKeySequence(self.keys).toString(QKeySequence.SequenceFormat.NativeText) or self.note


def build_menus(window: QMainWindow, menus: Mapping[str, Sequence[Action | None]]) -> list[Action]:
    """Fills the menu bar, and returns the actions. None is a separator. The Edit menu is added in second place."""
    added = []
    for position, (title, actions) in enumerate(menus.items()):
        menu = window.menuBar().addMenu(title)
        for action in actions:
            if action is None:
                menu.addSeparator()
            else:
                _add_item(menu, action)
                added.append(action)
        if position == 0:
            _add_edit_menu(window)
    return added


def _add_item(menu: QMenu, action: Action) -> None:
    item = menu.addAction(action.title)
    item.setShortcut(QKeySequence(action.keys))
    item.setMenuRole(action.role)
    item.triggered.connect(lambda: action.run())


def _add_edit_menu(window: QMainWindow) -> None:
    menu = window.menuBar().addMenu(tr("&Edit"))
    titles = {
        Keys.Undo: tr("Undo"),
        Keys.Redo: tr("Redo"),
        Keys.Cut: tr("Cut"),
        Keys.Copy: tr("Copy"),
        Keys.Paste: tr("Paste"),
        Keys.SelectAll: tr("Select all"),
    }
    for keys, title in titles.items():
        item = menu.addAction(title)
        item.setShortcut(keys)
        item.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # only shown: the keys go to the focused widget
        item.triggered.connect(partial(_press, keys))


def _press(keys: Keys) -> None:
    if focused := QApplication.focusWidget():
        pressed = QKeySequence(keys)[0]  # type: ignore[index]
        QApplication.sendEvent(focused, QKeyEvent(QEvent.Type.KeyPress, pressed.key(), pressed.keyboardModifiers()))
