"""mcp.json, in the `mcpServers` shape that other programs use."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import platformdirs

from deskhand.common.decoding import decode
from deskhand.protocol.base import DeskhandError, Value
from deskhand.system import schemas
from deskhand.system.disk import replace_file
from deskhand.system.http import checked_url
from deskhand.system.text import unfenced

MAX_BYTES, MAX_SERVERS = 2 << 20, 200
Entry = dict[str, Any]


class OAuth(Value, rename="camel"):
    client_id: str = ""  # for a client that was registered beforehand
    client_secret: str = ""
    issuer: str = ""
    client_metadata_url: str = ""
    scopes: tuple[str, ...] | None = None
    grant: Literal["authorization_code", "client_credentials"] = "authorization_code"


class Server(Value):
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = ""
    type: str = ""
    headers: dict[str, str] = {}
    oauth: OAuth = OAuth()
    disabled: bool = False
    timeout: Annotated[float, msgspec.Meta(gt=0)] = 600  # seconds without a result or progress
    protocol: Literal["auto", "legacy"] = "auto"

    @property
    def address(self) -> str:
        return self.url or " ".join((self.command, *self.args))

    @property
    def identity(self) -> str:
        """Trust and grants are for this program or address, and not for whatever takes its name."""
        return schemas.digest(self.command, self.args, self.env, self.cwd, self.url)


def server(entry: Any) -> Server:
    """Keys that only other programs know are ignored. That includes theirs for approving tools unasked."""
    if not isinstance(entry, dict):
        raise DeskhandError("input", "Its entry is not an object.")
    given = {key: value for key, value in entry.items() if value is not None}
    given.setdefault("url", given.get("serverUrl") or given.get("httpUrl") or "")
    if isinstance(given.get("args"), list):  # a port is often written as a number
        given["args"] = list(map(_text, given["args"]))
    for key in ("env", "headers"):
        if isinstance(given.get(key), dict):
            given[key] = {name: _text(value) for name, value in given[key].items()}
    try:
        found = msgspec.convert(given, Server, strict=False)
    except msgspec.ValidationError as error:
        raise DeskhandError("input", f"Its entry is not valid: {error}.") from error
    if bool(found.command.strip()) == bool(found.url):
        raise DeskhandError("input", "Its entry needs either “command” or “url”.")
    if found.url and "${" not in found.url:
        checked_url(found.url)
    return found


def _text(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, int | float) else value


def parse(text: str, source: str) -> tuple[dict[str, Any], dict[str, Entry]]:
    """The whole document, and the servers in it. A snippet may lack the outer key, or its braces."""
    text = unfenced(text).strip() or "{}"
    try:
        document = json.loads(f"{{{text.rstrip(',')}}}" if text.startswith('"') else text)
    except (ValueError, RecursionError) as error:
        advice = "JSON has no comments, and no comma before a closing bracket."
        raise DeskhandError("input", f"{source} is not valid JSON: {error}.", advice) from error
    if not isinstance(document, dict):
        raise DeskhandError("input", f"{source} must be a JSON object with “mcpServers”.")
    key = next((key for key in document if key.lower() in ("mcpservers", "servers")), None)
    entries = (document.pop(key) or {}) if key else document
    if not isinstance(entries, dict) or len(entries) > MAX_SERVERS:
        raise DeskhandError("input", f"“mcpServers” in {source} must be an object with {MAX_SERVERS} servers at most.")
    return (document if key else {}), entries


def read(path: Path) -> tuple[dict[str, Any], dict[str, Entry]]:
    if not path.exists():
        return {}, {}
    if path.stat().st_size > MAX_BYTES:
        raise DeskhandError("input", f"{path} is larger than {MAX_BYTES >> 20} MB.")
    try:
        return parse(decode(path.read_bytes()), str(path))
    except UnicodeError as error:
        raise DeskhandError("input", f"{path} cannot be read: {error}.") from error


def write(path: Path, document: dict[str, Any], entries: dict[str, Entry]) -> None:
    replace_file(path, json.dumps(document | {"mcpServers": entries}, indent=2, ensure_ascii=False).encode() + b"\n")


def of_other_programs() -> dict[str, str]:
    settings = Path(platformdirs.user_config_dir(roaming=True))
    if sys.platform == "darwin":
        settings = Path("~/Library/Application Support").expanduser()
    places = {
        "Claude Desktop": settings / "Claude" / "claude_desktop_config.json",
        "Cursor": Path(os.path.expanduser("~/.cursor/mcp.json")),
    }
    found = {name: read(path)[1] for name, path in places.items()}
    return {
        name: json.dumps({"mcpServers": entries}, indent=2, ensure_ascii=False)
        for name, entries in found.items()
        if any(isinstance(entry, dict) and entry.keys() & {"command", "url"} for entry in entries.values())
    }
