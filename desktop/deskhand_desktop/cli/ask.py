"""ask, and carrying a turn on to its end."""

import argparse
import sys

from deskhand.common import citations
from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.agents import ReadAgent
from deskhand.protocol.base import Event
from deskhand.protocol.calls import ListApprovals
from deskhand.protocol.chat import Turn
from deskhand.protocol.library import CatchUp
from deskhand.protocol.records import Compacted, Finished, Noted
from deskhand_desktop.cli import prompts
from deskhand_desktop.cli.output import Commands, add_command, hit_json, say, show, show_hits, show_json

WAITING = 3


def add_commands(commands: Commands) -> None:
    command = add_command(commands, "ask", ask, "Answer a question from your files.", "collection", "json")
    command.add_argument("text", metavar="TEXT")
    command.add_argument("--model", help="a model's name, a GGUF file, or PROVIDER:MODEL")
    command.add_argument("--agent", metavar="NAME", help="an agent or a team")
    command.add_argument("--attach", action="append", default=[], metavar="PATH", help="a file for this question only")
    command.add_argument("--allow-cloud", action="store_true", help="let attached images go to a cloud model")
    command.add_argument("--no-thinking", action="store_true", help="have the model answer without reasoning first")
    command.add_argument("--temporary", action="store_true", help="keep no record of the conversation")


async def ask(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(CatchUp((arguments.collection,)))
    if arguments.agent:
        await engine.call(ReadAgent(arguments.agent))  # an unknown name is said before a conversation is made for it
    setup = chat.ChatSetup(
        arguments.model, (arguments.collection,), agent=arguments.agent, think=not arguments.no_thinking
    )
    conversation = await engine.call(chat.NewConversation(setup, arguments.temporary))
    follower = Follower(engine, arguments.json)
    await engine.call(
        chat.Send(conversation.id, arguments.text, tuple(arguments.attach), images_to_cloud=arguments.allow_cloud)
    )
    return await follower.finish(conversation.id, arguments.temporary)


class Follower:
    """Made before a turn runs. On a terminal the answer streams; a pipe gets it once, with its citations checked."""

    def __init__(self, engine: Engine, as_json: bool) -> None:
        self._engine, self._json, self._streaming = engine, as_json, sys.stdout.isatty() and not as_json
        self._open_line, self._seen = False, 0
        engine.subscribe(self._on_event)

    async def finish(self, conversation: str, temporary: bool = False) -> int:
        while not (turn := await self._engine.call(chat.WaitForAnswer(conversation))).ended:
            self._end_line()
            waiting = await self._engine.call(ListApprovals(conversation))
            if waiting and prompts.attended() and await prompts.decide(self._engine, waiting[0]):
                continue
            for approval in waiting:
                say(prompts.described(approval))
            say(
                "Nothing was run, and a temporary chat cannot wait for approval."
                if temporary
                else "Waiting for you. Go on with: deskhand approvals approve ID, or reject ID"
            )
            if self._json:
                show_json(
                    {
                        "answer": turn.answer,
                        "citations": [],
                        "approvals": [prompts.approval_json(one) for one in waiting],
                    }
                )
            return WAITING
        return report(turn, self._json, self._open_line)  # a graph's answer, or a screened one, did not stream

    def _on_event(self, event: Event) -> None:
        if isinstance(event, chat.Streamed) and self._streaming and event.text:
            self._open_line = True
            show(event.text, end="")
        elif isinstance(event, chat.TurnChanged):
            for record in event.turn.records[self._seen or len(event.turn.records) :]:
                if isinstance(record, Finished):
                    self._end_line()
                    asked = event.turn.calls[record.call].requested
                    say(f"· {asked.summary or asked.tool}: {record.outcome}, {record.seconds:.2f} s")
            self._seen = len(event.turn.records)

    def _end_line(self) -> None:
        if self._open_line:
            self._open_line = False
            show("")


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
            answer = f"{problem.cause} These are the best passages." if hits else str(problem.cause)
        show_json({"answer": answer, "citations": [hit_json(hit) for hit in hits]})
    elif passages_only:
        show_hits(hits)
    else:
        show("" if streamed else turn.answer)
        show("".join(f"\n[{cited.number}] {cited.hit.label}" for cited in turn.citations), end="\n" if hits else "")
        if turn.passages and not hits:
            say("Passages given to the model: " + "; ".join(dict.fromkeys(one.hit.label for one in turn.passages)))
    for note in turn.all(Noted):
        say(note.text)
    if turn.all(Compacted):
        say("Earlier parts of the conversation were shortened to fit the model's context.")
    if not problem:
        return 0
    say(f"deskhand: {problem}")
    return 0 if problem.kind == "no_model" and hits else 1
