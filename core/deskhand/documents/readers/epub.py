"""E-books: their chapters in reading order."""

import posixpath
import re
import zipfile
from urllib.parse import unquote

from deskhand.common.decoding import decode
from deskhand.documents.blocks import Document, Source
from deskhand.documents.readers import markup, safe_xml

# XHTML may close these in their opening tag; an HTML parser would take the rest of the chapter for their content.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea)\b[^<>]*/>")


def read(source: Source) -> Document:
    blocks = []
    with zipfile.ZipFile(source.path) as archive:
        container = safe_xml.parse(archive.read("META-INF/container.xml"))
        package_path = container.find(".//{*}rootfile").get("full-path")
        package = safe_xml.parse(archive.read(package_path))
        links = {item.get("id"): unquote(item.get("href")) for item in package.iterfind("{*}manifest/{*}item")}
        names = set(archive.namelist())
        css = "\n".join(archive.read(name).decode("latin-1") for name in archive.namelist() if name.endswith(".css"))
        for entry in package.iterfind("{*}spine/{*}itemref"):
            link = links.get(entry.get("idref"), "")
            name = posixpath.normpath(posixpath.join(posixpath.dirname(package_path), link))
            if name in names:
                chapter = decode(archive.read(name))
                blocks += markup.parse(_SELF_CLOSED.sub("", chapter), css).blocks
    title = package.findtext("{*}metadata/{*}title") or ""
    return Document(blocks, title.strip())
