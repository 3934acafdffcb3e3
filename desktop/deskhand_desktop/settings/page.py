"""The Settings page. Each change is saved as it is made."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu, QSystemTrayIcon, QWidget

from deskhand.protocol.settings import SOURCES, ChangeSettings, Settings, SettingsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.settings import backups
from deskhand_desktop.settings.proxy import ProxyForm
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import language
from deskhand_desktop.ui.layouts import Page, card, form, row
from deskhand_desktop.ui.widgets import Button, Label, MenuButton, Number, add_action, choice, field, text_area


class SettingsPage(Page):
    def __init__(self, link: Link, settings: Settings) -> None:
        self._link = link
        cards = (self._appearance, self._instructions, self._local_models, self._network)
        diagnostics = Button(tr("Diagnostics"), "first-aid", on=lambda: link.page_wanted.emit("diagnostics"))
        heading = row(Label(tr("Settings"), "title", wrap=False), None, diagnostics)
        super().__init__(heading, *(build(settings) for build in cards), self._data())
        link.on(SettingsChanged, self._follow)

    def _appearance(self, settings: Settings) -> QWidget:
        system = (tr("Follow the system"), "system")
        self.theme = choice([system, (tr("Light"), "light"), (tr("Dark"), "dark")], settings.theme)
        self.language = choice([system, *((name, key) for key, name in language.NAMES.items())], settings.language)
        self.theme.currentIndexChanged.connect(lambda: self._save(theme=self.theme.currentData()))
        self.language.currentIndexChanged.connect(lambda: self._save(language=self.language.currentData()))
        notify = self._switch(
            tr("Notify me of answers, approvals and triggers while I am elsewhere"), "notify", settings
        )
        stay = self._switch(tr("Keep running in the tray when the window is closed"), "close_to_tray", settings)
        stay.setEnabled(QSystemTrayIcon.isSystemTrayAvailable())
        return card(
            Label(tr("General"), "heading"),
            form((tr("Theme"), self.theme), (tr("Language"), self.language)),
            notify,
            stay,
        )

    def _instructions(self, settings: Settings) -> QWidget:
        self.instructions = text_area(settings.instructions, tr("For example: Keep answers short. I work in finance."))
        self.instructions.setFixedHeight(90)
        self.instructions.textChanged.connect(lambda: self._save(instructions=self.instructions.toPlainText()))
        about = Label(tr("Sent to the model with every conversation."), "muted")
        return card(Label(tr("Custom instructions"), "heading"), about, self.instructions)

    def _local_models(self, settings: Settings) -> QWidget:
        self.context = self._number("local_context", settings, 1024, 1_048_576, tr(" tokens"))
        self.context.setSingleStep(1024)
        self.ollama = field(settings.ollama_url, tr("Found automatically"))
        self.ollama.editingFinished.connect(lambda: self._save(ollama_url=self.ollama.text().strip()))
        fields = form(
            (tr("Context size"), self.context),
            (tr("Unload after"), self._number("idle_minutes", settings, 1, 10_000, tr(" idle minutes"))),
            (tr("Disk for cached prompts"), self._number("prompt_cache_gigabytes", settings, 0, 1000, " GB")),
            (tr("Ollama's address"), self.ollama),
        )
        about = Label(tr("A larger context holds longer chats and whole files, and needs more memory."), "muted")
        return card(Label(tr("Local models"), "heading"), fields, about)

    def _network(self, settings: Settings) -> QWidget:
        self.hub, self.proxy = field(settings.hub_url, "Hugging Face"), ProxyForm(self._link, settings)
        self.hub.editingFinished.connect(lambda: self._save(hub_url=self.hub.text().strip()))
        sources = MenuButton(self._fill_sources, symbol="caret-down", tip=tr("Known sources"))
        self.proxy.fields.insertRow(0, tr("Download from"), row(self.hub, sources, grow=self.hub))
        return card(Label(tr("Network"), "heading"), self.proxy)

    def _data(self) -> QWidget:
        link = self._link
        save = Button(tr("Back up…"), "export", on=lambda: link.spawn(backups.back_up(self, link)))
        restore = Button(tr("Restore…"), on=lambda: link.spawn(backups.restore(self, link)))
        about = tr(
            "One file, not encrypted, with your chats, settings, agents, skills and servers. "
            "Keys, models and your own documents are not in it."
        )
        return card(row(Label(tr("Backup"), "heading"), None, restore, save), Label(about, "muted"))

    def _switch(self, title: str, name: str, settings: Settings) -> QCheckBox:
        (box := QCheckBox(title)).setChecked(getattr(settings, name))
        box.toggled.connect(lambda on: self._save(**{name: on}))
        return box

    def _number(self, name: str, settings: Settings, least: int, most: int, unit: str) -> Number:
        box = Number(round(getattr(settings, name)), least, most, unit)
        box.valueChanged.connect(lambda value: self._save(**{name: value}))
        return box

    def _follow(self, event: SettingsChanged) -> None:
        if not self.hub.hasFocus():
            self.hub.setText(event.settings.hub_url)
        self.theme.blockSignals(True)
        self.theme.setCurrentIndex(self.theme.findData(event.settings.theme))
        self.theme.blockSignals(False)

    def _fill_sources(self, menu: QMenu) -> None:
        for name, url in SOURCES.items():
            add_action(menu, tr(name), partial(self._save, hub_url=url))

    def _save(self, **changes: object) -> None:
        self._link.do(ChangeSettings(changes))
