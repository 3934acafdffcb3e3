"""The figures that a chart draws, as a table with a column for each series."""

from typing import Any

from deskhand.documents.blocks import Block
from deskhand.documents.flow.paragraphs import Flow
from deskhand.documents.flow.tables import Cell, add_table
from deskhand.documents.readers.safe_xml import integer
from deskhand.documents.readers.workbooks import cells


def write(chart: Any, flow: Flow) -> None:
    title = _title(chart.find("{*}chart/{*}title"))
    axis_titles = [_title(element) for element in chart.iterfind("{*}chart/{*}plotArea/*/{*}title")]
    caption = ", ".join(text for text in (title, *axis_titles) if text)
    if caption:
        flow.blocks.append(Block(caption))
    # Series that share their categories share a table.
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for number, series in enumerate(chart.iterfind("{*}chart/{*}plotArea/*/{*}ser"), 1):
        name = " ".join(series.xpath("*[local-name()='tx']//*[local-name()='v']/text()")) or f"Series {number}"
        categories = _points(series.find("{*}cat")) or _points(series.find("{*}xVal"))
        values = _points(series.find("{*}val")) or _points(series.find("{*}yVal"))
        tables.setdefault(tuple(categories.items()), []).append((name, values))
    for labels, columns in tables.items():
        add_table(flow, _rows(dict(labels), columns), header_rows=1, caption=caption)


def _title(element: Any) -> str:
    return "" if element is None else " ".join("".join(element.itertext("{*}t", "{*}v")).split())


def _rows(categories: dict[int, str], columns: list[tuple[str, dict[int, str]]]) -> list[list[Cell]]:
    rows = [["Category", *(name for name, _ in columns)]]
    for index in sorted(set(categories).union(*(values for _, values in columns))):
        rows.append([categories.get(index, str(index + 1)), *(values.get(index, "") for _, values in columns)])
    return [[Cell([Block(text)]) for text in row] for row in rows]


def _points(data: Any) -> dict[int, str]:
    """By their index. Where categories have levels, such as years and quarters, each gets its group's name."""
    if data is None:
        return {}
    number_format = data.findtext(".//{*}formatCode")
    innermost, *groups = data.findall(".//{*}lvl") or [data]
    points = _level(innermost, number_format)
    for group in groups:
        names = _level(group, None)
        name = ""
        for index in sorted(points):
            name = names.get(index, name)
            points[index] = f"{name} {points[index]}"
    return points


def _level(level: Any, number_format: str | None) -> dict[int, str]:
    texts = {integer(point.get("idx"), 0): point.findtext("{*}v") or "" for point in level.iter("{*}pt")}
    if number_format is None:
        return texts
    return {index: _shown(text, number_format) for index, text in texts.items()}


def _shown(text: str, number_format: str) -> str:
    try:
        shown, _ = cells.style(number_format, struck_out=False, from_1904=False).number(text)
    except ValueError:  # such as #N/A
        return text
    return shown
