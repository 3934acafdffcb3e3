"""The dialog that edits a trigger."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from deskhand.protocol.agents import SaveTrigger, Trigger
from deskhand_desktop.agents.picker import agent_picker
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translatable
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import form, row
from deskhand_desktop.ui.widgets import Button, choice, field, text_area

DEFAULT_SCHEDULE = "0 9 * * MON-FRI"
SCHEDULES = {
    DEFAULT_SCHEDULE: translatable("Weekdays at 9:00"),
    "0 9 * * *": translatable("Every day at 9:00"),
    "0 9 * * MON": translatable("Mondays at 9:00"),
    "0 9 1 * *": translatable("The first of the month at 9:00"),
    "0 * * * *": translatable("Every hour"),
}
# What else "When" offers.
_OTHER_SCHEDULE = "other_schedule"
_NEW_FILE = "new_file"


class TriggerDialog(dialogs.Form):
    def __init__(self, parent: QWidget, link: Link, trigger: Trigger, agents: Sequence[str]) -> None:
        self._link = link
        self._trigger = trigger
        self._name = field(trigger.name, placeholder=tr("Name"))
        self._agent = agent_picker(agents, trigger.agent)
        self._task = text_area(trigger.task, placeholder=tr("What the agent is asked"))
        options = [(tr(title), schedule) for schedule, title in SCHEDULES.items()]
        options += [(tr("On another schedule"), _OTHER_SCHEDULE), (tr("When a file arrives"), _NEW_FILE)]
        self._when = choice(options, _option_for(trigger))
        self._schedule = field(trigger.schedule, placeholder=tr("Minute, hour, day, month, weekday: 30 8 * * MON"))
        self._folder = field(trigger.folder, placeholder=tr("Folder"))
        browse = Button(tr("Choose…"), on=lambda: link.spawn(self._browse()))
        self._folder_row = row(self._folder, browse, grow=self._folder)
        self._pattern = field(trigger.pattern, placeholder="*.pdf, *.docx")
        self._fields = form(
            (tr("Name"), self._name),
            (tr("Agent"), self._agent),
            (tr("Task"), self._task),
            (tr("When"), self._when),
            (tr("Schedule"), self._schedule),
            (tr("Folder"), self._folder_row),
            (tr("Files"), self._pattern),
        )
        super().__init__(parent, tr("Trigger"), self._fields, action=tr("Save"))
        self._when.currentIndexChanged.connect(self._show_needed_fields)
        self._show_needed_fields()

    async def save(self) -> None:
        when = self._when.currentData()
        schedule = ""
        folder = ""
        if when == _NEW_FILE:
            folder = self._folder.text()
        elif when == _OTHER_SCHEDULE:
            schedule = self._schedule.text()
        else:
            schedule = when
        edited = Trigger(
            name=self._name.text(),
            task=self._task.toPlainText(),
            agent=self._agent.currentData(),
            schedule=schedule,
            folder=folder,
            pattern=self._pattern.text() or "*",
            enabled=self._trigger.enabled,
        )
        await self._link.call(SaveTrigger(edited, replaces=self._trigger.name))

    def _show_needed_fields(self) -> None:
        when = self._when.currentData()
        self._fields.setRowVisible(self._schedule, when == _OTHER_SCHEDULE)
        self._fields.setRowVisible(self._folder_row, when == _NEW_FILE)
        self._fields.setRowVisible(self._pattern, when == _NEW_FILE)

    async def _browse(self) -> None:
        for path in await dialogs.pick_folder(self, tr("Folder to watch")):
            self._folder.setText(path)


def _option_for(trigger: Trigger) -> str:
    if trigger.folder:
        return _NEW_FILE
    if not trigger.schedule:
        return DEFAULT_SCHEDULE
    return trigger.schedule if trigger.schedule in SCHEDULES else _OTHER_SCHEDULE
