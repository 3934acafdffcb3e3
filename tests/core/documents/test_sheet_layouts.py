"""Where a sheet's tables, headers, titles and notes are. Each layout is saved both as CSV and as a workbook."""

import csv

import pytest

from deskhand.documents import parsing
from deskhand.documents.tables.grid import Grid, Merge, to_table
from deskhand.documents.tables.model import Row
from tests.support import files


def rows_of(layout):
    """Rows end with a slash, and cells with a comma."""
    return [[cell.strip() for cell in row.split(",")] for row in layout.split("/")]


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, tmp_path):
    def save(layout):
        path = tmp_path / f"a.{request.param}"
        rows = rows_of(layout)
        if request.param == "xlsx":
            return files.xlsx(path, Data=[[int(cell) if cell.isdecimal() else cell for cell in row] for row in rows])
        width = max(map(len, rows))
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(row + [""] * (width - len(row)) for row in rows)
        return path

    return save


def outline(table):
    return table.title, ",".join(table.columns), len(table.rows)


def doubts(table):
    return [doubt.id for doubt in table.doubts]


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("Part,Cost / Nut,4 / / / Bolt,6 / / Cog,2000 / Pin,8", ("", "Part,Cost", 4)),
        ("Part,Cost / Nut,4 / / Bolt,TBD / Pin,8", ("", "Part,Cost", 3)),
        ("Part,Bin,Cost / Nut,top,4 / / Bolt,top,free / Pin,top,8", ("", "Part,Bin,Cost", 3)),
        ("Part,,Cost / Nut,,4 / Bolt,,6", ("", "Part,Cost", 2)),
        ("Part,Count,,Maker,Cost / Nut,1,,Ash,4 / Bolt,2,,Elm,6 / Total,3,,,10", ("", "Part,Count,Maker,Cost", 3)),
        ("Part,Cost,,Remark / Nut,4 / Bolt,6,,bent / Pin,1 / Cog,2", ("", "Part,Cost,Remark", 4)),
        (",Note,,2031,2030 / Cash,,,5,6 / Stock,4,,7,8 / Debts,5,,9,1", ("", ",Note,2031,2030", 3)),
        ("Part,Cost / Nut,4 / Part,Cost / Bolt,6 / / Part,Cost / Pin,8", ("", "Part,Cost", 3)),
        ("Stock / Part,Cost / Nut,4 / Page 1 / / Stock / Part,Cost / Bolt,6", ("Stock", "Part,Cost", 2)),
        ("Stock / Spring / / Part,Cost / Nut,4", ("Stock Spring", "Part,Cost", 1)),
        ("Stock / / ,,Part,Cost / ,,Nut,4 / ,,Bolt,6", ("Stock", "Part,Cost", 2)),
        ("Owner:,Ash / Number:,5521 / / Part,Cost / Nut,4 / Bolt,6", ("", "Part,Cost", 2)),
        ("Owner,Ash / From,2031-02-03 / Part,Bin,Count,Cost / Nut,a,1,4 / Bolt,b,2,6", ("", "Part,Bin,Count,Cost", 2)),
        ("Town,2029,2030,2031 / Ash,5,6,7 / Elm,2000,1990,2010", ("", "Town,2029,2030,2031", 2)),
        ("2030,2031 / 5,6 / 7,8", ("", "2030,2031", 2)),
        ("Town,2031-01-31,2031-02-28 / Ash,5,6", ("", "Town,2031-01-31,2031-02-28", 1)),
        ("Part,Mass,Cost / ,kg,€ / Nut,1,4 / Bolt,2,6", ("", "Part,Mass (kg),Cost (€)", 2)),
        ("Time,Speed / s,rpm / 1,40 / 2,60", ("", "Time (s),Speed (rpm)", 2)),
        ("品名,重量,金额 / 单位,吨,万元 / 钢,1,4", ("", "品名,重量 (吨),金额 (万元)", 1)),
        ("Part,Unit,Count / Sand,kg,(none) / Lime,kg,4", ("", "Part,Unit,Count", 2)),
        (
            ",2030,,2031, / Town,In,Out,In,Out / Ash,1,2,3,4 / Elm,9,8,7,5",
            ("", "Town,2030 In,2030 Out,2031 In,2031 Out", 2),
        ),
        ("Town,Rain,,Snow, / ,May,June,May,June / Ash,1,2,3,4", ("", "Town,Rain May,Rain June,Snow May,Snow June", 1)),
        ("Part,Cost / Nut,4 / Bolt,", ("", "Part,Cost", 2)),
        ("Part,Cost / Metal / Nut,4 / / Wood / Peg,6", ("", "Part,Cost", 4)),
        ("Part,$000 / Nut,4 / Bolt,6", ("", "Part,$000", 2)),
        ("Part,Cost,Fee / Nut,USD 4,5元 / / Bolt,￥6,2e3 / Pin,8 €,1万元", ("", "Part,Cost,Fee", 3)),
        ("Stock,spring / Part,Count,Cost / Nut,1,4 / Bolt,2,6", ("", "Part,Count,Cost", 2)),
        ("Part,Cost / ----,---- / Nut,4 / Bolt,6 / ____", ("", "Part,Cost", 2)),
        ("Part,Cost / Nut,4 / / Bolt,free / Pin,8", ("", "Part,Cost", 3)),
        ("Year,Sold / 2029,40 / / 2031,2030 / 2032,60", ("", "Year,Sold", 3)),
        ("Cost / 4 / 6", ("", "Cost", 2)),
        ("Part,Cost", ("", "Part,Cost", 0)),
    ],
)
def test_one_table_stays_one_with_all_its_rows(saved, layout, expected):
    (table,) = parsing.read_tables(saved(layout))
    assert outline(table) == expected
    assert not table.doubts


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (
            "Bought / Part,Cost / Nut,4 / Bolt,6 / / Sold / Part,Cost / Pin,8",
            [("Bought", "Part,Cost", 2), ("Sold", "Part,Cost", 1)],
        ),
        (
            "Part,Cost / Nut,4 / Bolt,6 / Sold / Buyer,Town,Paid / Ash,Elm,8",
            [("", "Part,Cost", 2), ("Sold", "Buyer,Town,Paid", 1)],
        ),
        ("Part,Cost / Nut,4 / Bolt,6 / / Maker,Town / Ash,Elm", [("", "Part,Cost", 2), ("", "Maker,Town", 1)]),
        (
            "Part,Cost / Nut,4 / Bolt,6,,Year,Tax / Pin,8,,2030,19 / Cog,9,,2031,20",
            [("", "Part,Cost", 4), ("", "Year,Tax", 2)],
        ),
        (
            "Part,Cost,,Land,Tax / Nut,4,,Ash,19 / Bolt,6,,Elm,20 / Pin,8",
            [("", "Part,Cost", 3), ("", "Land,Tax", 2)],
        ),
        (
            "Bought,,,Sold / Part,Cost,,Part,Price / Nut,4,,Pin,8",
            [("Bought", "Part,Cost", 1), ("Sold", "Part,Price", 1)],
        ),
    ],
)
def test_tables_below_and_beside_each_other_are_apart(saved, layout, expected):
    assert [outline(table) for table in parsing.read_tables(saved(layout))] == expected


@pytest.mark.parametrize(
    ("layout", "rows", "doubt"),
    [
        ("Nut,4 / Bolt,6 / Pin,8", 3, "table.no_header"),
        ("N-101,open / N-102,shut", 2, "table.no_header"),
        ("Guest / Ann / Bo / Cy,late / Di / Ed,early / Flo", 6, "table.header_assumed"),
        ("Name,Mark,Mark / Ann,away,away / Bo,1,2 / Cy,3,4", 3, "table.second_header"),
        ("Week,1,2,3,4 / Ash,7,5,8,6", 1, "table.header_assumed"),
        ("Part,2031 / Nut,4 / Bolt,6", 2, "table.header_assumed"),
        ("Part,Maker / Nut,Ash / Bolt,Elm", 2, "table.header_assumed"),
    ],
)
def test_a_header_that_is_missing_or_uncertain_is_said_to_be(saved, layout, rows, doubt):
    (table,) = parsing.read_tables(saved(layout))
    assert (len(table.rows), doubts(table)) == (rows, [doubt])


@pytest.mark.parametrize(
    "footer", ["/ Prices may change", "* without tax", "Source: the yard", "2 rows selected", "/ Printed on,2031-02-03"]
)
def test_a_footer_is_text_and_no_row(saved, footer):
    document = parsing.read(saved(f"Part,Cost / Nut,4 / Bolt,6 / {footer}"))
    (table,) = document.tables
    assert (len(table.rows), doubts(table)) == (2, ["table.footnotes"])
    assert document.blocks[-1].text == footer.strip("/ ").replace(",", " ")


@pytest.mark.parametrize(
    ("top", "title", "units"),
    [
        ("Sales / (in millions) / Town,Sum", "Sales", "in millions"),
        ("Sales (€m) / Town,Sum", "Sales (€m)", "€m"),
        ("销售表 / ,单位：万元 / 城市,金额", "销售表", "单位：万元"),
        ("Town,Sum / ,(in thousands)", "", "in thousands"),
        ("Sales in Europe / Town,Sum", "Sales in Europe", ""),
    ],
)
def test_units_are_found_around_the_header(saved, top, title, units):
    (table,) = parsing.read_tables(saved(f"{top} / Ash,4 / Elm,6"))
    assert (table.title, table.units, len(table.rows)) == (title, units, 2)


def grid(layout, **settings):
    return Grid([Row(tuple(row)) for row in rows_of(layout)], **settings)


def test_a_grid_from_any_format_gives_up_its_title_units_and_header():
    merges = [Merge(0, 0, columns=3), Merge(2, 0, rows=2), Merge(2, 1, columns=2), Merge(4, 0, rows=2)]
    layout = "Rainfall / (in thousands) / Town,2031, / ,May,June / Ash,1,2 / ,3,4"
    for header_rows in (None, 4):
        table = to_table(grid(layout, merges=merges, header_rows=header_rows))
        assert (table.title, table.units) == ("Rainfall", "in thousands")
        assert table.columns == ("Town", "2031 May", "2031 June")
        assert [row.cells for row in table.rows] == [("Ash", "1", "2"), ("Ash", "3", "4")]


def test_a_merged_amount_counts_once():
    table = to_table(grid("Part,Cost / Nut,40 / Bolt,", merges=[Merge(1, 1, rows=2)]))
    assert [row.cells[1] for row in table.rows] == ["40", ""]
    assert doubts(table) == ["table.merged_figure"]
