import itertools

import pytest


@pytest.fixture
def csv(tmp_path):
    """Writes a file of these lines, and returns its path. Tabs, for which | stands, say nothing about notation."""
    numbers = itertools.count()

    def write(*lines):
        path = tmp_path / f"{next(numbers)}.csv"
        path.write_text("\n".join(lines).replace("|", "\t") + "\n", "utf-8")
        return path

    return write


@pytest.fixture
def column(csv):
    """Writes a table of names and one more column."""

    def write(header, *cells):
        return csv(f"Name|{header}", *(f"{chr(97 + at)}x|{cell}" for at, cell in enumerate(cells)))

    return write
