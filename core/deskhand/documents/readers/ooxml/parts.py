"""A part of a Word or PowerPoint file, with the way to the parts that it links to."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from deskhand.documents.readers import safe_xml
from deskhand.documents.readers.office_package import Link, Package


class Part:
    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    @cached_property
    def root(self) -> Any:
        return self.package.xml(self.name)

    def all_related(self, kind: str) -> list["Part"]:
        """`kind` is the last word of a link's type, such as "styles" or "image"."""
        return [Part(self.package, link.part) for link in self._links.values() if link.kind == kind]

    def related(self, kind: str) -> "Part | None":
        return next(iter(self.all_related(kind)), None)

    def linked_from(self, element: Any, attribute: str = "id") -> "Part | None":
        """The part that one of an element's attributes names."""
        for key, value in element.items():
            if key.endswith(f"relationships}}{attribute}") and value in self._links:
                return Part(self.package, self._links[value].part)
        return None

    @cached_property
    def _links(self) -> dict[str, Link]:
        return {link.id: link for link in self.package.links(self.name) if link.part in self.package.parts}


def main_part(package: Package, usual_name: str) -> Part:
    return Part(package, "").related("officeDocument") or Part(package, usual_name)


def chosen_children(element: Any) -> Iterator[tuple[str, Any]]:
    """Where Office stores content twice, for newer and older programs, only the first form."""
    for name, child in safe_xml.children(element):
        if name == "AlternateContent":
            yield from chosen_children(next(iter(child), None))
        else:
            yield name, child
