"""doctor, backup, restore and proxy."""

import argparse
import asyncio
from pathlib import Path

import msgspec

from deskhand.common.errors import explain
from deskhand.engine import Engine, home
from deskhand.protocol.settings import GetSettings
from deskhand.protocol.upkeep import Check, Diagnose, MakeBackup, SetProxy
from deskhand_desktop.cli.output import Commands, add_command, say, show, show_json
from deskhand_desktop.wording import backup_text, diagnosis_text


def add_commands(commands: Commands) -> None:
    doctor = _add_alone(commands, "doctor", examine, "Check this installation. Exits 1 if a part has failed.")
    doctor.add_argument("--json", action="store_true", help="print JSON")
    doctor.add_argument("--network", action="store_true", help="also try the download source and the default provider")
    test = _add_alone(commands, "self-test", self_test, "Do the main job once, in an empty data folder.")
    test.add_argument("--model", metavar="GGUF", help="also answer with this model")
    add_command(commands, "backup", back_up, "Write all chats and settings to a zip file.").add_argument(
        "path", metavar="FILE"
    )
    restore = _add_alone(commands, "restore", restore_backup, "Replace all chats and settings with a backup's.")
    restore.add_argument("path", metavar="FILE", type=Path)
    proxy = add_command(commands, "proxy", set_proxy, "Show or set the proxy.")
    proxy.add_argument("address", nargs="?", metavar="ADDRESS", help="a URL, none, or system")
    proxy.add_argument("--except", dest="exceptions", default="", metavar="HOSTS", help="to reach directly")


def _add_alone(commands: Commands, name: str, handler: object, summary: str) -> argparse.ArgumentParser:
    """A command that has to work when the data cannot be opened."""
    command = commands.add_parser(name, help=summary, description=summary)
    command.set_defaults(run=handler, alone=True)
    return command


async def examine(arguments: argparse.Namespace) -> int:
    from deskhand_desktop.launch import missing_system_part

    try:
        async with Engine() as engine:
            checks = await engine.call(Diagnose(arguments.network))
    except Exception as error:
        checks = (Check("Data folder", "failed", str(explain(error))),)
    problem = missing_system_part()
    checks += (Check("Window", "note" if problem else "ok", problem or "Qt and its system libraries load."),)
    show_json(msgspec.to_builtins(checks)) if arguments.json else show(diagnosis_text(checks))
    return int(any(check.state == "failed" for check in checks))


async def self_test(arguments: argparse.Namespace) -> int:
    from deskhand_desktop.cli.self_test import run

    return await run(arguments.model)


async def back_up(engine: Engine, arguments: argparse.Namespace) -> int:
    show(backup_text(await engine.call(MakeBackup(arguments.path)), arguments.path))
    return 0


async def restore_backup(arguments: argparse.Namespace) -> int:
    from deskhand.engine import backup

    aside = await asyncio.to_thread(backup.restore, arguments.path, home())
    show("The backup is restored." + f" What it replaced is in {aside}." * bool(aside))
    return 0


async def set_proxy(engine: Engine, arguments: argparse.Namespace) -> int:
    if arguments.address is not None:
        address = "" if arguments.address.lower() == "system" else arguments.address
        if warning := (await engine.call(SetProxy(address, arguments.exceptions)))[1]:
            say(warning)
    show((await engine.call(GetSettings())).proxy or "system")
    return 0
