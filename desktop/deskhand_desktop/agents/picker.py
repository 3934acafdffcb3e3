"""Choosing the agent that a trigger runs, or that is published."""

from collections.abc import Iterable

from PySide6.QtWidgets import QComboBox

from deskhand.protocol.agents import ListAgents
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.widgets import choice


async def usable_agents(link: Link) -> tuple[str, ...]:
    """The names of the agents whose files have no faults."""
    agents = await link.call(ListAgents())
    return tuple(agent.name for agent in agents if agent.spec)


def agent_picker(names: Iterable[str], current: str | None = None) -> QComboBox:
    """Its value is an agent's name, or None for the plain assistant."""
    agents = [(name, name) for name in names]
    return choice([(tr("Assistant"), None), *agents], current)
