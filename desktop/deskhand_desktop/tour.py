"""The self-test's look at the window: every page, a formula and the Chinese texts, and then it quits."""

import asyncio

from deskhand.protocol.base import DeskhandError
from deskhand_desktop.chat.annotations import Annotations
from deskhand_desktop.chat.answer import AnswerView
from deskhand_desktop.chat.formulas import FormulaText
from deskhand_desktop.link import Link
from deskhand_desktop.shell.pages import PAGES
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import language
from deskhand_desktop.window import MainWindow

SECONDS_A_PAGE = 0.3
TYPESETTING_SECONDS = 10
POLL_SECONDS = 0.05
ICON_SIZE = 16


async def walk(window: MainWindow, link: Link) -> None:
    problems: list[str] = []
    link.failed.connect(lambda problem: problems.append(str(problem)))
    language.apply("zh_CN")
    answer = AnswerView()
    answer.present("$x^2$\n```py\nx = 1\n```", Annotations())
    for name in PAGES:
        window.show_page(name)
        await asyncio.sleep(SECONDS_A_PAGE)
    if not await _gets_typeset(answer):
        problems.append("No formula was typeset.")
    if tr("Quit").isascii():
        problems.append("The Chinese texts are missing.")
    if window.windowIcon().pixmap(ICON_SIZE).isNull():
        problems.append("The logo cannot be drawn.")
    window.quit()
    if problems:
        await link.close()
        raise DeskhandError("bug", " ".join(problems))


async def _gets_typeset(answer: AnswerView) -> bool:
    for _ in range(round(TYPESETTING_SECONDS / POLL_SECONDS)):
        if any("<img" in text.toHtml() for text in answer.findChildren(FormulaText)):
            return True
        await asyncio.sleep(POLL_SECONDS)
    return False
