"""The Activity page."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from deskhand_desktop.activity.audit import AuditTab
from deskhand_desktop.activity.spending import SpendingTab
from deskhand_desktop.activity.turns import TurnsTab
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable
from deskhand_desktop.ui.layouts import WIDE
from deskhand_desktop.ui.tabs import Tabs


def activity_page(link: Link) -> Tabs:
    tabs: dict[str, Callable[[Link], QWidget]] = {
        translatable("Turns"): TurnsTab,
        translatable("Tokens and cost"): SpendingTab,
        translatable("Audit trail"): AuditTab,
    }
    return Tabs(link, tr("Activity"), tabs, width=WIDE)
