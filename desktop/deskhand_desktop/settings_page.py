"""The Settings page. Each change is saved as it is made."""

from functools import partial

from PySide6.QtWidgets import QMenu, QSpinBox

from deskhand.protocol.guardrails import MASKING
from deskhand.protocol.settings import SOURCES, ChangeSettings, Settings, SettingsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.ui.layouts import Page, card, form, row
from deskhand_desktop.ui.widgets import Button, Label, MenuButton, add_action, choice, field, text_area, tr


class SettingsPage(Page):
    def __init__(self, link: Link, settings: Settings) -> None:
        self._link = link
        self.instructions = text_area(settings.instructions, tr("For example: Keep answers short. I work in finance."))
        self.instructions.setFixedHeight(120)
        themes = [(tr("Follow the system"), "system"), (tr("Light"), "light"), (tr("Dark"), "dark")]
        self.theme = choice(themes, settings.theme)
        self.context = QSpinBox(minimum=1024, maximum=1_048_576, singleStep=1024, value=settings.local_context)
        self.context.setSuffix(tr(" tokens"))
        self.context.setKeyboardTracking(False)
        self.ollama, self.hub = (
            field(settings.ollama_url, tr("Found automatically")),
            field(settings.hub_url, "Hugging Face"),
        )
        sources = MenuButton(self._fill_sources, symbol="caret-down", tip=tr("Known sources"))
        self.idle = QSpinBox(minimum=1, maximum=10_000, value=round(settings.idle_minutes), suffix=tr(" idle minutes"))
        self.cache = QSpinBox(minimum=0, maximum=1000, value=round(settings.prompt_cache_gigabytes), suffix=" GB")
        for box in (self.idle, self.cache):
            box.setKeyboardTracking(False)
        guardrails = Button(tr("Guardrails…"), on=lambda: link.page_wanted.emit("guardrails"))
        super().__init__(
            Label(tr("Settings"), "title"),
            card(
                Label(tr("Custom instructions"), "heading"),
                Label(tr("Sent to the model with every conversation."), "muted"),
                self.instructions,
            ),
            card(row(Label(tr("Privacy"), "heading"), None, guardrails), Label(tr(MASKING), "muted")),
            card(Label(tr("Appearance"), "heading"), form((tr("Theme"), self.theme))),
            card(
                Label(tr("Local models"), "heading"),
                form(
                    (tr("Context size"), self.context),
                    (tr("Ollama's address"), self.ollama),
                    (tr("Download from"), row(self.hub, sources, grow=self.hub)),
                    (tr("Unload after"), self.idle),
                    (tr("Disk for cached prompts"), self.cache),
                ),
                Label(tr("A larger context holds longer chats and whole files, and needs more memory."), "muted"),
            ),
        )
        self.instructions.textChanged.connect(lambda: self._save(instructions=self.instructions.toPlainText()))
        self.theme.currentIndexChanged.connect(lambda: self._save(theme=self.theme.currentData()))
        self.context.valueChanged.connect(lambda size: self._save(local_context=size))
        self.idle.valueChanged.connect(lambda minutes: self._save(idle_minutes=minutes))
        self.cache.valueChanged.connect(lambda size: self._save(prompt_cache_gigabytes=size))
        self.ollama.editingFinished.connect(lambda: self._save(ollama_url=self.ollama.text().strip()))
        self.hub.editingFinished.connect(lambda: self._save(hub_url=self.hub.text().strip()))
        link.on(
            SettingsChanged, lambda event: None if self.hub.hasFocus() else self.hub.setText(event.settings.hub_url)
        )

    def _fill_sources(self, menu: QMenu) -> None:
        for name, url in SOURCES.items():
            add_action(menu, tr(name), partial(self._save, hub_url=url))

    def _save(self, **changes: object) -> None:
        self._link.do(ChangeSettings(changes))
