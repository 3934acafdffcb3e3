"""Brings resources/translations up to date with the source, with Qt's lupdate and lrelease.

uv run packaging/translate.py

Then translate what is unfinished with `uv run pyside6-linguist`, and run this again. lupdate alone would find neither
the texts in tables nor the engine's messages, so they are gathered here and handed to it.
"""

import ast
import re
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "resources" / "translations"
WINDOW, ENGINE = ROOT / "desktop" / "deskhand_desktop", ROOT / "core" / "deskhand"
IN_A_TERMINAL = ("cli", "launch.py", "tour.py")
FOR_MODELS = ("prompt.py", "prompted.py", "intent.py", "export.py", "mcp_server.py", "a2a_server.py", "a2a_tasks.py")
NOT_SHOWN = {"parameters", "compile", "warning", "error", "debug", "exception", "log", "execute", "rows", "Delta"}
# Values that a shell is given as they are stored, and shows as words.
STORED = (
    "redacted masked hashed withheld marked retried switched done stopped failed waiting open running "
    "swarm supervisor graph"
)
# The engine's texts that are too short, or too much put together, to be recognised in its source.
PIECES = (
    "Create {}|Change {}|Available: {}.|PDF and OCR|mcp.json was left out: {}|After {} s. {}|a moment|no reason given|"
    "Use .md, .txt or .csv.|line {}|lines {}|"
    "{}: {} tokens in ({} cached), {} out. {}|ok in {} s: {}|error in {} s: {}|rejected in {} s: {}|{} passages: {}|"
    "done|stopped|failed {}|approve|reject|respond|edit {}|damaged: {}|{}, page {}|"
    "page {}|slide {}|picture {}|attachment {}|row {}|rows {}|{}, row {}|{}, rows {}|a document|an image|"
    "the result of {}|could not be read: {}|Version|Database|Keyring|Library|Proxy|Retries|Fallback|Guardrails|"
    "Custom|Local-only|Started|Undone|Liked|Disliked|(erased)|Version {}|"
    "user|assistant|library|router|gate|door|team|grant|policy"
)
_PHRASE = re.compile(
    r"&?[A-Z][a-z]+[….]?|(&?[A-Z][A-Za-z'-]*\W?|\{\}\S*|“\S+|● \w+|[a-z ]{5,}:) (?=.*[a-z]{2}).*"
    r"|[a-z].* .*[a-z}]\.|● \w+"
)
_SQL = re.compile(r"^\s*(SELECT|INSERT|UPDATE|DELETE|CREATE|PRAGMA|WITH|BEGIN|WHERE|REPLACE|\(instr)\b")


def texts(path: Path) -> Iterator[tuple[str, bool]]:
    """Each string, with {} for the values in it, and whether it is known to be shown."""

    def visit(node: ast.AST, shown: bool) -> Iterator[tuple[str, bool]]:
        name = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
        if (
            name in NOT_SHOWN
            or isinstance(node, ast.arg)
            or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        ):
            return
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value, shown
        elif isinstance(node, ast.JoinedStr):
            yield "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in node.values), False
            for part in node.values:
                yield from visit(part.value, False) if isinstance(part, ast.FormattedValue) else ()
        elif isinstance(node, ast.Call) and ast.unparse(node.func) == "count" and len(node.args) == 2:
            yield from ((f"{{:,}} {ast.literal_eval(node.args[1])}{end}", True) for end in ("", "s"))
        else:
            for child in ast.iter_child_nodes(node):
                branch = isinstance(node, ast.IfExp) and child is not node.test
                yield from visit(child, name in ("tr", "UnreadableError") or (shown and branch))

    return visit(ast.parse(path.read_text("utf-8")), False)


def in_folder(folder: Path, skipped: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
    for path in sorted(folder.rglob("*.py")):
        if not set(path.relative_to(folder).parts) & set(skipped):
            yield from texts(path)


def in_resources() -> Iterator[str]:
    def values(item: object, keys: tuple[str, ...]) -> Iterator[str]:
        for key, value in item.items() if isinstance(item, dict) else enumerate(item) if isinstance(item, list) else ():
            if key in keys:
                yield from map(str.strip, [value] if isinstance(value, str) else value)
            else:
                yield from values(value, keys)

    yield from values(tomllib.loads((ROOT / "resources/models.toml").read_text("utf-8")), ("summary", "capabilities"))
    yield from values(tomllib.loads((ROOT / "resources/policies.toml").read_text("utf-8")), ("name", "policy"))
    for path in sorted((*ROOT.glob("resources/agents/*.yaml"), *ROOT.glob("skills/*/SKILL.md"))):
        yield next(yaml.safe_load_all(path.read_text("utf-8").partition("\n---\n")[0]))["description"]


def gather() -> dict[str, list[str]]:
    window = [text for text, shown in in_folder(WINDOW, IN_A_TERMINAL) if text and (shown or _PHRASE.fullmatch(text))]
    engine = [
        line.strip()
        for text, shown in in_folder(ENGINE, FOR_MODELS)
        if not _SQL.match(text)
        for line in text.split("\n")
        if shown
        or (_PHRASE.fullmatch(line.strip()) and re.search(r"\S \S|\.$", line) and re.search("[A-Za-z]{4}", line))
    ]
    engine = [text for text in engine if not re.search(r"\{[^\w}]", text)]  # it could not be told from a value
    engine = [re.sub(r"\{\w*\}( ?\{\w*\})*", "{}", text) for text in engine] + [*PIECES.split("|"), *in_resources()]
    window += [text for text, _ in texts(ENGINE / "protocol/guardrails.py") if re.match("[A-Z].*[a-z]", text)]
    window += [text for text, _ in texts(ENGINE / "protocol/settings.py") if " " in text]
    return {"Window": list(dict.fromkeys(window + STORED.split())), "Engine": list(dict.fromkeys(engine))}


def main() -> None:
    lines = (f"QT_TRANSLATE_NOOP({context!r}, {text!r})" for context, found in gather().items() for text in found)
    tools = Path(sys.executable).parent
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "texts.py")).write_text("\n".join(lines), "utf-8")
        for path in FOLDER.glob("*.ts"):
            options = ("-locations", "none", "-no-obsolete", "-disable-heuristic", "similartext")
            subprocess.run([tools / "pyside6-lupdate", source, *options, "-ts", path], check=True)
            subprocess.run([tools / "pyside6-lrelease", "-nounfinished", path], check=True)


if __name__ == "__main__":
    main()
