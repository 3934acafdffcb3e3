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
    filters = tr("Backups (*.zip)")
    for path in await dialogs.pick(parent, tr("Back up"), QFileDialog.FileMode.AnyFile, filters, name=name):
        link.told.emit(tr("Backing up…"))
        backup = await link.call(MakeBackup(path))
        link.told.emit(backup_text(backup, path))


async def restore(parent: QWidget, link: Link) -> None:
    if path := await choose(parent):
        link.restore_wanted.emit(path)


async def choose(parent: QWidget | None) -> Path | None:
    """Asks for a backup to restore. It needs no engine, so that it works when the data cannot be opened."""
    from deskhand.engine import backup

    title = tr("Restore a backup")
    paths = await dialogs.pick(parent, title, QFileDialog.FileMode.ExistingFile, tr("Backups (*.zip)"))
    if not paths:
        return None
    path = Path(paths[0])
    manifest = await asyncio.to_thread(backup.inspect, path)
    chats = count(manifest.conversations, "chat")
    about = tr("This backup is from {} and has {}.").format(moment(manifest.time), chats)
    effect = tr("It replaces your chats and settings, which are moved aside and not deleted.")
    trust = tr("Restore only a backup of your own: its MCP servers, grants and triggers take effect.")
    confirmed = await dialogs.confirm(parent, title, f"{about}\n\n{effect} {trust}", tr("Restore"))
    return path if confirmed else None
