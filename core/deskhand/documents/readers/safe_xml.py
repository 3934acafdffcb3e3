"""XML from a file that nobody vouches for. Names are matched without namespaces, which differ between versions."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.etree

_PARSER = lxml.etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
_INTEGER = re.compile(r"\s*[-+]?[0-9]{1,12}(?![0-9])")


def parse(data: bytes) -> Any:
    """The root element. Entities, which could name other files, are left unresolved."""
    return lxml.etree.fromstring(data, _PARSER)


def name_of(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def children(element: Any) -> Iterator[tuple[str, Any]]:
    """Each with its name. An element that is missing has none."""
    if element is not None:
        for child in element:
            yield name_of(child), child


def attribute(element: Any, name: str, default: str = "") -> str:
    """The default also stands for the attribute of an element that is missing."""
    if element is not None:
        for key, value in element.items():
            if key.rpartition("}")[2] == name:
                return str(value)
    return default


def integer(text: str | None, default: int) -> int:
    """The whole number that an attribute begins with."""
    match = _INTEGER.match(text or "")
    return int(match[0]) if match else default


def by_id(parent: Any, name: str, id_attribute: str) -> dict[str, Any]:
    """The children of one name."""
    return {attribute(child, id_attribute): child for child_name, child in children(parent) if child_name == name}
