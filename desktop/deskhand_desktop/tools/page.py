"""The Tools page."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from deskhand_desktop.link import Link
from deskhand_desktop.tools.built_in import BuiltInSection
from deskhand_desktop.tools.grants import GrantsSection
from deskhand_desktop.tools.memory import MemorySection
from deskhand_desktop.tools.servers import ServersSection
from deskhand_desktop.tools.skills import SkillsSection
from deskhand_desktop.translation import tr, translatable
from deskhand_desktop.ui.tabs import Tabs


def tools_page(link: Link) -> Tabs:
    tabs: dict[str, Callable[[Link], QWidget]] = {
        translatable("Built in"): BuiltInSection,
        translatable("MCP servers"): ServersSection,
        translatable("Skills"): SkillsSection,
        translatable("Memory"): MemorySection,
        translatable("Grants"): GrantsSection,
    }
    return Tabs(link, tr("Tools"), tabs)
