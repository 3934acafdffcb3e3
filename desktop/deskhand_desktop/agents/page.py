"""The Agents page, with the list of agents and teams."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from deskhand.protocol import agents
from deskhand.protocol.agents import AgentInfo, AgentsChanged, Card
from deskhand_desktop.agents.diagram import Diagram
from deskhand_desktop.agents.editor import edit_agent, new_agent
from deskhand_desktop.agents.publishing import PublishSection
from deskhand_desktop.agents.rollout import RolloutDialog
from deskhand_desktop.agents.triggers import TriggersSection
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import Scroller, column, form, row
from deskhand_desktop.ui.tabs import Section, Tabs, entry
from deskhand_desktop.ui.widgets import Button, Label, MenuButton, add_action, field


def agents_page(link: Link) -> Tabs:
    return Tabs(
        link, tr("Agents"), {"Agents and teams": AgentsSection, "Triggers": TriggersSection, "Publish": PublishSection}
    )


class AgentsSection(Section[tuple[AgentInfo, ...]]):
    def __init__(self, link: Link) -> None:
        new = Button(tr("New agent…"), "plus", "primary", on=lambda: link.spawn(edit_agent(self, link, new_agent())))
        remote = Button(tr("Add a remote agent…"), "globe", on=lambda: link.spawn(self._add_remote()))
        super().__init__(link, AgentsChanged, above=(row(new, remote, None),), poll=2)

    async def fetch(self) -> tuple[AgentInfo, ...]:
        return await self.link.call(agents.ListAgents())

    def build(self, value: tuple[AgentInfo, ...]) -> list[QWidget]:
        return [self._card(info) for info in value]

    def _card(self, info: AgentInfo) -> QWidget:
        link, spec, name = self.link, info.spec, info.name

        def fill(menu: QMenu) -> None:
            if spec:
                add_action(
                    menu, tr("Versions and tests…"), lambda: link.spawn(RolloutDialog(self, link, name).work()), "flask"
                )
            if spec and spec.remote:
                add_action(menu, tr("Show its card…"), lambda: link.spawn(self._show_card(spec.remote)), "globe")
            if not info.example:
                add_action(menu, tr("Delete…"), lambda: link.spawn(self._delete(name)), "trash")

        kind = [tr("remote") if spec.remote else tr(spec.team or "")] if spec else []
        tags = Label(" · ".join(filter(None, (*kind, tr("example") * info.example))), "muted", wrap=False)
        tools = [
            Button(tr("Chat"), tip=tr("Chat with {}").format(name), on=partial(link.agent_wanted.emit, name))
        ] * bool(spec)
        tools.append(
            Button(
                symbol="pencil-simple",
                look="flat",
                tip=tr("Edit {}").format(name),
                on=lambda: link.spawn(self._edit(name)),
            )
        )
        tools.append(MenuButton(fill, symbol="dots-three", tip=tr("More for {}").format(name)))
        below = (
            (Diagram(spec),)
            if spec and spec.team
            else ()
            if spec
            else (Label(translated(info.problem), "danger", selectable=True),)
        )
        about = spec.description or spec.remote if spec else ""
        return entry(name, translated(about) if info.example else about, tags, *tools, below=below)

    async def _edit(self, name: str) -> None:
        await edit_agent(self, self.link, await self.link.call(agents.ReadAgent(name)), name)

    async def _delete(self, name: str) -> None:
        if await dialogs.confirm(
            self, tr("Delete “{}”?").format(name), tr("Its file, versions and test cases are deleted."), tr("Delete")
        ):
            await self.link.call(agents.DeleteAgent(name))

    async def _add_remote(self) -> None:
        url, token = field(placeholder="https://"), field(placeholder=tr("If it needs one"), secret=True)
        note = Label(tr("An agent that speaks A2A. Each message to it is masked, and needs your approval."), "muted")
        dialog, added = (
            dialogs.Form(
                self, tr("Add a remote agent"), form((tr("URL"), url), (tr("Token"), token)), note, action=tr("Add")
            ),
            [""],
        )

        async def add() -> None:
            added[0] = url.text()
            await self.link.call(agents.AddRemoteAgent(url.text(), token.text()))

        if await dialog.run(add):
            await self._show_card(added[0])

    async def _show_card(self, url: str) -> None:
        card: Card = await self.link.call(agents.ReadCard(url))
        skills = Scroller(column(*(entry(name, about[:500]) for name, about in card.skills[:100])))
        about = Label(f"{url} · {tr('streams its answers' if card.streaming else 'answers at the end')}", "muted")
        await dialogs.show(
            self, card.name[:100], Label(card.description[:1000]), about, Label(tr("Skills"), "heading"), skills
        )
