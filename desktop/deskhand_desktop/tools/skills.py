"""Skills: installing, editing and switching them."""

from PySide6.QtWidgets import QCheckBox, QFileDialog, QWidget

from deskhand.protocol import tools
from deskhand.protocol.tools import ChangeSkill, SkillInfo, ToolsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import row
from deskhand_desktop.ui.tabs import Section, entry
from deskhand_desktop.ui.widgets import Button, Label, code_area

_NEW_SKILL = """---
name: my-skill
description: {description}
---

1. {step}
"""


class SkillsSection(Section[tuple[SkillInfo, ...]]):
    def __init__(self, link: Link) -> None:
        new = Button(tr("New skill…"), symbol="plus", look="primary", on=lambda: link.spawn(self._create()))
        folder = Button(tr("Install a folder…"), on=lambda: link.spawn(self._install(QFileDialog.FileMode.Directory)))
        archive = Button(
            tr("Install a zip…"),
            on=lambda: link.spawn(self._install(QFileDialog.FileMode.ExistingFile, filters="*.zip *.skill")),
        )
        about = Label(tr("A skill is instructions for a kind of task. The model loads one when it fits."), "muted")
        super().__init__(link, ToolsChanged, above=(row(new, folder, archive, None), about), poll=2)

    async def fetch(self) -> tuple[SkillInfo, ...]:
        return await self.link.call(tools.ListSkills())

    def build(self, value: tuple[SkillInfo, ...]) -> list[QWidget]:
        return [self._entry(skill) for skill in value]

    def _entry(self, skill: SkillInfo) -> QWidget:
        link = self.link
        switch = QCheckBox()
        switch.setAccessibleName(tr("Use {}").format(skill.name))
        switch.setChecked(skill.enabled)
        switch.toggled.connect(lambda checked: link.do(ChangeSkill(skill.name, "enable" if checked else "disable")))
        description = skill.description if skill.own else tr(skill.description)  # the bundled ones are translated
        notes = []
        if skill.problem:
            notes.append(Label(translated(skill.problem), "danger"))
        if skill.warning:
            notes.append(Label(translated(skill.warning), "warning"))
        return entry(skill.name, description, *self._buttons(skill), lead=switch, below=tuple(notes))

    def _buttons(self, skill: SkillInfo) -> list[Button]:
        edit = Button(
            symbol="pencil-simple",
            look="flat",
            tip=tr("Edit {}").format(skill.name),
            on=lambda: self.link.spawn(self._edit(skill.name)),
        )
        if not skill.own:
            return [edit]
        remove = Button(
            symbol="trash",
            look="flat",
            tip=tr("Remove {}").format(skill.name),
            on=lambda: self.link.spawn(self._remove(skill)),
        )
        return [edit, remove]

    async def _install(self, mode: QFileDialog.FileMode, filters: str = "") -> None:
        for path in await dialogs.pick(self, tr("Install skills"), mode, filters):
            names = await self.link.call(tools.InstallSkills(path))
            self.link.told.emit(tr("Installed {}.").format(", ".join(names)))

    async def _create(self) -> None:
        text = _NEW_SKILL.format(description=tr("What it does, and when to use it."), step=tr("The first step."))
        await self._show_editor(tr("New skill"), text, name="")

    async def _edit(self, name: str) -> None:
        text = await self.link.call(tools.ReadSkill(name))
        await self._show_editor(name, text, name=name)

    async def _show_editor(self, title: str, text: str, *, name: str) -> None:
        area = code_area(text, lines=22)
        dialog = dialogs.Form(self, title, area, action=tr("Save"))
        dialog.widen(760)
        await dialog.run(lambda: self.link.call(tools.SaveSkill(area.toPlainText(), name)))

    async def _remove(self, skill: SkillInfo) -> None:
        title = tr("Remove “{}”?").format(skill.name)
        if await dialogs.confirm(self, title, tr("{} is deleted.").format(skill.folder), tr("Remove")):
            await self.link.call(ChangeSkill(skill.name, "remove"))
