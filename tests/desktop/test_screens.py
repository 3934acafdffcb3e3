"""Every page and dialog on a 1280 by 720 screen, in both languages and in a wide font.

DESKHAND_LOOKS lists other looks, as LANGUAGE-THEME or LANGUAGE-THEME-wide. DESKHAND_SHOTS names a folder for pictures.
"""

import os
import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QFont, QFontDatabase
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenuBar,
    QScrollArea,
    QTabBar,
    QTableView,
    QWidget,
)

from deskhand.protocol import agents, tools
from deskhand.protocol.chat import Transcript
from deskhand.protocol.library import AddPaths, FinishIndexing
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint
from deskhand.protocol.records import Asked, Retrieved
from deskhand.protocol.settings import ChangeSettings
from deskhand.protocol.statements import Calculation, Operand, Quote
from deskhand_desktop.agents.rollout import RolloutDialog
from deskhand_desktop.shell.palette import Palette
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import language
from deskhand_desktop.ui.tabs import Section, Tabs
from deskhand_desktop.ui.widgets import OneLine
from tests.support import files, mcp_servers, real
from tests.support.checked_turns import passage, statement, turn
from tests.support.scripted import call

LOOKS = os.environ.get("DESKHAND_LOOKS", "en-light zh_CN-dark en-light-wide").split()
WIDE_FONT = "DejaVu Sans"
WIDE_FONT_POINTS = 11
SCREEN_WIDTH = 1280
SCREEN_HEIGHT = 720 - 80  # less a task bar and a title bar
SETTLE_MILLISECONDS = 350
PAGES = ("library", "agents", "tools", "models", "guardrails", "activity", "settings", "diagnostics")
DIALOGS = {  # by page or tab
    "library": ["New collection", "Collection settings", "Evaluate retrieval"],
    "Agents and teams": ["New agent…", "Add a remote agent…"],
    "Triggers": ["New trigger…"],
    "Built in": ["Choose…"],
    "MCP servers": ["Add a server…", "Paste JSON…"],
    "Skills": ["New skill…"],
    "Your models": ["Enter a key…", "Show models…"],
    "guardrails": ["What is personal…", "Add a rule…", "Add a review…"],
    "Turns": ["What was sent"],
    "Tokens and cost": ["Prices…"],
}
ANSWER = (
    "押金是 $2 \\times 1450$ 欧元 [1]。\n\n$$\\frac{y}{b} = \\sqrt{x^2 + 1}$$\n\n"
    "| 月 | 租金 |\n|-|-|\n| 1 | 1,450 |\n\n```py\nx = 1\n```"
)
CONTROLS = QAbstractButton | QComboBox | QLineEdit | QAbstractSpinBox | QAbstractScrollArea | QTabBar

# A word of small letters, perhaps after a capital, and not part of a path, an address or an identifier.
LATIN_WORD = re.compile(r"(?<![A-Za-z0-9_/\\.:@&-])[A-Z]?[a-z]+(?![A-Za-z0-9_/\\@-]|[.:][A-Za-z0-9/])")
# The only such words that a Chinese screen may show.
ALLOWED_WORDS = {
    "names": "Apple Brave Claude Cursor Deskhand Desktop English Face Gemini Hugging Kimi Ollama Python Qwen",
    "models and providers": "Azure Cerebras Gemma Groq Llama Ministral Mistral",
    "terms": "Instruct Runtime Studio Token",
    "keys and units": "Ctrl Del Enter Esc Shift ms s",
    "code": "args b calculate command content name npx ollama path py remember sql sqrt x y zip",
    "the example agents": "Draft check revise Front desk Research team",
    "this test's data": "Cloud conftest documents gone home many scripted",
    "what a tool tells the model": "Wrote",
}
ALLOWED = set(" ".join(ALLOWED_WORDS.values()).split())


def shown_texts(widget):
    yield re.sub("<[^>]*>", " ", widget.toolTip())
    if hasattr(widget, "placeholderText"):
        yield widget.placeholderText()
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    elif isinstance(widget, QMenuBar):
        for title in widget.actions():
            yield from (action.text() for action in (title, *title.menu().actions()))
    elif isinstance(widget, QTableView):
        model = widget.model()
        for column in range(model.columnCount()):
            yield model.headerData(column, Qt.Orientation.Horizontal)
            yield from (model.index(row, column).data() for row in range(model.rowCount()))


def language_faults(widget):
    for text in shown_texts(widget):
        if english := set(LATIN_WORD.findall(text)) - ALLOWED:
            yield f"“{text}” has English: {' '.join(sorted(english))}"


def access_faults(widget):
    is_inner_field = isinstance(widget, QLineEdit) and isinstance(widget.parent(), QComboBox | QAbstractSpinBox)
    is_qt_s_own = type(widget).__name__ in ("QHeaderView", "QToolButton", "QAbstractButton")
    if not isinstance(widget, CONTROLS) or isinstance(widget, QScrollArea) or is_inner_field or is_qt_s_own:
        return
    if not (widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)):
        yield f"a {type(widget).__name__} has no name"
    if not widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(widget.window(), Palette):
        yield f"Tab does not reach {widget.accessibleName()}"


def size_faults(widget):
    if isinstance(widget, QScrollArea):
        if widget.widgetResizable() and widget.widget().width() > widget.viewport().width():
            yield f"a {type(widget).__name__} is wider than its view"
    elif isinstance(widget, QHeaderView):
        for section in range(widget.count()):
            if widget.sectionSize(section) < widget.sectionSizeHint(section):
                yield f"the column “{widget.model().headerData(section, widget.orientation())}” is clipped"
    elif isinstance(widget, QLabel) and widget.wordWrap():
        if widget.heightForWidth(widget.width()) > widget.height() + 1:
            yield f"“{widget.text()}” is clipped"
    elif isinstance(widget, QLabel | QAbstractButton) and not isinstance(widget, OneLine):
        is_squeezed = widget.width() < widget.sizeHint().width()
        if widget.text() and is_squeezed:
            yield f"“{widget.text()}” is clipped"


class Inspector:
    """Notes the faults of each screen."""

    def __init__(self, gui, qtbot, look):
        self._gui = gui
        self._qtbot = qtbot
        self._look = look
        self._screens = 0
        self.faults = []

    def examine(self, name):
        self._qtbot.wait(SETTLE_MILLISECONDS)
        screen = QApplication.activeModalWidget() or self._gui.window
        self.faults += [f"{name}: {fault}" for fault in sorted(set(self._faults_of(screen)))]
        self._screens += 1
        if folder := os.environ.get("DESKHAND_SHOTS"):
            screen.grab().save(str(Path(folder, f"{self._look} {self._screens:02} {name}.png")))

    def examine_dialog(self, name):
        dialog = self._gui.dialog()
        self.examine(name)
        dialog.reject()

    def _faults_of(self, screen):
        if screen.width() > SCREEN_WIDTH or screen.height() > SCREEN_HEIGHT:
            yield f"it is {screen.width()} by {screen.height()}"
        for widget in screen.findChildren(QWidget):
            if widget.isVisible() and widget.window() is screen:
                yield from access_faults(widget)
                yield from size_faults(widget)
                if not self._look.startswith("en"):
                    yield from language_faults(widget)


@pytest.fixture
def missed_lookups(monkeypatch):
    """Each text and message id that the window looks up, and finds no translation for."""
    missed = set()

    class RecordingCatalog(language.CompiledCatalog):
        def window_text(self, english):
            translation = super().window_text(english)
            if not translation and LATIN_WORD.search(english):  # a name such as SearXNG needs none
                missed.add(english)
            return translation

        def message_template(self, message_id):
            template = super().message_template(message_id)
            if not template:
                missed.add(message_id)
            return template

    monkeypatch.setattr(language, "CompiledCatalog", RecordingCatalog)
    return missed


@pytest.fixture(params=LOOKS)
def look(request, qapp):
    """For a wide look, the system's font is replaced while the test runs."""
    if not request.param.endswith("-wide"):
        yield request.param
        return
    if WIDE_FONT not in QFontDatabase.families():
        real.lacking(f"the font {WIDE_FONT}")
    usual_font = qapp.font()
    qapp.setStyleSheet("")  # so that the theme is set up anew
    qapp.setFont(QFont(WIDE_FONT, WIDE_FONT_POINTS))
    yield request.param
    qapp.setStyleSheet("")
    qapp.setFont(usual_font)


def fill_with_data(gui, server, docs):
    files.pdf(docs / "租约.pdf", files.LEASE[2:])
    (docs / "empty.txt").write_bytes(b" ")
    server.say("OK.")
    gui.call(ConnectEndpoint(Endpoint("Cloud", server.url)))
    gui.call(ChooseModel("Cloud:scripted"))
    gui.call(AddPaths((str(docs),)))
    gui.call(FinishIndexing())
    gui.call(tools.GrantFolder(str(docs)))
    gui.call(tools.AddServers('{"mcpServers": {"gone": {"command": "no-such-program"}}}'))
    gui.call(tools.AddServers(mcp_servers.config("many")))
    gui.call(tools.SaveFact("我住在奥斯陆。"))
    gui.call(agents.SaveTrigger(agents.Trigger("周报", "写周报", schedule="0 9 * * MON")))
    gui.wait(lambda: gui.chat.pickers.current)


def examine_chat(gui, inspector, server):
    inspector.examine("empty chat")
    server.say(call("write_file", path="记录.txt", content="押金为两个月的租金。"), ANSWER)
    gui.type("押金是多少？")
    gui.dialog()
    inspector.examine("approval")
    gui.click(tr("Approve"))
    gui.sees("欧元", gui.window)
    gui.link.source_wanted.emit(gui.answer().turn.passages[0].hit)
    gui.wait(lambda: gui.window.source.view)
    inspector.examine("answer")


def checked_turns(docs):
    """A checked answer over part of a set, and one that the files do not hold."""
    table = passage(12, "房间 | 租金\n阁楼 | 1,450", docs / "租约.pdf", page=1)
    rent = Quote(12, "阁楼 | 1,450", cell=1, row="阁楼", column="租金")
    year = Calculation("1,450 × 12", "17,400", (Operand("1,450", rent),))
    text = "一年的租金是 17,400 [12]。押金是 3,000 欧元。"
    checked = turn(
        text,
        statement(text, "一年的租金是 17,400 [12]。", "computed", rent, calculation=year),
        statement(text, "押金是 3,000 欧元。", "missing", finding="来源中没有 3,000。"),
        passages=[table],
        asked=Asked("那一年呢？", scope=(str(docs / "租约.pdf"),)),
        searched="一年的租金是多少？",
        retrieved=Retrieved((table,), read=("租约.pdf",), unread=("附件.pdf",)),
    )
    absent = turn("没有提到。", found=False, asked=Asked("有车位吗？"), retrieved=Retrieved((), nearest=(table.hit,)))
    return checked, absent


def examine_checked_answers(gui, inspector, docs):
    checked, absent = checked_turns(docs)
    controller = gui.chat.controller
    controller.last_turn = checked
    gui.chat.transcript.present(Transcript(controller.conversation, (checked,), more=False))
    gui.click(tr("Which files"))
    inspector.examine("checked answer")
    gui.chat.transcript.present(Transcript(controller.conversation, (absent,), more=False))
    gui.chat.composer.limit_to(str(docs / "租约.pdf"))
    gui.click(tr("Ask only in some files or folders"))
    gui.wait(lambda: gui.chat.scope_picker.matches)
    inspector.examine("not found, and the scope")


def examine_page(gui, inspector, name):
    gui.window.show_page(name)
    page = gui.window.pages[name]
    if name == "diagnostics":
        gui.wait(lambda: page.checks)
    if isinstance(page, Tabs):
        for tab in page.names:
            examine_section(gui, inspector, tab, page.open(tab))
    else:
        examine_section(gui, inspector, name, page)


def examine_section(gui, inspector, name, section):
    if isinstance(section, Section):
        gui.wait(lambda: section.is_loaded)
    inspector.examine(name)
    for button in DIALOGS.get(name, ()):
        gui.click(tr(button), section)
        inspector.examine_dialog(button)


def test_every_screen_is_translated_named_and_fits(look, missed_lookups, open_gui, qtbot, server, docs):
    language_name, theme, *_ = look.split("-")
    gui = open_gui()
    gui.call(ChangeSettings({"language": language_name, "theme": theme}))
    gui.restart()
    gui.window.resize(SCREEN_WIDTH, SCREEN_HEIGHT)
    inspector = Inspector(gui, qtbot, look)

    gui.wait(lambda: gui.buttons(tr("Download")))
    inspector.examine("first start")
    fill_with_data(gui, server, docs)
    examine_chat(gui, inspector, server)
    examine_checked_answers(gui, inspector, docs)
    for name in PAGES:
        examine_page(gui, inspector, name)
    gui.link.spawn(RolloutDialog(gui.window, gui.link, "Research team").work())
    inspector.examine_dialog("versions")
    commands = {action.title: action for action in gui.window.commands}
    for title in ("Command palette…", "Keyboard shortcuts", "About Deskhand"):
        commands[tr(title)].run()
        inspector.examine_dialog(title)

    faults = inspector.faults + [f"no translation of “{key}”" for key in sorted(missed_lookups)]
    assert not faults, "\n".join(faults)
