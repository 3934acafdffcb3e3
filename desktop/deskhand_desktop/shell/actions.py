"""Each thing that the window can be told to do is declared once, for the menus, the shortcuts and the palette."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow

from deskhand.protocol.base import Value
from deskhand_desktop.translation import tr

Keys = QKeySequence.StandardKey


class Action(Value):
    title: str
    run: Callable[[], object]
    keys: str = ""  # Ctrl is Command on a Mac
    symbol: str = ""
    role: QAction.MenuRole = QAction.MenuRole.NoRole  # a Mac has its own places for some
    note: str = ""  # beside it in the palette, if it has no keys

    @property
    def hint(self) -> str:
        return QKeySequence(self.keys).toString(QKeySequence.SequenceFormat.NativeText) or self.note


def build_menus(window: QMainWindow, menus: Mapping[str, Sequence[Action | None]]) -> None:
    """None is a separator. The Edit menu comes second."""
    bar = window.menuBar()
    for title, actions in menus.items():
        menu = bar.addMenu(title)
        for action in actions:
            if action is None:
                menu.addSeparator()
                continue
            item = menu.addAction(action.title)
            item.setShortcut(QKeySequence(action.keys))
            item.setMenuRole(action.role)
            item.triggered.connect(lambda _=False, run=action.run: run())
        if len(bar.actions()) == 1:
            _add_edit_menu(window)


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
        item.triggered.connect(lambda _=False, keys=keys: _press(keys))


def _press(keys: Keys) -> None:
    if focused := QApplication.focusWidget():
        pressed = QKeySequence(keys)[0]  # type: ignore[index]
        QApplication.sendEvent(focused, QKeyEvent(QEvent.Type.KeyPress, pressed.key(), pressed.keyboardModifiers()))
