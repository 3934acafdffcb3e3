"""Whether questions about made-up tables are answered rightly by Deskhand's own queries, in the whole product.

uv run python -m tests.benchmarks.table_questions MODEL [--half tuning|held-out]

The questions alternate between the halves. The rules may be tuned on the first only.
"""

import argparse
import asyncio
import csv
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import xlsxwriter

from deskhand.engine import Engine
from tests.support.driver import Driver

OPENING = 300  # characters of an answer that count
DECLINED = None  # the expected answer to a question with a condition that the table cannot meet

_random = random.Random(7)
pick = _random.choice


def day(years):
    return f"{pick(years)}-{_random.randint(1, 12):02}-{_random.randint(1, 28):02}"


VENDORS = ["Acme Ltd", "O'Neill & Sons", "Blue Cab", "Corner Cafe", *(f"Trader {n:04}" for n in range(2000))]
EXPENSES = [
    {
        "Date": day([2024, 2025]),
        "Vendor": pick(VENDORS[:4]) if number % 3 == 0 else pick(VENDORS),
        "Category": pick(["Travel", "Meals", "Office Supplies", "Software"]),
        "Reimbursed": pick(["Yes", "No"]),
        "Cost (EUR)": _random.randint(300, 90000) / 100,
    }
    for number in range(3000)
]
STAFF = [
    {
        "Name": f"{first} {last}",
        "Department": pick(["IT", "Finance", "Marketing", "Legal"]),
        "City": pick(["Leeds", "New York", "Oslo"]),
        "Age": _random.randint(21, 64),
        "Salary": _random.randint(30000, 120000),
        "Hire Date": day(range(2015, 2025)),
    }
    for first in "Ada Ben Cleo Dev Elin Femi Gus Hana Ivo Jun".split()
    for last in "Okafor Lund Reyes Tanaka Walsh Novak".split()
]
STOCK = [
    {"Product": product, "Warehouse": warehouse, "Quantity": _random.randint(1, 400)}
    for product in ["Laptop", "Monitor", "Keyboard", "Dock"]
    for warehouse in ["Harbour", "Airport", "Depot"]
]
LEDGER = [
    {
        "日期": day([2025]),
        "供应商": pick(["恒达物流有限公司", "青禾文具", "远山科技", "东湖酒店"]),
        "类别": pick(["差旅费", "办公费", "运输费"]),
        "经办人": pick(["王芳", "李强", "赵敏"]),
        "金额（元）": _random.randint(5000, 3000000) / 100,
    }
    for _ in range(400)
]


def where(rows, **values):
    return [row for row in rows if all(row[column] == value for column, value in values.items())]


def dated(rows, first, last=None):
    """From the first day or month to the last."""
    column = next(name for name in rows[0] if "Date" in name or name == "日期")
    return [row for row in rows if first <= row[column] <= f"{last or first}~"]


def values(rows, column):
    return [row[column] for row in rows]


def cost(rows):
    return values(rows, "Cost (EUR)")


def yuan(rows):
    return values(rows, "金额（元）")


def leader(rows, column, figures=None):
    totals = Counter()
    for row, figure in zip(rows, figures or [1] * len(rows), strict=True):
        totals[row[column]] += figure
    return totals.most_common(1)[0][0]


mean = statistics.fmean
QUESTIONS = [
    ("How much did we spend on travel?", sum(cost(where(EXPENSES, Category="Travel")))),
    ("What's the total cost of office supplies?", sum(cost(where(EXPENSES, Category="Office Supplies")))),
    ("How many expenses were there in March 2025?", len(dated(EXPENSES, "2025-03"))),
    ("Total spending in the second quarter of 2024?", sum(cost(dated(EXPENSES, "2024-04", "2024-06")))),
    ("How much have we paid Acme?", sum(cost(where(EXPENSES, Vendor="Acme Ltd")))),
    ("How many payments went to O'Neill & Sons?", len(where(EXPENSES, Vendor="O'Neill & Sons"))),
    ("Which category cost us the most?", leader(EXPENSES, "Category", cost(EXPENSES))),
    ("Which vendor appears most often in the expenses?", leader(EXPENSES, "Vendor")),
    ("How many expenses are over 850 euros?", sum(one > 850 for one in cost(EXPENSES))),
    ("What is the average cost of a meal?", mean(cost(where(EXPENSES, Category="Meals")))),
    ("How many expenses have not been reimbursed?", len(where(EXPENSES, Reimbursed="No"))),
    ("Add up all expenses except software.", sum(cost(EXPENSES)) - sum(cost(where(EXPENSES, Category="Software")))),
    ("How many different vendors are there?", len(set(values(EXPENSES, "Vendor")))),
    ("What was the biggest travel expense in 2024?", max(cost(dated(where(EXPENSES, Category="Travel"), "2024")))),
    ("What did we spend between June and August 2025?", sum(cost(dated(EXPENSES, "2025-06", "2025-08")))),
    ("How many expenses were filed since 1 November 2025?", len(dated(EXPENSES, "2025-11", "2025-12"))),
    ("What is the total cost for vendor Zed?", DECLINED),
    ("How many disputed expenses are there?", DECLINED),
    ("How many people work in IT?", len(where(STAFF, Department="IT"))),
    ("What is the average salary in Finance?", mean(values(where(STAFF, Department="Finance"), "Salary"))),
    ("Who has the highest salary?", leader(STAFF, "Name", values(STAFF, "Salary"))),
    ("How many employees are older than 50?", sum(age > 50 for age in values(STAFF, "Age"))),
    ("How many staff were hired before 2020?", len(dated(STAFF, "2015", "2019"))),
    ("How many employees earn at least 90k?", sum(one >= 90000 for one in values(STAFF, "Salary"))),
    ("What is the total payroll in New York?", sum(values(where(STAFF, City="New York"), "Salary"))),
    ("What is the lowest salary in the Oslo office?", min(values(where(STAFF, City="Oslo"), "Salary"))),
    ("How many laptops do we have in stock?", sum(values(where(STOCK, Product="Laptop"), "Quantity"))),
    ("Which warehouse holds the most units?", leader(STOCK, "Warehouse", values(STOCK, "Quantity"))),
    ("差旅费一共多少钱？", sum(yuan(where(LEDGER, 类别="差旅费")))),
    ("王芳经手的金额合计是多少？", sum(yuan(where(LEDGER, 经办人="王芳")))),
    ("3月份有多少笔支出？", len(dated(LEDGER, "2025-03"))),
    ("2025年第三季度的总金额是多少？", sum(yuan(dated(LEDGER, "2025-07", "2025-09")))),
    ("哪个供应商的金额最高？", leader(LEDGER, "供应商", yuan(LEDGER))),
    ("哪位经办人的记录最多？", leader(LEDGER, "经办人")),
    ("金额超过2万元的有几笔？", sum(one > 20000 for one in yuan(LEDGER))),
    ("办公费平均每笔多少元？", mean(yuan(where(LEDGER, 类别="办公费")))),
    ("我们付给恒达物流多少钱？", sum(yuan(where(LEDGER, 供应商="恒达物流有限公司")))),
    ("台账里一共有多少家供应商？", len(set(values(LEDGER, "供应商")))),
    ("除了运输费以外，总共花了多少？", sum(yuan(LEDGER)) - sum(yuan(where(LEDGER, 类别="运输费")))),
    ("上半年最大的一笔支出是多少？", max(yuan(dated(LEDGER, "2025-01", "2025-06")))),
    ("4月到6月李强报销了多少钱？", sum(yuan(dated(where(LEDGER, 经办人="李强"), "2025-04", "2025-06")))),
    ("青禾文具的办公费有多少笔？", len(where(LEDGER, 供应商="青禾文具", 类别="办公费"))),
    ("经办人孙磊的总金额是多少？", DECLINED),
    ("已作废的记录有多少条？", DECLINED),
]
HALVES = {"tuning": QUESTIONS[0::2], "held-out": QUESTIONS[1::2]}


def write_tables(folder):
    for name, rows in (("expenses.csv", EXPENSES), ("台账.csv", LEDGER)):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    with xlsxwriter.Workbook(folder / "company.xlsx") as book:
        for name, rows in (("Staff", STAFF), ("Stock", STOCK)):
            sheet = book.add_worksheet(name)
            for number, cells in enumerate([rows[0], *(row.values() for row in rows)]):
                sheet.write_row(number, 0, list(cells))


def begins_with(answer, expected):
    if isinstance(expected, str):
        return answer.startswith(expected)
    figure = re.match(r"[\d,]+(?:\.\d+)?", answer)
    return bool(figure) and abs(float(figure[0].replace(",", "")) - expected) < 0.006


def verdict(final, expected):
    if final is None:
        return "no answer"
    if expected is DECLINED and final.found is False:
        return "right"
    if expected is not DECLINED and final.citations and begins_with(final.text, expected):
        return "right"
    is_marked = final.found is False or any(one.support == "missing" for one in final.statements)
    return "wrong, marked" if is_marked else "wrong, unmarked"


async def measure(model, questions):
    verdicts = Counter()
    seconds = []
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        write_tables(Path(folder))
        async with Engine(Path(home)) as engine:
            app = Driver(engine)
            await app.index(Path(folder))
            for question, expected in questions:
                began = time.perf_counter()
                turn = await app.ask(question, model=model)
                seconds.append(time.perf_counter() - began)
                outcome = verdict(turn.final, expected)
                verdicts[outcome] += 1
                print(f"{outcome}: {question} ({expected}) {turn.answer[:OPENING]!r}", flush=True)
    print(dict(verdicts), f"median {statistics.median(seconds):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    options = parser.parse_args()
    asyncio.run(measure(options.model, HALVES[options.half]))
