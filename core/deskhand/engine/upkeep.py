"""Commands for backups, the proxy and diagnostics."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from deskhand.models.registry import Models
from deskhand.protocol import upkeep
from deskhand.protocol.base import Event, Text
from deskhand.protocol.settings import Settings, SettingsChanged
from deskhand.serving.host import Host
from deskhand.settings.secrets import MEMORY_ONLY, Secrets
from deskhand.store.preferences import Preferences
from deskhand.system import proxy
from deskhand.system.http import Http

_PROXY_PASSWORD = "proxy"


class UpkeepCommands:
    def __init__(
        self,
        home: Path,
        host: Host,
        models: Models,
        preferences: Preferences,
        secrets: Secrets,
        http: Http,
        emit: Callable[[Event], None],
    ) -> None:
        self._home = home
        self._host = host
        self._models = models
        self._preferences = preferences
        self._secrets = secrets
        self._http = http
        self._emit = emit
        self._proxy = proxy.ProxyEnvironment()

    async def back_up(self, command: upkeep.MakeBackup) -> upkeep.Backup:
        from deskhand.engine import backup

        return await asyncio.to_thread(backup.write, self._home, Path(command.path).expanduser().absolute())

    async def diagnose(self, command: upkeep.Diagnose) -> tuple[upkeep.Check, ...]:
        from deskhand.engine.doctor import Doctor

        return await Doctor(self._home, self._host, self._models, self._http).examine(command.network)

    async def set_proxy(self, command: upkeep.SetProxy) -> tuple[Settings, Text | None]:
        address, password = proxy.parse(command.address)
        previous = self._preferences.current.proxy
        in_keyring = True
        if password:
            in_keyring = await self._secrets.put(_PROXY_PASSWORD, password)
        elif "@" in previous and address != previous:  # one proxy's password must never go to another
            await self._secrets.delete(_PROXY_PASSWORD)
        settings = await self._preferences.change(proxy=address, proxy_exceptions=command.exceptions.strip())
        await self.start()
        self._emit(SettingsChanged(settings))
        return settings, None if in_keyring else MEMORY_ONLY

    async def start(self) -> None:
        """Puts the stored proxy to use."""
        settings = self._preferences.current
        password = await self._secrets.get(_PROXY_PASSWORD) if "@" in settings.proxy else ""
        self._proxy.use(settings.proxy, password, settings.proxy_exceptions)
        self._http.reconnect()

    def close(self) -> None:
        """Goes back to the system's proxy."""
        self._proxy.use("")
