"""What can be checked of the installers without their systems."""

import plistlib
import runpy
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.support import real

ROOT = Path(__file__).parents[2]
PACKAGING = ROOT / "packaging"


def passes(program, *arguments, **options):
    done = subprocess.run([real.program(program), *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("system", ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-manylinux_2_35"])
def test_the_pinned_dependencies_have_wheels_for(system, monkeypatch):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "15.0")
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    wanted = "\n".join(one for one in (*declared, "pyinstaller") if not one.startswith("llama-cpp"))  # that is compiled
    options = ("-c", PACKAGING / "constraints.txt", "--only-binary", ":all:", "--python-version", "3.11")
    assert "pyside6-essentials==" in passes(
        "uv", "pip", "compile", "-", *options, "--python-platform", system, input=wanted
    )


def test_the_windows_installer_compiles(tmp_path):
    (app := tmp_path / "app" / "_internal").mkdir(parents=True)
    (app.parent / "deskhandw.exe").write_bytes(b"MZ")
    icon = runpy.run_path(str(PACKAGING / "assets.py"))["icon"](tmp_path / "deskhand.ico")
    values = {"VERSION": "1.2.3", "APP": app.parent, "ICON": icon, "OUTPUT": tmp_path / "Deskhand.exe"}
    passes(
        "makensis", "-WX", *(f"-D{name}={value}" for name, value in values.items()), PACKAGING / "windows/installer.nsi"
    )
    assert b'level="asInvoker"' in (tmp_path / "Deskhand.exe").read_bytes()


def test_the_workflow_and_the_desktop_files_are_valid():
    assert passes("actionlint", *ROOT.glob(".github/workflows/*.yml")) == ""
    assert passes("desktop-file-validate", PACKAGING / "linux/deskhand.desktop") == ""
    assert plistlib.loads((PACKAGING / "macos/entitlements.plist").read_bytes())
