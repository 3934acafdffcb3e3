"""The audit command."""

import argparse

from deskhand.engine import Engine
from deskhand.protocol import activity
from deskhand_desktop.cli.arguments import Commands, add_command, add_group
from deskhand_desktop.cli.output import say, show, show_json
from deskhand_desktop.wording import EVENT_KINDS, count, moment, verdict_text


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "audit", "Who called what, and what it cost.")
    listing = add_command(group, "list", list_entries, "Show the latest events.", json=True)
    listing.add_argument("--limit", type=int, default=100)
    export = add_command(group, "export", export_entries, "Write the events as CSV, or else JSONL, by the file's type.")
    export.add_argument("path", metavar="FILE")
    for command in (listing, export):
        command.add_argument("--match", default="", metavar="WORDS")
        command.add_argument("--kind", default="", choices=EVENT_KINDS)
    add_command(group, "verify", verify, "Check the hash chain. Exits 1 if it is broken.")
    add_command(group, "usage", usage, "Tokens and cost by day and model.", json=True)


def _filter(arguments: argparse.Namespace) -> activity.AuditFilter:
    return activity.AuditFilter(text=arguments.match, kind=arguments.kind)


async def list_entries(engine: Engine, arguments: argparse.Namespace) -> int:
    newest_first = await engine.call(activity.ListAudit(_filter(arguments), arguments.limit))
    entries = list(reversed(newest_first))
    if arguments.json:
        show_json(entries)
    else:
        for entry in entries:
            parts = (moment(entry.time), entry.kind, entry.who, entry.tool, entry.summary)
            show(" ".join(str(part) for part in parts if part))
    return 0


async def export_entries(engine: Engine, arguments: argparse.Namespace) -> int:
    written = await engine.call(activity.ExportAudit(arguments.path, _filter(arguments)))
    say(f"Exported {count(written, 'event')}.")
    return 0


async def verify(engine: Engine, arguments: argparse.Namespace) -> int:
    verdict = await engine.call(activity.VerifyLog())
    show(verdict_text(verdict))
    return 0 if verdict.broken is None else 1


async def usage(engine: Engine, arguments: argparse.Namespace) -> int:
    spending = await engine.call(activity.ShowSpending())
    if arguments.json:
        show_json(spending.days)
    else:
        for used in spending.days:
            tokens = f"{used.prompt:,} in ({used.cached:,} cached), {used.completion:,} out"
            show(f"{used.day} {used.model}: {tokens}, cost {used.cost:.4f}")
    return 0
