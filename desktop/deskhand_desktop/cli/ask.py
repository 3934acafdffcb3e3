"""The ask command."""

import argparse

from msgspec.structs import replace

from deskhand.common.sampling import checked_effort, checked_temperature
from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.agents import ReadAgent
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import CatchUp
from deskhand.protocol.records import Approach
from deskhand_desktop.cli.arguments import Commands, add_command
from deskhand_desktop.cli.output import report_damage
from deskhand_desktop.cli.turns import TurnFollower

_APPROACHES: dict[Approach, str] = {
    "general": "answer from the model's general knowledge, not from your files",
    "nearest": "answer from the nearest passages, however weak they are",
    "rest": "with --chat: read the files that the last answer left unread",
}


def add_commands(commands: Commands) -> None:
    command = add_command(commands, "ask", ask, "Answer a question from your files.", collection=True, json=True)
    command.add_argument("text", metavar="TEXT")
    command.add_argument(
        "--in",
        dest="scope",
        action="append",
        default=[],
        metavar="PATH",
        help="only this file or folder of the library",
    )
    command.add_argument("--model", help="a model's name, a GGUF file, or PROVIDER:MODEL")
    command.add_argument("--agent", metavar="NAME", help="an agent or a team")
    command.add_argument("--attach", action="append", default=[], metavar="PATH", help="a file for this question only")
    command.add_argument("--allow-cloud", action="store_true", help="let attached images go to a cloud model")
    command.add_argument("--no-thinking", action="store_true", help="have the model answer without reasoning first")
    command.add_argument("--effort", metavar="LEVEL", help="of reasoning: low, medium or high; else the model's own")
    command.add_argument("--temperature", metavar="NUMBER", help="from 0 to 2; else the model's own")
    keeping = command.add_mutually_exclusive_group()
    keeping.add_argument("--chat", metavar="ID", help="go on with a conversation; --json gives its id")
    keeping.add_argument("--temporary", action="store_true", help="keep no record of the conversation")
    approaches = command.add_mutually_exclusive_group()
    for approach, summary in _APPROACHES.items():
        approaches.add_argument(f"--{approach}", dest="approach", action="store_const", const=approach, help=summary)
    command.set_defaults(approach="usual", collection=None)  # a conversation keeps its collections


async def ask(engine: Engine, arguments: argparse.Namespace) -> int:
    if arguments.approach == "rest" and arguments.chat is None:
        raise DeskhandError("input", "--rest needs --chat, with the conversation that left files unread.")
    report_damage(engine)
    conversation = await _prepare_conversation(engine, arguments)
    follower = TurnFollower(engine, as_json=arguments.json, temporary=arguments.temporary)
    send = chat.Send(
        conversation,
        arguments.text,
        attachments=tuple(arguments.attach),
        images_to_cloud=arguments.allow_cloud,
        scope=tuple(arguments.scope),
        approach=arguments.approach,
    )
    await engine.call(send)
    return await follower.finish(conversation)


async def _prepare_conversation(engine: Engine, arguments: argparse.Namespace) -> str:
    """Returns its id. An unknown collection or agent fails before anything is stored."""
    setup = chat.ChatSetup()
    if arguments.chat is not None:
        transcript = await engine.call(chat.OpenConversation(arguments.chat, limit=1))
        setup = transcript.conversation.setup
    setup = _with_options(setup, arguments)
    await engine.call(CatchUp(setup.collections))
    if arguments.agent:
        await engine.call(ReadAgent(arguments.agent))
    if arguments.chat is not None:
        await engine.call(chat.SetUpConversation(arguments.chat, setup))
        return str(arguments.chat)
    conversation = await engine.call(chat.NewConversation(setup, temporary=arguments.temporary))
    return conversation.id


def _with_options(setup: chat.ChatSetup, arguments: argparse.Namespace) -> chat.ChatSetup:
    """What no option names stays as it is."""
    if arguments.model is not None:
        setup = replace(setup, model=arguments.model)
    if arguments.collection is not None:
        setup = replace(setup, collections=(arguments.collection,))
    if arguments.agent is not None:
        setup = replace(setup, agent=arguments.agent)
    if arguments.no_thinking:
        setup = replace(setup, think=False)
    if arguments.temperature is not None:
        setup = replace(setup, temperature=checked_temperature(arguments.temperature))
    if arguments.effort is not None:
        setup = replace(setup, effort=checked_effort(arguments.effort))
    return setup
