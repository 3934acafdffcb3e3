import asyncio
import gc
import os

import pytest
import qasync
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QPlainTextEdit, QTextEdit

from deskhand.engine import Engine
from deskhand.protocol.library import ConfigureCollection, Options
from deskhand_desktop.link import Link
from deskhand_desktop.ui import language
from deskhand_desktop.window import MainWindow
from tests.support.driver import until

WAIT = float(os.environ.get("DESKHAND_TEST_WAIT", 90))  # seconds


class Loop(qasync.QEventLoop):
    """Qt also delivers events between a test's waits, so the loop has to count as running then too."""

    def run_forever(self):
        try:
            return super().run_forever()
        finally:
            asyncio._set_running_loop(self)


class Gui:
    """The real window on the real engine, used the way a person would."""

    def __init__(self, loop):
        self.run = loop.run_until_complete
        self.start()
        self.call(ConfigureCollection("default", Options(keywords_only=True)))

    def start(self):
        async def start():
            self.engine = await Engine(background=True).__aenter__()
            self.link = Link(self.engine)
            self.window = await MainWindow.open(self.link)

        self.run(start())
        self.chat = self.window.chat
        self.wait(lambda: self.chat.pickers.overview)

    def stop(self):
        self.window.quit()
        self.run(self.link.close())
        self.run(self.engine.__aexit__())
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def restart(self):
        self.stop()
        self.start()

    def call(self, command):
        return self.run(self.engine.call(command))

    def wait(self, condition, seconds=WAIT):
        return self.run(until(condition, seconds))

    def _within(self, parent):
        return parent or QApplication.activeModalWidget() or self.window

    def buttons(self, name, parent=None):
        found = self._within(parent).findChildren(QAbstractButton)
        return [b for b in found if b.isVisible() and b.isEnabled() and name in (b.accessibleName() or b.text())]

    def click(self, name, parent=None, which=-1):
        """The last visible button with this in its name; an exact name is preferred."""
        found = self.wait(lambda: self.buttons(name, parent))
        button = ([b for b in found if b.accessibleName() == name] or found)[which]
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))

    def choose(self, menu_button, text):
        menu_button.menu().aboutToShow.emit()
        next(action for action in menu_button.menu().actions() if text in action.text()).trigger()

    def text(self, parent=None):
        """All that is shown."""
        parent = self._within(parent)
        labels = [label.text() for label in parent.findChildren(QLabel) if label.isVisible()]
        views = (*parent.findChildren(QTextEdit), *parent.findChildren(QPlainTextEdit))
        return "\n".join(labels + [view.toPlainText() for view in views if view.isVisible()])

    def sees(self, text, parent=None):
        return self.wait(lambda: text in self.text(parent))

    def dialog(self, kind=QDialog):
        return self.wait(lambda: isinstance(found := QApplication.activeModalWidget(), kind) and found)

    def type(self, text):
        self.chat.composer.editor.insertPlainText(text)
        QTest.keyClick(self.chat.composer.editor, Qt.Key.Key_Return)

    def ask(self, text):
        before = self.chat.transcript.views[-1:]
        self.type(text)
        return self.answer(before)

    def answer(self, before=()):
        views = self.chat.transcript.views
        return self.wait(lambda: views and views[-1] not in before and not views[-1].running and views[-1])

    def drop(self, widget, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
            QApplication.sendEvent(widget, kind(QPointF(10, 10), *how))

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
def open_gui(qapp, home):
    """Opens the window when called, so that a test can set the environment first."""
    qapp.setQuitOnLastWindowClosed(False)
    opened = []
    with Loop(qapp) as loop:
        asyncio.set_event_loop(loop)
        yield lambda: opened.append(Gui(loop)) or opened[0]
        for gui in opened:
            gui.stop()
    asyncio._set_running_loop(None)
    asyncio.set_event_loop(None)
    gc.collect()


@pytest.fixture
def gui(model, open_gui):
    return open_gui()
