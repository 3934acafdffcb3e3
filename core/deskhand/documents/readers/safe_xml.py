"""XML from a file that nobody vouches for."""

from typing import Any

import lxml.etree

_PARSER = lxml.etree.XMLParser(resolve_entities=False, huge_tree=True)


def parse(data: bytes) -> Any:
    """The root element. Entities, which could name other files, are left unresolved."""
    return lxml.etree.fromstring(data, _PARSER)
