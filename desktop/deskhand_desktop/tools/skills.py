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

NEW = "---\nname: my-skill\ndescription: {}\n---\n\n1. {}\n"


class SkillsSection(Section[tuple[SkillInfo, ...]]):
    def __init__(self, link: Link) -> None:
        new = Button(tr("New skill…"), "plus", "primary", on=lambda: link.spawn(self._edit("")))
        folder = Button(tr("Install a folder…"), on=lambda: link.spawn(self._install(QFileDialog.FileMode.Directory)))
        archive = Button(tr("Install a zip…"), on=lambda: link.spawn(self._install(QFileDialog.FileMode.ExistingFile)))
        about = Label(tr("A skill is instructions for a kind of task. The model loads one when it fits."), "muted")
        super().__init__(link, ToolsChanged, above=(row(new, folder, archive, None), about), poll=2)

    async def fetch(self) -> tuple[SkillInfo, ...]:
        return await self.link.call(tools.ListSkills())

    def build(self, value: tuple[SkillInfo, ...]) -> list[QWidget]:
        return [self._card(skill) for skill in value]

    def _card(self, skill: SkillInfo) -> QWidget:
        link, switch = self.link, QCheckBox()
        switch.setAccessibleName(tr("Use {}").format(skill.name))
        switch.setChecked(skill.enabled)
        switch.toggled.connect(lambda on: link.do(ChangeSkill(skill.name, "enable" if on else "disable")))
        buttons = [
            Button(
                symbol="pencil-simple",
                look="flat",
                tip=tr("Edit {}").format(skill.name),
                on=lambda: link.spawn(self._edit(skill.name)),
            )
        ]
        if skill.own:
            buttons.append(
                Button(
                    symbol="trash",
                    look="flat",
                    tip=tr("Remove {}").format(skill.name),
                    on=lambda: link.spawn(self._remove(skill)),
                )
            )
        notes = [
            Label(translated(text), look)
            for text, look in ((skill.problem, "danger"), (skill.warning, "warning"))
            if text
        ]
        return entry(
            skill.name,
            skill.description if skill.own else translated(skill.description),
            *buttons,
            lead=switch,
            below=tuple(notes),
        )

    async def _install(self, mode: QFileDialog.FileMode) -> None:
        for path in await dialogs.pick(
            self, tr("Install skills"), mode, "*.zip *.skill" * (mode != QFileDialog.FileMode.Directory)
        ):
            self.link.told.emit(tr("Installed {}.").format(", ".join(await self.link.call(tools.InstallSkills(path)))))

    async def _edit(self, name: str) -> None:
        new = NEW.format(tr("What it does, and when to use it."), tr("The first step."))
        area = code_area(await self.link.call(tools.ReadSkill(name)) if name else new, lines=22)
        dialog = dialogs.Form(self, name or tr("New skill"), area, action=tr("Save"))
        dialog.setMinimumWidth(760)
        await dialog.run(lambda: self.link.call(tools.SaveSkill(area.toPlainText(), name)))

    async def _remove(self, skill: SkillInfo) -> None:
        if await dialogs.confirm(
            self, tr("Remove “{}”?").format(skill.name), tr("{} is deleted.").format(skill.folder), tr("Remove")
        ):
            await self.link.call(ChangeSkill(skill.name, "remove"))
