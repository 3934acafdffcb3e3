"""Secrets in a server's entry: the keyring holds them, and the entry a reference, ${keyring:NAME}."""

import itertools
import os
import re
import uuid
from collections.abc import Callable
from typing import Any

from deskhand.common.messages import message
from deskhand.mcp.config import Entry
from deskhand.protocol.base import DeskhandError
from deskhand.settings.secrets import Secrets
from deskhand.system import values
from deskhand.system.text import is_secret_name

_REFERENCE = re.compile(r"\$\{(?:(?P<source>keyring|env):)?(?P<name>[\w.-]+)\}")
# What may be a secret inside a longer text: a password in an address, a named value, or a key of a known shape.
_EMBEDDED = re.compile(
    r"://[^\s:/@]*:(?P<password>[^\s/@]+)@"
    r"|(?P<name>[\w-]+)(?:=|: )(?P<value>(?:Bearer |Basic )?[^\s&]+)"
    r"|\b(?P<key>(?:sk|ghp|github_pat|glpat|xox[a-z])[-_][\w-]{16,})"
)
_HARMLESS_HEADERS = {"accept", "content-type", "user-agent"}
_URL_KEYS = ("url", "serverUrl", "httpUrl")
_SHORTEST_SECRET = 6  # hiding anything shorter would garble ordinary text


def extract(entry: Entry) -> tuple[Entry, dict[str, str]]:
    """The entry with references in place of its secrets, and the secrets by their names."""
    extractor = _Extractor()
    entry = dict(entry)
    for key in ("env", "oauth"):
        if isinstance(entry.get(key), dict):
            entry[key] = extractor.from_named(entry[key], is_secret_name)
    if isinstance(entry.get("headers"), dict):
        entry["headers"] = extractor.from_named(entry["headers"], _is_secret_header)
    if isinstance(entry.get("args"), list):
        entry["args"] = extractor.from_arguments(entry["args"])
    for key in _URL_KEYS:
        if key in entry:
            entry[key] = extractor.from_text(entry[key])
    return entry, extractor.secrets


class _Extractor:
    """Each method returns what it was given, with references in place of the secrets that it keeps."""

    def __init__(self) -> None:
        self.secrets: dict[str, str] = {}

    def from_named(self, named: dict[str, Any], is_secret: Callable[[str], bool]) -> dict[str, Any]:
        return {name: self._whole(value) if is_secret(name) else self.from_text(value) for name, value in named.items()}

    def from_arguments(self, arguments: list[Any]) -> list[Any]:
        hidden = []
        for previous, argument in itertools.pairwise(["", *arguments]):
            if _is_secret_option(str(previous)) and not str(argument).startswith("-"):
                hidden.append(self._whole(argument))
            else:
                hidden.append(self.from_text(argument))
        return hidden

    def from_text(self, text: Any) -> Any:
        if not isinstance(text, str) or "${keyring:" in text:
            return text
        return _EMBEDDED.sub(self._from_match, text)

    def _from_match(self, match: re.Match[str]) -> str:
        group = match.lastgroup or ""
        before = match.string[match.start() : match.start(group)]
        after = match.string[match.end(group) : match.end()]
        if group == "value" and not is_secret_name(match["name"]):  # it may still hold one, as an address does
            return f"{before}{self.from_text(match[group])}{after}"
        return f"{before}{self._whole(match[group])}{after}"

    def _whole(self, value: Any) -> Any:
        if value in (None, "") or isinstance(value, bool):
            return value
        secret = str(value)
        if _REFERENCE.search(secret):
            return secret
        name = uuid.uuid4().hex[:12]
        self.secrets[name] = secret
        return f"${{keyring:{name}}}"


def _is_secret_header(name: str) -> bool:
    return name.lower() not in _HARMLESS_HEADERS


def _is_secret_option(argument: str) -> bool:
    return bool(re.fullmatch(r"-[\w-]+", argument)) and is_secret_name(argument)


def account(name: str) -> str:
    return f"mcp {name}"


def references(entry: Any) -> set[str]:
    """The names of the keyring's secrets that an entry, or several, refer to."""
    names: set[str] = set()
    for text in values.texts(entry):
        names.update(name for source, name in _REFERENCE.findall(text) if source == "keyring")
    return names


async def resolve(entry: Entry, secrets: Secrets) -> tuple[Entry, list[str]]:
    """The entry with real values, and the texts to hide in whatever the server says."""
    stored = {name: await secrets.get(account(name)) for name in references(entry)}
    if not all(stored.values()):
        raise DeskhandError(
            "key",
            message("mcp.secret_missing", "One of its secrets is not in the keyring."),
            message("mcp.enter_secret", "Edit the server, and enter it again."),
        )

    def value_of(reference: re.Match[str]) -> str:
        name = reference["name"]
        if reference["source"] == "keyring":
            return stored[name]
        if reference["source"] == "env" and name not in os.environ:
            cause = message("mcp.variable_not_set", "The environment variable {name} is not set.", name=name)
            raise DeskhandError("key", cause)
        return os.environ.get(name, reference[0])

    resolved = values.rewritten(entry, lambda text: _REFERENCE.sub(value_of, text))
    _, in_the_open = extract(resolved)
    to_hide = []
    for secret in (*stored.values(), *in_the_open.values()):
        _, _, token = secret.strip().rpartition(" ")  # without a scheme such as "Bearer"
        to_hide += [text for text in (secret, token) if len(text) >= _SHORTEST_SECRET]
    return resolved, to_hide
