"""Does the main job once in an empty data folder, through every kind of child process. It needs no network."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from importlib.resources import files
from pathlib import Path

from deskhand.common.errors import explain
from deskhand.engine import Engine, command_line
from deskhand.protocol import agents, calls, chat, library, models, tools
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Finished
from deskhand.protocol.upkeep import Diagnose
from deskhand_desktop.cli.output import show

STEP_SECONDS = 300
TOUR_SECONDS = 120
POLL_SECONDS = 0.1
# Prints the environment as a program that is not Deskhand's inherits it.
_PRINT_ENVIRONMENT = """import os, subprocess
print(subprocess.run("set" if os.name == "nt" else "env", shell=True, capture_output=True, text=True).stdout)"""

Step = Callable[[], Awaitable[None]]


async def run(model: str | None) -> int:
    for variable in list(os.environ):
        if variable.startswith("LLM_"):
            del os.environ[variable]
    with tempfile.TemporaryDirectory(prefix="deskhand-test-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        home = folder / "home"
        home.mkdir()
        async with Engine(home) as engine:
            steps = _SelfTest(engine, folder).steps(model)
            passed = [await _run_step(title, step) for title, step in steps]
    return 0 if all(passed) else 1


async def _run_step(title: str, step: Step) -> bool:
    began = time.monotonic()
    try:
        await asyncio.wait_for(step(), STEP_SECONDS)
    except Exception as error:
        show(f"FAILED {title}: {explain(error)}")
        return False
    show(f"ok     {title} ({time.monotonic() - began:.1f} s)")
    return True


def _expect(condition: object, *, got: object) -> None:
    if not condition:
        raise DeskhandError("bug", f"It gave: {got}")


def _copy_sample(name: str, target: Path) -> None:
    shutil.copyfile(str(files("deskhand_data") / name), target)


class _SelfTest:
    def __init__(self, engine: Engine, folder: Path) -> None:
        self._call = engine.call
        self._home = engine.home
        self._lease = folder / "租约 lease.pdf"
        _copy_sample("sample.pdf", self._lease)

    def steps(self, model: str | None) -> list[tuple[str, Step]]:
        steps: list[tuple[str, Step]] = [
            ("Native libraries", self._libraries),
            ("Indexing and search", self._search),
            ("OCR", self._ocr),
            ("An MCP server", self._mcp_server),
            ("Python, after an approval", self._python),
        ]
        if model:
            steps.append(("The built-in model", lambda: self._answer(model)))
        steps.append(("The window", self._window))
        return steps

    async def _libraries(self) -> None:
        checks = await self._call(Diagnose())
        failed = [f"{check.name}: {check.detail}" for check in checks if check.state == "failed"]
        _expect(not failed, got=failed)

    async def _search(self) -> None:
        await self._call(library.ConfigureCollection(library.DEFAULT_COLLECTION, library.Options(keywords_only=True)))
        await self._call(library.AddPaths((str(self._lease),)))
        await self._call(library.FinishIndexing())
        hits = await self._call(library.Search("通知期 notice period"))
        _expect(hits and hits[0].page == 1, got=hits)
        view = await self._call(library.ViewSource(hits[0], width=600))
        _expect(isinstance(view, library.PageView) and view.highlights, got="no highlight")

    async def _ocr(self) -> None:
        scan = self._lease.with_suffix(".png")
        _copy_sample("sample.png", scan)
        turn = await self._ask("押金", chat.ChatSetup(collections=()), attachments=(str(scan),))
        _expect(any("押金" in passage.hit.text for passage in turn.passages), got=turn.records)

    async def _mcp_server(self) -> None:
        program, *arguments = command_line()
        entry = {"command": program, "args": [*arguments, "serve", "mcp"], "env": {"DESKHAND_HOME": str(self._home)}}
        await self._call(tools.AddServers(json.dumps({"mcpServers": {"own": entry}})))
        overview = await self._call(tools.ListTools())
        while overview.servers[0].state == "starting":
            await asyncio.sleep(POLL_SECONDS)
            overview = await self._call(tools.ListTools())
        overview = await self._call(tools.ListTools())  # the last one's tools may be from before the server was ready
        search_tools = [tool.name for tool in overview.tools if tool.server and "search" in tool.name]
        _expect(search_tools, got=overview.servers)
        result = await self._call_tool(search_tools[0], {"query": "notice period"})
        _expect("three months" in result, got=result)

    async def _python(self) -> None:
        environment = await self._call_tool("run_python", {"code": _PRINT_ENVIRONMENT})
        _expect("PATH=" in environment.upper(), got=environment)
        # Nothing of PyInstaller's may be inherited: neither its variables nor the folder of its libraries.
        _expect("_PYI_" not in environment, got=environment)
        if frozen_libraries := getattr(sys, "_MEIPASS", None):
            _expect(frozen_libraries not in environment, got=environment)

    async def _answer(self, model: str) -> None:
        await self._call(models.AddModelFile(model))
        turn = await self._ask("How long is the notice period?", chat.ChatSetup())
        _expect(turn.answer and turn.passages, got=turn.ended)

    async def _window(self) -> None:
        environment = os.environ | {"DESKHAND_HOME": str(self._home)}
        has_display = "DISPLAY" in environment or "WAYLAND_DISPLAY" in environment
        if sys.platform == "linux" and not has_display:
            environment["QT_QPA_PLATFORM"] = "offscreen"
        tour = await asyncio.to_thread(
            subprocess.run, [*command_line(), "--tour"], env=environment, capture_output=True, timeout=TOUR_SECONDS
        )
        errors = tour.stderr.decode(errors="replace")
        _expect(tour.returncode == 0 and "Traceback" not in errors, got=errors)

    async def _ask(self, text: str, setup: chat.ChatSetup, attachments: tuple[str, ...] = ()) -> chat.Turn:
        conversation = await self._call(chat.NewConversation(setup))
        await self._call(chat.Send(conversation.id, text, attachments))
        return await self._call(chat.WaitForAnswer(conversation.id))

    async def _call_tool(self, tool: str, arguments: dict[str, str]) -> str:
        """Approves one call and returns its result. A graph of one tool node makes the call, so no model is needed."""
        graph = {"start": "call", "nodes": {"call": {"tool": tool, "arguments": arguments}}}
        await self._call(agents.SaveAgent(json.dumps({"name": tool, "team": "graph", "tools": [tool], "graph": graph})))
        turn = await self._ask("Go.", chat.ChatSetup(collections=(), agent=tool))
        _expect(turn.waiting, got=turn.ended)
        waiting = await self._call(calls.ListApprovals())
        await self._call(calls.Decide(waiting[0].id, "approve"))
        turn = await self._call(chat.WaitForAnswer(turn.conversation))
        return "".join(record.text for record in turn.all(Finished))
