"""approvals."""

import argparse

from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.calls import Decide, ListApprovals
from deskhand.protocol.records import Decision
from deskhand_desktop.cli import prompts
from deskhand_desktop.cli.ask import Follower
from deskhand_desktop.cli.output import Commands, add_command, add_group, say, show, show_json


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "approvals", "Decide about tool calls that wait for you.")
    add_command(group, "list", list_approvals, "List the calls that wait.", "json")
    approve = add_command(group, "approve", decide, "Run a call, and carry its turn on.", "json")
    approve.add_argument("--again", action="store_true", help="run a call whose outcome is unknown once more")
    approve.add_argument("--arguments", metavar="JSON", help="run it with these instead")
    approve.add_argument("--remember", choices=("target", "tool"), default="", help="allow the like in future")
    reject = add_command(group, "reject", decide, "Refuse a call, and carry its turn on.", "json")
    reject.add_argument("--reason", dest="text", default="", metavar="TEXT")
    respond = add_command(group, "respond", decide, "Answer in the tool's place, or answer a question.", "json")
    for decision, command in {"approve": approve, "reject": reject, "respond": respond}.items():
        command.add_argument("id", metavar="ID")
        command.set_defaults(decision=decision)
    respond.add_argument("text", metavar="TEXT")
    add_command(group, "resume", resume, "Carry on the turns that a crash cut short.", "json")


async def list_approvals(engine: Engine, arguments: argparse.Namespace) -> int:
    waiting = await engine.call(ListApprovals())
    if arguments.json:
        show_json([prompts.approval_json(approval) for approval in waiting])
    elif waiting:
        show("\n\n".join(map(prompts.described, waiting)))
    else:
        say("Nothing waits for you.")
    return 0


async def decide(engine: Engine, arguments: argparse.Namespace) -> int:
    given, follower = vars(arguments), Follower(engine, arguments.json)
    edited = None if given.get("arguments") is None else prompts.parsed_arguments(given["arguments"])
    decision: Decision = arguments.decision if edited is None else "edit"
    command = Decide(
        arguments.id, decision, given.get("text", ""), edited, given.get("remember", ""), given.get("again", False)
    )
    return await follower.finish(await engine.call(command))


async def resume(engine: Engine, arguments: argparse.Namespace) -> int:
    follower, codes = Follower(engine, arguments.json), [0]
    for conversation in await engine.call(chat.ListInterrupted()):
        await engine.call(chat.Resume(conversation))
        codes.append(await follower.finish(conversation))
    return max(codes)
