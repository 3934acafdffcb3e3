"""Editing an agent's YAML, which is checked as it is typed."""

import re
from functools import partial

from PySide6.QtGui import QColor, QTextCursor, QTextFormat
from PySide6.QtWidgets import QCheckBox, QMenu, QTextEdit, QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol import agents
from deskhand.protocol.base import DeskhandError, Message, Problem
from deskhand.protocol.guardrails import ListReviews
from deskhand.protocol.library import ListCollections
from deskhand.protocol.settings import GetSettings
from deskhand.protocol.tools import ListSkills, ListTools
from deskhand_desktop.agents.diagram import Diagram
from deskhand_desktop.link import Link
from deskhand_desktop.models.chooser import choose_model
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.theme import scaled, tokens
from deskhand_desktop.ui.widgets import MenuButton, add_action, code_area


def new_agent() -> str:
    """The YAML that a new agent starts from."""
    lines = (
        "name: " + tr("My agent"),
        "description: " + tr("What it is for."),
        "instructions: |",
        "  " + tr("How it should work."),
        "# " + tr("It can use only what is listed here. A name may have * in it."),
        "tools: [search_library, read_document, calculate]",
        "skills: []",
        "guardrails: []",
        "# " + tr("Without these, it uses the chat's."),
        "# model: ollama:qwen3",
        "# collections: [Default]",
        "# temperature: 0.2",
        "# effort: low",
    )
    return "\n".join(lines) + "\n"


class AgentEditor(Form):
    def __init__(self, parent: QWidget, link: Link, text: str, name: str = "") -> None:
        """`name` is empty for a new agent."""
        self._link = link
        self._name = name
        self._name_menus: list[tuple[str, list[str]]] = []  # each with its title
        self._area = code_area(text, lines=22)
        self._diagram = Diagram()
        self._as_trial = QCheckBox(tr("Save as a trial version, and keep the current one live"))
        self._as_trial.setEnabled(bool(name))
        insert = MenuButton(self._fill_name_menu, tr("Insert a name"), symbol="caret-down")
        footer = row(self._as_trial, None, insert)
        super().__init__(parent, name or tr("New agent"), self._area, self._diagram, footer, action=tr("Save"))
        self.resize(scaled(900), 620)  # a small screen bounds the height, whatever the font
        self._area.textChanged.connect(self._start_check)

    async def edit(self) -> None:
        self._start_check()
        self._link.spawn(self._load_names())
        try:
            await self.run(self._save)
        finally:
            self._link.cancel(self)

    async def _save(self) -> None:
        text = self._area.toPlainText()
        await self._link.call(agents.SaveAgent(text, replaces=self._name, trial=self._as_trial.isChecked()))

    def _start_check(self) -> None:
        self._link.spawn(self._check(), replacing=self)

    async def _check(self) -> None:
        try:
            spec = await self._link.call(agents.CheckAgent(self._area.toPlainText()))
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")
            self._mark_line(_faulty_line(error.problem))
        else:
            self._diagram.present(spec)
            self.status.say(tr("No faults."), "good")
            self._mark_line(None)

    def _mark_line(self, number: int | None) -> None:
        if number is None or not 1 <= number <= self._area.blockCount():
            self._area.setExtraSelections([])
            return
        mark = QTextEdit.ExtraSelection()
        mark.cursor = QTextCursor(self._area.document().findBlockByNumber(number - 1))
        mark.format.setBackground(QColor(tokens().danger_soft))
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self._area.setExtraSelections([mark])

    async def _load_names(self) -> None:
        call = self._link.call
        overview = await call(ListTools())
        skills = await call(ListSkills())
        statuses = await call(ListCollections())
        settings = await call(GetSettings())
        reviews = await call(ListReviews())
        other_agents = await call(agents.ListAgents())
        self._name_menus = [
            (tr("Tool"), [tool.name for tool in overview.tools]),
            (tr("Skill"), [skill.name for skill in skills]),
            (tr("Collection"), [status.collection.name for status in statuses]),
            (tr("Guardrail"), [rule.name for rule in settings.rules] + [review.name for review in reviews]),
            (tr("Agent"), [agent.name for agent in other_agents]),
        ]

    def _fill_name_menu(self, menu: QMenu) -> None:
        for title, names in self._name_menus:
            submenu = menu.addMenu(title)
            submenu.setEnabled(bool(names))
            for name in names:
                add_action(submenu, name, partial(self._area.insertPlainText, _as_yaml(name)))
        add_action(menu, tr("Model…"), lambda: self._link.spawn(self._insert_model()))

    async def _insert_model(self) -> None:
        if model := await choose_model(self, self._link):
            self._area.insertPlainText(_as_yaml(model.id))


def _faulty_line(problem: Problem) -> int | None:
    """The message about a fault in an agent's file has the line's number as its argument `line`."""
    if not isinstance(problem.cause, Message):
        return None
    line = problem.cause.arguments.get("line")
    return line if isinstance(line, int) else None


def _as_yaml(name: str) -> str:
    if re.fullmatch(r"[\w -]+", name):
        return name
    escaped = name.replace("'", "''")
    return f"'{escaped}'"
