"""The Agents page, with the list of agents and teams."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from deskhand.protocol import agents
from deskhand.protocol.agents import AgentInfo, AgentsChanged
from deskhand_desktop.agents.diagram import Diagram
from deskhand_desktop.agents.editor import AgentEditor, new_agent
from deskhand_desktop.agents.publishing import PublishSection
from deskhand_desktop.agents.remote import add_remote_agent, show_card
from deskhand_desktop.agents.rollout import RolloutDialog
from deskhand_desktop.agents.triggers import TriggersSection
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.tabs import Section, Tabs, entry
from deskhand_desktop.ui.widgets import Button, Label, MenuButton, add_action

_TEAM_KINDS = {"swarm": translatable("swarm"), "supervisor": translatable("supervisor"), "graph": translatable("graph")}


def agents_page(link: Link) -> Tabs:
    tabs: dict[str, Callable[[Link], QWidget]] = {
        translatable("Agents and teams"): AgentsSection,
        translatable("Triggers"): TriggersSection,
        translatable("Publish"): PublishSection,
    }
    return Tabs(link, tr("Agents"), tabs)


class AgentsSection(Section[tuple[AgentInfo, ...]]):
    def __init__(self, link: Link) -> None:
        new = Button(tr("New agent…"), symbol="plus", look="primary", on=lambda: link.spawn(self._create()))
        remote = Button(tr("Add a remote agent…"), symbol="globe", on=lambda: link.spawn(add_remote_agent(self, link)))
        super().__init__(link, AgentsChanged, above=(row(new, remote, None),), poll=2)

    async def fetch(self) -> tuple[AgentInfo, ...]:
        return await self.link.call(agents.ListAgents())

    def build(self, value: tuple[AgentInfo, ...]) -> list[QWidget]:
        return [self._entry(agent) for agent in value]

    def _entry(self, agent: AgentInfo) -> QWidget:
        tags = Label(" · ".join(_tags(agent)), "muted", wrap=False)
        below: list[QWidget] = []
        if agent.spec is None:
            below.append(Label(translated(agent.problem), "danger", selectable=True))
        elif agent.spec.team:
            below.append(Diagram(agent.spec))
        return entry(agent.name, _description(agent), tags, *self._buttons(agent), below=tuple(below))

    def _buttons(self, agent: AgentInfo) -> list[Button]:
        name = agent.name
        edit = Button(
            symbol="pencil-simple",
            look="flat",
            tip=tr("Edit {}").format(name),
            on=lambda: self.link.spawn(self._edit(name)),
        )
        more = MenuButton(partial(self._fill_menu, agent), symbol="dots-three", tip=tr("More for {}").format(name))
        if agent.spec is None:
            return [edit, more]
        chat = Button(tr("Chat"), tip=tr("Chat with {}").format(name), on=partial(self.link.agent_wanted.emit, name))
        return [chat, edit, more]

    def _fill_menu(self, agent: AgentInfo, menu: QMenu) -> None:
        link = self.link
        if agent.spec:
            add_action(menu, tr("Versions and tests…"), lambda: link.spawn(self._show_versions(agent.name)), "flask")
            if url := agent.spec.remote:
                add_action(menu, tr("Show its card…"), lambda: link.spawn(show_card(self, link, url)), "globe")
        if not agent.example:
            add_action(menu, tr("Delete…"), lambda: link.spawn(self._delete(agent.name)), "trash")

    async def _create(self) -> None:
        await AgentEditor(self, self.link, new_agent()).edit()

    async def _edit(self, name: str) -> None:
        text = await self.link.call(agents.ReadAgent(name))
        await AgentEditor(self, self.link, text, name).edit()

    async def _show_versions(self, name: str) -> None:
        await RolloutDialog(self, self.link, name).work()

    async def _delete(self, name: str) -> None:
        title = tr("Delete “{}”?").format(name)
        if await dialogs.confirm(self, title, tr("Its file, versions and test cases are deleted."), tr("Delete")):
            await self.link.call(agents.DeleteAgent(name))


def _tags(agent: AgentInfo) -> list[str]:
    tags = []
    if agent.spec and agent.spec.remote:
        tags.append(tr("remote"))
    elif agent.spec and agent.spec.team:
        tags.append(tr(_TEAM_KINDS[agent.spec.team]))
    if agent.example:
        tags.append(tr("example"))
    return tags


def _description(agent: AgentInfo) -> str:
    if agent.spec is None:
        return ""
    if agent.example:
        return tr(agent.spec.description)
    return agent.spec.description or agent.spec.remote
