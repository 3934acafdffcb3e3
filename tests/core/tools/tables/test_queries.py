import pymupdf
import pytest
import xlsxwriter

from deskhand.documents import viewing
from deskhand.protocol.base import DeskhandError
from deskhand.tools.tables import catalog, database, wording
from deskhand.tools.tables.names import file_names
from tests.support import files
from tests.support.tables import figures, notes, query

SALES = ("Date|Area|Price|Qty", "2026-01-13|North|12.00|4", "2026-02-02|South|0.10|3", "2026-02-14|north|0.20|1")
RESULTS = {
    "SELECT sum(qty) / count(*) * 3, 7 / 2, 5.5 % 2, round(2.675, 2) FROM t": "8 3.5 1.5 2.68",
    "SELECT count(*) FROM t WHERE price * 3 = 0.3 OR price + 0.1 = 0.3": "2",
    "SELECT avg(price), sum(price) - 12.3, total(price) FROM t": "4.1 0 12.3",
    "SELECT sum(area = 'North'), count(DISTINCT area) FROM t;  -- done": "2 2",
    "SELECT date(max(\"Date\"), '-6 days'), strftime('%Y', min(date)) - 1 FROM t": "2026-02-08 2025",
    "SELECT sum(price) OVER (ORDER BY date ROWS 1 PRECEDING) FROM t": "12; 12.1; 0.3",
    "WITH a AS (SELECT area, sum(qty) n FROM t GROUP BY 1) SELECT upper(area), n FROM a ORDER BY n DESC": (
        "NORTH 5; SOUTH 3"
    ),
    "SELECT qty FROM t a WHERE price = (SELECT max(price) FROM t b WHERE b.area = a.area) ORDER BY 1": "3; 4",
    "SELECT group_concat(qty, '+') || '!', CAST(10 / 4 AS INTEGER), 2 - (3 - 1), -2 * 3 FROM t": "4+3+1! 2 0 -6",
    "SELECT min(qty) FROM t UNION ALL SELECT sum(qty) FILTER (WHERE price < 1) FROM [t]": "1; 4",
}


@pytest.mark.parametrize("sql", RESULTS)
def test_sqlite_queries_compute_in_decimal(csv, sql):
    assert figures(query(csv(*SALES), sql)) == RESULTS[sql]


def test_a_result_says_what_it_could_not_compute(csv):
    path = csv(*SALES)
    result = query(path, "SELECT sum(price) / 0, 123456789012345.67 + 0.01 FROM t")
    assert result.columns[0] == "sum(price) / 0"
    assert notes(result) == "A division by zero gave an empty value.\nFigures are rounded to 15 digits."
    with pytest.raises(DeskhandError, match="“North” is not a number"):
        query(path, "SELECT avg(area) FROM t")
    with pytest.raises(DeskhandError, match="no such column"):
        query(path, 'SELECT count("prize") FROM t')


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM t",
        "ATTACH '{}' AS x",
        "VACUUM INTO '{}'",
        "PRAGMA table_info(t)",
        "SELECT 1; SELECT 2",
        "SELECT 'a",
        "SELECT load_extension('x')",
        "SELECT length(zeroblob(1e9))",
        "WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n",
    ],
)
def test_sql_can_only_read(csv, tmp_path, sql, monkeypatch):
    monkeypatch.setattr(database, "QUERY_SECONDS", 0.1)
    path = csv(*SALES)
    with pytest.raises(DeskhandError, match="The query failed"):
        query(path, sql.format(tmp_path / "out.db"))
    assert list(tmp_path.glob("*.db")) == []
    assert figures(query(path, "SELECT count(*) FROM t")) == "3"


@pytest.mark.parametrize(
    ("sql", "prices"),
    [
        ("SELECT sum(price) FROM t WHERE area = 'north'", ["12.00", "0.20"]),
        ("SELECT area FROM t ORDER BY price LIMIT 1", ["0.10"]),
        ("SELECT area, count(*) FROM t GROUP BY 1 HAVING count(*) = 1", ["0.10"]),
        ("SELECT area FROM t WHERE qty = (SELECT max(qty) FROM t)", ["12.00"]),
    ],
)
def test_a_result_opens_on_its_rows(csv, sql, prices):
    (hit,) = query(csv(*SALES), sql).sources
    assert [block.cells[2] for block in viewing.view(hit, None, 0).blocks if block.highlights] == prices


def test_a_result_from_a_pdf_opens_on_its_page_and_row(tmp_path):
    with pymupdf.open() as document:
        document.new_page()
        page = document.new_page()
        for line, row in enumerate(SALES):
            for index, cell in enumerate(row.split("|")):
                page.insert_text((72 + 110 * index, 200 + 20 * line), cell)
        document.save(path := tmp_path / "sales.pdf")
    result = query(path, "SELECT qty FROM t WHERE area = 'South'")
    (hit,) = result.sources
    view = viewing.view(hit, None, 200)
    assert (figures(result), view.page) == ("3", 2)
    assert {round(bottom * 842 / 20) for _, _, _, bottom in view.highlights} == {12}


def test_units_and_what_is_hidden_are_said(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        book.add_worksheet("Now").write_row(0, 0, ["a", "b"])
        sheet = book.add_worksheet("Old")
        for number, row in enumerate([["Plan (in thousands)"], ["Item", "Amount"], ["x", 4], ["y", 7]]):
            sheet.write_row(number, 0, row)
        sheet.set_row(3, options={"hidden": True})
        sheet.hide()
    result = query(path, "SELECT sum(amount) FROM t__old")
    assert figures(result) == "11"
    assert [note.id for note in result.notes] == ["tables.units", "tables.hidden_sheet", "tables.hidden_rows"]


def test_a_changed_file_is_read_again(csv):
    path = csv("Item|Amount", "a|1", "b|5")
    assert figures(query(path, "SELECT sum(amount) FROM t")) == "6"
    path.write_text("Item,Amount\na,1\nb,5\nc,9\n")
    assert figures(query(path, "SELECT sum(amount) FROM t")) == "15"


def test_a_spreadsheet_keeps_its_name_beside_a_document():
    names = file_names(["/a/Sales.csv", "/a/sales.pdf", "/a/plan.pdf"])
    assert list(names.values()) == ["sales", "a_sales_pdf", "plan"]


def test_one_of_many_tables_is_found_by_its_words(tmp_path):
    tables = [f"<tr><th>Kind</th><th>Sum</th></tr><tr><td>kind{n}x</td><td>{n}</td></tr>" for n in range(150)]
    (path := tmp_path / "report.html").write_text("".join(f"<p>Text</p><table>{rows}</table>" for rows in tables))
    outline = catalog.describe({str(path): "t"})
    assert (len(outline.tables), len(outline.more)) == (0, 150)
    assert len(wording.description_text(outline)) < 4000
    (found,) = catalog.describe({str(path): "t"}, "KIND77x").tables
    assert figures(query(path, f"SELECT sum FROM {found.name}")) == "77"


async def test_the_tool_asks_and_takes_the_answer(app, model, docs):
    await app.index(files.write(docs, loads_tsv="Van\tWeight\na\t1.125\nb\t2.375\n", memo_md="# Memo\nNo tables."))
    described = await app.use(model, "query_tables", {})
    assert '"Van" text (a; b), "Weight" number' in described.text
    assert "memo.md" in described.text

    arguments = {"sql": "SELECT sum(weight) FROM loads"}
    asked = await app.use(model, "query_tables", arguments)
    assert "for 1125, give loads.weight:decimal_comma" in asked.text
    assert "3500" not in asked.text
    answered = await app.use(model, "query_tables", {**arguments, "answers": "loads.weight:decimal_comma"})
    assert answered.text.startswith("sum(weight)\n3500\n")
    assert (answered.table.rows, answered.sources) == (((3500,),), (str(docs / "loads.tsv"),))


@pytest.mark.parametrize(
    ("cells", "total", "note"),
    [
        (("50.00 Cr", "20.00 Dr", "1,000.00Cr"), "1030", "marked DR are counted as negative"),
        (("50.00", "20.00 OD"), "30", "marked OD are counted as negative"),
        (("50.00", "20.00 CR"), "30", "marked CR are counted as negative"),
        (("0.00", "20.00 CR"), "20", ""),
        (("₹500", "₹2 Cr"), "500", "as not numbers: “₹2 Cr”"),
    ],
)
def test_the_side_of_an_account_gives_the_sign(column, cells, total, note):
    result = query(column("Amount", *cells), "SELECT sum(amount) FROM t")
    assert figures(result) == total
    assert note in notes(result)


def test_a_date_that_is_written_once_for_its_rows_can_be_filled_down(csv):
    path = csv("Date|Item|Paid", "2031-05-01|a|1", "|b|5", "2031-05-02|c|20", "|d|40")
    assert "use the column “Date_filled”" in notes(query(path, "SELECT sum(paid) FROM t GROUP BY date"))
    assert figures(query(path, "SELECT sum(paid) FROM t GROUP BY date_filled")) == "6; 60"


def test_a_result_names_the_tables_that_may_be_the_rest_of_its_own(tmp_path):
    table = "<table><tr><th>Item<th>Paid<tr><td>a<td>1<tr><td>b<td>5</table>"
    path = tmp_path / "a.html"
    path.write_text(f"{table}<p>Later:</p>{table}")
    first, second = catalog.datasets(str(path), "t")
    result = query(path, f"SELECT sum(paid) FROM {first.name}")
    assert f"other parts of it are not included: {second.name}." in notes(result)
