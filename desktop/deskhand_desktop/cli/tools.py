"""The commands tools and skills."""

import argparse
import asyncio

from deskhand.engine import Engine
from deskhand.protocol import tools
from deskhand_desktop.cli.arguments import Commands, add_command, add_group, read_text
from deskhand_desktop.cli.output import say, show, show_json
from deskhand_desktop.wording import count

POLL_SECONDS = 0.2


def add_commands(commands: Commands) -> None:
    _add_tool_commands(add_group(commands, "tools", "Tools, MCP servers and what they may do."))
    _add_skill_commands(add_group(commands, "skills", "Instructions that the model loads for a kind of task."))


def _add_tool_commands(group: Commands) -> None:
    add_command(group, "list", list_tools, "List the tools with their policies, the servers and the grants.", json=True)

    command = add_command(group, "add", add_servers, "Add MCP servers from mcpServers JSON.")
    command.add_argument("file", metavar="FILE")

    command = add_command(group, "policy", set_policy, "Set a tool's policy.")
    command.add_argument("tool", metavar="TOOL")
    command.add_argument("mode", choices=("allow", "ask", "forbid", "default"))

    command = add_command(group, "server", change_server, "Change a server. Restarting one also signs in to it.")
    command.add_argument("change", choices=("enable", "disable", "trust", "distrust", "restart", "remove"))
    command.add_argument("name", metavar="NAME")

    command = add_command(group, "folder", grant_folder, "Let the file tools use a folder.")
    command.add_argument("path", metavar="PATH")
    command.add_argument("--revoke", action="store_true")

    command = add_command(group, "revoke", revoke_grants, "Revoke a tool's grants.")
    command.add_argument("tool", metavar="TOOL")


def _add_skill_commands(group: Commands) -> None:
    add_command(group, "list", list_skills, "List the skills.", json=True)

    command = add_command(group, "install", install_skills, "Install skills from a folder or a zip file.")
    command.add_argument("path", metavar="PATH")


async def list_tools(engine: Engine, arguments: argparse.Namespace) -> int:
    overview = await engine.call(tools.ListTools(wait=True))
    if arguments.json:
        show_json(overview)
    else:
        for tool in overview.tools:
            show(f"{tool.policy.mode:7}{tool.name}")
        for server in overview.servers:
            show(f"server {_server_text(server)}")
        for grant in overview.grants:
            show(f"grant  {grant.tool}: {grant.target}")
    if overview.problem:
        say(f"deskhand: {overview.problem}")
        return 1
    return 0


def _server_text(server: tools.ServerInfo) -> str:
    return f"{server.name}: {server.state}. {server.problem}".strip()


async def add_servers(engine: Engine, arguments: argparse.Namespace) -> int:
    if warning := await engine.call(tools.AddServers(read_text(arguments.file))):
        say(f"{warning} Write ${{env:NAME}} in its place to take it from the environment.")
    return 0


async def set_policy(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(tools.ListTools(wait=True))  # a server's tools are known only once it runs
    mode = None if arguments.mode == "default" else arguments.mode
    await engine.call(tools.SetPolicy(arguments.tool, mode))
    return 0


async def change_server(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(tools.ChangeServer(arguments.name, arguments.change))
    if arguments.change != "restart":
        return 0
    server = await _wait_for_start(engine, arguments.name)
    say(_server_text(server))
    return 0 if server.state == "ready" else 1


async def _wait_for_start(engine: Engine, name: str) -> tools.ServerInfo:
    """Returns the server once it has started or failed to."""
    while True:
        overview = await engine.call(tools.ListTools(wait=True))
        servers = {server.name: server for server in overview.servers}
        if servers[name].state not in ("starting", "signing_in"):
            return servers[name]
        await asyncio.sleep(POLL_SECONDS)


async def grant_folder(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(tools.GrantFolder(arguments.path, granted=not arguments.revoke))
    return 0


async def revoke_grants(engine: Engine, arguments: argparse.Namespace) -> int:
    overview = await engine.call(tools.ListTools())
    grants = [grant for grant in overview.grants if grant.tool == arguments.tool]
    for grant in grants:
        await engine.call(tools.RevokeGrant(grant.key))
    say(f"Revoked {count(len(grants), 'grant')}.")
    return 0


async def list_skills(engine: Engine, arguments: argparse.Namespace) -> int:
    skills = await engine.call(tools.ListSkills())
    if arguments.json:
        show_json(skills)
    else:
        for skill in skills:
            name = skill.name if skill.enabled else f"{skill.name} (off)"
            show(f"{name}: {skill.problem or skill.description}")
    return 0


async def install_skills(engine: Engine, arguments: argparse.Namespace) -> int:
    names = await engine.call(tools.InstallSkills(arguments.path))
    show("\n".join(names))
    return 0
