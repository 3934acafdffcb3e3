"""Every page and dialog, in both languages, on a 1280 by 720 screen. DESKHAND_SHOTS names a folder to save them in."""

import asyncio
import os
import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QTableView,
    QWidget,
)

from deskhand.protocol import agents, tools
from deskhand.protocol.library import AddPaths, FinishIndexing
from deskhand.protocol.models import ConnectEndpoint, Endpoint
from deskhand.protocol.settings import ChangeSettings
from deskhand_desktop.agents.rollout import RolloutDialog
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.tabs import Tabs
from deskhand_desktop.ui.widgets import OneLine
from tests.support import files, mcp_servers
from tests.support.scripted import call

SCREEN = (1280, 720 - 80)  # less a task bar and a title bar
DIALOGS = {
    "library": ["New collection", "Collection settings", "Evaluate retrieval"],
    "Agents and teams": ["New agent…", "Add a remote agent…"],
    "Triggers": ["New trigger…"],
    "Built in": ["Choose…"],
    "MCP servers": ["Add a server…", "Paste JSON…"],
    "Skills": ["New skill…"],
    "Your models": ["Enter a key…"],
    "guardrails": ["What is personal…", "Add a rule…", "Add a review…"],
    "Turns": ["What was sent"],
    "Tokens and cost": ["Prices…"],
}
ENGLISH = re.compile(r"(?<![\w-])(the|a|an|is|are|to|of|in|and|your|it|not|for|with|page) ")
ANSWER = "押金是 $2 \\times 1450$ 欧元 [1]。\n\n$$\\frac{y}{b} = \\sqrt{x^2 + 1}$$\n\n"
ANSWER += "| 月 | 租金 |\n|-|-|\n| 1 | 1,450 |\n\n```py\nx = 1\n```"


def texts(widget):
    yield widget.toolTip()
    yield getattr(widget, "placeholderText", str)()
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    elif isinstance(widget, QTableView):
        model = widget.model()
        yield from (
            model.index(row, column).data() for row in range(model.rowCount()) for column in range(model.columnCount())
        )


def faults(top, chinese):
    if top.width() > SCREEN[0] or top.height() > SCREEN[1]:
        yield f"it is {top.width()} by {top.height()}"
    for widget in (one for one in top.findChildren(QWidget) if one.isVisible() and one.window() is top):
        kind = type(widget).__name__
        inner = isinstance(widget, QLineEdit) and isinstance(widget.parent(), QComboBox | QAbstractSpinBox)
        control = isinstance(
            widget, QAbstractButton | QComboBox | QLineEdit | QAbstractSpinBox | QAbstractScrollArea | QTabBar
        )
        if control and not (
            inner or isinstance(widget, QScrollArea) or kind in ("QHeaderView", "QToolButton", "QAbstractButton")
        ):
            if not (
                widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
            ):
                yield f"a {kind} has no name"
            if not widget.focusPolicy() & Qt.FocusPolicy.TabFocus and type(top).__name__ != "Palette":
                yield f"Tab does not reach {widget.accessibleName()}"
        if (
            isinstance(widget, QScrollArea)
            and widget.widgetResizable()
            and widget.widget().width() > widget.viewport().width()
        ):
            yield f"a {kind} is wider than its view"
        whole = isinstance(widget, QAbstractButton) or (isinstance(widget, QLabel) and not widget.wordWrap())
        if whole and not isinstance(widget, OneLine) and widget.text() and widget.width() < widget.sizeHint().width():
            yield f"“{widget.text()}” is clipped"
        if (
            isinstance(widget, QLabel)
            and widget.wordWrap()
            and widget.heightForWidth(widget.width()) > widget.height() + 1
        ):
            yield f"“{widget.text()}” is clipped"
        yield from (f"“{text}” is English" for text in texts(widget) if chinese and ENGLISH.search(text))


@pytest.mark.parametrize("look", os.environ.get("DESKHAND_LOOKS", "en-light zh_CN-dark").split())
def test_every_screen_is_translated_named_and_fits(open_gui, server, docs, look):
    gui, (language, theme), found = open_gui(), look.split("-"), {}
    gui.call(ChangeSettings({"language": language, "theme": theme}))
    gui.restart()
    (window := gui.window).resize(*SCREEN)

    def examine(name):
        gui.run(asyncio.sleep(0.35))
        top = QApplication.activeModalWidget() or window
        found[name] = sorted(set(faults(top, language != "en")))
        if folder := os.environ.get("DESKHAND_SHOTS"):
            top.grab().save(str(Path(folder, f"{look} {len(found):02} {name}.png")))

    def examine_dialog(name):
        dialog = gui.dialog()
        examine(name)
        dialog.reject()

    gui.wait(lambda: gui.buttons(tr("Download")))
    examine("first start")
    files.pdf(docs / "租约.pdf", files.LEASE[2:])
    (docs / "empty.txt").write_bytes(b" ")
    server.say("OK.")
    for command in (
        ConnectEndpoint(Endpoint("Cloud", server.url)),
        AddPaths((str(docs),)),
        FinishIndexing(),
        tools.GrantFolder(str(docs)),
        tools.AddServers('{"mcpServers": {"gone": {"command": "no-such-program"}}}'),
        tools.AddServers(mcp_servers.config("many")),
        tools.SaveFact("我住在奥斯陆。"),
        agents.SaveTrigger(agents.Trigger("周报", "写周报", schedule="0 9 * * MON")),
    ):
        gui.call(command)
    gui.wait(lambda: gui.chat.pickers.current)
    examine("empty chat")
    server.say(call("write_file", path="记录.txt", content="押金为两个月的租金。"), ANSWER)
    gui.type("押金是多少？")
    gui.dialog()
    examine("approval")
    gui.click(tr("Approve"))
    gui.sees("欧元", window)
    gui.link.source_wanted.emit(gui.answer().turn.passages[0].hit)
    gui.wait(lambda: window.source.view)
    examine("answer")
    for page in ("library", "agents", "tools", "models", "guardrails", "activity", "settings", "diagnostics"):
        window.show_page(page)
        shown = window.pages[page]
        gui.wait(lambda shown=shown: getattr(shown, "checks", True))
        for tab in shown._builders if isinstance(shown, Tabs) else [page]:
            section = shown.open(tab) if isinstance(shown, Tabs) else shown
            gui.wait(lambda section=section: getattr(section, "_shown", True))
            examine(tab)
            for button in DIALOGS.get(tab, ()):
                gui.click(tr(button), section)
                examine_dialog(button)
    gui.link.spawn(RolloutDialog(window, gui.link, "Research team").work())
    examine_dialog("versions")
    for title in ("Command palette…", "Keyboard shortcuts", "About Deskhand"):
        next(action for action in window.commands if action.title == tr(title)).run()
        examine_dialog(title)
    assert not (report := "\n".join(f"{name}: {fault}" for name, own in found.items() for fault in own)), report
