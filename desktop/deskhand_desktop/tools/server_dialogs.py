"""Adding, importing and editing MCP servers."""

import json
import re

from PySide6.QtWidgets import QWidget

from deskhand.common import command_lines
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.tools import AddServers, FindServers, ReadServer
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import form
from deskhand_desktop.ui.widgets import Label, code_area, field

# NAME=value, also as it is copied from a shell script or from a list of headers.
_SETTING = re.compile(r"\s*(?:export )?(?P<name>[\w-]+)\s*[=:：]\s*[\"']?(?P<value>.*?)[\"']?\s*")
_URL = re.compile(r"\s*https?://", re.IGNORECASE)


async def add_server(parent: QWidget, link: Link) -> None:
    name = field(placeholder=tr("Name"))
    address = field(placeholder=tr("A command line, or a URL"))
    settings = code_area("", lines=4)
    settings.setPlaceholderText(tr("NAME=value, one a line: environment variables, or a URL's headers"))

    async def save() -> None:
        server = _server_entry(address.text(), _parse_settings(settings.toPlainText()))
        await _save(link, json.dumps({"mcpServers": {name.text().strip(): server}}), replace=False)

    fields = form((tr("Name"), name), (tr("Command or URL"), address), (tr("Settings"), settings))
    await Form(parent, tr("Add a server"), fields, _rights_notice(), action=tr("Add")).run(save)


async def paste_servers(parent: QWidget, link: Link) -> None:
    await _edit_json(parent, link, tr("Add servers"), text="", replace=False)


async def import_servers(parent: QWidget, link: Link) -> None:
    json_by_program = await link.call(FindServers())
    if not json_by_program:
        link.told.emit(tr("Neither Claude Desktop nor Cursor has servers set up on this computer."))
    for program, text in json_by_program.items():
        await _edit_json(parent, link, tr("Import from {}").format(program), text, replace=False)


async def edit_server(parent: QWidget, link: Link, name: str) -> None:
    text = await link.call(ReadServer(name))
    await _edit_json(parent, link, tr("Edit {}").format(name), text, replace=True)


async def move_secrets_to_keyring(link: Link, name: str) -> None:
    """Saves the server as it is, since saving takes its secrets out of mcp.json."""
    await _save(link, await link.call(ReadServer(name)), replace=True)


async def _edit_json(parent: QWidget, link: Link, title: str, text: str, *, replace: bool) -> None:
    area = code_area(text, lines=16)
    area.setPlaceholderText('{"mcpServers": {"name": {"command": "npx", "args": ["-y", "…"]}}}')
    dialog = Form(parent, title, area, _rights_notice(), action=tr("Save") if replace else tr("Add"))
    dialog.widen(680)
    await dialog.run(lambda: _save(link, area.toPlainText(), replace=replace))


async def _save(link: Link, text: str, *, replace: bool) -> None:
    if warning := await link.call(AddServers(text, replace=replace)):
        link.told.emit(translated(warning))


def _rights_notice() -> Label:
    text = tr("A server that is a program runs with your rights, as soon as you add it. Its secrets go to the keyring.")
    return Label(text, "muted")


def _parse_settings(text: str) -> dict[str, str]:
    settings = {}
    for line in text.splitlines():
        if setting := _SETTING.fullmatch(line):
            settings[setting["name"]] = setting["value"]
        elif line.strip():
            raise DeskhandError("input", tr("Write each setting as NAME=value."))
    return settings


def _server_entry(address: str, settings: dict[str, str]) -> dict[str, object]:
    """A server as mcp.json has it. `address` is a URL or a command line."""
    if _URL.match(address):
        return {"url": address.strip(), "headers": settings}
    try:
        command, *arguments = command_lines.split(address)
    except ValueError as error:  # an open quote, or no words at all
        raise DeskhandError("input", tr("Enter a command line, with its quotes closed, or a URL.")) from error
    return {"command": command, "args": arguments, "env": settings}
