"""mcp.json, in the `mcpServers` shape that other programs use."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import platformdirs

from deskhand.common.decoding import decode
from deskhand.common.messages import message
from deskhand.protocol.base import DeskhandError, Text, Value
from deskhand.system import schemas
from deskhand.system.disk import replace_file
from deskhand.system.http import checked_url
from deskhand.system.text import unfenced

MAX_MEGABYTES = 2
MAX_SERVERS = 200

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


class ConfigFile(NamedTuple):
    other_settings: dict[str, Any]  # whatever else the file holds, which is written back as it was
    entries: dict[str, Entry]  # by the server's name


def server(entry: Any) -> Server:
    """The server that an entry describes.

    Keys that only other programs know are ignored. That includes theirs for approving tools unasked.
    """
    if not isinstance(entry, dict):
        raise DeskhandError("input", message("mcp.entry_not_object", "Its entry is not an object."))
    try:
        parsed = msgspec.convert(_normalised(entry), Server, strict=False)
    except msgspec.ValidationError as error:
        cause = message("mcp.entry_invalid", "Its entry is not valid: {reason}.", reason=error)
        raise DeskhandError("input", cause) from error
    if bool(parsed.command.strip()) == bool(parsed.url):
        raise DeskhandError("input", message("mcp.command_or_url", "Its entry needs either “command” or “url”."))
    if parsed.url and "${" not in parsed.url:
        checked_url(parsed.url)
    return parsed


def _normalised(entry: Entry) -> Entry:
    """Without nulls, with one name for the address, and with strings for numbers: a port is often written as one."""
    entry = {key: value for key, value in entry.items() if value is not None}
    entry.setdefault("url", entry.get("serverUrl") or entry.get("httpUrl") or "")
    if isinstance(entry.get("args"), list):
        entry["args"] = [_number_as_text(argument) for argument in entry["args"]]
    for key in ("env", "headers"):
        if isinstance(entry.get(key), dict):
            entry[key] = {name: _number_as_text(value) for name, value in entry[key].items()}
    return entry


def _number_as_text(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, int | float) else value


def parse(text: str, source: Text) -> ConfigFile:
    """A whole file, or a snippet, which may lack the outer key or its braces. `source` names it in errors."""
    text = unfenced(text).strip() or "{}"
    if text.startswith('"'):
        text = "{" + text.rstrip(",") + "}"
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DeskhandError(
            "input",
            message("mcp.not_json", "{source} is not valid JSON: {reason}.", source=source, reason=error),
            message("mcp.json_rules", "JSON has no comments, and no comma before a closing bracket."),
        ) from error
    if not isinstance(document, dict):
        cause = message("mcp.file_not_object", "{source} must be a JSON object with “mcpServers”.", source=source)
        raise DeskhandError("input", cause)
    file = _split(document)
    if not isinstance(file.entries, dict) or len(file.entries) > MAX_SERVERS:
        cause = message(
            "mcp.servers_not_object",
            "“mcpServers” in {source} must be an object with {count} servers at most.",
            source=source,
            count=MAX_SERVERS,
        )
        raise DeskhandError("input", cause)
    return file


def _split(document: dict[str, Any]) -> ConfigFile:
    for key in document:
        if key.lower() in ("mcpservers", "servers"):
            others = {name: value for name, value in document.items() if name != key}
            return ConfigFile(other_settings=others, entries=document[key] or {})
    return ConfigFile(other_settings={}, entries=document)


def read(path: Path) -> ConfigFile:
    if not path.exists():
        return ConfigFile(other_settings={}, entries={})
    if path.stat().st_size > MAX_MEGABYTES << 20:
        cause = message("mcp.file_too_large", "{path} is larger than {size} MB.", path=path, size=MAX_MEGABYTES)
        raise DeskhandError("input", cause)
    try:
        return parse(decode(path.read_bytes()), str(path))
    except UnicodeError as error:
        cause = message("mcp.file_unreadable", "{path} cannot be read: {reason}.", path=path, reason=error)
        raise DeskhandError("input", cause) from error


def write(path: Path, document: dict[str, Any], entries: dict[str, Entry]) -> None:
    text = json.dumps(document | {"mcpServers": entries}, indent=2, ensure_ascii=False)
    replace_file(path, f"{text}\n".encode())


def of_other_programs() -> dict[str, str]:
    """The `mcpServers` JSON of the other programs on this computer that have servers, by program."""
    settings = Path(platformdirs.user_config_dir(roaming=True))
    if sys.platform == "darwin":
        settings = Path("~/Library/Application Support").expanduser()
    paths = {
        "Claude Desktop": settings / "Claude" / "claude_desktop_config.json",
        "Cursor": Path("~/.cursor/mcp.json").expanduser(),
    }
    texts = {}
    for program, path in paths.items():
        entries = read(path).entries
        if any(isinstance(entry, dict) and entry.keys() & {"command", "url"} for entry in entries.values()):
            texts[program] = json.dumps({"mcpServers": entries}, indent=2, ensure_ascii=False)
    return texts
