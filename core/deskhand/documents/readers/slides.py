"""PowerPoint: titles, text, tables, chart data and speaker notes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pptx

from deskhand.documents.blocks import Block, Document, table_row

_SPARSE_SLIDE = 100  # characters; with fewer, the content may be in the slide's pictures


def read(path: Path) -> Document:
    blocks, scans = [], []
    for number, slide in enumerate(pptx.Presentation(str(path)).slides, 1):
        found = list(_slide(slide, number))
        if sum(len(block.text) for block in found) < _SPARSE_SLIDE and _pictures(slide):
            scans.append(number)
        blocks += found
    return Document(blocks, scans=tuple(scans))


def pictures(path: Path, number: int) -> list[bytes]:
    return _pictures(pptx.Presentation(str(path)).slides[number - 1])


def _pictures(slide: Any) -> list[bytes]:
    links = slide.part.rels.values()
    return [link.target_part.blob for link in links if link.reltype.endswith("/image") and not link.is_external]


def _slide(slide: Any, number: int) -> Iterator[Block]:
    place, title = f"slide {number}", slide.shapes.title
    if title is not None and title.has_text_frame:
        yield Block(" ".join(title.text.split()), "heading", 1, number, place)
    for shape in _shapes(slide.shapes):
        if shape.has_text_frame and shape != title:
            yield Block(shape.text_frame.text.replace("\v", "\n"), page=number, place=place)
        for index, cells in enumerate(_rows(shape)):
            yield table_row(cells, index == 0, number, place)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
        yield Block(notes.text, page=number, place=place)


def _shapes(shapes: Any) -> Iterator[Any]:
    for shape in shapes:
        yield from _shapes(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _rows(shape: Any) -> Iterator[list[str]]:
    if getattr(shape, "has_table", False):
        yield from ([cell.text for cell in row.cells] for row in shape.table.rows)
    elif getattr(shape, "has_chart", False):
        chart = shape.chart
        try:
            plots = list(chart.plots)
        except ValueError:  # a kind of chart that python-pptx does not know
            return
        for plot in plots:
            yield [chart.chart_title.text_frame.text if chart.has_title else "", *map(str, plot.categories)]
            for series in plot.series:
                yield [series.name or "", *("" if value is None else f"{value:.12g}" for value in series.values)]
