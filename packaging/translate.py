"""Brings resources/translations up to date with the source, with Qt's lupdate and lrelease.

uv run packaging/translate.py

Then translate what is unfinished with `uv run pyside6-linguist`, and run this again. lupdate cannot read Deskhand's
own calls, so their texts are collected here and handed to it as C++. A message keeps its id beside its English, so
Linguist shows one that was reworded as unfinished, with the old wording and the old translation.
"""

import ast
import json
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
RESOURCES = ROOT / "resources"
WINDOW = ROOT / "desktop" / "deskhand_desktop"
ENGINE = ROOT / "core" / "deskhand"


class SourceError(Exception):
    """A call is written in a way that cannot be translated."""


def calls(folder: Path, function: str) -> Iterator[tuple[str, list[ast.expr]]]:
    """The location and the positional arguments of each call of a function, by its bare name."""
    for path in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == function:
                yield f"{path}:{node.lineno}", node.args


def literal(argument: ast.expr, location: str) -> str:
    if isinstance(argument, ast.Constant) and isinstance(argument.value, str):
        return argument.value
    raise SourceError(f"{location}: {ast.unparse(argument)} must be a string literal.")


def window_texts(folder: Path) -> set[str]:
    texts = {literal(arguments[0], location) for location, arguments in calls(folder, "translatable")}
    for location, (argument,) in calls(folder, "tr"):
        is_marked_elsewhere = isinstance(argument, ast.Name | ast.Attribute | ast.Subscript | ast.Call)
        if not is_marked_elsewhere:
            texts.add(literal(argument, location))
    return texts


def message_templates(*folders: Path) -> dict[str, str]:
    """The English of each message, by its id."""
    templates: dict[str, str] = {}
    locations: dict[str, str] = {}
    for folder in folders:
        for location, arguments in calls(folder, "message"):
            message_id = literal(arguments[0], location)
            template = literal(arguments[1], location)
            if templates.get(message_id, template) != template:
                raise SourceError(f"{location}: the id {message_id} has another template at {locations[message_id]}.")
            templates[message_id] = template
            locations[message_id] = location
    return templates


def resource_texts() -> set[str]:
    """What the window shows of the model catalog, and of the reviews, agents and skills that ship with Deskhand."""
    texts: set[str] = set()
    for model in tomllib.loads((RESOURCES / "models.toml").read_text("utf-8"))["model"]:
        texts.update([model["summary"], *model["capabilities"]])
    for review in tomllib.loads((RESOURCES / "policies.toml").read_text("utf-8"))["review"]:
        texts.update([review["name"], review["policy"]])
    for path in RESOURCES.glob("agents/*.yaml"):
        texts.add(yaml.safe_load(path.read_text("utf-8"))["description"])
    for path in ROOT.glob("skills/*/SKILL.md"):
        front_matter, _, _ = path.read_text("utf-8").partition("\n---\n")
        texts.add(yaml.safe_load(front_matter)["description"])
    return texts


def as_cpp(texts: set[str], templates: dict[str, str]) -> str:
    lines = [f'QT_TRANSLATE_NOOP("Window", {quoted(text)});' for text in sorted(texts)]
    for message_id, template in sorted(templates.items()):
        lines += [f"//% {quoted(template)}", f"QT_TRID_NOOP({quoted(message_id)});"]
    return "\n".join(lines)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def main() -> None:
    try:
        cpp = as_cpp(window_texts(WINDOW) | resource_texts(), message_templates(ENGINE, WINDOW))
    except SourceError as error:
        sys.exit(str(error))
    tools = Path(sys.executable).parent
    options = ("-locations", "none", "-no-obsolete", "-disable-heuristic", "similartext")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "texts.cpp")
        source.write_text(cpp, "utf-8")
        for path in RESOURCES.glob("translations/*.ts"):
            subprocess.run([tools / "pyside6-lupdate", source, *options, "-ts", path], check=True)
            subprocess.run([tools / "pyside6-lrelease", "-nounfinished", path], check=True)


if __name__ == "__main__":
    main()
