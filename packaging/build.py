"""Builds the installers for this system, into dist/.

uv run --no-project packaging/build.py

It needs a C++ compiler; on Linux also dpkg-deb and libvulkan1, and on Windows NSIS. On both, VULKAN_SDK must name the
Vulkan SDK's folder. docs/installing.md lists the variables that make it sign.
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
ROOT = HERE.parent
BUILD = ROOT / "build"
DIST = ROOT / "dist"
APP = BUILD / "frozen" / "deskhand"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = PROJECT["version"]
MACHINE_ALIASES = {"amd64": "x86_64", "aarch64": "arm64"}
MACHINE = MACHINE_ALIASES.get(platform.machine().lower(), platform.machine().lower())
DEBIAN_ARCHITECTURE = "amd64" if MACHINE == "x86_64" else MACHINE
HAS_VULKAN = sys.platform != "darwin" and MACHINE == "x86_64"
SYSTEM_VULKAN_LOADER = Path("/usr/lib/x86_64-linux-gnu/libvulkan.so.1")
# Without Vulkan's loader and a driver, models run on the processor.
DEBIAN_RECOMMENDS = "fonts-noto-cjk, libvulkan1, mesa-vulkan-drivers | vulkan-icd"
DEBIAN_DEPENDS = (
    "libstdc++6, zlib1g, libegl1, libgl1, libdbus-1-3, libfontconfig1, libglib2.0-0 | libglib2.0-0t64, libx11-xcb1, "
    "libxcb-randr0, libxcb-render0, libxcb-shm0, libxcb-sync1, libxcb-xfixes0, libxkbcommon-x11-0, "
    "libwayland-client0, libwayland-cursor0"
)


def run(program: str | Path, *arguments: str | Path, cwd: Path | None = None) -> None:
    exit_code = subprocess.call([program, *arguments], cwd=cwd)
    if exit_code != 0:
        sys.exit(f"{program} failed with exit code {exit_code}.")  # without its arguments, which may hold a password


def llama_options() -> list[str]:
    """Nothing may depend on this computer's processor. On x86, there is a library for each kind, picked at run time."""
    defines = ["LLAMA_OPENSSL=OFF", "GGML_NATIVE=OFF"]
    if sys.platform == "darwin":
        defines += ["GGML_METAL=ON", "GGML_METAL_EMBED_LIBRARY=ON"]
    elif MACHINE == "x86_64":
        defines += ["GGML_BACKEND_DL=ON", "GGML_CPU_ALL_VARIANTS=ON", "CMAKE_INSTALL_BINDIR=llama_cpp/lib"]
    if HAS_VULKAN:
        defines += vulkan_defines()
    settings = [f"cmake.define.{define}" for define in defines]
    if sys.platform == "win32":  # in uv's own folder, the paths of the shader generator's build pass 260 characters
        settings.append(f"build-dir={BUILD / 'llama'}")
    return [f"--config-settings-package=llama-cpp-python:{setting}" for setting in settings]


def vulkan_defines() -> list[str]:
    """The back end is a library of its own, so Deskhand also runs where that cannot be loaded."""
    if not os.environ.get("VULKAN_SDK"):
        sys.exit("Install the Vulkan SDK, and set VULKAN_SDK to its folder.")
    if sys.platform == "win32":
        return ["GGML_VULKAN=ON"]
    # Linked with the SDK's loader, the library would look in the SDK's folder on every user's computer.
    if not SYSTEM_VULKAN_LOADER.exists():
        sys.exit(f"{SYSTEM_VULKAN_LOADER} is missing. Install libvulkan1.")
    return ["GGML_VULKAN=ON", f"Vulkan_LIBRARY={SYSTEM_VULKAN_LOADER}"]


def freeze() -> None:
    environment = BUILD / "env"
    python = environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    run("uv", "venv", "--quiet", "--allow-existing", "--python", sys.executable, environment)
    packages = (ROOT, "pyinstaller", "--constraints", HERE / "constraints.txt", "--reinstall-package", "deskhand")
    # From outside the project, whose own settings for llama.cpp would be added to these.
    run("uv", "pip", "install", "--quiet", "--exact", "--python", python, *packages, *llama_options(), cwd=Path.home())
    folders = ("--workpath", BUILD / "work", "--distpath", APP.parent)
    run(python, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *folders, HERE / "deskhand.spec")
    if HAS_VULKAN and not any(APP.glob("_internal/llama_cpp/lib/*ggml-vulkan*")):
        sys.exit("The app lacks llama.cpp's Vulkan back end.")


def package_for_linux() -> list[Path]:
    packages = [debian_package(), portable_archive()]
    if key := os.environ.get("GPG_KEY_ID"):
        for package in packages:
            run("gpg", "--batch", "--yes", "--local-user", key, "--armor", "--detach-sign", package)
    return packages


def debian_package() -> Path:
    root = BUILD / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(APP, root / "opt/deskhand", symlinks=True, copy_function=os.link)
    sources = {
        root / "usr/share/applications/deskhand.desktop": HERE / "linux/deskhand.desktop",
        root / "usr/share/icons/hicolor/scalable/apps/deskhand.svg": ROOT / "resources/theme/deskhand.svg",
        root / "usr/share/doc/deskhand/copyright": APP / "_internal/LICENSES.txt",
    }
    for target, source in sources.items():
        target.parent.mkdir(parents=True)
        shutil.copyfile(source, target)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/deskhand").symlink_to("/opt/deskhand/deskhand")
    control = debian_control(installed_bytes=sum(path.lstat().st_size for path in root.rglob("*")))
    (root / "DEBIAN").mkdir(mode=0o755)
    (root / "DEBIAN/control").write_text(control, "utf-8")
    package = DIST / f"deskhand_{VERSION}_{DEBIAN_ARCHITECTURE}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, package)
    return package


def debian_control(installed_bytes: int) -> str:
    _, libc_version = platform.libc_ver()
    fields = {
        "Package": "deskhand",
        "Version": VERSION,
        "Architecture": DEBIAN_ARCHITECTURE,
        "Maintainer": os.environ.get("DEB_MAINTAINER") or "The Deskhand project",
        "Section": "utils",
        "Priority": "optional",
        "Installed-Size": installed_bytes // 1024,
        "Depends": f"libc6 (>= {libc_version}), {DEBIAN_DEPENDS}",
        "Recommends": DEBIAN_RECOMMENDS,
        "Suggests": "libreoffice-writer, libreoffice-impress",
        "Description": PROJECT["description"],
    }
    return "".join(f"{name}: {value}\n" for name, value in fields.items())


def portable_archive() -> Path:
    def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)

    path = DIST / f"deskhand-{VERSION}-linux-{MACHINE}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=5) as archive:
        archive.add(APP, "deskhand", filter=without_owner)
    return path


def package_for_windows() -> list[Path]:
    sign_for_windows(*APP.glob("*.exe"))
    installer = DIST / f"Deskhand-{VERSION}-windows-{MACHINE}-setup.exe"
    values = {"VERSION": VERSION, "APP": APP, "ICON": BUILD / "deskhand.ico", "OUTPUT": installer}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    compiler = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    run(compiler, "-WX", *defines, HERE / "windows/installer.nsi")
    sign_for_windows(installer)
    return [installer]


def sign_for_windows(*paths: Path) -> None:
    certificate = os.environ.get("WINDOWS_CERTIFICATE_FILE")
    if not certificate:
        return
    key = ("/f", certificate, "/p", os.environ.get("WINDOWS_CERTIFICATE_PASSWORD", ""))
    timestamp = ("/tr", os.environ.get("WINDOWS_TIMESTAMP_URL") or "http://timestamp.digicert.com", "/td", "sha256")
    installed = Path(os.environ["PROGRAMFILES(X86)"]).glob("Windows Kits/10/bin/*/x64/signtool.exe")
    newest_signtool = max(installed, default="signtool")
    run(newest_signtool, "sign", "/fd", "sha256", *key, *timestamp, *paths)


def package_for_macos() -> list[Path]:
    """PyInstaller has signed the app already."""
    volume = BUILD / "volume"
    shutil.rmtree(volume, ignore_errors=True)
    run("ditto", APP.with_name("Deskhand.app"), volume / "Deskhand.app")
    (volume / "Applications").symlink_to("/Applications")
    image = DIST / f"Deskhand-{VERSION}-macos-{MACHINE}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "Deskhand", "-srcfolder", volume, "-format", "ULFO", image)
    if identity := os.environ.get("MACOS_IDENTITY"):
        run("codesign", "--sign", identity, "--timestamp", image)
        if account := os.environ.get("APPLE_ID"):
            notarise(image, account)
    return [image]


def notarise(image: Path, account: str) -> None:
    login = ("--apple-id", account, "--team-id", os.environ["APPLE_TEAM_ID"])
    run("xcrun", "notarytool", "submit", image, *login, "--password", os.environ["APPLE_PASSWORD"], "--wait")
    run("xcrun", "stapler", "staple", image)


def main() -> None:
    DIST.mkdir(exist_ok=True)
    freeze()
    if sys.platform == "win32":
        built = package_for_windows()
    elif sys.platform == "darwin":
        built = package_for_macos()
    else:
        built = package_for_linux()
    for path in built:
        print(f"{path} ({path.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
