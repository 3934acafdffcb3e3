"""Search and read over chosen collections, for other assistants. Importing this is slow."""

from collections.abc import Sequence
from importlib.metadata import version

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from deskhand.agent import prompt
from deskhand.agent.services import Services
from deskhand.middleware.base import ToolUse
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import CatchUp, Collection
from deskhand.serving.host import Host
from deskhand.tools.tool import Tool, Workspace


async def serve(host: Host, services: Services, collections: Sequence[Collection]) -> None:
    names = ", ".join(collection.name for collection in collections if not collection.options.local_only)
    server = MCPServer("Deskhand", instructions=f"The user's documents: {names}.", version=version("deskhand"))
    searching, reading = services.toolbox.documents.tools
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)

    async def run(tool: Tool, **arguments: object) -> str:
        place, closed = Workspace(), (await services.guards.local_only.areas()).collections
        place.exposed, place.collections = True, [one.id for one in collections if one.id not in closed]
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            await host.call(CatchUp(tuple(place.collections)))
            result = await services.guards.call_tool(ToolUse(place, tool.name, given), tool.run)
        except DeskhandError as error:
            raise ToolError(str(error)) from error
        if not result.ok:
            raise ToolError(result.text)
        return f"{prompt.listing(place.number(result.hits))}\n\n{result.text}".strip()

    @server.tool(description=searching.description, annotations=hints, structured_output=False)
    async def search(query: str) -> str:
        return await run(searching, query=query)

    @server.tool(description=reading.description, annotations=hints, structured_output=False)
    async def read(file: str = "", page: int | None = None, start: int | None = None) -> str:
        return await run(reading, file=file, page=page, start=start and max(1, start))

    await server.run_stdio_async()
