"""OpenDocument text and presentations."""

import zipfile
from collections.abc import Iterator
from typing import Any

import lxml.etree

from deskhand.documents.blocks import Block, Document, Source, table_row
from deskhand.documents.readers import embedded, safe_xml

_PRESENTATION_CLASS = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}class"
_OUTLINE_LEVEL = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}outline-level"


def read(source: Source) -> Document:
    with zipfile.ZipFile(source.path) as archive:
        body = safe_xml.parse(archive.read("content.xml")).find("{*}body")
    lxml.etree.strip_elements(body, "{*}tracked-changes", "{*}binary-data", with_tail=False)
    for gap in body.iter("{*}s", "{*}tab", "{*}line-break", "{*}p", "{*}note-body"):
        gap.tail = f" {gap.tail or ''}"
    blocks: list[Block] = []
    if slides := body.findall("{*}presentation/{*}page"):
        for number, slide in enumerate(slides, 1):
            blocks += _blocks(slide, page=number, place=f"slide {number}")
    else:
        blocks += _blocks(body, page=None, place="")
    return Document(blocks, scans=embedded.worth_reading(source.path, blocks))


def _blocks(parent: Any, page: int | None, place: str) -> Iterator[Block]:
    for element in parent.iterchildren("{*}*"):
        name = lxml.etree.QName(element).localname
        if name == "h" or element.get(_PRESENTATION_CLASS) == "title":
            level = int(element.get(_OUTLINE_LEVEL, 1))
            yield Block(_text(element), "heading", level=level, page=page, place=place)
        elif name == "p":
            yield Block(_text(element), page=page, place=place)
        elif name == "table":
            for index, row in enumerate(element.iter("{*}table-row")):
                yield table_row(map(_text, row.iterchildren("{*}*")), header=index == 0, page=page, place=place)
        else:
            yield from _blocks(element, page, place)


def _text(element: Any) -> str:
    return " ".join("".join(element.itertext()).split())
