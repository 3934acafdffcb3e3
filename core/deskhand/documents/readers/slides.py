"""PowerPoint: titles, text, tables, chart data and speaker notes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pptx

from deskhand.documents.blocks import Block, Document, Picture, Source, table_row
from deskhand.documents.readers import embedded

_SPARSE_SLIDE = 100  # characters; with fewer, the content may be in the slide's pictures


def read(source: Source) -> Document:
    blocks = []
    scans = []
    for number, slide in enumerate(pptx.Presentation(str(source.path)).slides, 1):
        on_slide = list(_blocks(slide, number))
        if sum(len(block.text) for block in on_slide) < _SPARSE_SLIDE and _image_files(slide):
            scans.append(number)
        blocks += on_slide
    return Document(blocks, scans=tuple(scans))


def pictures(path: Path, number: int) -> Iterator[Picture]:
    slide = pptx.Presentation(str(path)).slides[number - 1]
    for data in _image_files(slide):
        if picture := embedded.decoded(data, place=f"slide {number}", page=number):
            yield picture


def _image_files(slide: Any) -> list[bytes]:
    links = slide.part.rels.values()
    return [link.target_part.blob for link in links if link.reltype.endswith("/image") and not link.is_external]


def _blocks(slide: Any, number: int) -> Iterator[Block]:
    place = f"slide {number}"
    title = slide.shapes.title
    if title is not None and title.has_text_frame:
        yield Block(" ".join(title.text.split()), "heading", level=1, page=number, place=place)
    for shape in _ungrouped(slide.shapes):
        if shape.has_text_frame and shape != title:
            yield Block(shape.text_frame.text.replace("\v", "\n"), page=number, place=place)
        for index, cells in enumerate(_rows(shape)):
            yield table_row(cells, header=index == 0, page=number, place=place)
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None:
        yield Block(notes.text, page=number, place=place)


def _ungrouped(shapes: Any) -> Iterator[Any]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _ungrouped(shape.shapes)
        else:
            yield shape


def _rows(shape: Any) -> Iterator[list[str]]:
    if getattr(shape, "has_table", False):
        for row in shape.table.rows:
            yield [cell.text for cell in row.cells]
    elif getattr(shape, "has_chart", False):
        yield from _chart_rows(shape.chart)


def _chart_rows(chart: Any) -> Iterator[list[str]]:
    try:
        plots = list(chart.plots)
    except ValueError:  # a kind of chart that python-pptx does not know
        return
    title = chart.chart_title.text_frame.text if chart.has_title else ""
    for plot in plots:
        yield [title, *map(str, plot.categories)]
        for series in plot.series:
            values = ["" if value is None else f"{value:.12g}" for value in series.values]
            yield [series.name or "", *values]
