"""The proxy's part of the Settings page."""

from PySide6.QtWidgets import QWidget

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.settings import Settings
from deskhand.protocol.upkeep import SetProxy
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.layouts import column, form
from deskhand_desktop.ui.widgets import Label, choice, field


class ProxyForm(QWidget):
    def __init__(self, link: Link, settings: Settings) -> None:
        super().__init__()
        self._link, own = link, settings.proxy not in ("", "none")
        modes = [(tr("The system's"), ""), (tr("None"), "none"), (tr("This one:"), "own")]
        self.mode, self.status = choice(modes, "own" if own else settings.proxy), Label()
        self.address = field(settings.proxy * own, "http://127.0.0.1:7890, socks5://user:password@host:1080")
        self.exceptions = field(settings.proxy_exceptions, tr("Hosts to reach directly, with commas between them"))
        self.fields = form((tr("Proxy"), self.mode), (tr("Address"), self.address), (tr("Except for"), self.exceptions))
        self.setLayout(column(self.fields, self.status))
        self.status.hide()
        self._follow()
        for signal in (self.mode.currentIndexChanged, self.address.editingFinished, self.exceptions.editingFinished):
            signal.connect(lambda: link.spawn(self._save()))

    def _follow(self) -> bool:
        for line in (self.address, self.exceptions):
            self.fields.setRowVisible(line, own := self.mode.currentData() == "own")
        return bool(own)

    async def _save(self) -> None:
        if (own := self._follow()) and not self.address.text().strip():
            return self.address.setFocus()
        try:
            command = SetProxy(self.address.text() if own else self.mode.currentData(), self.exceptions.text())
            settings, warning = await self._link.call(command)
        except DeskhandError as error:
            return self.status.say(str(error), "danger")
        if own:
            self.address.setText(settings.proxy)
        self.status.say(
            warning or tr("A password is kept in the keyring.") * ("@" in settings.proxy),
            "warning" if warning else "muted",
        )
