import asyncio
import os
import subprocess
import sys

import pytest

from deskhand.system import launch
from tests.support.driver import until
from tests.support.processes import is_running

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="login shells are POSIX")

# As CPython does on Windows: a child inherits no stream when none is named.
KEEPER_ON_WINDOWS = """
import os, subprocess, sys
from deskhand.system import keeper

class Popen(subprocess.Popen):
    def __init__(self, command, **options):
        streams = ("stdin", "stdout", "stderr")
        if all(options.get(name) is None for name in streams):
            options |= dict.fromkeys(streams, subprocess.DEVNULL)
        super().__init__(command, **options)

subprocess.Popen = Popen
keeper.main(os.getppid(), sys.argv[1:])
"""


async def run_python(code, *, seconds=30, max_output=1 << 20, folder=None):
    program = launch.Program((sys.executable, "-u", "-c", code), dict(os.environ), folder)
    return await launch.run(program, seconds=seconds, max_output=max_output)


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def login_folder(tmp_path, monkeypatch):
    """A folder that only the login shell has on its PATH. The shell notes each of its runs."""
    folder = tmp_path / "login-bin"
    shell = f"#!/bin/sh\necho run >> {tmp_path}/runs\necho Welcome\necho PATH={folder}\n"
    monkeypatch.setenv("SHELL", script(tmp_path / "shell", shell))
    return folder


async def test_both_streams_and_the_exit_code_come_back(tmp_path):
    code = "import os, sys; print(os.path.basename(os.getcwd())); print('oops', file=sys.stderr); sys.exit(3)"
    outcome = await run_python(code, folder=tmp_path)
    assert outcome.output.split() == [tmp_path.name, "oops"]
    assert outcome.exit_code == 3
    assert outcome.stopped_for is None


async def test_the_time_limit_ends_all_that_a_program_started():
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(600)']"
    code = f"import subprocess, sys, time; print(subprocess.Popen({sleeper}).pid); time.sleep(600)"
    outcome = await run_python(code, seconds=4)
    assert outcome.exit_code is None
    assert outcome.stopped_for == "time"
    await until(lambda: not is_running(int(outcome.output)), 10)


async def test_endless_output_is_stopped():
    outcome = await run_python("while True: print('x' * 1000)", max_output=10_000)
    assert outcome.stopped_for == "output"
    assert 10_000 < len(outcome.output) < 100_000


def test_the_keeper_names_its_streams_as_windows_needs():
    echo = [sys.executable, "-c", "import sys; print(input().upper()); print('log', file=sys.stderr)"]
    done = subprocess.run(
        [sys.executable, "-c", KEEPER_ON_WINDOWS, *echo], input="ping\n", capture_output=True, text=True, timeout=30
    )
    assert done.stdout == "PING\n"
    assert done.stderr.split() == ["log", "[exit", "code", "0]"]


@posix_only
async def test_a_program_given_by_its_full_path_finds_its_interpreter_on_the_login_path(tmp_path, login_folder):
    script(login_folder / "node-like", "#!/bin/sh\necho interpreted\n")
    npx = script(tmp_path / "elsewhere" / "npx-like", "#!/usr/bin/env node-like\n")
    program = launch.Program((npx,), {"PATH": "/usr/bin:/bin"})
    outcomes = await asyncio.gather(*(launch.run(program, seconds=30, max_output=1000) for _ in range(3)))
    assert [outcome.output for outcome in outcomes] == ["interpreted\n"] * 3
    assert (tmp_path / "runs").read_text() == "run\n"


@posix_only
def test_the_login_shell_is_asked_last(tmp_path, login_folder):
    in_login = script(login_folder / "tool-like", "")
    in_usual_folder = script(tmp_path / "usual" / "tool-like", "")
    assert launch.find("tool-like", folders=[str(tmp_path / "usual")]) == in_usual_folder
    assert not (tmp_path / "runs").exists()
    assert launch.find("tool-like") == in_login
    assert launch.find("no-such-program") is None
