"""Triggers: an agent on a schedule, or on each file that arrives in a folder."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout, QWidget

from deskhand.protocol import agents
from deskhand.protocol.agents import AgentsChanged, Notice, SaveTrigger, Trigger, TriggerInfo
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import form, row
from deskhand_desktop.ui.tabs import Section, entry
from deskhand_desktop.ui.widgets import Button, Label, choice, field, text_area
from deskhand_desktop.wording import moment

SCHEDULES = {
    "0 9 * * MON-FRI": "Weekdays at 9:00",
    "0 9 * * *": "Every day at 9:00",
    "0 9 * * MON": "Mondays at 9:00",
    "0 9 1 * *": "The first of the month at 9:00",
    "0 * * * *": "Every hour",
}


async def _agent_choice(link: Link, current: str | None) -> QComboBox:
    names = [info.name for info in await link.call(agents.ListAgents()) if info.spec]
    return choice([(tr("Assistant"), None), *((name, name) for name in names)], current)


class TriggersSection(Section[tuple[TriggerInfo, ...]]):
    def __init__(self, link: Link) -> None:
        new = Button(tr("New trigger…"), "plus", "primary", on=lambda: link.spawn(self._edit(Trigger("", ""))))
        about = Label(
            tr("Triggers run while Deskhand is open. Each run is a chat, and its approvals wait for you."), "muted"
        )
        super().__init__(link, AgentsChanged, Notice, above=(row(new, None), about))

    async def fetch(self) -> tuple[TriggerInfo, ...]:
        return await self.link.call(agents.ListTriggers())

    def build(self, value: tuple[TriggerInfo, ...]) -> list[QWidget]:
        return [self._card(info) for info in value]

    def _card(self, info: TriggerInfo) -> QWidget:
        link, trigger, switch = self.link, info.trigger, QCheckBox()
        switch.setAccessibleName(tr("Use {}").format(trigger.name))
        switch.setChecked(trigger.enabled)
        switch.toggled.connect(lambda on: link.do(SaveTrigger(replace(trigger, enabled=on), trigger.name)))
        when = tr(SCHEDULES.get(trigger.schedule, trigger.schedule)) or tr("When {} arrives in {}").format(
            trigger.pattern, trigger.folder
        )
        detail = " · ".join(
            [trigger.agent or tr("Assistant"), when, *([tr("next {}").format(moment(info.next))] if info.next else [])]
        )
        tools = [Button(tr("Run now"), "play", on=lambda: link.spawn(self._fire(trigger)))] * bool(trigger.schedule)
        tools.append(
            Button(
                symbol="pencil-simple",
                look="flat",
                tip=tr("Edit {}").format(trigger.name),
                on=lambda: link.spawn(self._edit(trigger)),
            )
        )
        tools.append(
            Button(
                symbol="trash",
                look="flat",
                tip=tr("Remove {}").format(trigger.name),
                on=partial(link.do, agents.DeleteTrigger(trigger.name)),
            )
        )
        return entry(
            trigger.name,
            detail,
            *tools,
            lead=switch,
            below=(Label(translated(info.problem), "danger"),) * bool(info.problem),
        )

    async def _fire(self, trigger: Trigger) -> None:
        self.link.chat_wanted.emit(await self.link.call(agents.FireTrigger(trigger.name)))

    async def _edit(self, trigger: Trigger) -> None:
        name, task, agent = (
            field(trigger.name, tr("Name")),
            text_area(trigger.task, tr("What the agent is asked")),
            await _agent_choice(self.link, trigger.agent),
        )
        kinds = [
            *((tr(title), cron) for cron, title in SCHEDULES.items()),
            (tr("On another schedule"), "cron"),
            (tr("When a file arrives"), ""),
        ]
        when = choice(
            kinds,
            trigger.schedule
            if trigger.schedule in SCHEDULES or trigger.folder
            else "cron"
            if trigger.schedule
            else kinds[0][1],
        )
        cron = field(trigger.schedule, tr("Minute, hour, day, month, weekday: 30 8 * * MON"))
        folder, pattern = field(trigger.folder, tr("Folder")), field(trigger.pattern, "*.pdf, *.docx")
        place = row(folder, Button(tr("Choose…"), on=lambda: self.link.spawn(browse())), grow=folder)
        rows: dict[str, QWidget | QLayout] = {
            "Name": name,
            "Agent": agent,
            "Task": task,
            "When": when,
            "Schedule": cron,
            "Folder": place,
            "Files": pattern,
        }
        fields = form(*((tr(title), item) for title, item in rows.items()))

        async def browse() -> None:
            for path in await dialogs.pick_folder(dialog, tr("Folder to watch")):
                folder.setText(path)

        def follow() -> None:
            for line, shown in (
                (4, when.currentData() == "cron"),
                (5, not when.currentData()),
                (6, not when.currentData()),
            ):
                fields.setRowVisible(line, shown)

        async def save() -> None:
            schedule = cron.text() if when.currentData() == "cron" else when.currentData()
            watched = "" if when.currentData() else folder.text()
            new = Trigger(
                name.text(),
                task.toPlainText(),
                agent.currentData(),
                schedule,
                watched,
                pattern.text() or "*",
                trigger.enabled,
            )
            await self.link.call(SaveTrigger(new, trigger.name))

        dialog = dialogs.Form(self, tr("Trigger"), fields, action=tr("Save"))
        when.currentIndexChanged.connect(follow)
        follow()
        await dialog.run(save)
