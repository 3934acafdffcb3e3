"""The parts of an Office file, and the links between them."""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from deskhand.documents.readers import safe_xml


class Part:
    def __init__(self, archive: zipfile.ZipFile, name: str = "") -> None:
        """Without a name, it is the package itself, which links to the main part."""
        self.archive = archive
        self.name = name

    @cached_property
    def root(self) -> Any:
        return safe_xml.parse(self.archive.read(self.name))

    def all_related(self, kind: str) -> list["Part"]:
        """`kind` is the last word of a link's type, such as "styles" or "image"."""
        return [part for link_kind, part in self._links.values() if link_kind == kind]

    def related(self, kind: str) -> "Part | None":
        return next(iter(self.all_related(kind)), None)

    def linked_from(self, element: Any, attribute: str = "id") -> "Part | None":
        """The part that one of an element's attributes names."""
        for key, value in element.items():
            if key.endswith(f"relationships}}{attribute}") and value in self._links:
                return self._links[value][1]
        return None

    def beside(self, name: str) -> "Part | None":
        """A part by its path from this one, if the file has it."""
        path = posixpath.normpath(posixpath.join("/", posixpath.dirname(self.name), name)).lstrip("/")
        for spelling in (path, unquote(path)):
            if spelling in self.archive.NameToInfo:
                return Part(self.archive, spelling)
        return None

    @cached_property
    def _links(self) -> dict[str, tuple[str, "Part"]]:
        """The kind and the target of each, by id. Those that lead out of the file are never followed."""
        listing = self.beside(f"_rels/{posixpath.basename(self.name)}.rels")
        links = {}
        for _, link in safe_xml.children(listing.root if listing else None):
            if link.get("TargetMode") != "External" and (target := self.beside(link.get("Target", ""))):
                links[link.get("Id")] = (link.get("Type", "").rpartition("/")[2], target)
        return links


def main_part(archive: zipfile.ZipFile, usual_name: str) -> Part:
    return Part(archive).related("officeDocument") or Part(archive, usual_name)


def chosen_children(element: Any) -> Iterator[tuple[str, Any]]:
    """Where Office stores content twice, for newer and older programs, only the first form."""
    for name, child in safe_xml.children(element):
        if name == "AlternateContent":
            yield from chosen_children(next(iter(child), None))
        else:
            yield name, child
