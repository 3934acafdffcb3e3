"""The Settings page. Each change is saved as it is made."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QMenu, QSystemTrayIcon, QWidget

from deskhand.protocol.settings import SOURCES, ChangeSettings, Settings, SettingsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.models.download import SOURCE_NAMES
from deskhand_desktop.settings import backups
from deskhand_desktop.settings.proxy import ProxyForm
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import language
from deskhand_desktop.ui.layouts import Page, card, form, row
from deskhand_desktop.ui.widgets import Button, Label, MenuButton, Number, add_action, choice, field, text_area

INSTRUCTION_LINES = 5  # the height of their field, with its padding


class SettingsPage(Page):
    def __init__(self, link: Link, settings: Settings) -> None:
        self._link = link
        diagnostics = Button(tr("Diagnostics"), symbol="first-aid", on=lambda: link.page_wanted.emit("diagnostics"))
        super().__init__(
            row(Label(tr("Settings"), "title", wrap=False), None, diagnostics),
            self._general_card(settings),
            self._instructions_card(settings),
            self._local_models_card(settings),
            self._network_card(settings),
            self._backup_card(),
        )
        link.on(SettingsChanged, self._on_settings_changed)

    def _general_card(self, settings: Settings) -> QWidget:
        system = (tr("Follow the system"), "system")
        self.theme = choice([system, (tr("Light"), "light"), (tr("Dark"), "dark")], settings.theme)
        self.theme.currentIndexChanged.connect(lambda: self._save(theme=self.theme.currentData()))

        languages = [(name, code) for code, name in language.NAMES.items()]
        self.language = choice([system, *languages], settings.language)
        self.language.currentIndexChanged.connect(lambda: self._save(language=self.language.currentData()))

        notify = QCheckBox(tr("Notify me of answers, approvals and triggers while I am elsewhere"))
        notify.setChecked(settings.notify)
        notify.toggled.connect(lambda checked: self._save(notify=checked))

        close_to_tray = QCheckBox(tr("Keep running in the tray when the window is closed"))
        close_to_tray.setChecked(settings.close_to_tray)
        close_to_tray.setEnabled(QSystemTrayIcon.isSystemTrayAvailable())
        close_to_tray.toggled.connect(lambda checked: self._save(close_to_tray=checked))

        fields = form((tr("Theme"), self.theme), (tr("Language"), self.language))
        return card(Label(tr("General"), "heading"), fields, notify, close_to_tray)

    def _instructions_card(self, settings: Settings) -> QWidget:
        example = tr("For example: Keep answers short. I work in finance.")
        self.instructions = text_area(settings.instructions, placeholder=example)
        self.instructions.setFixedHeight(INSTRUCTION_LINES * self.instructions.fontMetrics().lineSpacing())
        self.instructions.textChanged.connect(lambda: self._save(instructions=self.instructions.toPlainText()))
        about = Label(tr("Sent to the model with every conversation."), "muted")
        return card(Label(tr("Custom instructions"), "heading"), about, self.instructions)

    def _local_models_card(self, settings: Settings) -> QWidget:
        self.context = Number(settings.local_context, least=1024, most=1_048_576, unit=tr(" tokens"))
        self.context.setSingleStep(1024)
        self.context.valueChanged.connect(lambda tokens: self._save(local_context=tokens))

        idle = Number(round(settings.idle_minutes), least=1, most=10_000, unit=tr(" idle minutes"))
        idle.valueChanged.connect(lambda minutes: self._save(idle_minutes=minutes))

        cache = Number(round(settings.prompt_cache_gigabytes), least=0, most=1000, unit=" GB")
        cache.valueChanged.connect(lambda gigabytes: self._save(prompt_cache_gigabytes=gigabytes))

        self.ollama = field(settings.ollama_url, placeholder=tr("Found automatically"))
        self.ollama.editingFinished.connect(lambda: self._save(ollama_url=self.ollama.text().strip()))

        fields = form(
            (tr("Context size"), self.context),
            (tr("Unload after"), idle),
            (tr("Disk for cached prompts"), cache),
            (tr("Ollama's address"), self.ollama),
        )
        about = Label(tr("A larger context holds longer chats and whole files, and needs more memory."), "muted")
        return card(Label(tr("Local models"), "heading"), fields, about)

    def _network_card(self, settings: Settings) -> QWidget:
        self.hub = field(settings.hub_url, placeholder=SOURCE_NAMES["huggingface"])
        self.hub.editingFinished.connect(lambda: self._save(hub_url=self.hub.text().strip()))
        sources = MenuButton(self._fill_sources, symbol="caret-down", tip=tr("Known sources"))
        self.proxy = ProxyForm(self._link, settings)
        # In the proxy's own form, so that the fields line up.
        self.proxy.fields.insertRow(0, tr("Download from"), row(self.hub, sources, grow=self.hub))
        return card(Label(tr("Network"), "heading"), self.proxy)

    def _backup_card(self) -> QWidget:
        link = self._link
        back_up = Button(tr("Back up…"), symbol="export", on=lambda: link.spawn(backups.back_up(self, link)))
        restore = Button(tr("Restore…"), on=lambda: link.spawn(backups.restore(self, link)))
        about = tr(
            "One file, not encrypted, with your chats, settings, agents, skills and servers. "
            "Keys, models and your own documents are not in it."
        )
        return card(row(Label(tr("Backup"), "heading"), None, restore, back_up), Label(about, "muted"))

    def _on_settings_changed(self, event: SettingsChanged) -> None:
        """Follows the two settings that can also be changed elsewhere."""
        if not self.hub.hasFocus():
            self.hub.setText(event.settings.hub_url)
        with QSignalBlocker(self.theme):
            self.theme.setCurrentIndex(self.theme.findData(event.settings.theme))

    def _fill_sources(self, menu: QMenu) -> None:
        for source, url in SOURCES.items():
            add_action(menu, tr(SOURCE_NAMES[source]), partial(self._save, hub_url=url))

    def _save(self, **changes: object) -> None:
        self._link.do(ChangeSettings(changes))
