"""The eval command."""

import argparse

from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.evaluation import Evaluate, EvaluationProgress, Report, Setting, WriteQuestions
from deskhand.protocol.library import Method
from deskhand_desktop.cli.arguments import Commands, add_command, read_text
from deskhand_desktop.cli.output import ProgressLine, say, show, show_json

STAGES = Method.__struct_fields__
SEARCH_STAGES = ("keywords", "vectors")  # a setting needs one of these; the others only refine what they find
BAR_COLUMNS = 24  # for a score of 1


def add_commands(commands: Commands) -> None:
    command = add_command(commands, "eval", evaluate, "Measure retrieval and answers.", collection=True, json=True)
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


async def evaluate(engine: Engine, arguments: argparse.Namespace) -> int:
    settings = tuple(_parse_setting(text) for text in arguments.setting or ["default"])
    progress = ProgressLine()

    def on_event(event: Event) -> None:
        progress.follow_indexing(event)
        if isinstance(event, EvaluationProgress):
            progress.update(f"{event.step}: {event.done} of {event.total}")

    engine.subscribe(on_event)
    command = Evaluate(
        settings=settings,
        dataset=arguments.dataset,
        collection=arguments.collection,
        questions=await _questions(engine, arguments),
        k=arguments.k,
        limit=arguments.limit,
        faithfulness=arguments.faithfulness,
        model=arguments.model,
    )
    report = await engine.call(command)
    progress.clear()
    if arguments.json:
        show_json(report)
    else:
        _show_report(report)
    return 0


def _parse_setting(text: str) -> Setting:
    embedders = []
    stages = set()
    for part in text.split(","):
        word = part.strip()
        if word.startswith("embedder="):
            embedders.append(word.removeprefix("embedder="))
        elif word.lower() != "default":
            stages.add(word.lower())
    embedder = embedders[0] if embedders else None
    if not stages:
        return Setting(text, Method(), embedder)
    if not stages.issubset(STAGES) or stages.isdisjoint(SEARCH_STAGES):
        others = ", ".join(stage for stage in STAGES if stage not in SEARCH_STAGES)
        raise DeskhandError("input", f"“{text}” is not a setting.", f"List keywords or vectors, and any of: {others}.")
    method = Method(**{stage: stage in stages for stage in STAGES})
    return Setting(text, method, embedder)


async def _questions(engine: Engine, arguments: argparse.Namespace) -> str:
    if arguments.questions:
        return read_text(arguments.questions)
    if arguments.write:
        written = await engine.call(WriteQuestions(arguments.collection, count=arguments.write, model=arguments.model))
        say(f"Model-written questions:\n{written}")
        return written
    return ""


def _show_report(report: Report) -> None:
    width = max(len(scores.setting) for scores in report.scores)
    values_by_metric: dict[str, list[tuple[str, float]]] = {}
    for scores in report.scores:
        for metric, value in scores.metrics.items():
            values_by_metric.setdefault(metric, []).append((scores.setting, value))
    for metric, values in values_by_metric.items():
        show(metric)
        for setting, value in values:
            bar = "█" * round(value * BAR_COLUMNS)
            show(f"  {setting:{width}}  {value:.3f}  {bar}")
    times = "; ".join(f"{scores.setting} {scores.milliseconds:g} ms" for scores in report.scores)
    show(f"{report.questions} questions. One search: {times}.")
