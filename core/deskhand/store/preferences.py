"""Settings, one row each, so that the window and the command line never overwrite each other's changes."""

import sqlite3
from typing import Any

import msgspec

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.settings import Settings
from deskhand.store.database import Database


class Preferences:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.current = Settings()

    async def load(self) -> Settings:
        self.current = msgspec.convert(await self._database.read(_stored), Settings)
        return self.current

    async def change(self, **changes: Any) -> Settings:
        if unknown := changes.keys() - set(Settings.__struct_fields__):
            cause = message("settings.unknown", "There is no setting named {name}.", name=unknown.pop())
            raise DeskhandError("input", cause)

        def work(connection: sqlite3.Connection) -> Settings:
            rows = [(name, msgspec.json.encode(value).decode()) for name, value in changes.items()]
            connection.executemany("REPLACE INTO settings VALUES (?, ?)", rows)
            try:
                return msgspec.convert(_stored(connection), Settings)
            except msgspec.ValidationError as error:
                cause = message("settings.invalid", "That setting is not valid: {error}.", error=error)
                raise DeskhandError("input", cause) from error

        self.current = await self._database.write(work)
        return self.current


def _stored(connection: sqlite3.Connection) -> dict[str, Any]:
    return {name: msgspec.json.decode(value) for name, value in connection.execute("SELECT name, value FROM settings")}
