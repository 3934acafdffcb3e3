"""Search and read over chosen collections, for other assistants. Importing this is slow."""

from collections.abc import Sequence
from importlib.metadata import version

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from deskhand.agent.dependencies import Dependencies
from deskhand.agent.turn_messages import listing
from deskhand.middleware.base import ToolUse
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.chat import ChatSetup
from deskhand.protocol.library import CatchUp, Collection
from deskhand.run.context import Agent, new_context
from deskhand.run.recorder import Recorder
from deskhand.serving.host import Host
from deskhand.tools.tool import Tool


async def serve(host: Host, deps: Dependencies, collections: Sequence[Collection]) -> None:
    names = ", ".join(collection.name for collection in collections if not collection.options.local_only)
    server = MCPServer("Deskhand", instructions=f"The user's documents: {names}.", version=version("deskhand"))
    tools = deps.toolbox.library_tools
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)

    async def run(tool: Tool, **arguments: object) -> str:
        # Looked up for each call: a collection may have been made local-only since the start.
        local_only = (await deps.guards.local_only.areas()).collections
        agent = Agent(collections=tuple(collection.id for collection in collections if collection.id not in local_only))
        recorder = Recorder.in_memory(setup=ChatSetup(origin="caller"))
        context = await new_context(deps.library.collections, recorder, agent)

        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            await host.call(CatchUp(agent.collections))
            result = await deps.guards.call_tool(ToolUse(context, tool.name, given, tool.access), tool.run)
        except DeskhandError as error:
            raise ToolError(str(error)) from error
        if not result.ok:
            raise ToolError(result.text)
        return f"{listing(context.number(result.hits))}\n\n{result.text}".strip()

    @server.tool(description=tools.search.spec.description, annotations=hints, structured_output=False)
    async def search(query: str) -> str:
        return await run(tools.search, query=query)

    @server.tool(description=tools.read.spec.description, annotations=hints, structured_output=False)
    async def read(file: str = "", page: int | None = None, start: int | None = None) -> str:
        return await run(tools.read, file=file, page=page, start=None if start is None else max(1, start))

    await server.run_stdio_async()
