"""The approvals that the user chose to remember."""

from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.protocol.calls import ApprovalsChanged
from deskhand.protocol.tools import ANY_TARGET, Grant, ListTools, RevokeGrant, ToolsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.tabs import Section, entry
from deskhand_desktop.ui.widgets import Button, Label
from deskhand_desktop.wording import moment, visible


class GrantsSection(Section[tuple[Grant, ...]]):
    def __init__(self, link: Link) -> None:
        about = tr("Approvals that you chose to remember. Each lapses when its tool's definition changes.")
        super().__init__(link, ToolsChanged, ApprovalsChanged, above=(Label(about, "muted"),))

    async def fetch(self) -> tuple[Grant, ...]:
        overview = await self.link.call(ListTools())
        return overview.grants

    def build(self, value: tuple[Grant, ...]) -> list[QWidget]:
        if not value:
            return [Label(tr("None yet. An approval dialog offers to remember your answer."))]
        return [self._entry(grant) for grant in value]

    def _entry(self, grant: Grant) -> QWidget:
        if grant.target == ANY_TARGET:
            target = tr("Any target, unless the chat holds untrusted text")
        else:
            target = visible(grant.target)
        revoke = Button(tr("Revoke"), on=partial(self.link.do, RevokeGrant(grant.key)))
        return entry(grant.tool, f"{target} · {moment(grant.time)}", revoke)
