"""The approvals command."""

import argparse

from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.calls import Decide, ListApprovals
from deskhand.protocol.records import Decision
from deskhand_desktop.cli.approval_prompt import approval_json, approval_text, parse_tool_arguments
from deskhand_desktop.cli.arguments import Commands, add_command, add_group
from deskhand_desktop.cli.output import say, show, show_json
from deskhand_desktop.cli.turns import TurnFollower


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "approvals", "Decide about tool calls that wait for you.")
    add_command(group, "list", list_approvals, "List the calls that wait.", json=True)

    approve = _add_decision(group, "approve", "Run a call, and carry its turn on.")
    approve.add_argument("--again", action="store_true", help="run a call whose outcome is unknown once more")
    approve.add_argument("--arguments", metavar="JSON", help="run it with these instead")
    approve.add_argument("--remember", choices=("target", "tool"), help="allow the like in future")

    reject = _add_decision(group, "reject", "Refuse a call, and carry its turn on.")
    reject.add_argument("--reason", dest="text", metavar="TEXT")

    respond = _add_decision(group, "respond", "Answer in the tool's place, or answer a question.")
    respond.add_argument("text", metavar="TEXT")

    add_command(group, "resume", resume, "Carry on the turns that a crash cut short.", json=True)


def _add_decision(group: Commands, decision: Decision, summary: str) -> argparse.ArgumentParser:
    command = add_command(group, decision, decide, summary, json=True)
    command.add_argument("id", metavar="ID")
    command.set_defaults(decision=decision, text="", arguments=None, remember="", again=False)
    return command


async def list_approvals(engine: Engine, arguments: argparse.Namespace) -> int:
    waiting = await engine.call(ListApprovals())
    if arguments.json:
        show_json([approval_json(approval) for approval in waiting])
    elif waiting:
        show("\n\n".join(approval_text(approval) for approval in waiting))
    else:
        say("Nothing waits for you.")
    return 0


async def decide(engine: Engine, arguments: argparse.Namespace) -> int:
    follower = TurnFollower(engine, as_json=arguments.json)
    edited = None if arguments.arguments is None else parse_tool_arguments(arguments.arguments)
    command = Decide(
        call=arguments.id,
        decision=arguments.decision if edited is None else "edit",
        text=arguments.text,
        arguments=edited,
        remember=arguments.remember,
        again=arguments.again,
    )
    conversation = await engine.call(command)
    return await follower.finish(conversation)


async def resume(engine: Engine, arguments: argparse.Namespace) -> int:
    follower = TurnFollower(engine, as_json=arguments.json)
    exit_codes = []
    for conversation in await engine.call(chat.ListInterrupted()):
        await engine.call(chat.Resume(conversation))
        exit_codes.append(await follower.finish(conversation))
    return max(exit_codes, default=0)
