import random

import pytest
import xlsxwriter

from tests.support.tables import figures, notes, query

SUM = "SELECT sum(amount) FROM t"
WITH_TOTALS = {
    "labelled": ("Item|Amount", "a|10", "b|20", "Total takings|30", "30"),
    "chinese": ("Item|Amount", "甲|10", "乙|20", "合计金额|30", "30"),
    "no label": ("Item|Amount", "a|1", "b|2", "|3", "3"),
    "any label": ("Item|Amount", "a|10.25", "b|20.5", "c|7.12", "Everything|37.87", "37.87"),
    "above": ("Item|Amount", "Total|35", "a|10", "b|20", "c|5", "35"),
    "rounded": ("Item|Amount", "a|33.3", "b|33.3", "c|33.3", "Total|100", "99.9"),
    "average": ("Item|Amount", "a|10", "b|30", "Total|40", "Average|20", "40"),
    "nested": (
        *("Area|Item|Amount", "East|a|10", "East|b|20", "East Total||30", "West|c|5", "West Total||5"),
        *("Grand Total||35", "35"),
    ),
    "first group of one": (
        *("Area|Item|Amount", "East|a|10", "East|Total|10", "West|b|5", "West|c|6", "West|Total|11", "21"),
    ),
    "subtotals above": (
        *("Area|Item|Amount", "East||30", "East|a|10", "East|b|20", "West||11", "West|c|5", "West|d|6"),
        *("||41", "41"),
    ),
    "under headings": (
        *("Item|Amount", "Current:|", "Cash|120", "Stock|45", "Total current|165", "Land|300", "Total assets|465"),
        "465",
    ),
    "pivot": ("Item|Amount", "North|9", "a|4", "b|5", "South|8", "a|8", "Grand Total|17", "17"),
    "pivot of three levels": (
        *("Item|Amount", "2031|9", "May|4", "a|4", "June|5", "a|2", "b|3", "2032|8", "May|8", "b|8", "总计|17", "17"),
    ),
    "unmarked subtotals below": ("Item|Amount", "a|4", "b|5", "North|9", "a|2", "b|6", "South|8", "Total|17", "17"),
    "a profit": (
        *("Harbour Cafe", "Profit and Loss", "", "|Amount", "Income|", "Tea|70", "Cake|20", "Total income|90"),
        *("Costs|", "Rent|-35", "Gas|-15", "Total costs|-50", "Net income|40", "40"),
    ),
    "carried over pages": (
        *("Day|Item|Amount", "Mon|a|10.5", "Tue|b|20", "|Carried forward|30.5", "|Brought forward|30.5", "Wed|c|7"),
        *("Thu|d|4", "|过次页|41.5", "|承前页|41.5", "Fri|e|1", "42.5"),
    ),
    "of one row": ("Item|Amount", "a|10", "Total|10", "10"),
    "stale": ("Item|Amount", "a|10", "b|20", "Grand total|45", "30"),
}
WITHOUT_TOTALS = {
    "small numbers": ("Item|Amount", "a|1", "b|2", "c|3", "6"),
    "round numbers": ("Item|Amount", "a|100", "b|200", "c|300", "d|600", "1200"),
    "a company": ("Firm|Amount", "Aral|310", "Total|275", "Esso|190", "775"),
    "a company at the end": ("Firm|Amount", "Aral|310", "Esso|190", "Total|275", "775"),
    "an opening balance": ("Item|Amount", "Brought forward|50", "a|10", "b|25", "85"),
    "a supplier": ("Day|Shop|Amount", "Mon|Aral|40", "Tue|Total|40", "Wed|Total Wine|12", "92"),
    "numbered rows": ("No|Item|Memo|Amount", "1|a|x|7", "2|b|y|9", "3|c||", "4|d|z|5", "21"),
    "a double order": ("Day|Item|Qty|Amount", "Mon|a|1|12.35", "Tue|a|1|12.35", "Wed|a|2|24.7", "49.4"),
}


@pytest.mark.parametrize("case", WITH_TOTALS)
def test_totals_are_left_out_and_named(csv, case):
    *lines, expected = WITH_TOTALS[case]
    result = query(csv(*lines), SUM)
    assert figures(result) == expected
    assert "Left out as totals" in notes(result)


@pytest.mark.parametrize("case", WITHOUT_TOTALS)
def test_data_is_not_taken_for_a_total(csv, case):
    *lines, expected = WITHOUT_TOTALS[case]
    assert figures(query(csv(*lines), SUM)) == expected


def test_it_asks_about_a_row_that_may_be_either(csv):
    path = csv("Firm|Amount", "Aral|310", "Esso|190", "Total|520")
    (question,) = query(path, SUM).questions
    assert [figures(query(path, SUM, option.id)) for option in question.options] == ["1020", "500"]
    assert figures(query(path, "SELECT min(amount) FROM t")) == "190"


def test_a_sum_formula_marks_a_total_unless_it_is_a_running_one(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Item", "Amount", "So far"])
        for number, (amount, so_far) in enumerate([(1, 1), (2, 3), (6, 9)], 1):
            sheet.write_row(number, 0, [f"item {number}", amount])
            sheet.write_formula(number, 2, f"=SUM(B$2:B{number + 1})", None, so_far)
        sheet.write(4, 0, "Spent")
        sheet.write_formula(4, 1, "=SUM(B2:B4)", None, 9)
    assert figures(query(path, "SELECT count(*), sum(amount) FROM t")) == "3 9"


def test_it_asks_about_a_last_row_that_adds_up_but_looks_like_the_others(csv):
    path = csv("Day|Item|Amount", "Mon|a|10.25", "Tue|b|20.5", "Wed|c|7.12", "Week|all|37.87")
    assert figures(query(path, SUM, "t:rows_are_totals")) == "37.87"
    assert query(path, SUM).questions


def test_a_total_is_found_under_either_reading_of_its_column(csv):
    path = csv("Item|Amount", "a|1.125", "b|951", "Total|2.076")
    assert figures(query(path, SUM, "t.amount:decimal_comma")) == "2076"


def test_total_rows_can_be_queried_by_themselves(csv):
    path = csv("Item|Amount", "a|10", "b|20", "Total|30")
    assert figures(query(path, "SELECT * FROM t__totals")) == "Total 30"


@pytest.mark.parametrize("length", [300, 3000])
def test_sums_that_arise_by_chance_in_a_long_table_are_data(csv, length):
    rng = random.Random(length)
    amounts = [rng.choice([10, 20, 30, 50]) for _ in range(length)]
    lines = [f"{rng.choice(['Aral', 'Esso', 'Total'])}|{rng.choice(['van', 'car', ''])}|{n}" for n in amounts]
    path = csv("Shop|Memo|Amount", *lines, f"Total||{sum(amounts)}")
    assert figures(query(path, SUM)) == str(sum(amounts))
