"""Triggers: an agent on a schedule, or on each file that arrives in a folder."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from deskhand.protocol import agents
from deskhand.protocol.agents import AgentsChanged, Notice, Trigger, TriggerInfo
from deskhand_desktop.agents.picker import usable_agents
from deskhand_desktop.agents.trigger_dialog import SCHEDULES, TriggerDialog
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.tabs import Section, entry
from deskhand_desktop.ui.widgets import Button, Label
from deskhand_desktop.wording import moment


class TriggersSection(Section[tuple[TriggerInfo, ...]]):
    def __init__(self, link: Link) -> None:
        blank = Trigger(name="", task="")
        new = Button(tr("New trigger…"), symbol="plus", look="primary", on=lambda: link.spawn(self._edit(blank)))
        about = tr("Triggers run while Deskhand is open. Each run is a chat, and its approvals wait for you.")
        super().__init__(link, AgentsChanged, Notice, above=(row(new, None), Label(about, "muted")))

    async def fetch(self) -> tuple[TriggerInfo, ...]:
        return await self.link.call(agents.ListTriggers())

    def build(self, value: tuple[TriggerInfo, ...]) -> list[QWidget]:
        return [self._entry(info) for info in value]

    def _entry(self, info: TriggerInfo) -> QWidget:
        trigger = info.trigger
        switch = QCheckBox()
        switch.setAccessibleName(tr("Use {}").format(trigger.name))
        switch.setChecked(trigger.enabled)
        switch.toggled.connect(lambda enabled: self._set_enabled(trigger, enabled))
        details = [trigger.agent or tr("Assistant"), _when_text(trigger)]
        if info.next:
            details.append(tr("next {}").format(moment(info.next)))
        below = (Label(translated(info.problem), "danger"),) if info.problem else ()
        return entry(trigger.name, " · ".join(details), *self._buttons(trigger), lead=switch, below=below)

    def _buttons(self, trigger: Trigger) -> list[Button]:
        link = self.link
        edit = Button(
            symbol="pencil-simple",
            look="flat",
            tip=tr("Edit {}").format(trigger.name),
            on=lambda: link.spawn(self._edit(trigger)),
        )
        remove = Button(
            symbol="trash",
            look="flat",
            tip=tr("Remove {}").format(trigger.name),
            on=partial(link.do, agents.DeleteTrigger(trigger.name)),
        )
        if not trigger.schedule:
            return [edit, remove]
        run = Button(tr("Run now"), symbol="play", on=lambda: link.spawn(self._run_now(trigger)))
        return [run, edit, remove]

    def _set_enabled(self, trigger: Trigger, enabled: bool) -> None:
        self.link.do(agents.SaveTrigger(replace(trigger, enabled=enabled), replaces=trigger.name))

    async def _run_now(self, trigger: Trigger) -> None:
        conversation = await self.link.call(agents.FireTrigger(trigger.name))
        self.link.chat_wanted.emit(conversation)

    async def _edit(self, trigger: Trigger) -> None:
        dialog = TriggerDialog(self, self.link, trigger, await usable_agents(self.link))
        await dialog.run(dialog.save)


def _when_text(trigger: Trigger) -> str:
    if trigger.schedule in SCHEDULES:
        return tr(SCHEDULES[trigger.schedule])
    if trigger.schedule:
        return trigger.schedule
    return tr("When {} arrives in {}").format(trigger.pattern, trigger.folder)
