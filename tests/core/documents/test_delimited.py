"""CSV files with flaws give the right rows, or say what is wrong and where."""

import pytest

from deskhand.documents import parsing
from deskhand.documents.blocks import UnreadableError
from deskhand.documents.readers import csv_records


@pytest.fixture
def table_of(tmp_path):
    def read(text):
        (tmp_path / "a.csv").write_text(text, encoding="utf-8")
        (table,) = parsing.read_tables(tmp_path / "a.csv")
        return table

    return read


def cells(table):
    return [row.cells for row in table.rows]


def doubts(table):
    return [(doubt.id, doubt.arguments["rows"]) for doubt in table.doubts]


@pytest.mark.parametrize("separator", "\t;,|，；")
def test_each_separator(table_of, separator):
    table = table_of('Part_Cost\n"Nut, small"_4\nBolt_="006"\n'.replace("_", separator))
    assert (table.columns, cells(table), table.doubts) == (("Part", "Cost"), [("Nut, small", "4"), ("Bolt", "006")], ())
    assert table.separator == separator


def test_decimal_commas_do_not_separate(table_of):
    assert cells(table_of("Cost\n1,5\n2\n2,25\n")) == [("1,5",), ("2",), ("2,25",)]
    assert cells(table_of("Part;Cost;Bin\nNut;1,5\nBolt;2,5\nPin;3,5;top\n"))[2] == ("Pin", "3,5", "top")
    assert cells(table_of("1,5\n2,6\n")) == [("1", "5"), ("2", "6")]


@pytest.mark.parametrize("later", ["Pin,low,8", '"Pin","low",8', 'Pin,"low",8'])
@pytest.mark.parametrize("flawed", ['Nut,"top,4', '"Nut,top,4', '"Nut","top,4'])
def test_an_unclosed_quote_swallows_no_rows(table_of, flawed, later):
    table = table_of(f"Part,Bin,Cost\n{flawed}\nBolt,mid,6\n{later}\n")
    assert cells(table) == [("Nut", "top", "4"), ("Bolt", "mid", "6"), ("Pin", "low", "8")]
    assert doubts(table) == [("table.unclosed_quote", "2")]


def test_quotes_that_are_closed_are_no_flaw(table_of):
    table = table_of('Part,Cost\n"Nut,\nsmall" ,4\n"Big" bolt,6\nPipe 2",8\n"A ""pin""",9\n')
    assert cells(table) == [("Nut, small", "4"), ("Big bolt", "6"), ('Pipe 2"', "8"), ('A "pin"', "9")]
    assert not table.doubts


def test_two_stray_quotes_that_make_a_pair_are_named(table_of):
    table = table_of('Part,Cost\nCog,1\n"Nut,4\nBolt,6\nPipe 2",8\n')
    assert doubts(table) == [("table.quoted_rows", "3")]


def test_too_many_unclosed_quotes_are_refused(table_of):
    with pytest.raises(UnreadableError, match="not closed, the first in row 2"):
        table_of("Part,Cost\n" + 'Nut,"4\n' * (csv_records.MAX_UNCLOSED_QUOTES + 1))


def test_ragged_rows_are_kept_and_named(table_of):
    table = table_of("Part,Bin,Cost\nNut,top,4\nBolt,low,1,250\nPin,8\nCog,mid,9\n")
    assert len(table.rows) == 4
    assert doubts(table) == [("table.long_rows", "3"), ("table.short_rows", "4")]
    assert not table_of("Part,Cost\nNut,4,\nBolt,6,\n").doubts
