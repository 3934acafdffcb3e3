"""Secrets in a server's entry: the keyring holds them, and the entry a reference, ${keyring:NAME}."""

import os
import re
import uuid
from typing import Any

from deskhand.mcp.config import Entry
from deskhand.protocol.base import DeskhandError
from deskhand.settings.secrets import Secrets
from deskhand.system import values
from deskhand.system.text import is_secret_name

_REFERENCE = re.compile(r"\$\{(?:(keyring|env):)?([\w.-]+)\}")
_INSIDE = re.compile(
    r"://[^\s:/@]*:(?P<password>[^\s/@]+)@"
    r"|(?P<name>[\w-]+)(?:=|: )(?P<value>(?:Bearer |Basic )?[^\s&]+)"
    r"|\b(?P<key>(?:sk|ghp|github_pat|glpat|xox[a-z])[-_][\w-]{16,})"
)
_HARMLESS_HEADERS = {"accept", "content-type", "user-agent"}


def extract(entry: Entry) -> tuple[Entry, dict[str, str]]:
    """The entry with references, and the secrets by their names."""
    found: dict[str, str] = {}

    def refer(secret: Any) -> Any:
        if secret in (None, "") or isinstance(secret, bool) or _REFERENCE.search(secret := str(secret)):
            return secret
        found[name := uuid.uuid4().hex[:12]] = secret
        return f"${{keyring:{name}}}"

    def inside(match: re.Match[str]) -> str:
        group = match.lastgroup or ""
        if group == "value" and not is_secret_name(match["name"]):
            return f"{match[0][: match.start(group) - match.start()]}{scan(match[group])}"
        start, end = (at - match.start() for at in match.span(group))
        return f"{match[0][:start]}{refer(match[group])}{match[0][end:]}"

    def scan(text: Any) -> Any:
        return _INSIDE.sub(inside, text) if isinstance(text, str) and "${keyring:" not in text else text

    new = dict(entry)
    for key in ("env", "oauth", "headers"):
        if isinstance(named := entry.get(key), dict):
            secret = (lambda name: name.lower() not in _HARMLESS_HEADERS) if key == "headers" else is_secret_name
            new[key] = {name: refer(value) if secret(name) else scan(value) for name, value in named.items()}
    if isinstance(arguments := entry.get("args"), list):
        flags = [str(flag) for flag in ("", *arguments)]
        new["args"] = [
            refer(value)
            if re.fullmatch(r"-[\w-]+", flag) and is_secret_name(flag) and str(value)[:1] != "-"
            else scan(value)
            for flag, value in zip(flags, arguments, strict=False)
        ]
    new |= {key: scan(entry[key]) for key in entry.keys() & {"url", "serverUrl", "httpUrl"}}
    return new, found


def account(name: str) -> str:
    return f"mcp {name}"


def references(entry: Any) -> set[str]:
    return {name for text in values.texts(entry) for place, name in _REFERENCE.findall(text) if place == "keyring"}


async def resolve(entry: Entry, secrets: Secrets) -> tuple[Entry, list[str]]:
    """The entry with real values, and the secrets among them."""
    stored = {name: await secrets.get(account(name)) for name in references(entry)}

    def value(match: re.Match[str]) -> str:
        if match[1] == "keyring" and not stored[match[2]]:
            raise DeskhandError(
                "key", "One of its secrets is not in the keyring.", "Edit the server, and enter it again."
            )
        if match[1] == "env" and match[2] not in os.environ:
            raise DeskhandError("key", f"The environment variable {match[2]} is not set.")
        return stored[match[2]] if match[1] == "keyring" else os.environ.get(match[2], match[0])

    real = values.rewritten(entry, lambda text: _REFERENCE.sub(value, text))
    hidden = [*stored.values(), *extract(real)[1].values()]
    return real, [part for secret in hidden for part in (secret, secret.split()[-1]) if len(part) >= 6]
