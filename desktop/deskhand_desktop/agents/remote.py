"""Adding a remote A2A agent, and showing its card."""

from PySide6.QtWidgets import QWidget

from deskhand.protocol.agents import AddRemoteAgent, ReadCard
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import Scroller, column, form
from deskhand_desktop.ui.tabs import entry
from deskhand_desktop.ui.widgets import Label, field

# A stranger wrote the card, so what is shown of it is bounded.
MAX_NAME_LENGTH = 100
MAX_DESCRIPTION_LENGTH = 1000
MAX_SKILLS = 100
MAX_SKILL_LENGTH = 500


async def add_remote_agent(parent: QWidget, link: Link) -> None:
    url = field(placeholder="https://")
    token = field(placeholder=tr("If it needs one"), secret=True)
    fields = form((tr("URL"), url), (tr("Token"), token))
    about = Label(tr("An agent that speaks A2A. Each message to it is masked, and needs your approval."), "muted")
    added_url = ""

    async def add() -> None:
        nonlocal added_url
        added_url = url.text()
        await link.call(AddRemoteAgent(added_url, token.text()))

    dialog = dialogs.Form(parent, tr("Add a remote agent"), fields, about, action=tr("Add"))
    if await dialog.run(add):
        await show_card(parent, link, added_url)


async def show_card(parent: QWidget, link: Link, url: str) -> None:
    card = await link.call(ReadCard(url))
    streaming = tr("streams its answers") if card.streaming else tr("answers at the end")
    skills = [entry(name, description[:MAX_SKILL_LENGTH]) for name, description in card.skills[:MAX_SKILLS]]
    await dialogs.show(
        parent,
        card.name[:MAX_NAME_LENGTH],
        Label(card.description[:MAX_DESCRIPTION_LENGTH]),
        Label(f"{url} · {streaming}", "muted"),
        Label(tr("Skills"), "heading"),
        Scroller(column(*skills)),
    )
