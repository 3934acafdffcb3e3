"""The icon and the licence texts of an installer. It runs in the environment that is being frozen."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD_TOOLS = {"altgraph", "macholib", "pefile", "pyinstaller-hooks-contrib", "setuptools"}
ICON_SIZE = 1024
DOCK_MARGIN = 100  # as the other icons in a Mac's Dock have
RULE = "=" * 79
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def write_icon(path: Path) -> Path:
    """Writes the logo in the format that the path's suffix names."""
    from PIL import Image
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    picture = QImage(ICON_SIZE, ICON_SIZE, QImage.Format.Format_RGBA8888)
    picture.fill(Qt.GlobalColor.transparent)
    margin = DOCK_MARGIN if path.suffix == ".icns" else 0
    with QPainter(picture) as painter:
        area = picture.rect().adjusted(margin, margin, -margin, -margin).toRectF()
        QSvgRenderer(str(ROOT / "resources/theme/deskhand.svg")).render(painter, area)
    Image.frombytes("RGBA", (ICON_SIZE, ICON_SIZE), bytes(picture.constBits())).save(path)
    return path


def shipped_packages() -> list[Distribution]:
    packages = [package for package in distributions() if package.name.lower() not in BUILD_TOOLS]
    return sorted(packages, key=lambda package: package.name.lower())


def write_licences(path: Path, system_libraries: Iterable[str]) -> Path:
    sections = [
        ("Deskhand", _read(ROOT / "LICENSE")),
        ("Parts of other packages", _read(ROOT / "packaging/NOTICES.txt")),
        ("Python", _python_terms()),
    ]
    for package in shipped_packages():
        if package.name != "deskhand":
            sections.append((f"{package.name} {package.version}", _package_terms(package)))
    for name in _debian_packages(system_libraries):
        copyright_file = Path("/usr/share/doc", name, "copyright")
        if copyright_file.exists():
            sections.append((name, _read(copyright_file)))
    path.write_text("\n\n".join(f"{RULE}\n{title}\n{RULE}\n\n{text}" for title, text in sections), "utf-8")
    return path


def _python_terms() -> str:
    beside_the_library = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    if beside_the_library.exists():
        return _read(beside_the_library)
    return _read(Path(sys.base_prefix, "LICENSE.txt"))


def _package_terms(package: Distribution) -> str:
    """The licences that a package's metadata declares, and then its licence files."""
    metadata = package.metadata
    terms = metadata.get_all("License-Expression", []) + metadata.get_all("License", [])
    terms += [classifier for classifier in metadata.get_all("Classifier", []) if classifier.startswith("License")]
    for file in package.files or ():
        if _LICENCE_FILE.search(file.name) and file.suffix not in (".py", ".pyc"):
            terms.append(_read(Path(str(file.locate()))))
    return "\n\n".join(terms)


def _debian_packages(libraries: Iterable[str]) -> list[str]:
    """The names of the packages that the libraries come from."""
    patterns = [f"*/{Path(library).name}" for library in libraries]
    if not patterns:
        return []
    search = subprocess.run(["dpkg", "-S", *patterns], capture_output=True, text=True)
    names = set()
    for line in search.stdout.splitlines():
        name, _, _ = line.partition(":")
        names.add(name)
    return sorted(names)


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace").strip()
