import pytest
import xlsxwriter

from deskhand.protocol.base import DeskhandError
from deskhand.tools.tables.dates import read_date
from deskhand.tools.tables.figures import read_figure
from tests.support.tables import figures, notes, query

FIGURES = {
    "(1,234.50)": (-1234.5, ""),
    "$ (12)": (-12, "$"),
    "($12)": (-12, "$"),
    "(3.5)%": (-3.5, "%"),
    "1.234,50-": (-1234.5, ""),
    "−7": (-7, ""),
    "-€5": (-5, "EUR"),
    "1 234,5 €": (1234.5, "EUR"),
    "CHF 1'234.50": (1234.5, "CHF"),
    "12,34,567": (1234567, ""),
    "１２．５万元": (125000, "CNY"),
    "1.1亿": (110000000, ""),
    "$2.5m": (2500000, "$"),
    "$3 million": (3000000, "$"),
    "5 m": (5, "m"),
    "$85²": (85, "$"),
    "40*": (40, ""),
    "40 (a)": (40, ""),
    "[struck out: 30] 45": (45, ""),
    "2×10⁶": (2000000, ""),
    "1.5E+3": (1500, ""),
    ".2": (0.2, ""),
}


@pytest.mark.parametrize("text", FIGURES)
def test_a_figure_is_read_as_people_write_it(text):
    figure = read_figure(text)
    assert (figure.with_point or figure.with_comma, figure.unit) == FIGURES[text]


@pytest.mark.parametrize("text", ["4 or so", "3-5", "<5", "(5", "--5", "1.2.3", "12B", "1234567890123456", "5 7"])
def test_what_is_no_figure_is_not_guessed_at(text):
    assert read_figure(text) is None


@pytest.mark.parametrize(
    "text",
    "2031-03-25|2031/3/25|25.03.2031|25/3/31|3/25/2031|25-Mar-31|March 25th, 2031|Tue, 25 Mar 2031|2031年3月25日"
    "|25. März 2031|2031-03-25T00:00:00Z|3/25/2031 12:00 AM".split("|"),
)
def test_a_date_is_read_in_any_spelling(text):
    day = read_date(text, last_year=2060)
    assert (day.day_first or day.month_first) == "2031-03-25"


def test_a_typed_cell_is_never_parsed(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Dose", "Size"], [1.625, "2,5"], [3.125, "4,5"]]):
            sheet.write_row(number, 0, row)
    assert figures(query(path, "SELECT sum(dose), sum(size) FROM t")) == "4.75 7"


@pytest.mark.parametrize(
    ("header", "cells", "total"),
    [
        ("Amount", ["2.5M", "3k", "700"], "2503700"),
        ("Budget", ["2.5m", "1m"], "3500000"),
        ("Followers", ["1.5M", "20K"], "1520000"),
        ("Grant", ["$400", "2m"], "2000400"),
        ("Total length", ["2.5M", "3M"], "5.5"),
        ("Cable", ["2.5m", "3 m"], "5.5"),
    ],
)
def test_k_and_m_are_powers_of_ten_except_in_lengths(column, header, cells, total):
    result = query(column(header, *cells), f'SELECT sum("{header}") FROM t')
    assert figures(result) == total
    assert ("is in m" if total == "5.5" else "thousands, millions") in notes(result)


def test_notation_is_decided_for_each_column(csv):
    path = csv("Amount,Size", '"3,150","1,7"', '"4,200",', "800,")
    result = query(path, "SELECT sum(amount), sum(size) FROM t")
    assert figures(result) == "8150 1.7"
    assert "“3,150” was taken to mean 3150" in notes(result)
    assert figures(query(csv("Name;Amount", "a;2.400", "b;6.100", "c;720"), "SELECT sum(amount) FROM t")) == "9220"


def test_it_asks_only_where_two_readings_give_different_figures(column):
    path = column("Weight", "1.125", "2.375")
    asked = query(path, "SELECT sum(weight) FROM t")
    (question,) = asked.questions
    assert (asked.rows, str(question.text)) == ((), "In “Weight”, does “1.125” mean 1.125 or 1125?")
    sums = [figures(query(path, "SELECT sum(weight) FROM t", option.id)) for option in question.options]
    assert sums == ["3.5", "3500"]
    assert figures(query(path, "SELECT name FROM t ORDER BY weight DESC LIMIT 1")) == "bx"


def test_it_asks_whether_the_day_or_the_month_comes_first(column):
    path = column("Due", "01/02/2026", "03/04/2026")
    assert query(path, "SELECT max(due) FROM t").questions
    assert figures(query(path, "SELECT max(due) FROM t", "t.due:month_first")) == "2026-03-04"
    assert figures(query(path, "SELECT count(*) FROM t WHERE due >= '2026-01-01'")) == "2"


def test_short_years_and_serial_dates(column):
    born = query(column("Date of birth", "27/04/68", "14/01/45", "20/06/04"), 'SELECT "Date of birth" FROM t')
    assert (figures(born), "two digits" in notes(born)) == ("1968-04-27; 1945-01-14; 2004-06-20", True)
    assert figures(query(column("Date", "46023", "2026-01-05"), "SELECT date FROM t")) == "2026-01-01; 2026-01-05"
    assert figures(query(column("Sales to date", "46023", "46024"), 'SELECT max("Sales to date") FROM t')) == "46024"


def test_codes_keep_their_zeros_and_numbers_do_not(column):
    assert figures(query(column("Seats", "08", "300", "40", "5"), "SELECT max(seats) FROM t")) == "300"
    assert figures(query(column("Agent", "007", "012", "100"), "SELECT min(agent) FROM t")) == "007"
    assert figures(query(column("Zip", "02134", "94110"), "SELECT min(zip) FROM t")) == "02134"


def test_a_label_that_is_typed_in_several_ways_is_one(column):
    path = column("Town", "Évry", "Évry", "évry.", "Éｖｒｙ", "Metz")
    result = query(path, "SELECT town, count(*) FROM t GROUP BY 1")
    assert (figures(result), "“évry.” is “Évry”" in notes(result)) == ("Metz 1; Évry 4", True)
    assert figures(query(path, "SELECT count(*) FROM t WHERE town = 'ÉVRY.'")) == "4"


def test_cells_that_are_not_numbers_are_left_out_and_named(column):
    path = column("Fee", "10", "TBD", "20", "#REF!", "4 or so")
    result = query(path, "SELECT avg(fee), max(fee), count(fee) FROM t")
    assert figures(result) == "15 20 2"
    assert "“TBD”, “#REF!”, “4 or so”" in notes(result)
    assert notes(query(path, "SELECT count(name) FROM t")) == ""
    assert figures(query(path, "SELECT name FROM t WHERE fee_text LIKE '%or so'")) == "ex"


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(cost) FROM t",
        "SELECT max(cost * 2) FROM t",
        "SELECT sum(cost) OVER () FROM t",
        "SELECT sum(cost), cost_unit FROM t",
        "SELECT avg(c) FROM (SELECT cost AS c FROM t)",
        "WITH each AS (SELECT cost_unit, sum(cost) AS c FROM t GROUP BY 1) SELECT sum(c) FROM each",
    ],
)
def test_mixed_currencies_give_no_plain_sum(column, sql):
    with pytest.raises(DeskhandError, match=r"mixes currencies or units \(EUR, USD\)"):
        query(column("Cost", "$5", "€6", "7 USD"), sql)


def test_mixed_currencies_can_be_summed_by_currency(column, csv):
    path = column("Cost", "$5", "€6", "7 USD")
    assert figures(query(path, "SELECT cost_unit, sum(cost) FROM t GROUP BY 1")) == "EUR 6; USD 12"
    assert figures(query(path, "SELECT sum(cost) FROM t WHERE name != 'bx'")) == "12"
    assert figures(query(path, "SELECT sum(CASE cost_unit WHEN 'EUR' THEN cost ELSE 0 END) FROM t")) == "6"
    assert figures(query(path, "SELECT sum(cost * iif(cost_unit = 'EUR', 1.5, 1)) FROM t")) == "21"
    beside = csv("Price|Currency|Qty", "5|USD|1", "8|GBP|2")
    assert figures(query(beside, "SELECT sum(qty) FROM t")) == "3"
    with pytest.raises(DeskhandError, match="Group by the column “Currency”"):
        query(beside, "SELECT sum(price) FROM t")
