"""The pages beside the chat. Each is imported and built when it is first shown."""

from collections.abc import Awaitable, Callable, Sequence

from PySide6.QtWidgets import QWidget

from deskhand.protocol.base import Value
from deskhand.protocol.settings import Settings
from deskhand_desktop.library.state import LibraryState
from deskhand_desktop.link import Link
from deskhand_desktop.translation import translatable


class PageLink(Value):
    title: str
    symbol: str


PAGES = {
    "library": PageLink(translatable("Library"), "books"),
    "agents": PageLink(translatable("Agents"), "users-three"),
    "tools": PageLink(translatable("Tools"), "wrench"),
    "models": PageLink(translatable("Models"), "cube"),
    "guardrails": PageLink(translatable("Guardrails"), "shield-check"),
    "activity": PageLink(translatable("Activity"), "activity"),
    "settings": PageLink(translatable("Settings"), "gear"),
}


def build(
    name: str,
    link: Link,
    state: LibraryState,
    settings: Settings,
    add_to_library: Callable[[Sequence[str]], Awaitable[None]],
) -> QWidget:
    if name == "library":
        from deskhand_desktop.library.page import LibraryPage

        return LibraryPage(link, state, add_to_library)
    if name == "models":
        from deskhand_desktop.models.page import models_page

        return models_page(link)
    if name == "agents":
        from deskhand_desktop.agents.page import agents_page

        return agents_page(link)
    if name == "tools":
        from deskhand_desktop.tools.page import tools_page

        return tools_page(link)
    if name == "guardrails":
        from deskhand_desktop.guardrails.page import GuardrailsPage

        return GuardrailsPage(link)
    if name == "activity":
        from deskhand_desktop.activity.page import activity_page

        return activity_page(link)
    if name == "diagnostics":
        from deskhand_desktop.settings.diagnostics import DiagnosticsPage

        return DiagnosticsPage(link)
    from deskhand_desktop.settings.page import SettingsPage

    return SettingsPage(link, settings)
