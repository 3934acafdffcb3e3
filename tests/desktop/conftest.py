import asyncio
import gc
import os

import pytest
import qasync
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QPlainTextEdit, QTextEdit

from deskhand.engine import Engine
from deskhand.protocol.library import ConfigureCollection, Options
from deskhand_desktop.link import Link
from deskhand_desktop.ui import language
from deskhand_desktop.window import MainWindow

WAIT = float(os.environ.get("DESKHAND_TEST_WAIT", 90))  # seconds


class Loop(qasync.QEventLoop):
    """Its tasks also run while qtbot waits or sends input, so the loop has to count as running then too."""

    def run_forever(self):
        try:
            return super().run_forever()
        finally:
            asyncio._set_running_loop(self)


class Gui:
    """The real window on the real engine, used through qtbot the way a person would."""

    def __init__(self, loop, qtbot):
        self.run = loop.run_until_complete
        self._qtbot = qtbot
        self.engine = None
        self.start()
        self.call(ConfigureCollection("default", Options(keywords_only=True)))

    def start(self):
        self.engine = self.run(Engine(background=True).__aenter__())
        self._open_window(previous=None)

    def stop(self):
        if self.engine:
            self.window.quit()
            self.run(self.link.close())
            self.run(self.engine.__aexit__())
            self.engine = None

    def restart(self):
        self.stop()
        self.start()

    def reopen(self):
        """Replaces the window, as the application does after a change of language."""
        self.run(self.link.close())
        self._open_window(previous=self.window)

    def _open_window(self, previous):
        self.link = Link(self.engine)
        self.window = self.run(MainWindow.open(self.link, previous))
        self._qtbot.addWidget(self.window, before_close_func=lambda _: self.stop())
        self.chat = self.window.chat
        self.wait(lambda: self.chat.controller.models)

    def call(self, command):
        return self.run(self.engine.call(command))

    def wait(self, condition, seconds=WAIT):
        """Returns the condition's value, once that is true."""
        value = None

        def holds():
            nonlocal value
            value = condition()
            return bool(value)

        self._qtbot.wait(1)  # what the last input began gets to run, even if the condition already holds
        self._qtbot.waitUntil(holds, timeout=round(seconds * 1000))
        return value

    def _within(self, parent):
        return parent or QApplication.activeModalWidget() or self.window

    def buttons(self, name, parent=None):
        return [
            button
            for button in self._within(parent).findChildren(QAbstractButton)
            if button.isVisible() and button.isEnabled() and name in (button.accessibleName() or button.text())
        ]

    def click(self, name, parent=None, which=-1):
        """Clicks the last visible button with this in its name; an exact name is preferred."""
        matches = self.wait(lambda: self.buttons(name, parent))
        exact = [button for button in matches if button.accessibleName() == name]
        button = (exact or matches)[which]
        near_left_edge = QPoint(8, button.height() // 2)  # the middle of a stretched check box does nothing
        self._qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=near_left_edge)

    def choose(self, menu_button, text):
        menu = menu_button.menu()
        menu.aboutToShow.emit()
        matches = [action for action in menu.actions() if text in action.text()]
        matches[0].trigger()

    def text(self, parent=None):
        """All that is shown."""
        parent = self._within(parent)
        labels = [label.text() for label in parent.findChildren(QLabel) if label.isVisible()]
        views = (*parent.findChildren(QTextEdit), *parent.findChildren(QPlainTextEdit))
        return "\n".join(labels + [view.toPlainText() for view in views if view.isVisible()])

    def sees(self, text, parent=None):
        return self.wait(lambda: text in self.text(parent))

    def dialog(self, kind=QDialog):
        self.wait(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def type(self, text):
        """Types a message and presses Enter."""
        editor = self.chat.composer.editor
        editor.insertPlainText(text)  # qtbot has keys only for ASCII
        self._qtbot.keyClick(editor, Qt.Key.Key_Return)

    def ask(self, text):
        before = self.chat.transcript.views[-1:]
        self.type(text)
        return self.answer(before)

    def answer(self, before=()):
        """Returns the last turn's view, once it is none of those `before` and has stopped running."""
        views = self.chat.transcript.views
        self.wait(lambda: views and views[-1] not in before and not views[-1].running)
        return views[-1]

    def drop(self, widget, *paths):
        """qtbot cannot drag, so this sends the events itself."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        details = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        for event_type in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(widget, event_type(QPointF(10, 10), *details))

    def add(self, *paths):
        self.drop(self.window, *paths)
        self.sees("You can ask right away")
        self.wait(lambda: any(status.passages for status in self.window._state.statuses.values()))

    def page(self, name):
        self.click(name.capitalize(), self.window.sidebar)
        return self.window.pages[name]


@pytest.fixture(autouse=True)
def english_afterwards(qapp):
    yield
    language.apply("en")


@pytest.fixture
def open_gui(qapp, qtbot, home):
    """Opens the window when called, so that a test can set the environment first. qtbot closes it."""
    qapp.setQuitOnLastWindowClosed(False)
    with Loop(qapp) as loop:
        asyncio.set_event_loop(loop)
        yield lambda: Gui(loop, qtbot)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    asyncio._set_running_loop(None)
    asyncio.set_event_loop(None)
    gc.collect()


@pytest.fixture
def gui(model, open_gui):
    return open_gui()
