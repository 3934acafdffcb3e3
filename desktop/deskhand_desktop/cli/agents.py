"""The commands agents, serve and triggers."""

import argparse
import asyncio
import contextlib
import os
import signal

from deskhand.engine import Engine
from deskhand.protocol import agents
from deskhand.protocol.base import Event
from deskhand.protocol.library import DEFAULT_COLLECTION
from deskhand_desktop.cli.arguments import Commands, add_command, add_group
from deskhand_desktop.cli.output import say, show, show_json


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "agents", "Agents and teams.")
    add_command(group, "list", list_agents, "List them, and the faults in their files.", json=True)

    summary = "Add a remote A2A agent. Its token, if any, is read from DESKHAND_TOKEN."
    remote = add_command(group, "add", add_remote, summary)
    remote.add_argument("url", metavar="URL")

    test = add_command(group, "test", run_cases, "Run an agent's test cases, with effects stubbed.")
    test.add_argument("name", metavar="NAME")
    test.add_argument("versions", nargs="*", type=int, metavar="VERSION", help="the live one by default")

    add_command(commands, "triggers", watch_triggers, "Run the triggers without the window, until interrupted.")

    group = add_group(commands, "serve", "Serve other programs on this computer.")
    a2a = add_command(group, "a2a", serve_a2a, "Publish an agent over A2A.")
    a2a.add_argument("--port", type=int, required=True)
    a2a.add_argument("--agent", metavar="NAME")
    mcp = add_command(group, "mcp", serve_mcp, "Offer search and read over MCP, on standard input and output.")
    for command in (a2a, mcp):
        command.add_argument("--collection", action="append", default=[], metavar="NAME", help="may be repeated")


async def list_agents(engine: Engine, arguments: argparse.Namespace) -> int:
    listed = await engine.call(agents.ListAgents())
    if arguments.json:
        show_json([_agent_json(agent) for agent in listed])
    else:
        for agent in listed:
            about = agent.spec.description if agent.spec else agent.problem
            show(f"{agent.name}: {about}")
    return 1 if any(agent.problem for agent in listed) else 0


def _agent_json(agent: agents.AgentInfo) -> dict[str, object]:
    team = agent.spec.team if agent.spec else None
    return {"name": agent.name, "team": team, "problem": agent.problem}


async def add_remote(engine: Engine, arguments: argparse.Namespace) -> int:
    token = os.environ.get("DESKHAND_TOKEN", "")
    show(await engine.call(agents.AddRemoteAgent(arguments.url, token)))
    return 0


async def run_cases(engine: Engine, arguments: argparse.Namespace) -> int:
    reports = await engine.call(agents.ListVersions(arguments.name))
    live = [report.version.number for report in reports if report.live]
    results = await engine.call(agents.RunCases(arguments.name, tuple(arguments.versions or live)))
    for result in results:
        verdict = "FAILED" if result.failures else "passed"
        failures = "".join(f" {failure}" for failure in result.failures)
        show(f"v{result.version} {verdict}: {result.case.question}{failures}")
    return 1 if any(result.failures for result in results) else 0


async def watch_triggers(engine: Engine, arguments: argparse.Namespace) -> int:
    def on_event(event: Event) -> None:
        if isinstance(event, agents.Notice):
            show(f"{event.title}: {event.text}")

    engine.subscribe(on_event)
    watching = asyncio.ensure_future(engine.call(agents.WatchTriggers()))
    try:
        await _wait_until_terminated()
    finally:
        watching.cancel()
        await asyncio.wait([watching])
    return 0


async def serve_a2a(engine: Engine, arguments: argparse.Namespace) -> int:
    collections = tuple(arguments.collection)
    if not collections and not arguments.agent:
        collections = (DEFAULT_COLLECTION,)
    published = await engine.call(agents.Publish(arguments.port, arguments.agent, collections))
    if os.environ.get("DESKHAND_TOKEN", "").strip():
        show(published.url)
    else:
        show(f"{published.url}\nToken: {published.token}")
    say("Serving until interrupted. Calls that need approval wait in `deskhand approvals list`.")
    await _wait_until_terminated()
    return 0


async def serve_mcp(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(agents.ServeLibrary(tuple(arguments.collection or [DEFAULT_COLLECTION])))
    return 0


async def _wait_until_terminated() -> None:
    terminated = asyncio.Event()
    with contextlib.suppress(NotImplementedError):  # on Windows, Ctrl+C is the only way
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, terminated.set)
    await terminated.wait()
