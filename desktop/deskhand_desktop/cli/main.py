"""Parses the arguments and runs one command, or opens the window."""

import argparse
import asyncio
import io
import locale
import logging
import os
import sys
from collections.abc import Sequence

from deskhand.common.errors import explain
from deskhand.engine import Engine
from deskhand_desktop.cli import agents, approvals, ask, audit, evaluate, library, models, prompts, tools, upkeep
from deskhand_desktop.cli.output import Handler, say

INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="deskhand", description="Answers from your files, with the page. Without a command, opens the window."
    )
    top.add_argument("--version", action="store_true", help="print the version")
    top.add_argument("--tour", action="store_true", help=argparse.SUPPRESS)  # for the self-test
    commands = top.add_subparsers(title="commands", metavar="COMMAND")
    for module in (library, ask, approvals, models, tools, agents, audit, evaluate, upkeep):
        module.add_commands(commands)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # the same bytes in every locale
            stream.reconfigure(encoding="utf-8", errors="replace")
    logging.basicConfig(level=logging.DEBUG if os.environ.get("DESKHAND_DEBUG") else logging.WARNING)
    arguments = parser().parse_args(argv)
    if arguments.version:
        from importlib.metadata import version

        print(f"Deskhand {version('deskhand')}")
        return 0
    if "run" not in arguments:
        from deskhand_desktop.launch import launch

        return launch(arguments.tour)
    try:
        return asyncio.run(arguments.run(arguments) if "alone" in arguments else _run(arguments.run, arguments))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        logging.getLogger(__name__).debug("Command failed", exc_info=True)
        say(f"deskhand: {explain(error)}")
        return 1


async def _run(handler: Handler, arguments: argparse.Namespace) -> int:
    language = os.environ.get("LC_ALL") or os.environ.get("LANG") or locale.getlocale()[0] or "en"
    async with Engine(attended=prompts.attended(), language=language) as engine:
        prompts.serve_servers(engine)
        return await handler(engine, arguments)
