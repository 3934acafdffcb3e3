"""The names that files, tables and columns have in a query."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from deskhand.common.places import WORKBOOK_SUFFIXES
from deskhand.documents.tables.model import Table

SPREADSHEET_SUFFIXES = (*WORKBOOK_SUFFIXES, ".csv", ".tsv")
SEPARATOR = "__"  # between a file's name and that of one of its tables
_TITLE_WORDS = 5


def is_spreadsheet(path: str) -> bool:
    return path.lower().endswith(SPREADSHEET_SUFFIXES)


def identifier(text: str) -> str:
    """A name that SQL takes without quotes."""
    name = _words(text)
    if name[:1].isalpha() and not name.startswith("sqlite_"):
        return name
    return f"t_{name}".rstrip("_")


def file_names(paths: Sequence[str]) -> dict[str, str]:
    """By path. Files of the same name are told apart by their folders and types, or else by a number.

    A spreadsheet keeps its short name beside a document of that name.
    """
    spreadsheets = [path for path in paths if is_spreadsheet(path)]
    documents = [path for path in paths if not is_spreadsheet(path)]
    spreadsheet_stems = Counter(map(_stem, spreadsheets))
    all_stems = Counter(map(_stem, paths))
    names = [_file_name(path, spreadsheet_stems) for path in spreadsheets]
    names += [_file_name(path, all_stems) for path in documents]
    return dict(zip([*spreadsheets, *documents], distinct(names), strict=True))


def table_names(path: str, file_name: str, tables: Sequence[Table]) -> list[str]:
    """FILE for a file's only table. Otherwise FILE__SHEET, FILE__TITLE, FILE__p12, FILE__slide_3 or FILE__table_2."""
    if len(tables) == 1:
        return [file_name]
    if is_spreadsheet(path):
        return distinct(_names_in_spreadsheet(file_name, tables))
    return distinct(file_name + SEPARATOR + _name_in_document(table, at) for at, table in enumerate(tables, 1))


def distinct(names: Iterable[str]) -> list[str]:
    """A name that is taken gets a number."""
    taken: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for name in names:
        free = name
        while free.casefold() in taken:
            counts[name] += 1
            free = f"{name}_{counts[name] + 1}"
        taken[free.casefold()] = free
    return list(taken.values())


def _words(text: str, most: int | None = None) -> str:
    return "_".join(re.findall(r"[^\W_]+", text.casefold())[:most])


def _stem(path: str) -> str:
    return identifier(PurePath(path).stem)


def _file_name(path: str, stems: Counter[str]) -> str:
    if stems[_stem(path)] == 1:
        return _stem(path)
    file = PurePath(path)
    return identifier(f"{file.parent.name} {file.name}")


def _name_in_document(table: Table, position: int) -> str:
    if table.place:
        return _words(table.place)
    if table.rows and table.rows[0].page:
        return f"p{table.rows[0].page}"
    return _words(table.title, _TITLE_WORDS) or f"table_{position}"


def _names_in_spreadsheet(file_name: str, tables: Sequence[Table]) -> list[str]:
    sheets: dict[str, list[Table]] = {}
    for table in tables:
        sheets.setdefault(table.place, []).append(table)
    main_tables = {sheet: _main_table(on_sheet) for sheet, on_sheet in sheets.items()}
    names = []
    for position, table in enumerate(tables, 1):
        parts = [file_name]
        if len(sheets) > 1:
            parts.append(identifier(table.place))
        if table is not main_tables[table.place]:
            parts.append(_words(table.title, _TITLE_WORDS) or f"table_{position}")
        names.append(SEPARATOR.join(parts))
    return names


def _main_table(tables: Sequence[Table]) -> Table | None:
    """The one that goes by its sheet's name. Where each of several has a title, none does."""
    if len(tables) > 1 and all(table.title for table in tables):
        return None
    return max(tables, key=lambda table: sum(len(row.cells) for row in table.rows))
