"""The ask command."""

import argparse

from deskhand.common.sampling import checked_effort, checked_temperature
from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.agents import ReadAgent
from deskhand.protocol.library import CatchUp
from deskhand_desktop.cli.arguments import Commands, add_command
from deskhand_desktop.cli.output import report_damage
from deskhand_desktop.cli.turns import TurnFollower


def add_commands(commands: Commands) -> None:
    command = add_command(commands, "ask", ask, "Answer a question from your files.", collection=True, json=True)
    command.add_argument("text", metavar="TEXT")
    command.add_argument("--model", help="a model's name, a GGUF file, or PROVIDER:MODEL")
    command.add_argument("--agent", metavar="NAME", help="an agent or a team")
    command.add_argument("--attach", action="append", default=[], metavar="PATH", help="a file for this question only")
    command.add_argument("--allow-cloud", action="store_true", help="let attached images go to a cloud model")
    command.add_argument("--no-thinking", action="store_true", help="have the model answer without reasoning first")
    command.add_argument("--effort", metavar="LEVEL", help="of reasoning: low, medium or high; else the model's own")
    command.add_argument("--temperature", metavar="NUMBER", help="from 0 to 2; else the model's own")
    command.add_argument("--temporary", action="store_true", help="keep no record of the conversation")


async def ask(engine: Engine, arguments: argparse.Namespace) -> int:
    setup = chat.ChatSetup(
        model=arguments.model,
        collections=(arguments.collection,),
        agent=arguments.agent,
        think=not arguments.no_thinking,
        temperature=None if arguments.temperature is None else checked_temperature(arguments.temperature),
        effort=None if arguments.effort is None else checked_effort(arguments.effort),
    )
    report_damage(engine)
    await engine.call(CatchUp((arguments.collection,)))
    if arguments.agent:
        await engine.call(ReadAgent(arguments.agent))  # an unknown name fails before a conversation is made for it
    conversation = await engine.call(chat.NewConversation(setup, temporary=arguments.temporary))
    follower = TurnFollower(engine, as_json=arguments.json)
    send = chat.Send(
        conversation.id, arguments.text, attachments=tuple(arguments.attach), images_to_cloud=arguments.allow_cloud
    )
    await engine.call(send)
    return await follower.finish(conversation.id, temporary=arguments.temporary)
