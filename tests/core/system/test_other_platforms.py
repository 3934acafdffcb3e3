"""What Windows and macOS do differently, with stand-ins that follow their documentation."""

import asyncio
import ctypes
import time
import types
import unicodedata
from pathlib import Path, PureWindowsPath

import keyring
import pytest

from deskhand.common import command_lines, paths
from deskhand.middleware.local_only import Areas
from deskhand.settings import secrets
from deskhand.system import disk, programs, windows_job
from deskhand.tools import files


@pytest.fixture
def on_windows(monkeypatch):
    """Only the modules under test take this for Windows."""
    for module in (command_lines, paths, disk, programs):
        monkeypatch.setattr(module, "sys", types.SimpleNamespace(platform="win32"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r'"C:\Program Files\tool\run.exe" --fast', [r"C:\Program Files\tool\run.exe", "--fast"]),
        (r'npx --root="D:\My notes" C:\Users\O' + "'Neil", ["npx", r"--root=D:\My notes", "C:\\Users\\O'Neil"]),
        (r"serve \\nas\share #1", ["serve", r"\\nas\share", "#1"]),
    ],
)
def test_a_windows_command_line(on_windows, line, words):
    assert command_lines.split(line) == words


def test_a_program_is_found_by_its_suffix_and_never_in_the_current_folder(on_windows, tmp_path, monkeypatch):
    installed = tmp_path / "nodejs"
    installed.mkdir()
    for file in (installed / "npx", installed / "npx.cmd", tmp_path / "npx.exe"):  # Node.js ships the first two
        file.touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATHEXT", ".COM;.EXE;.BAT;.CMD")
    assert programs.which("npx", str(installed)) == str(installed / "npx.cmd")
    assert programs.which(str(installed / "npx")) == str(installed / "npx.cmd")
    assert programs.which("npx", "") is None


def test_a_file_is_replaced_once_the_virus_scanner_lets_go(on_windows, tmp_path, monkeypatch):
    refusals = [PermissionError(13, "Access is denied")] * 2
    replace = Path.replace

    def replace_unless_open(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    disk.replace_file(tmp_path / "notes.txt", b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.glob("*.t??")] == [("notes.txt", b"new")]


@pytest.mark.parametrize(("tag", "is_link"), [(0xA0000003, True), (0x9000601A, False), (0, False)])
def test_a_junction_is_a_link_and_a_onedrive_folder_is_not(on_windows, tag, is_link):
    status = types.SimpleNamespace(st_reparse_tag=tag)
    entry = types.SimpleNamespace(is_symlink=lambda: False, stat=lambda follow_symlinks: status)
    assert paths.is_link(entry) == is_link


def test_names_of_devices():
    names = ["aux.yaml", "CON", "com1.md", "auxiliary.yaml", "aux-2.yaml"]
    assert [name for name in names if paths.is_device_name(name)] == names[:3]


@pytest.mark.parametrize(
    ("path", "is_foreign"),
    [
        (r"\\elsewhere\share\a.txt", True),
        ("//elsewhere/share/a.txt", True),
        (r"\\?\UNC\elsewhere\share\a.txt", True),
        (r"\??\UNC\elsewhere\share\a.txt", True),
        (r"\\NAS\team\a.txt", False),
        (r"C:\Users\me\a.txt", False),
        ("a.txt", False),
    ],
)
def test_the_file_tools_know_a_foreign_share_without_touching_it(monkeypatch, path, is_foreign):
    monkeypatch.setattr(files, "Path", PureWindowsPath)
    assert files._is_on_another_share(PureWindowsPath(path), [r"C:\Users\me", r"\\nas\team\plans"]) == is_foreign


def test_a_local_only_folder_is_known_however_its_accents_are_composed():
    as_finder_writes_it = unicodedata.normalize("NFD", "/Users/me/Santé")
    areas = Areas(roots=(paths.folded(as_finder_writes_it),))
    assert areas.cover("/Users/me/SANTÉ/scan.pdf")
    assert areas.cover(f"{as_finder_writes_it}/scan.pdf")
    assert areas.named_in("open('/Users/me/Santé/scan.pdf')")


def test_the_limits_of_a_job_are_laid_out_as_in_the_windows_sdk():
    assert (ctypes.sizeof(windows_job.Limits), windows_job.Limits.flags.offset) == (144, 16)


async def test_secrets_that_are_stored_at_once_all_last(monkeypatch):
    """keyring's Windows back end keeps the newest secret under the service's name, and moves the one before aside."""
    vault = {}

    def set_password(service, account, secret):
        earlier = vault.get(service)
        time.sleep(0.01)
        if earlier:
            vault[f"{earlier[0]}@{service}"] = earlier
        vault[service] = (account, secret)

    monkeypatch.setattr(keyring, "set_password", set_password)
    monkeypatch.setattr(secrets, "keyring_name", lambda: "Windows")
    store = secrets.Secrets()
    await asyncio.gather(*(store.put(account, "secret") for account in "abc"))
    assert {account for account, _ in vault.values()} == set("abc")
