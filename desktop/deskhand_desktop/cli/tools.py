"""tools and skills."""

import argparse
import asyncio

import msgspec

from deskhand.engine import Engine
from deskhand.protocol import tools
from deskhand_desktop.cli.output import Commands, add_command, add_group, read_text, say, show, show_json
from deskhand_desktop.wording import count


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "tools", "Tools, MCP servers and what they may do.")
    add_command(group, "list", list_tools, "List the tools with their policies, the servers and the grants.", "json")
    add_command(group, "add", add_servers, "Add MCP servers from mcpServers JSON.").add_argument("file", metavar="FILE")
    policy = add_command(group, "policy", set_policy, "Set a tool's policy.")
    policy.add_argument("tool", metavar="TOOL")
    policy.add_argument("mode", choices=("allow", "ask", "forbid", "default"))
    server = add_command(group, "server", change_server, "Change a server. Restarting one also signs in to it.")
    server.add_argument("change", choices=("enable", "disable", "trust", "distrust", "restart", "remove"))
    server.add_argument("name", metavar="NAME")
    folder = add_command(group, "folder", grant_folder, "Let the file tools use a folder.")
    folder.add_argument("path", metavar="PATH")
    folder.add_argument("--revoke", action="store_true")
    add_command(group, "revoke", revoke, "Revoke a tool's grants.").add_argument("tool", metavar="TOOL")
    group = add_group(commands, "skills", "Instructions that the model loads for a kind of task.")
    add_command(group, "list", list_skills, "List the skills.", "json")
    add_command(group, "install", install, "Install skills from a folder or a zip file.").add_argument(
        "path", metavar="PATH"
    )


async def list_tools(engine: Engine, arguments: argparse.Namespace) -> int:
    overview = await engine.call(tools.ListTools(wait=True))
    if arguments.json:
        show_json(msgspec.to_builtins(overview))
    else:
        for tool in overview.tools:
            show(f"{tool.policy.mode:7}{tool.name}")
        for server in overview.servers:
            show(f"server {server.name}: {server.state}. {server.problem}".strip())
        for grant in overview.grants:
            show(f"grant  {grant.tool}: {grant.target}")
    if overview.problem:
        say(f"deskhand: {overview.problem}")
    return int(bool(overview.problem))


async def add_servers(engine: Engine, arguments: argparse.Namespace) -> int:
    if warning := await engine.call(tools.AddServers(read_text(arguments.file))):
        say(f"{warning} Write ${{env:NAME}} in its place to take it from the environment.")
    return 0


async def set_policy(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(tools.ListTools(wait=True))
    await engine.call(tools.SetPolicy(arguments.tool, None if arguments.mode == "default" else arguments.mode))
    return 0


async def change_server(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(tools.ChangeServer(arguments.name, arguments.change))
    while arguments.change == "restart":
        server = next(
            one for one in (await engine.call(tools.ListTools(wait=True))).servers if one.name == arguments.name
        )
        if server.state not in ("starting", "signing_in"):
            say(f"{server.name}: {server.state}. {server.problem}".strip())
            return int(server.state != "ready")
        await asyncio.sleep(0.2)
    return 0


async def grant_folder(engine: Engine, arguments: argparse.Namespace) -> int:
    await engine.call(tools.GrantFolder(arguments.path, not arguments.revoke))
    return 0


async def revoke(engine: Engine, arguments: argparse.Namespace) -> int:
    grants = [grant for grant in (await engine.call(tools.ListTools())).grants if grant.tool == arguments.tool]
    for grant in grants:
        await engine.call(tools.RevokeGrant(grant.key))
    say(f"Revoked {count(len(grants), 'grant')}.")
    return 0


async def list_skills(engine: Engine, arguments: argparse.Namespace) -> int:
    skills = await engine.call(tools.ListSkills())
    if arguments.json:
        show_json(msgspec.to_builtins(skills))
    for skill in () if arguments.json else skills:
        show(f"{skill.name}{' (off)' * (not skill.enabled)}: {skill.problem or skill.description}")
    return 0


async def install(engine: Engine, arguments: argparse.Namespace) -> int:
    show("\n".join(await engine.call(tools.InstallSkills(arguments.path))))
    return 0
