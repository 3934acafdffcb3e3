"""E-books: their chapters in reading order."""

import posixpath
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote

import lxml.etree

from deskhand.common.decoding import decode
from deskhand.documents.blocks import Document
from deskhand.documents.readers import markup
from deskhand.documents.readers.word import SAFE_XML

# XHTML may close these in their opening tag; an HTML parser would take the rest of the chapter for their content.
_EMPTY = re.compile(r"<(title|script|style|textarea)\b[^<>]*/>")


def read(path: Path) -> Document:
    with zipfile.ZipFile(path) as archive:
        container = lxml.etree.fromstring(archive.read("META-INF/container.xml"), SAFE_XML)
        package_path = container.find(".//{*}rootfile").get("full-path")
        package = lxml.etree.fromstring(archive.read(package_path), SAFE_XML)
        links = {item.get("id"): unquote(item.get("href")) for item in package.iterfind("{*}manifest/{*}item")}
        blocks, names = [], set(archive.namelist())
        for entry in package.iterfind("{*}spine/{*}itemref"):
            name = posixpath.normpath(
                posixpath.join(posixpath.dirname(package_path), links.get(entry.get("idref"), ""))
            )
            if name in names:
                blocks += markup.parse(_EMPTY.sub("", decode(archive.read(name)))).blocks
    return Document(blocks, (package.findtext("{*}metadata/{*}title") or "").strip())
