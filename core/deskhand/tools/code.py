"""Running Python or a skill's script: with the user's rights, a time limit and a clean environment."""

import asyncio
import contextlib
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from deskhand.middleware.base import Result
from deskhand.protocol.base import DeskhandError
from deskhand.skills import catalog
from deskhand.system import keeper, programs, traced
from deskhand.system.schemas import parameters
from deskhand.tools.changes import digest
from deskhand.tools.tool import Preview, Tool, Use

SECONDS, MAX_SECONDS, MAX_OUTPUT = 60, 600, 1 << 20
_PASSED = ("PATH", "LANG", "TZ", "SYSTEMROOT", "PATHEXT", "COMSPEC")
_INTERPRETERS = {".sh": "bash", ".js": "node", ".mjs": "node", ".ps1": "pwsh", ".r": "Rscript"}
_LIMIT = {"type": "integer", "minimum": 1, "maximum": MAX_SECONDS, "description": "time limit"}


async def _preview_python(use: Use) -> Preview:
    return Preview(f"Run Python code, for at most {use.arguments.get('seconds', SECONDS)} s")


async def _run_python(use: Use) -> Result:
    return await _run(None, use.arguments["code"], use)


def _script(use: Use) -> Path:
    return catalog.inside(catalog.find(use.scope.skills, use.arguments["skill"]), use.arguments["script"])


async def _preview_script(use: Use) -> Preview:
    script = _script(use)
    line = shlex.join([script.name, *use.arguments.get("arguments", ())])
    source = "\n".join(f" {text}" for text in catalog.text_of(script).splitlines())
    basis = f"{script}\n{digest(script.read_bytes())}"
    return Preview(f"Run the script {line} of the skill {use.arguments['skill']}", diff=source, basis=basis)


async def _run_script(use: Use) -> Result:
    script, (shown, _, seen) = _script(use), use.basis.rpartition("\n")
    if shown == str(script) and seen != digest(script.read_bytes()):
        raise DeskhandError("input", "Not run: the script has changed since the user was shown it.")
    return await _run(script, "", use)


async def _run(script: Path | None, code: str, use: Use) -> Result:
    seconds = use.arguments.get("seconds", SECONDS)
    with tempfile.TemporaryDirectory(prefix="deskhand-", ignore_cleanup_errors=True) as name:
        folder, opened = Path(name, "work"), Path(name, "opened")
        folder.mkdir()
        if script is None:
            (script := Path(name, "task.py")).write_text(code, "utf-8")
        environment = {name: os.environ[name] for name in _PASSED if name in os.environ}
        environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(folder))
        process = await asyncio.create_subprocess_exec(
            *keeper.command(*_interpreter(script, opened), str(script), *use.arguments.get("arguments", ())),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            env=environment,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        output, stopped = await _watch(process, seconds)
        text, exit_code = keeper.split_exit_code(output.decode(errors="replace"))
        read = dict.fromkeys(opened.read_text("utf-8", "replace").splitlines()) if opened.exists() else {}
    ending = stopped or ("" if exit_code == 0 else f"It ended with exit code {exit_code}.")
    sources = tuple(path for path in read if not path.startswith(os.path.realpath(name)))
    return Result(f"{text}\n{ending}".strip() or "It printed nothing.", not ending, sources=sources)


def _interpreter(script: Path, opened: Path) -> list[str]:
    if script.suffix.lower() == ".py":
        return [*programs.own(traced.__name__, "-E", "-B", "-u", "-X", "utf8"), str(opened)]
    if not (name := _INTERPRETERS.get(script.suffix.lower())):
        raise DeskhandError("input", f"Scripts must end in .py or {', '.join(_INTERPRETERS)}.")
    if not (program := shutil.which(name)):
        raise DeskhandError("input", f"The script needs {name}, which is not installed.")
    return [program]


async def _watch(process: asyncio.subprocess.Process, seconds: float) -> tuple[bytes, str]:
    """The output, and why the program was stopped, if it was."""
    assert process.stdout
    output = bytearray()
    try:
        async with asyncio.timeout(seconds):
            while len(output) <= MAX_OUTPUT and (piece := await process.stdout.read(65536)):
                output += piece
        return bytes(output), f"It was stopped after {MAX_OUTPUT >> 20} MB of output." * (len(output) > MAX_OUTPUT)
    except TimeoutError:
        return bytes(output), f"It was stopped after {seconds} s."
    finally:
        keeper.end(process.pid)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(process.communicate(), 2)


PYTHON = Tool(
    "run_python",
    "Run Python in an empty folder, and get what it prints.",
    parameters("code", code="", seconds=_LIMIT),
    _run_python,
    _preview_python,
    "run",
    opaque=True,
)
SCRIPT = Tool(
    "run_skill_script",
    "Run a script that belongs to a skill.",
    parameters(
        "skill", "script", skill="", script="", arguments={"type": "array", "items": {"type": "string"}}, seconds=_LIMIT
    ),
    _run_script,
    _preview_script,
    "run",
    opaque=True,
)
