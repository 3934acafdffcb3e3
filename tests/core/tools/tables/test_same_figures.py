"""A known table gives the same figures, however it is written. Each seed picks a table and a way to write it."""

import csv
import datetime
import html
import random
from decimal import Decimal
from typing import NamedTuple

import pymupdf
import pytest
import xlsxwriter

from tests.support import files
from tests.support.tables import query

HEADER = ["Date", "Area", "Item", "Qty", "Amount"]
SQL = "SELECT area, count(*), sum(qty), sum(amount), min(date), max(date) FROM t GROUP BY area ORDER BY area"
FULL_WIDTH = str.maketrans("0123456789.,", "０１２３４５６７８９．，")

LATIN_NUMBERS = (
    lambda size: f"{size:.2f}",
    lambda size: f"{size.normalize():f}",
    lambda size: f"{size:,.2f}",
    lambda size: f"${size:,.2f}",
    lambda size: f"{size:,.2f} GBP",
    lambda size: f"{size:,.2f}".replace(",", "'"),
    lambda size: f"{size:.2f}".replace(".", ","),
    lambda size: f"{size:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda size: f"{size:,.2f} EUR".translate(str.maketrans(",.", "\xa0,")),
)
CHINESE_NUMBERS = (lambda size: f"{size:,.2f}元".translate(FULL_WIDTH), lambda size: f"{size / 10_000:.6f}万")
NEGATIVES = ("-{}", "({})", "{}-")
LATIN_DATES = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%y", "%B %d, %Y", "%Y%m%d")


class Sale(NamedTuple):
    date: datetime.date
    area: str
    item: str
    quantity: int
    amount: Decimal


def known_sales(rng):
    sales = []
    for area in ("East", "North", "West"):
        for _ in range(rng.randint(2, 5)):
            date = datetime.date(2025, rng.randint(1, 12), rng.randint(1, 28))
            amount = Decimal(rng.randint(-90_000, 900_000)) / 100
            sales.append(Sale(date, area, rng.choice(["Rope", "Lamp oil", "Pegs"]), rng.randint(1, 9), amount))
    sales[0] = sales[0]._replace(date=datetime.date(2025, 3, 21))  # so that the order of day and month shows
    return sales


def by_area(sales):
    return {area: [sale for sale in sales if sale.area == area] for area in sorted({sale.area for sale in sales})}


def expected_rows(sales):
    rows = []
    for area, own in by_area(sales).items():
        dates = sorted(sale.date.isoformat() for sale in own)
        quantity, amount = sums(own)
        rows.append((area, len(own), quantity, float(amount), dates[0], dates[-1]))
    return tuple(rows)


def sums(sales):
    return [sum(sale.quantity for sale in sales), sum(sale.amount for sale in sales)]


def with_totals(sales, rng):
    subtotal_label = rng.choice([None, "{} Total", "Subtotal", "{}", ""])
    rows = []
    for area, own in by_area(sales).items():
        rows += map(list, own)
        if subtotal_label is not None:
            rows.append(["", subtotal_label.format(area), "", *sums(own)])
    total_label = rng.choice([None, "Total", "Grand total", "All areas", ""])
    if total_label is not None:
        rows.append([total_label, "", "", *sums(sales)])
    return rows


def as_texts(rows, rng, chinese=False):
    number = rng.choice(CHINESE_NUMBERS if chinese else LATIN_NUMBERS)
    negative = rng.choice(NEGATIVES)
    date_format = rng.choice(LATIN_DATES)

    def text(cell):
        if isinstance(cell, Decimal):
            return negative.format(number(-cell)) if cell < 0 else number(cell)
        if isinstance(cell, datetime.date):
            return f"{cell.year}年{cell.month}月{cell.day}日" if chinese else cell.strftime(date_format)
        return str(cell)

    return [HEADER, *([text(cell) for cell in row] for row in rows)]


def title_rows(rng):
    return rng.choice([[], [["Sales report"]], [["Sales report"], ["All areas, 2025"], []]])


def write_csv(path, rows, rng):
    chinese = rng.random() < 0.25
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "gb18030" if chinese else "cp1252"])
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(
            file,
            delimiter=rng.choice(",;\t|"),
            quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            lineterminator=rng.choice(["\n", "\r\n"]),
        )
        writer.writerows([*title_rows(rng), *as_texts(rows, rng, chinese)])


def write_xlsx(path, rows, rng):
    cells = rng.choice([[HEADER, *rows], as_texts(rows, rng)])
    with xlsxwriter.Workbook(path, {"default_date_format": rng.choice(["d/m/yy", "mmm d, yyyy"])}) as book:
        sheet = book.add_worksheet()
        left = rng.randint(0, 2)
        money = book.add_format({"num_format": rng.choice(["General", "#,##0", '"$"#,##0.00;("$"#,##0.00)'])})
        sheet.set_column(left + 4, left + 4, 12, money)
        for number, row in enumerate([*title_rows(rng), *cells]):
            sheet.write_row(number, left, row)


def write_html(path, rows, rng):
    header, *body = as_texts(rows, rng, chinese=rng.random() < 0.25)
    lines = []
    for row, tag in [(header, rng.choice(["th", "td"])), *((row, "td") for row in body)]:
        lines.append("<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) + "</tr>")
    path.write_text(f'<meta charset="utf-8"><h1>Sales report</h1><table>{"".join(lines)}</table>', "utf-8")


def write_docx(path, rows, rng):
    files.docx(path, "Sales report", "The year went well.", as_texts(rows, rng, chinese=rng.random() < 0.25))


def write_pdf(path, rows, rng):
    edges = [50, 170, 270, 360, 420, 540]
    is_ruled = rng.random() < 0.5
    with pymupdf.open() as document:
        page = document.new_page()
        for line, row in enumerate(as_texts(rows, rng)):
            top = 100 + 18 * line
            for index, cell in enumerate(row):
                left, right = edges[index : index + 2]
                start = right - 4 - pymupdf.get_text_length(cell, fontsize=10) if index > 2 else left + 4
                page.insert_text((start, top + 13), cell, fontsize=10)
                if is_ruled:
                    page.draw_rect((left, top, right, top + 18), width=0.5)
        document.save(path)


WRITERS = {"csv": write_csv, "xlsx": write_xlsx, "html": write_html, "docx": write_docx, "pdf": write_pdf}
SEEDS = {"csv": 100, "xlsx": 25, "html": 15, "docx": 10, "pdf": 6}


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_table_gives_the_same_figures_however_it_is_written(tmp_path, suffix):
    for seed in range(SEEDS[suffix]):
        rng = random.Random(f"{suffix} {seed}")
        sales = known_sales(rng)
        path = tmp_path / f"{seed}.{suffix}"
        WRITERS[suffix](path, with_totals(sales, rng), rng)
        result = query(path, SQL)
        assert result.rows == expected_rows(sales), (path, result.questions, result.notes)
