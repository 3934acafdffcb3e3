"""The commands doctor, self-test, backup, restore and proxy."""

import argparse
import asyncio
from pathlib import Path

from deskhand.common.errors import explain
from deskhand.engine import Engine, home
from deskhand.protocol.settings import GetSettings
from deskhand.protocol.upkeep import Check, Diagnose, MakeBackup, SetProxy
from deskhand_desktop.cli.arguments import Commands, add_command, add_command_without_engine
from deskhand_desktop.cli.output import say, show, show_json
from deskhand_desktop.wording import backup_text, diagnosis_text


def add_commands(commands: Commands) -> None:
    summary = "Check this installation. Exits 1 if a part has failed."
    command = add_command_without_engine(commands, "doctor", diagnose, summary)
    command.add_argument("--json", action="store_true", help="print JSON")
    command.add_argument("--network", action="store_true", help="also try the download source and the default provider")

    summary = "Do the main job once, in an empty data folder."
    command = add_command_without_engine(commands, "self-test", self_test, summary)
    command.add_argument("--model", metavar="GGUF", help="also answer with this model")

    command = add_command(commands, "backup", back_up, "Write all chats and settings to a zip file.")
    command.add_argument("path", metavar="FILE")

    summary = "Replace all chats and settings with a backup's."
    command = add_command_without_engine(commands, "restore", restore_backup, summary)
    command.add_argument("path", metavar="FILE", type=Path)

    command = add_command(commands, "proxy", set_proxy, "Show or set the proxy.")
    command.add_argument("address", nargs="?", metavar="ADDRESS", help="a URL, none, or system")
    command.add_argument("--except", dest="exceptions", default="", metavar="HOSTS", help="to reach directly")


async def diagnose(arguments: argparse.Namespace) -> int:
    try:
        async with Engine() as engine:
            checks = await engine.call(Diagnose(network=arguments.network))
    except Exception as error:
        checks = (Check("Data folder", "failed", str(explain(error))),)
    checks = (*checks, _check_window())
    if arguments.json:
        show_json(checks)
    else:
        show(diagnosis_text(checks))
    return 1 if any(check.state == "failed" for check in checks) else 0


def _check_window() -> Check:
    from deskhand_desktop.launch import missing_system_part

    if problem := missing_system_part():
        return Check("Window", "note", problem)
    return Check("Window", "ok", "Qt and its system libraries load.")


async def self_test(arguments: argparse.Namespace) -> int:
    from deskhand_desktop.cli.self_test import run

    return await run(arguments.model)


async def back_up(engine: Engine, arguments: argparse.Namespace) -> int:
    backup = await engine.call(MakeBackup(arguments.path))
    show(backup_text(backup, arguments.path))
    return 0


async def restore_backup(arguments: argparse.Namespace) -> int:
    from deskhand.engine import backup

    replaced = await asyncio.to_thread(backup.restore, arguments.path, home())
    if replaced:
        show(f"The backup is restored. What it replaced is in {replaced}.")
    else:
        show("The backup is restored.")
    return 0


async def set_proxy(engine: Engine, arguments: argparse.Namespace) -> int:
    if arguments.address is not None:
        address = "" if arguments.address.lower() == "system" else arguments.address
        _settings, warning = await engine.call(SetProxy(address, arguments.exceptions))
        if warning:
            say(warning)
    settings = await engine.call(GetSettings())
    show(settings.proxy or "system")
    return 0
