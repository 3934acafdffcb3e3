"""Making a backup, and choosing one to restore."""

import asyncio
import time
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from deskhand.protocol.upkeep import MakeBackup
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.wording import backup_text, count, moment


async def back_up(parent: QWidget, link: Link) -> None:
    name = f"Deskhand {time.strftime('%Y-%m-%d')}.zip"
    for path in await dialogs.pick(parent, tr("Back up"), QFileDialog.FileMode.AnyFile, tr("Backups (*.zip)"), name):
        link.told.emit(tr("Backing up…"))
        link.told.emit(backup_text(await link.call(MakeBackup(path)), path))


async def restore(parent: QWidget, link: Link) -> None:
    if path := await choose(parent):
        link.restore_wanted.emit(path)


async def choose(parent: QWidget | None) -> Path | None:
    """Needs no engine, so that it works when the data cannot be opened."""
    from deskhand.engine import backup

    title = tr("Restore a backup")
    for path in map(Path, await dialogs.pick(parent, title, QFileDialog.FileMode.ExistingFile, tr("Backups (*.zip)"))):
        found = await asyncio.to_thread(backup.inspect, path)
        about = tr("This backup is from {} and has {}.").format(moment(found.time), count(found.conversations, "chat"))
        effect = tr("It replaces your chats and settings, which are moved aside and not deleted.")
        trust = tr("Restore only a backup of your own: its MCP servers, grants and triggers take effect.")
        if await dialogs.confirm(parent, title, f"{about}\n\n{effect} {trust}", tr("Restore")):
            return path
    return None
