"""ask."""

import argparse
import sys

from deskhand.engine import Engine
from deskhand.protocol import chat, citations
from deskhand.protocol.base import Event
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import CatchUp
from deskhand.protocol.records import Compacted, Noted
from deskhand_desktop.cli.output import Commands, add_command, hit_json, say, show, show_hits, show_json


def add_commands(commands: Commands) -> None:
    command = add_command(commands, "ask", ask, "Answer a question from your files.", "collection", "json")
    command.add_argument("text", metavar="TEXT")
    command.add_argument("--model", help="a model's name, a GGUF file, or PROVIDER:MODEL")
    command.add_argument("--attach", action="append", default=[], metavar="PATH", help="a file for this question only")
    command.add_argument("--temporary", action="store_true", help="keep no record of the conversation")


async def ask(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(CatchUp((arguments.collection,)))
    setup = chat.ChatSetup(arguments.model, (arguments.collection,))
    conversation = await engine.call(chat.NewConversation(setup, arguments.temporary))
    # On a terminal the answer streams. A pipe gets it once, with its citations checked.
    streaming = sys.stdout.isatty() and not arguments.json
    if streaming:
        engine.subscribe(_print_stream)
    await engine.call(chat.Send(conversation.id, arguments.text, tuple(arguments.attach)))
    return report(await engine.call(chat.WaitForAnswer(conversation.id)), arguments.json, streaming)


def _print_stream(event: Event) -> None:
    if isinstance(event, chat.Streamed):
        show(event.text, end="")


def report(turn: Turn, as_json: bool, streamed: bool) -> int:
    problem = turn.ended.problem if turn.ended else None
    passages_only = bool(problem and not turn.answer)
    hits = [passage.hit for passage in (turn.passages if passages_only else turn.citations)]
    if as_json:
        # In JSON, [n] is the nth citation.
        order = {passage.number: position for position, passage in enumerate(turn.citations, 1)}
        answer = citations.rewrite(
            turn.answer, lambda marker: f"[{order[n]}]" if (n := citations.numbers(marker)[0]) in order else marker[0]
        )
        if problem and passages_only:
            answer = f"{problem.cause} These are the best passages." if hits else problem.cause
        show_json({"answer": answer, "citations": [hit_json(hit) for hit in hits]})
    elif passages_only:
        show_hits(hits)
    else:
        show("" if streamed else turn.answer)
        show("".join(f"\n[{cited.number}] {cited.hit.label}" for cited in turn.citations), end="\n" if hits else "")
    for note in turn.all(Noted):
        say(note.text)
    if turn.all(Compacted):
        say("Earlier parts of the conversation were shortened to fit the model's context.")
    if not problem:
        return 0
    say(f"deskhand: {problem}")
    return 0 if problem.kind == "no_model" and hits else 1
