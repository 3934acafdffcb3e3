"""One tool in a list, with its switch and its policy."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLayout, QMenu

from deskhand.protocol.records import DECISIONS
from deskhand.protocol.tools import SetPolicy, ToolInfo
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.widgets import MenuButton, OneLine, add_action, tooltip

_MODES = {"allow": "Allow", "ask": "Ask", "forbid": "Forbid"}
_PERMITTED = {"approve": "I may approve", "edit": "I may edit the arguments", "respond": "I may respond in its place"}


def tool_row(link: Link, tool: ToolInfo) -> QLayout:
    policy, switch = tool.policy, QCheckBox(tool.title[:40].replace("&", "&&"))

    def fill(menu: QMenu) -> None:
        for mode in ("ask", "forbid") if tool.effect == "run" else ("allow", "ask", "forbid"):
            add_action(
                menu,
                tr(_MODES[mode]),
                partial(link.do, SetPolicy(tool.name, mode, policy.decisions)),
                checked=mode == policy.mode,
            )
        menu.addSeparator()
        for decision, title in _PERMITTED.items():
            toggled = tuple(one for one in DECISIONS if (one in policy.decisions) != (one == decision))
            add_action(
                menu,
                tr(title),
                partial(link.do, SetPolicy(tool.name, policy.mode, toggled)),
                checked=decision in policy.decisions,
            )

    switch.setChecked(policy.mode != "forbid")
    switch.setMinimumWidth(150)
    switch.toggled.connect(lambda on: link.do(SetPolicy(tool.name, None if on else "forbid", policy.decisions)))
    description = str(tool.description) if tool.server else translated(tool.description)
    about = OneLine(" ".join(description.split()), "muted")
    about.setToolTip(tooltip(description))
    menu = MenuButton(fill, tr(_MODES[policy.mode]), "caret-down", tr("Policy for {}").format(tool.title))
    return row(switch, about, menu, grow=about)
