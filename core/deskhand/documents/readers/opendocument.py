"""OpenDocument text and presentations."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lxml.etree

from deskhand.documents.blocks import Block, Document, table_row
from deskhand.documents.readers import images
from deskhand.documents.readers.word import SAFE_XML

_NAMESPACE = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}%s"


def read(path: Path) -> Document:
    with zipfile.ZipFile(path) as archive:
        body = lxml.etree.fromstring(archive.read("content.xml"), SAFE_XML).find("{*}body")
    lxml.etree.strip_elements(body, "{*}tracked-changes", "{*}binary-data", with_tail=False)
    for gap in body.iter("{*}s", "{*}tab", "{*}line-break", "{*}p", "{*}note-body"):
        gap.tail = f" {gap.tail or ''}"
    if slides := body.findall("{*}presentation/{*}page"):
        blocks = [block for n, slide in enumerate(slides, 1) for block in _blocks(slide, n, f"slide {n}")]
    else:
        blocks = list(_blocks(body, None, ""))
    return Document(blocks, scans=images.worth_reading(path, blocks))


def _blocks(parent: Any, page: int | None, place: str) -> Iterator[Block]:
    for element in parent.iterchildren("{*}*"):
        name = lxml.etree.QName(element).localname
        if name == "h" or element.get(_NAMESPACE % ("presentation", "class")) == "title":
            level = int(element.get(_NAMESPACE % ("text", "outline-level"), 1))
            yield Block(_text(element), "heading", level, page, place)
        elif name == "p":
            yield Block(_text(element), page=page, place=place)
        elif name == "table":
            for index, row in enumerate(element.iter("{*}table-row")):
                yield table_row(map(_text, row.iterchildren("{*}*")), index == 0, page, place)
        else:
            yield from _blocks(element, page, place)


def _text(element: Any) -> str:
    return " ".join("".join(element.itertext()).split())
