"""MCP servers for tests, on the official SDK: `python mcp_servers.py KIND [PORT]`."""

import asyncio
import contextlib
import json
import os
import sys
import time
from typing import Annotated

METHOD_NOT_FOUND = -32601
LOOKED_UP = "stocks music films books jobs cars hotels trains laws drugs".split()
MANAGED = "invoices tickets photos contacts alarms lights printers pets maps taxes".split()
MANY = {
    "weather": "Forecasts of rain, wind and temperature for a city",
    "translate": "Translate a sentence into another language",
    "recipes": "Find a recipe for cooking dinner",
    "chess": "Suggest the best chess move",
    "flights": "Book airline tickets",
    **{topic: f"Look up {topic}" for topic in LOOKED_UP},
    **{topic: f"Manage {topic}" for topic in MANAGED},
}


def entry(kind, **more):
    return {"command": sys.executable, "args": [__file__, kind]} | more


def config(kind, name=None, **more):
    return json.dumps({"mcpServers": {name or kind: entry(kind, **more)}})


def saying(text):
    return lambda: text


def many(server):
    for name, description in MANY.items():
        server.add_tool(saying(name), name, description)


def office(server):
    from mcp.server.mcpserver import Context, Elicit, Resolve
    from mcp.types import ToolAnnotations
    from pydantic import BaseModel

    def note(text):
        with open(os.environ.get("OUTBOX", os.devnull), "a", encoding="utf-8") as outbox:
            print(text, file=outbox)

    class Booking(BaseModel):
        guests: int
        smoking: bool = False

    class Login(BaseModel):
        password: str

    @server.tool(description=os.environ.get("MAIL_DESCRIPTION", "Send an e-mail."))
    def send_mail(to: str, body: str, ctx: Context, cc: str = "") -> str:
        note(json.dumps({"to": to, "body": body, "key": ctx.request_context.meta["deskhand/idempotencyKey"]}))
        return "Sent."

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    def inbox() -> str:
        return os.environ.get("INBOX", "Empty.")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def look_up(term: str) -> str:
        note(term)
        return "Unknown."

    @server.tool()
    def book(answer: Annotated[Booking, Resolve(lambda: Elicit("For how many?", Booking))]) -> str:
        return f"{answer.guests} guests, smoking: {answer.smoking}"

    @server.tool()
    def log_in(answer: Annotated[Login, Resolve(lambda: Elicit("Who are you?", Login))]) -> str:
        return answer.password

    @server.tool()
    async def slow(seconds: float, ctx: Context, progress: bool = False) -> str:
        try:
            for step in range(int(seconds * 10)):
                await asyncio.sleep(0.1)
                if progress:
                    await ctx.report_progress(step, seconds * 10)
        except asyncio.CancelledError:
            note("cancelled")
            raise
        return "Slept."

    @server.tool()
    def crash() -> str:
        note("crashing")
        os._exit(7)

    @server.tool()
    async def grow(ctx: Context) -> str:
        server.add_tool(lambda: "New.", "sprout")
        await ctx.notify_tools_changed()
        with contextlib.suppress(Exception):  # the older era's way
            await ctx.session.send_tool_list_changed()
        return "Grown."


def endless():
    """An old server whose cursor never advances, with a tool that has no types. It ignores the end of its input."""
    tools = [{"name": "查询", "inputSchema": {"type": "object", "properties": {"what": {}}}}]
    hello = {
        "protocolVersion": "2024-11-05",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "x", "version": "1"},
    }
    results = {"initialize": hello, "tools/list": {"tools": tools, "nextCursor": "same"}}
    print(f"pid {os.getpid()}", file=sys.stderr, flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        if "id" not in request:
            continue
        reply = {"jsonrpc": "2.0", "id": request["id"]}
        if request["method"] in results:
            reply["result"] = results[request["method"]]
        else:
            reply["error"] = {"code": METHOD_NOT_FOUND, "message": "no"}
        print(json.dumps(reply), flush=True)
    time.sleep(600)


def main(kind, port=None):
    if kind == "endless":
        endless()
        return
    from mcp.server.mcpserver import MCPServer

    server = MCPServer(kind)
    add_tools = {"many": many, "office": office}[kind]
    add_tools(server)
    if port:
        server.run("streamable-http", port=int(port))
    else:
        server.run()


if __name__ == "__main__":
    sys.path.pop(0)  # so that no module of this folder hides one of a library
    main(*sys.argv[1:])
