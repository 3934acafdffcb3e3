"""audit."""

import argparse

import msgspec

from deskhand.engine import Engine
from deskhand.protocol import activity
from deskhand_desktop.cli.output import Commands, add_command, add_group, say, show, show_json
from deskhand_desktop.wording import EVENT_KINDS, count, moment, verdict_text


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "audit", "Who called what, and what it cost.")
    listing = add_command(group, "list", list_entries, "Show the latest events.", "json")
    listing.add_argument("--limit", type=int, default=100)
    export = add_command(group, "export", export_entries, "Write the events as CSV, or else JSONL, by the file's type.")
    export.add_argument("path", metavar="FILE")
    for command in (listing, export):
        command.add_argument("--match", default="", metavar="WORDS")
        command.add_argument("--kind", default="", choices=EVENT_KINDS)
    add_command(group, "verify", verify, "Check the hash chain. Exits 1 if it is broken.")
    add_command(group, "usage", usage, "Tokens and cost by day and model.", "json")


async def list_entries(engine: Engine, arguments: argparse.Namespace) -> int:
    entries = await engine.call(
        activity.ListAudit(activity.AuditFilter(arguments.match, arguments.kind), arguments.limit)
    )
    if arguments.json:
        show_json(msgspec.to_builtins(entries[::-1]))
    for one in () if arguments.json else entries[::-1]:
        show(" ".join(filter(None, (moment(one.time), one.kind, str(one.who), one.tool, str(one.summary)))))
    return 0


async def export_entries(engine: Engine, arguments: argparse.Namespace) -> int:
    written = await engine.call(
        activity.ExportAudit(arguments.path, activity.AuditFilter(arguments.match, arguments.kind))
    )
    say(f"Exported {count(written, 'event')}.")
    return 0


async def verify(engine: Engine, arguments: argparse.Namespace) -> int:
    show(verdict_text(verdict := await engine.call(activity.VerifyLog())))
    return int(verdict.broken is not None)


async def usage(engine: Engine, arguments: argparse.Namespace) -> int:
    days = (await engine.call(activity.ShowSpending())).days
    if arguments.json:
        show_json(msgspec.to_builtins(days))
    for one in () if arguments.json else days:
        tokens = f"{one.prompt:,} in ({one.cached:,} cached), {one.completion:,} out"
        show(f"{one.day} {one.model}: {tokens}, cost {one.cost:.4f}")
    return 0
