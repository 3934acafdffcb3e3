"""SKILL.md: YAML front matter, then Markdown."""

import re
import unicodedata

from deskhand.protocol.base import DeskhandError, Value

FILE = "SKILL.md"
MAX_NAME, MAX_DESCRIPTION, MAX_FRONT = 64, 1024, 20_000
_FRONT = re.compile(r"\A\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
# A plain value in which YAML would see a mapping or a comment.
_UNQUOTED = re.compile(
    r"^(name|description|compatibility|license):[ \t]*([^\s\"'|>].*(?:\n[ \t]+\S.*)*)", re.IGNORECASE | re.MULTILINE
)


class Skill(Value):
    name: str
    description: str
    body: str
    warning: str = ""


def parse(text: str, folder: str = "") -> Skill:
    """Lenient where the meaning is clear, as skills are written for many clients."""
    import yaml

    if not (front := _FRONT.match(text)) or len(front[1]) > MAX_FRONT:
        raise DeskhandError("input", f"{FILE} must begin with a name and a description between two lines of ---.")
    repaired = _UNQUOTED.sub(lambda line: "{}: '{}'".format(line[1], line[2].strip().replace("'", "''")), front[1])
    try:
        loaded = yaml.load(repaired, yaml.BaseLoader)  # every value stays text
    except (yaml.YAMLError, RecursionError) as error:
        line = f" in line {mark.line + 2}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise DeskhandError(
            "input", f"{FILE} has a fault{line}: {getattr(error, 'problem', 'it is not YAML')}."
        ) from error
    fields = {key.lower(): value for key, value in loaded.items()} if isinstance(loaded, dict) else {}
    name, description = fields.get("name") or folder, fields.get("description")
    if not (isinstance(name, str) and name.strip() and isinstance(description, str) and description.strip()):
        raise DeskhandError("input", f"{FILE} needs a name and a description.")
    name, warning = normal(name), ""
    if not re.fullmatch(r"[^\W_][\w -]*", name) or len(name) > MAX_NAME:
        raise DeskhandError(
            "input", f"A skill's name has up to {MAX_NAME} letters, digits and hyphens; “{name[:80]}” has not."
        )
    if name != name.lower() or not re.fullmatch(r"[^\W_]+(-[^\W_]+)*", name):
        warning = "Other programs may refuse this name: use lower case and single hyphens."
    elif folder and normal(folder) != name:
        warning = "Other programs may refuse it: its folder has another name."
    return Skill(name, " ".join(description.split())[:MAX_DESCRIPTION], text[front.end() :].strip(), warning)


def normal(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip()
