"""Builds the installers for this system, into dist/.

uv run --no-project packaging/build.py

It needs a C++ compiler, and also dpkg-deb on Linux and NSIS on Windows. docs/installing.md lists the variables that
make it sign.
"""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parent / "build", HERE.parent / "dist"
PROJECT = tomllib.loads((HERE.parent / "pyproject.toml").read_text("utf-8"))["project"]
VERSION, APP = PROJECT["version"], BUILD / "frozen" / "deskhand"
MACHINE = {"amd64": "x86_64", "aarch64": "arm64"}.get(platform.machine().lower(), platform.machine().lower())
DEPENDS = (
    "libstdc++6, zlib1g, libegl1, libgl1, libdbus-1-3, libfontconfig1, libglib2.0-0 | libglib2.0-0t64, libx11-xcb1, "
    "libxcb-randr0, libxcb-render0, libxcb-shm0, libxcb-sync1, libxcb-xfixes0, libxkbcommon-x11-0, "
    "libwayland-client0, libwayland-cursor0"
)


def run(*command: object, **options: object) -> None:
    if code := subprocess.call([str(word) for word in command], **options):  # type: ignore[call-overload]
        sys.exit(f"{command[0]} failed with exit code {code}.")  # without its arguments, which may hold a password


def llama_options() -> list[str]:
    """Nothing may depend on this computer's processor. On x86, there is a library for each kind, picked at run time."""
    options = ["GGML_NATIVE=OFF"]
    if sys.platform == "darwin":
        options += ["GGML_METAL=ON", "GGML_METAL_EMBED_LIBRARY=ON"]
    elif MACHINE == "x86_64":
        options += ["GGML_BACKEND_DL=ON", "GGML_CPU_ALL_VARIANTS=ON", "CMAKE_INSTALL_BINDIR=llama_cpp/lib"]
    return [f"--config-settings-package=llama-cpp-python:cmake.define.{one}" for one in ("LLAMA_OPENSSL=OFF", *options)]


def freeze() -> None:
    python = BUILD / "env" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    run("uv", "venv", "--quiet", "--allow-existing", "--python", sys.executable, BUILD / "env")
    wanted = (HERE.parent, "pyinstaller", "--constraints", HERE / "constraints.txt", "--reinstall-package", "deskhand")
    # From outside the project, whose own settings for llama.cpp would be added to these.
    run("uv", "pip", "install", "--quiet", "--exact", "--python", python, *wanted, *llama_options(), cwd=Path.home())
    folders = ("--workpath", BUILD / "work", "--distpath", APP.parent)
    run(python, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *folders, HERE / "deskhand.spec")


def linux() -> list[Path]:
    architecture, root = {"x86_64": "amd64"}.get(MACHINE, MACHINE), BUILD / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(APP, root / "opt/deskhand", symlinks=True, copy_function=os.link)
    places = {
        "usr/share/applications/deskhand.desktop": HERE / "linux/deskhand.desktop",
        "usr/share/icons/hicolor/scalable/apps/deskhand.svg": HERE.parent / "resources/theme/deskhand.svg",
        "usr/share/doc/deskhand/copyright": APP / "_internal/LICENSES.txt",
    }
    for place, source in places.items():
        (root / place).parent.mkdir(parents=True)
        shutil.copyfile(source, root / place)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/deskhand").symlink_to("/opt/deskhand/deskhand")
    control = {
        "Package": "deskhand",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": os.environ.get("DEB_MAINTAINER") or "The Deskhand project",
        "Section": "utils",
        "Priority": "optional",
        "Installed-Size": sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
        "Depends": f"libc6 (>= {platform.libc_ver()[1]}), {DEPENDS}",
        "Recommends": "fonts-noto-cjk",
        "Suggests": "libreoffice-writer, libreoffice-impress",
        "Description": PROJECT["description"],
    }
    (root / "DEBIAN").mkdir(0o755)
    (root / "DEBIAN/control").write_text("".join(f"{key}: {value}\n" for key, value in control.items()), "utf-8")
    package = DIST / f"deskhand_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, package)
    with tarfile.open(
        portable := DIST / f"deskhand-{VERSION}-linux-{MACHINE}.tar.gz", "w:gz", compresslevel=5
    ) as archive:
        archive.add(APP, "deskhand", filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False))
    if key := os.environ.get("GPG_KEY_ID"):
        for path in (package, portable):
            run("gpg", "--batch", "--yes", "--local-user", key, "--armor", "--detach-sign", path)
    return [package, portable]


def windows() -> list[Path]:
    def sign(*paths: Path) -> None:
        if certificate := os.environ.get("WINDOWS_CERTIFICATE_FILE"):
            key = ("/f", certificate, "/p", os.environ.get("WINDOWS_CERTIFICATE_PASSWORD", ""))
            stamp = ("/tr", os.environ.get("WINDOWS_TIMESTAMP_URL") or "http://timestamp.digicert.com", "/td", "sha256")
            kits = sorted(Path(os.environ["PROGRAMFILES(X86)"]).glob("Windows Kits/10/bin/*/x64/signtool.exe"))
            run(kits[-1] if kits else "signtool", "sign", "/fd", "sha256", *key, *stamp, *paths)

    sign(*APP.glob("*.exe"))
    installer = DIST / f"Deskhand-{VERSION}-windows-{MACHINE}-setup.exe"
    values = {"VERSION": VERSION, "APP": APP, "ICON": BUILD / "deskhand.ico", "OUTPUT": installer}
    compiler = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    run(compiler, "-WX", *(f"-D{name}={value}" for name, value in values.items()), HERE / "windows/installer.nsi")
    sign(installer)
    return [installer]


def macos() -> list[Path]:
    """PyInstaller has signed the app already."""
    shutil.rmtree(volume := BUILD / "volume", ignore_errors=True)
    run("ditto", APP.with_name("Deskhand.app"), volume / "Deskhand.app")
    (volume / "Applications").symlink_to("/Applications")
    image = DIST / f"Deskhand-{VERSION}-macos-{MACHINE}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "Deskhand", "-srcfolder", volume, "-format", "ULFO", image)
    if identity := os.environ.get("MACOS_IDENTITY"):
        run("codesign", "--sign", identity, "--timestamp", image)
        if account := os.environ.get("APPLE_ID"):
            login = (
                "--apple-id",
                account,
                "--team-id",
                os.environ["APPLE_TEAM_ID"],
                "--password",
                os.environ["APPLE_PASSWORD"],
            )
            run("xcrun", "notarytool", "submit", image, *login, "--wait")
            run("xcrun", "stapler", "staple", image)
    return [image]


if __name__ == "__main__":
    DIST.mkdir(exist_ok=True)
    freeze()
    for built in {"win32": windows, "darwin": macos}.get(sys.platform, linux)():
        print(f"{built} ({built.stat().st_size / 1e6:.0f} MB)")
