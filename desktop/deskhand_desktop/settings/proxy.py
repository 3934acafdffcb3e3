"""The proxy's part of the Settings page."""

from PySide6.QtWidgets import QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.settings import Settings
from deskhand.protocol.upkeep import SetProxy
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import column, form
from deskhand_desktop.ui.widgets import Label, choice, field

# The first two are also the values of `Settings.proxy` that stand for them.
_SYSTEM = ""
_NO_PROXY = "none"
_MANUAL = "manual"


class ProxyForm(QWidget):
    def __init__(self, link: Link, settings: Settings) -> None:
        super().__init__()
        self._link = link
        modes = [(tr("The system's"), _SYSTEM), (tr("None"), _NO_PROXY), (tr("This one:"), _MANUAL)]
        is_manual = settings.proxy not in (_SYSTEM, _NO_PROXY)
        self.mode = choice(modes, _MANUAL if is_manual else settings.proxy)
        examples = "http://127.0.0.1:7890, socks5://user:password@host:1080"
        self.address = field(settings.proxy if is_manual else "", placeholder=examples)
        hint = tr("Hosts to reach directly, with commas between them")
        self.exceptions = field(settings.proxy_exceptions, placeholder=hint)
        self.fields = form((tr("Proxy"), self.mode), (tr("Address"), self.address), (tr("Except for"), self.exceptions))
        self.status = Label()
        self.setLayout(column(self.fields, self.status))
        self.status.hide()
        self._show_needed_fields()
        self.mode.currentIndexChanged.connect(self._show_needed_fields)
        for signal in (self.mode.currentIndexChanged, self.address.editingFinished, self.exceptions.editingFinished):
            signal.connect(lambda: link.spawn(self._save()))

    def _is_manual(self) -> bool:
        return bool(self.mode.currentData() == _MANUAL)

    def _show_needed_fields(self) -> None:
        self.fields.setRowVisible(self.address, self._is_manual())
        self.fields.setRowVisible(self.exceptions, self._is_manual())

    async def _save(self) -> None:
        is_manual = self._is_manual()
        if is_manual and not self.address.text().strip():
            self.address.setFocus()
            return
        address = self.address.text() if is_manual else self.mode.currentData()
        try:
            settings, warning = await self._link.call(SetProxy(address, self.exceptions.text()))
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")
            return
        if is_manual:
            self.address.setText(settings.proxy)  # without the password
        if warning:
            self.status.say(warning, "warning")
        elif "@" in settings.proxy:
            self.status.say(tr("A password is kept in the keyring."))
        else:
            self.status.say("")
