"""The zip archive of an Office file: its parts, and which part refers to which."""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import lxml.etree

from deskhand.documents.readers import safe_xml
from deskhand.protocol.base import Value


class Link(Value):
    id: str
    kind: str  # the last word of its type, such as "worksheet" or "comments"
    part: str


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        # Part names ignore case, and some programs write them with backslashes.
        self._names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        self.parts = self._names.keys()

    def read(self, part: str) -> bytes:
        return self._archive.read(self._names[part])

    def xml(self, part: str) -> Any:
        return safe_xml.parse(self.read(part))

    def elements(self, part: str, *names: str) -> Iterator[Any]:
        return stream_elements(self._archive, self._names[part], *names)

    def links(self, part: str = "") -> list[Link]:
        """To the parts that a part refers to, or that the package itself does."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in self._names:
            return []
        links = []
        for element in self.xml(listing).iterfind("{*}Relationship"):
            target = posixpath.normpath(posixpath.join("/", folder, unquote(element.get("Target", ""))))
            kind = element.get("Type", "").rpartition("/")[2]
            links.append(Link(id=element.get("Id", ""), kind=kind, part=target.lstrip("/").lower()))
        return links

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part) if link.kind == kind and link.part in self._names]


def stream_elements(archive: zipfile.ZipFile, member: str, *names: str) -> Iterator[Any]:
    """The elements with these local names. Each is dropped after its turn, so that the XML is never whole in memory."""
    tags = [f"{{*}}{name}" for name in names]
    with archive.open(member) as file:
        for _, element in lxml.etree.iterparse(
            file, tag=tags, resolve_entities=False, huge_tree=True, collect_ids=False
        ):
            yield element
            element.clear()
            previous = element.getprevious()
            if previous is not None:
                element.getparent().remove(previous)
