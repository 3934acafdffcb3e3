"""Editing an agent's YAML, which is checked as it is typed."""

import re

from PySide6.QtGui import QColor, QTextCursor, QTextFormat
from PySide6.QtWidgets import QCheckBox, QMenu, QPlainTextEdit, QTextEdit, QWidget

from deskhand.protocol import agents
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import ListReviews
from deskhand.protocol.library import ListCollections
from deskhand.protocol.models import ListModels
from deskhand.protocol.settings import GetSettings
from deskhand.protocol.tools import ListSkills, ListTools
from deskhand_desktop.agents.diagram import Diagram
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.theme import tokens
from deskhand_desktop.ui.widgets import MenuButton, add_action, code_area


def new_agent() -> str:
    lines = (
        f"name: {tr('My agent')}",
        f"description: {tr('What it is for.')}",
        f"instructions: |\n  {tr('How it should work.')}",
        f"# {tr('It can use only what is listed here. A name may have * in it.')}",
        "tools: [search_library, read_document, calculate]\nskills: []\nguardrails: []",
        "# " + tr("Without these two, it uses the chat's."),
        "# model: ollama:qwen3\n# collections: [Default]\n",
    )
    return "\n".join(lines)


async def edit_agent(parent: QWidget, link: Link, text: str, name: str = "") -> None:
    area, diagram, choices = code_area(text, lines=22), Diagram(), dict[str, list[str]]()
    trial = QCheckBox(tr("Save as a trial version, and keep the current one live"))
    trial.setEnabled(bool(name))

    def fill(menu: QMenu) -> None:
        for title, names in choices.items():
            inner = menu.addMenu(tr(title))
            inner.setEnabled(bool(names))
            for one in names:
                quoted = one if re.fullmatch(r"[\w -]+", one) else "'{}'".format(one.replace("'", "''"))
                add_action(inner, one, lambda quoted=quoted: area.insertPlainText(quoted))  # type: ignore[misc]

    async def check() -> None:
        try:
            diagram.present(await link.call(agents.CheckAgent(area.toPlainText())))
            problem = ""
        except DeskhandError as error:
            problem = str(error)
        dialog.status.say(problem or tr("No faults."), "danger" if problem else "good")
        _mark_line(area, int(line[1]) if (line := re.search(r", line (\d+):", problem)) else 0)

    async def gather() -> None:
        choices["Tool"] = [tool.name for tool in (await link.call(ListTools())).tools]
        choices["Skill"] = [skill.name for skill in await link.call(ListSkills())]
        choices["Collection"] = [status.collection.name for status in await link.call(ListCollections())]
        choices["Guardrail"] = [rule.name for rule in (await link.call(GetSettings())).rules]
        choices["Guardrail"] += [review.name for review in await link.call(ListReviews())]
        choices["Agent"] = [info.name for info in await link.call(agents.ListAgents())]
        choices["Model"] = [model.id for model in (await link.call(ListModels())).models]

    tools = row(trial, None, MenuButton(fill, tr("Insert a name"), "caret-down"))
    dialog = dialogs.Form(parent, name or tr("New agent"), area, diagram, tools, action=tr("Save"))
    dialog.resize(900, 620)
    area.textChanged.connect(lambda: link.spawn(check(), replacing=area))
    link.spawn(check(), replacing=area)
    link.spawn(gather())
    try:
        await dialog.run(lambda: link.call(agents.SaveAgent(area.toPlainText(), name, trial.isChecked())))
    finally:
        link.cancel(area)


def _mark_line(area: QPlainTextEdit, line: int) -> None:
    mark = QTextEdit.ExtraSelection()
    mark.cursor = QTextCursor(area.document().findBlockByNumber(line - 1))
    mark.format.setBackground(QColor(tokens().danger_soft))
    mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
    area.setExtraSelections([mark] if 0 < line <= area.blockCount() else [])
