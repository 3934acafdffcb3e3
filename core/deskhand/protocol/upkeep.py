"""Backups, the proxy and diagnostics."""

from typing import Literal

from deskhand.protocol.base import Command, Text, Value
from deskhand.protocol.settings import Settings


class Backup(Value):
    """A backup's manifest."""

    format: int
    version: str  # of the Deskhand that made it
    time: float
    conversations: int
    notes: tuple[Text, ...] = ()  # what was left out


class MakeBackup(Command[Backup]):
    path: str


class SetProxy(Command[tuple[Settings, Text | None]]):
    """The result has a warning if the password in the address cannot be kept."""

    address: str  # empty: the system's; "none": no proxy
    exceptions: str = ""


class Check(Value):
    name: Text
    state: Literal["ok", "note", "failed"]
    detail: Text


class Diagnose(Command[tuple[Check, ...]]):
    network: bool = False  # also reach out to the download source and the default endpoint
