"""agents, serve and triggers."""

import argparse
import asyncio
import contextlib
import os
import signal

from deskhand.engine import Engine
from deskhand.protocol import agents
from deskhand.protocol.base import Event
from deskhand.protocol.library import DEFAULT_COLLECTION
from deskhand_desktop.cli.output import Commands, add_command, add_group, say, show, show_json


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "agents", "Agents and teams.")
    add_command(group, "list", list_agents, "List them, and the faults in their files.", "json")
    remote = add_command(
        group, "add", add_remote, "Add a remote A2A agent. Its token, if any, is read from DESKHAND_TOKEN."
    )
    remote.add_argument("url", metavar="URL")
    test = add_command(group, "test", run_cases, "Run an agent's test cases, with effects stubbed.")
    test.add_argument("name", metavar="NAME")
    test.add_argument("versions", nargs="*", type=int, metavar="VERSION", help="the live one by default")
    add_command(commands, "triggers", watch, "Run the triggers without the window, until interrupted.")
    group = add_group(commands, "serve", "Serve other programs on this computer.")
    a2a = add_command(group, "a2a", serve_a2a, "Publish an agent over A2A.")
    a2a.add_argument("--port", type=int, required=True)
    a2a.add_argument("--agent", metavar="NAME")
    mcp = add_command(group, "mcp", serve_mcp, "Offer search and read over MCP, on standard input and output.")
    for command in (a2a, mcp):
        command.add_argument("--collection", action="append", default=[], metavar="NAME", help="may be repeated")


async def list_agents(engine: Engine, arguments: argparse.Namespace) -> int:
    found = await engine.call(agents.ListAgents())
    if arguments.json:
        show_json([{"name": one.name, "team": one.spec and one.spec.team, "problem": one.problem} for one in found])
    for one in () if arguments.json else found:
        show(f"{one.name}: {one.spec.description if one.spec else one.problem}")
    return int(any(one.problem for one in found))


async def add_remote(engine: Engine, arguments: argparse.Namespace) -> int:
    show(await engine.call(agents.AddRemoteAgent(arguments.url, os.environ.get("DESKHAND_TOKEN", ""))))
    return 0


async def run_cases(engine: Engine, arguments: argparse.Namespace) -> int:
    live = [one.version.number for one in await engine.call(agents.ListVersions(arguments.name)) if one.live]
    results = await engine.call(agents.RunCases(arguments.name, tuple(arguments.versions or live)))
    for result in results:
        verdict = "FAILED" if result.failures else "passed"
        show(" ".join((f"v{result.version} {verdict}:", result.case.question, *map(str, result.failures))))
    return int(any(result.failures for result in results))


async def watch(engine: Engine, arguments: argparse.Namespace) -> int:
    def on_event(event: Event) -> None:
        if isinstance(event, agents.Notice):
            show(f"{event.title}: {event.text}")

    engine.subscribe(on_event)
    watching = asyncio.ensure_future(engine.call(agents.WatchTriggers()))
    try:
        await _terminated()
    finally:
        watching.cancel()
        await asyncio.wait([watching])
    return 0


async def serve_a2a(engine: Engine, arguments: argparse.Namespace) -> int:
    collections = arguments.collection or ([] if arguments.agent else [DEFAULT_COLLECTION])
    published = await engine.call(agents.Publish(arguments.port, arguments.agent, tuple(collections)))
    show(
        published.url if os.environ.get("DESKHAND_TOKEN", "").strip() else f"{published.url}\nToken: {published.token}"
    )
    say("Serving until interrupted. Calls that need approval wait in `deskhand approvals list`.")
    await _terminated()
    return 0


async def serve_mcp(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(agents.ServeLibrary(tuple(arguments.collection or [DEFAULT_COLLECTION])))
    return 0


async def _terminated() -> None:
    asked = asyncio.Event()
    with contextlib.suppress(NotImplementedError):  # on Windows, Ctrl+C is the only way
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asked.set)
    await asked.wait()
