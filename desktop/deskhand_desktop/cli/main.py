"""Parses the arguments and runs one command, or opens the window.

The engine and the commands are imported late, so that a search can start its slowest part first.
"""

import argparse
import asyncio
import io
import locale
import logging
import os
import sys
from collections.abc import Coroutine, Sequence
from typing import Any

from deskhand import head_start
from deskhand.common.errors import explain

EXIT_INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    from deskhand_desktop.cli import agents, approvals, ask, audit, evaluate, library, models, tools, upkeep

    parser = argparse.ArgumentParser(
        prog="deskhand", description="Answers from your files, with the page. Without a command, opens the window."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--tour", action="store_true", help=argparse.SUPPRESS)  # for the self-test
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (library, ask, approvals, models, tools, agents, audit, evaluate, upkeep):
        module.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # the same bytes in every locale
            stream.reconfigure(encoding="utf-8", errors="replace")
    logging.basicConfig(level=logging.DEBUG if os.environ.get("DESKHAND_DEBUG") else logging.WARNING)
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["search"]:
        return _run_command(_run_with_head_start(words))
    arguments = build_parser().parse_args(words)
    if arguments.version:
        from importlib.metadata import version

        print(f"Deskhand {version('deskhand')}")
        return 0
    if "run" not in arguments:
        from deskhand_desktop.launch import launch

        return launch(arguments.tour)
    return _run_command(_run_with_engine(arguments) if arguments.needs_engine else arguments.run(arguments))


def _run_command(command: Coroutine[Any, Any, int]) -> int:
    try:
        return asyncio.run(command)
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it once more at exit
        return 0
    except Exception as error:
        from deskhand_desktop.cli.output import say

        logging.getLogger(__name__).debug("Command failed", exc_info=True)
        say(f"deskhand: {explain(error)}")
        return 1


async def _run_with_head_start(words: list[str]) -> int:
    async with head_start.index_worker() as worker:
        return await _run_with_engine(build_parser().parse_args(words), worker)


async def _run_with_engine(arguments: argparse.Namespace, index_worker: head_start.IndexWorker | None = None) -> int:
    from deskhand.engine import Engine
    from deskhand_desktop.cli.arguments import Handler
    from deskhand_desktop.cli.server_prompt import relay_server_requests
    from deskhand_desktop.cli.terminal import is_attended

    handler: Handler = arguments.run
    async with Engine(attended=is_attended(), language=_system_language(), index_worker=index_worker) as engine:
        relay_server_requests(engine)
        return await handler(engine, arguments)


def _system_language() -> str:
    if language := os.environ.get("LC_ALL") or os.environ.get("LANG"):
        return language
    language, _encoding = locale.getlocale()
    return language or "en"
