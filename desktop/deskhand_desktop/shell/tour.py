"""The self-test's look at the window: every page, a formula and the Chinese texts, and then it quits."""

import asyncio

from deskhand.protocol.base import DeskhandError, Problem
from deskhand_desktop.chat.answer import AnswerView
from deskhand_desktop.chat.formulas import FormulaText
from deskhand_desktop.link import Link
from deskhand_desktop.shell.pages import PAGES
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import language
from deskhand_desktop.window import MainWindow


async def walk(window: MainWindow, link: Link) -> None:
    problems: list[Problem | str] = []
    link.failed.connect(problems.append)
    language.apply("zh_CN")
    (answer := AnswerView()).present("$x^2$\n```py\nx = 1\n```", {})
    for name in PAGES:
        window.show_page(name)
        await asyncio.sleep(0.3)
    for _ in range(200):
        if typeset := any("<img" in text.toHtml() for text in answer.findChildren(FormulaText)):
            break
        await asyncio.sleep(0.05)
    problems += ["No formula was typeset."] * (not typeset) + ["The Chinese texts are missing."] * tr("Quit").isascii()
    problems += ["The logo cannot be drawn."] * window.windowIcon().pixmap(16).isNull()
    window.quit()
    if problems:
        await link.close()
        raise DeskhandError("bug", " ".join(map(str, problems)))
