"""Jupyter notebooks: their Markdown, their code, and what the code printed."""

import json
import re
from typing import Any

from msgspec.structs import replace

from deskhand.documents.blocks import Block, Document, Source
from deskhand.documents.readers import contained, markdown, markup, plain

_EMBEDDED_DATA = re.compile(r"data:[\w/+.-]+;base64,[A-Za-z0-9+/=]+")


def read(source: Source) -> Document:
    notebook = json.loads(plain.load(source))
    sheets = notebook.get("worksheets") or [notebook]  # before version 4, the cells were in worksheets
    blocks = []
    for number, cell in enumerate((cell for sheet in sheets for cell in sheet["cells"]), 1):
        blocks += contained.within(_cell(cell), f"cell {number}")
    return Document(_headings_with_their_text(blocks))


def _cell(cell: Any) -> list[Block]:
    text = _text(cell.get("source", cell.get("input")))
    match cell.get("cell_type"):
        case "markdown":
            return markdown.parse(text)
        case "heading":
            return [Block(text, "heading", level=cell.get("level", 1))]
    blocks = [Block(text, "code")] if text.strip() else []
    for output in cell.get("outputs", ()):
        blocks += _output(output)
    return blocks


def _output(output: Any) -> list[Block]:
    forms = output.get("data", {})
    html = _text(forms.get("text/html"))
    if "<table" in html:  # a data frame, whose plain form has no cells
        return markup.parse(html).blocks
    if "text/markdown" in forms:
        return markdown.parse(_text(forms["text/markdown"]))
    if "ename" in output:
        text = f"{output['ename']}: {output.get('evalue', '')}"
    else:
        text = _text(output.get("text") or forms.get("text/plain"))
    if (
        text.startswith("<") and text.endswith(">") and len(forms) > 1
    ):  # "<Figure size 640x480>" stands for another form
        return markup.parse(html).blocks
    return [Block(f"Output:\n{text}", "code")] if text.strip() else []


def _text(lines: str | list[str] | None) -> str:
    text = "".join(lines or "")
    return _EMBEDDED_DATA.sub("", plain.COLOUR_CODE.sub("", text)).strip("\n")


def _headings_with_their_text(blocks: list[Block]) -> list[Block]:
    """A heading is often a cell of its own, which would be a passage of its own."""
    for index in reversed(range(len(blocks) - 1)):
        if blocks[index].kind == "heading":
            blocks[index] = replace(blocks[index], place=blocks[index + 1].place)
    return blocks
