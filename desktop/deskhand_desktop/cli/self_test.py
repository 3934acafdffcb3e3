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

SECONDS = 300
# The program that this starts stands for any that is not Deskhand's.
_PROBE = """import os, subprocess
print(subprocess.run("set" if os.name == "nt" else "env", shell=True, capture_output=True, text=True).stdout)"""


async def run(model: str | None) -> int:
    with tempfile.TemporaryDirectory(prefix="deskhand-test-", ignore_cleanup_errors=True) as name:
        (home := Path(name).resolve() / "home").mkdir()
        for variable in [variable for variable in os.environ if variable.startswith("LLM_")]:
            del os.environ[variable]
        async with Engine(home) as engine:
            trial = _Trial(engine, Path(name).resolve(), model)
            steps = {
                "Native libraries": trial.libraries,
                "Indexing and search": trial.search,
                "OCR": trial.ocr,
                "An MCP server": trial.server,
                "Python, after an approval": trial.python,
            }
            steps |= {"The built-in model": trial.answer} if model else {}
            passed = [await _step(title, step) for title, step in (steps | {"The window": trial.window}).items()]
    return int(not all(passed))


async def _step(title: str, step: Callable[[], Awaitable[None]]) -> bool:
    began = time.monotonic()
    try:
        await asyncio.wait_for(step(), SECONDS)
    except Exception as error:
        show(f"FAILED {title}: {explain(error)}")
        return False
    show(f"ok     {title} ({time.monotonic() - began:.1f} s)")
    return True


def _expect(condition: object, found: object) -> None:
    if not condition:
        raise DeskhandError("bug", f"It gave: {found}")


class _Trial:
    def __init__(self, engine: Engine, folder: Path, model: str | None) -> None:
        self._call, self._home, self._model = engine.call, engine.home, model
        self._lease = Path(shutil.copyfile(str(files("deskhand_data") / "sample.pdf"), folder / "租约 lease.pdf"))

    async def libraries(self) -> None:
        failed = [f"{check.name}: {check.detail}" for check in await self._call(Diagnose()) if check.state == "failed"]
        _expect(not failed, failed)

    async def search(self) -> None:
        await self._call(library.ConfigureCollection(library.DEFAULT_COLLECTION, library.Options(keywords_only=True)))
        await self._call(library.AddPaths((str(self._lease),)))
        await self._call(library.FinishIndexing())
        hits = await self._call(library.Search("通知期 notice period"))
        _expect(hits and hits[0].page == 1, hits)
        view = await self._call(library.ViewSource(hits[0], None, 600))
        _expect(isinstance(view, library.PageView) and view.highlights, "no highlight")

    async def ocr(self) -> None:
        shutil.copyfile(str(files("deskhand_data") / "sample.png"), scan := self._lease.with_suffix(".png"))
        conversation = (await self._call(chat.NewConversation(chat.ChatSetup(collections=())))).id
        await self._call(chat.Send(conversation, "押金", (str(scan),)))
        turn = await self._call(chat.WaitForAnswer(conversation))
        _expect(any("押金" in passage.hit.text for passage in turn.passages), turn.records)

    async def server(self) -> None:
        program, *arguments = (*command_line(), "serve", "mcp")
        entry = {"command": program, "args": arguments, "env": {"DESKHAND_HOME": str(self._home)}}
        await self._call(tools.AddServers(json.dumps({"mcpServers": {"own": entry}})))
        while (overview := await self._call(tools.ListTools())).servers[0].state == "starting":
            await asyncio.sleep(0.1)
        _expect(
            names := [tool.name for tool in overview.tools if tool.server and "search" in tool.name], overview.servers
        )
        _expect("three months" in (found := await self._use(names[0], {"query": "notice period"})), found)

    async def python(self) -> None:
        inherited = await self._use("run_python", {"code": _PROBE})
        own = getattr(sys, "_MEIPASS", "_PYI_")  # where a frozen program's libraries are
        _expect("PATH=" in inherited.upper() and own not in inherited and "_PYI_" not in inherited, inherited)

    async def answer(self) -> None:
        await self._call(models.AddModelFile(self._model or ""))
        conversation = (await self._call(chat.NewConversation())).id
        await self._call(chat.Send(conversation, "How long is the notice period?"))
        turn = await self._call(chat.WaitForAnswer(conversation))
        _expect(turn.answer and turn.passages, turn.ended)

    async def window(self) -> None:
        environment = os.environ | {"DESKHAND_HOME": str(self._home)}
        if sys.platform == "linux" and not environment.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
            environment["QT_QPA_PLATFORM"] = "offscreen"
        done = await asyncio.to_thread(
            subprocess.run, [*command_line(), "--tour"], env=environment, capture_output=True, timeout=120
        )
        _expect(done.returncode == 0 and b"Traceback" not in done.stderr, done.stderr.decode(errors="replace"))

    async def _use(self, tool: str, arguments: dict[str, str]) -> str:
        """A graph of one tool node makes a call with no model."""
        graph = {"start": "call", "nodes": {"call": {"tool": tool, "arguments": arguments}}}
        await self._call(agents.SaveAgent(json.dumps({"name": tool, "team": "graph", "tools": [tool], "graph": graph})))
        conversation = (await self._call(chat.NewConversation(chat.ChatSetup(collections=(), agent=tool)))).id
        await self._call(chat.Send(conversation, "Go."))
        turn = await self._call(chat.WaitForAnswer(conversation))
        _expect(turn.waiting, turn.ended)
        await self._call(calls.Decide((await self._call(calls.ListApprovals()))[0].id, "approve"))
        turn = await self._call(chat.WaitForAnswer(conversation))
        return "".join(record.text for record in turn.records if isinstance(record, Finished))
