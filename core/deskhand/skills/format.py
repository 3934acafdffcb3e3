"""SKILL.md: YAML front matter, then Markdown."""

import re
import unicodedata
from typing import Any

from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Text, Value

FILE = "SKILL.md"
# In characters.
MAX_NAME = 64
MAX_DESCRIPTION = 1024
MAX_FRONT_MATTER = 20_000
_MAX_SHOWN_NAME = 80

_USABLE_NAME = re.compile(r"[^\W_][\w -]*")
_STANDARD_NAME = re.compile(r"[^\W_]+(-[^\W_]+)*")
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
# A plain value in which YAML would see a mapping or a comment.
_UNQUOTED = re.compile(
    r"^(name|description|compatibility|license):[ \t]*([^\s\"'|>].*(?:\n[ \t]+\S.*)*)", re.IGNORECASE | re.MULTILINE
)


class Skill(Value):
    name: str
    description: str
    body: str
    warning: Text = ""


def parse(text: str, folder: str = "") -> Skill:
    """Lenient where the meaning is clear, as skills are written for many clients."""
    front_matter = _FRONT_MATTER.match(text)
    if not front_matter or len(front_matter[1]) > MAX_FRONT_MATTER:
        cause = message(
            "skill.no_front_matter",
            "{file} must begin with a name and a description between two lines of ---.",
            file=FILE,
        )
        raise DeskhandError("input", cause)
    fields = _fields(front_matter[1])
    name = fields.get("name") or folder
    description = fields.get("description")
    if not (isinstance(name, str) and name.strip() and isinstance(description, str) and description.strip()):
        raise DeskhandError("input", message("skill.incomplete", "{file} needs a name and a description.", file=FILE))
    name = normal(name)
    if not _USABLE_NAME.fullmatch(name) or len(name) > MAX_NAME:
        cause = message(
            "skill.bad_name",
            "A skill's name has up to {length} letters, digits and hyphens; “{name}” has not.",
            length=MAX_NAME,
            name=name[:_MAX_SHOWN_NAME],
        )
        raise DeskhandError("input", cause)
    return Skill(
        name=name,
        description=" ".join(description.split())[:MAX_DESCRIPTION],
        body=text[front_matter.end() :].strip(),
        warning=_warning(name, folder),
    )


def normal(name: str) -> str:
    """One form for names that look the same."""
    return unicodedata.normalize("NFKC", name).strip()


def _fields(front_matter: str) -> dict[str, Any]:
    """With keys in lower case."""
    import yaml

    try:
        loaded = yaml.load(_UNQUOTED.sub(_quoted, front_matter), yaml.BaseLoader)  # every value stays text
    except (yaml.YAMLError, RecursionError) as error:
        raise DeskhandError("input", _yaml_fault(error)) from error
    if not isinstance(loaded, dict):
        return {}
    return {key.lower(): value for key, value in loaded.items()}


def _quoted(field: re.Match[str]) -> str:
    key, value = field.groups()
    escaped = value.strip().replace("'", "''")
    return f"{key}: '{escaped}'"


def _yaml_fault(error: Exception) -> Text:
    reason = getattr(error, "problem", None) or message("skill.not_yaml", "it is not YAML")
    if mark := getattr(error, "problem_mark", None):
        line = mark.line + 2  # YAML counts from 0, and from below the first ---
        return message(
            "skill.fault_in_line", "{file} has a fault in line {line}: {reason}.", file=FILE, line=line, reason=reason
        )
    return message("skill.fault", "{file} has a fault: {reason}.", file=FILE, reason=reason)


def _warning(name: str, folder: str) -> Text:
    if name != name.lower() or not _STANDARD_NAME.fullmatch(name):
        return message("skill.unusual_name", "Other programs may refuse this name: use lower case and single hyphens.")
    if folder and normal(folder) != name:
        return message("skill.other_folder_name", "Other programs may refuse it: its folder has another name.")
    return ""
