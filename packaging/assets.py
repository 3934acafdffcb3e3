"""The icon and the licence texts of an installer. It runs in the environment that is being frozen."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD_TOOLS = {"altgraph", "macholib", "pefile", "pyinstaller-hooks-contrib", "setuptools"}
_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def icon(path: Path) -> Path:
    """In the format that the name's suffix says."""
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    picture = QImage(1024, 1024, QImage.Format.Format_RGBA8888)
    picture.fill(0)
    margin = 100 * (path.suffix == ".icns")  # as the Dock's other icons have
    with QPainter(picture) as painter:
        area = picture.rect().adjusted(margin, margin, -margin, -margin).toRectF()
        QSvgRenderer(str(ROOT / "resources/theme/deskhand.svg")).render(painter, area)
    Image.frombytes("RGBA", (1024, 1024), bytes(picture.constBits())).save(path)
    return path


def shipped() -> list[Distribution]:
    return sorted(
        (one for one in distributions() if one.name.lower() not in BUILD_TOOLS), key=lambda one: one.name.lower()
    )


def licences(path: Path, system_libraries: Iterable[str]) -> Path:
    sections = [
        ("Deskhand", _read(ROOT / "LICENSE")),
        ("Parts of other packages", _read(ROOT / "packaging/NOTICES.txt")),
    ]
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    sections.append(("Python", next(_read(place) for place in places if place.exists())))
    sections += [(f"{one.name} {one.version}", _terms(one)) for one in shipped() if one.name != "deskhand"]
    sections += _debian_terms(system_libraries)
    path.write_text("\n\n".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}" for title, text in sections), "utf-8")
    return path


def _terms(package: Distribution) -> str:
    declared = [
        value
        for key in ("License-Expression", "License", "Classifier")
        for value in package.metadata.get_all(key, [])
        if key != "Classifier" or value.startswith("License")
    ]
    own = (file for file in package.files or () if _LICENCE.search(file.name) and file.suffix not in (".py", ".pyc"))
    return "\n\n".join([*declared, *(_read(Path(str(file.locate()))) for file in own)])


def _debian_terms(libraries: Iterable[str]) -> Iterator[tuple[str, str]]:
    names = [f"*/{Path(library).name}" for library in libraries]
    owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True).stdout if names else ""
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (terms := Path("/usr/share/doc", package, "copyright")).exists():
            yield package, _read(terms)


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace").strip()
