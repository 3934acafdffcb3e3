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


def output_of(program, *arguments, **options):
    """Fails the test unless the program succeeds."""
    done = subprocess.run([real.program(program), *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def assets():
    return runpy.run_path(str(PACKAGING / "assets.py"))


@pytest.mark.parametrize("system", ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-manylinux_2_35"])
def test_the_pinned_dependencies_have_wheels_for(system, monkeypatch):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "15.0")
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    prebuilt = [requirement for requirement in declared if not requirement.startswith("llama-cpp")]
    requirements = "\n".join([*prebuilt, "pyinstaller"])
    options = ("-c", PACKAGING / "constraints.txt", "--only-binary", ":all:", "--python-version", "3.11")
    resolved = output_of("uv", "pip", "compile", "-", *options, "--python-platform", system, input=requirements)
    assert "pyside6-essentials==" in resolved


def test_the_windows_installer_compiles(assets, tmp_path):
    app = tmp_path / "app"
    (app / "_internal").mkdir(parents=True)
    (app / "deskhandw.exe").write_bytes(b"MZ")
    icon = assets["write_icon"](tmp_path / "deskhand.ico")
    installer = tmp_path / "Deskhand.exe"
    defines = ("-DVERSION=1.2.3", f"-DAPP={app}", f"-DICON={icon}", f"-DOUTPUT={installer}")
    output_of("makensis", "-WX", *defines, PACKAGING / "windows/installer.nsi")
    assert b'level="asInvoker"' in installer.read_bytes()


def test_the_workflow_and_the_desktop_files_are_valid():
    assert output_of("actionlint", *ROOT.glob(".github/workflows/*.yml")) == ""
    assert output_of("desktop-file-validate", PACKAGING / "linux/deskhand.desktop") == ""
    assert plistlib.loads((PACKAGING / "macos/entitlements.plist").read_bytes())
