"""eval."""

import argparse

import msgspec

from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.evaluation import Evaluate, EvaluationProgress, Setting, WriteQuestions
from deskhand.protocol.library import Method
from deskhand_desktop.cli.output import Commands, ProgressLine, add_command, read_text, say, show, show_json

STAGES = Method.__struct_fields__
BAR = 24


def add_commands(commands: Commands) -> None:
    command = add_command(commands, "eval", evaluate, "Measure retrieval and answers.", "collection", "json")
    source = command.add_mutually_exclusive_group(required=True)
    source.add_argument("dataset", nargs="?", metavar="FOLDER", help="a BEIR-style set")
    source.add_argument("--questions", metavar="FILE", help="one a line: question | file | page")
    source.add_argument("--write", type=int, metavar="N", help="have the model write N questions")
    command.add_argument(
        "--setting",
        action="append",
        metavar="STAGES",
        help=f"default, or some of {','.join(STAGES)},embedder=MODEL; give it twice to compare",
    )
    command.add_argument("-k", type=int, default=10)
    command.add_argument("--limit", type=int, default=300, metavar="N", help="use at most N questions")
    command.add_argument(
        "--faithfulness", action="store_true", help="also have the model answer, and judge its answers"
    )
    command.add_argument("--model")


def _setting(text: str) -> Setting:
    words = [word.strip() for word in text.split(",")]
    embedder = next((word.partition("=")[2] for word in words if word.startswith("embedder=")), None)
    stages = {word.lower() for word in words if not word.startswith("embedder=")} - {"default"}
    if stages and not (stages <= set(STAGES) and stages & {"keywords", "vectors"}):
        raise DeskhandError(
            "input", f"“{text}” is not a setting.", f"List keywords or vectors, and any of: {', '.join(STAGES[2:])}."
        )
    return Setting(text, Method(*(stage in stages for stage in STAGES)) if stages else Method(), embedder)


async def evaluate(engine: Engine, arguments: argparse.Namespace) -> int:
    settings, line = tuple(map(_setting, arguments.setting or ["default"])), ProgressLine()

    def progress(event: Event) -> None:
        line(event)
        if isinstance(event, EvaluationProgress):
            line.update(f"{event.step}: {event.done} of {event.total}")

    engine.subscribe(progress)
    questions = read_text(arguments.questions) if arguments.questions else ""
    if arguments.write:
        questions = await engine.call(WriteQuestions(arguments.collection, arguments.write, arguments.model))
        say(f"Model-written questions:\n{questions}")
    given = (arguments.dataset, arguments.collection, questions, arguments.k, arguments.limit, arguments.faithfulness)
    report = await engine.call(Evaluate(settings, *given, arguments.model))
    line.update("")
    if arguments.json:
        show_json(msgspec.to_builtins(report))
        return 0
    width = max(len(setting.name) for setting in settings)
    for metric in dict.fromkeys(name for scores in report.scores for name in scores.metrics):
        show(metric)
        for scores in report.scores:
            if (value := scores.metrics.get(metric)) is not None:
                show(f"  {scores.setting:{width}}  {value:.3f}  {'█' * round(value * BAR)}")
    times = "; ".join(f"{scores.setting} {scores.milliseconds:g} ms" for scores in report.scores)
    show(f"{report.questions} questions. One search: {times}.")
    return 0
