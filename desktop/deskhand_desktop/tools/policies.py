"""One tool in a list, with its switch and its policy."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLayout, QMenu

from deskhand.protocol.records import DECISIONS, Decision
from deskhand.protocol.tools import Mode, SetPolicy, ToolInfo
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.theme import scaled
from deskhand_desktop.ui.widgets import MenuButton, OneLine, add_action, tooltip

MAX_TITLE_LENGTH = 40
TITLE_WIDTH = 150  # lines up most descriptions
_MODES: dict[Mode, str] = {"allow": translatable("Allow"), "ask": translatable("Ask"), "forbid": translatable("Forbid")}
_OPTIONAL_DECISIONS: dict[Decision, str] = {
    "approve": translatable("I may approve"),
    "edit": translatable("I may edit the arguments"),
    "respond": translatable("I may respond in its place"),
}


def tool_row(link: Link, tool: ToolInfo) -> QLayout:
    def set_enabled(enabled: bool) -> None:
        mode: Mode | None = None if enabled else "forbid"  # None is the tool's default
        link.do(SetPolicy(tool.name, mode, tool.policy.decisions))

    switch = QCheckBox(tool.title[:MAX_TITLE_LENGTH].replace("&", "&&"))
    switch.setChecked(tool.policy.mode != "forbid")
    switch.setMinimumWidth(scaled(TITLE_WIDTH))
    switch.toggled.connect(set_enabled)
    description = translated(tool.description)
    about = OneLine(" ".join(description.split()), "muted")
    about.setToolTip(tooltip(description))
    menu = MenuButton(
        partial(_fill_menu, link, tool),
        tr(_MODES[tool.policy.mode]),
        symbol="caret-down",
        tip=tr("Policy for {}").format(tool.title),
    )
    return row(switch, about, menu, grow=about)


def _fill_menu(link: Link, tool: ToolInfo, menu: QMenu) -> None:
    policy = tool.policy
    for mode, title in _MODES.items():
        if mode == "allow" and tool.access.runs_code:  # code is approved every time
            continue
        command = SetPolicy(tool.name, mode, policy.decisions)
        add_action(menu, tr(title), partial(link.do, command), checked=mode == policy.mode)
    menu.addSeparator()
    for decision, title in _OPTIONAL_DECISIONS.items():
        command = SetPolicy(tool.name, policy.mode, _toggled(policy.decisions, decision))
        add_action(menu, tr(title), partial(link.do, command), checked=decision in policy.decisions)


def _toggled(decisions: tuple[Decision, ...], changed: Decision) -> tuple[Decision, ...]:
    """The decisions with `changed` added or taken out, in their usual order."""
    wanted = set(decisions).symmetric_difference([changed])
    return tuple(decision for decision in DECISIONS if decision in wanted)
