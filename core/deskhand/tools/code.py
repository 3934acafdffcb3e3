"""Running Python or a script: with the user's rights, a time limit and a clean environment."""

import asyncio
import os
import tempfile
from pathlib import Path

from deskhand.common.messages import lines, message
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import DeskhandError, Message
from deskhand.protocol.records import Arguments
from deskhand.protocol.tools import Access
from deskhand.system import launch, programs, traced
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, summary_only

SECONDS = 60
MAX_SECONDS = 600
MAX_OUTPUT_MB = 1
TIME_LIMIT = {"type": "integer", "minimum": 1, "maximum": MAX_SECONDS, "description": "time limit"}
ACCESS = Access(reads="anything", writes="anything", network="unknown", runs_code=True)

_PASSED_VARIABLES = ("PATH", "LANG", "TZ", "SYSTEMROOT", "PATHEXT", "COMSPEC")
_FOLDER_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
_INTERPRETERS = {".sh": "bash", ".js": "node", ".mjs": "node", ".ps1": "pwsh", ".r": "Rscript"}


async def run(script: Path | str, use: ToolUse) -> Result:
    """Runs a script's file, or Python's source text, in an empty folder."""
    seconds = use.arguments.get("seconds", SECONDS)
    with tempfile.TemporaryDirectory(prefix="deskhand-", ignore_cleanup_errors=True) as scratch:
        opened_list = Path(scratch, "opened")
        program = await asyncio.to_thread(_program, script, use.arguments.get("arguments", []), opened_list)
        outcome = await launch.run(program, seconds=seconds, max_output=MAX_OUTPUT_MB << 20)
        sources = await asyncio.to_thread(_files_read, opened_list)

    if trouble := _trouble(outcome, seconds):
        return Result.failure(lines([outcome.output.lstrip(), trouble]), untrusted=True, sources=sources)
    return Result(outcome.output.strip() or "It printed nothing.", sources=sources)


def _program(script: Path | str, arguments: list[str], opened_list: Path) -> launch.Program:
    scratch = opened_list.parent
    folder = scratch / "work"
    folder.mkdir()
    if isinstance(script, str):
        (scratch / "task.py").write_text(script, "utf-8")
        script = scratch / "task.py"

    environment = {name: os.environ[name] for name in _PASSED_VARIABLES if name in os.environ}
    environment |= dict.fromkeys(_FOLDER_VARIABLES, str(folder))
    return launch.Program((*_interpreter(script, opened_list), str(script), *arguments), environment, folder)


def _interpreter(script: Path, opened_list: Path) -> list[str]:
    suffix = script.suffix.lower()
    if suffix == ".py":
        return [*programs.own(traced.__name__, "-E", "-B", "-u", "-X", "utf8"), str(opened_list)]
    if suffix not in _INTERPRETERS:
        others = ", ".join(_INTERPRETERS)
        raise DeskhandError("input", message("tool.script_type", "Scripts must end in .py or {others}.", others=others))
    name = _INTERPRETERS[suffix]
    if program := launch.find(name):
        return [program]
    cause = message("tool.no_interpreter", "The script needs {name}, which is not installed.", name=name)
    raise DeskhandError("input", cause)


def _files_read(opened_list: Path) -> tuple[str, ...]:
    """Those that Python code opened outside its own folder."""
    if not opened_list.exists():
        return ()
    scratch = os.path.realpath(opened_list.parent)
    paths = dict.fromkeys(opened_list.read_text("utf-8", "replace").splitlines())
    return tuple(path for path in paths if not path.startswith(scratch))


def _trouble(outcome: launch.Outcome, seconds: float) -> Message | None:
    """Why the program did not end well, if it did not."""
    if outcome.stopped_for == "time":
        return message("tool.code_timed_out", "It was stopped after {seconds} s.", seconds=seconds)
    if outcome.stopped_for == "output":
        return message("tool.code_too_loud", "It was stopped after {size} MB of output.", size=MAX_OUTPUT_MB)
    if outcome.exit_code != 0:
        return message("tool.code_failed", "It ended with exit code {code}.", code=outcome.exit_code)
    return None


async def _run_python(use: ToolUse) -> Result:
    return await run(use.arguments["code"], use)


def _summary(arguments: Arguments) -> Message:
    seconds = arguments.get("seconds", SECONDS)
    return message("tool.run_python.summary", "Run Python code, for at most {seconds} s", seconds=seconds)


PYTHON = Tool(
    name="run_python",
    description=message("tool.run_python", "Run Python in an empty folder, and get what it prints."),
    schema=parameters("code", code="", seconds=TIME_LIMIT),
    access=ACCESS,
    run=_run_python,
    preview=summary_only(_summary),
)
