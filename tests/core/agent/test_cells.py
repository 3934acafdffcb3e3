import pytest

from deskhand.agent.cells.prose import tables_in_prose
from deskhand.agent.cells.question import read_question
from deskhand.agent.cells.readings import reading_of
from deskhand.agent.cells.tables import tables_of
from deskhand.agent.cells.wording import worded
from deskhand.common.passage_tables import tables_in
from deskhand.documents import parsing
from deskhand.protocol.library import Hit

BAKERY = """Results of the bakery (in thousands):

| Year ended June 30, 2024 | Year ended June 30, 2023 | Year ended June 30, 2022 | % Change
Sales:
Bread | $1,500.5 | $1,200.0 | $900.0 | 25%
Cakes | 499.5 | 800.0 | — | (38)%
| $2,000.0 | $2,000.0 | $900.0
Costs:
Bread | 700 | 650 | 600
Cost of delivery | 30 | 20 | 10
Other:
Net profit (loss) | 150 | (50) | 0
Profit margin | 7.5% | 5.0% | 4.0%
Average wage | 31 | 30 | 28"""
RENTS = """Flat | Tenant | Monthly rent | Deposit
Flat 1 | Okafor | €950 | €1,900
Flat 2 | Lindqvist | €1,200 | €2,400
Flat 3 | Moreau | €875 | $1,750
Total | | €3,025"""
VISITORS = """Year | Visitors | Tickets sold
2021 | 12,000 | 9,000
2022 | 15,000 | 11,500
2023 | 13,500 | 12,100"""
PLANS = "Product | Price | Seats\nPlan A | $10 | 2\nPlan B | $25.50 | 30"
CHINESE = """单位：万元
项目 | 2023年 | 2022年
营业收入 | 8,400 | 7,000
营业成本 | 5,100 | 4,600
营业外收入 | 30 | 45
利润总额 | 2,100 | 1,500"""
PROSE = """Advertising costs were $5.1 million, $4.2 million and $3 million in 2024, 2023 and 2022, respectively.
The rent was €950 in 2023 and €1,000 in 2024. Wages rose by $300 in 2024 and $200 in 2023.
The fee was $20 in 2023 and the deposit $90 in 2024.
2023年研发费用为840万元，2022年为700万元。"""


def answer(question, *texts):
    """Each text is a file of one passage."""
    hits = [Hit(f"/files/{name}.md", None, text, 1) for name, text in zip(("north", "south"), texts, strict=False)]
    asked = read_question(question, [])
    tables = [table for hit in hits for table in tables_of([hit])]
    reading = asked and reading_of(asked, tables, tables_in_prose(hits))
    result = reading and worded(reading, question)
    return result and result.sentence


@pytest.mark.parametrize(
    ("table", "question", "expected"),
    [
        (BAKERY, "What were the sales of cakes in 2023?", "Cakes, Year ended June 30, 2023: 800.0 (in thousands)."),
        (BAKERY, "What were bread costs in FY23?", "Costs › Bread, Year ended June 30, 2023: 650"),
        (BAKERY, "What were total sales in 2022?", "Sales › Total, Year ended June 30, 2022: $900.0"),
        (BAKERY, "What was the average wage in 2023?", "Average wage, Year ended June 30, 2023: 30"),
        (BAKERY, "How did bread sales change from 2023 to 2024?", "is +$300.5 (in thousands): 1,500.5 (Year"),
        (BAKERY, "What was the change in cakes in 2024 from 2023?", "is −300.5"),
        (BAKERY, "By what percentage did bread sales grow in 2023?", "is +33.33%"),
        (BAKERY, "What is the percentage change in net profit between 2023 and 2024?", "is +400%"),
        (BAKERY, "What was the change in profit margin from 2022 to 2023?", "is +1.0 percentage points"),
        (BAKERY, "What was the average cost of delivery from 2022 to 2024?", "is 20 (in thousands): (10 ("),
        (BAKERY, "What was the average of bread costs in 2022 and 2024?", "is 650 (in thousands): (600 ("),
        (BAKERY, "What percentage of total sales were cakes in 2023?", "is 40%"),
        (RENTS, "What is Lindqvist's monthly rent?", "Flat 2, Monthly rent: €1,200."),
        (RENTS, "How much more is the deposit of flat 2 than of flat 1?", "is €500: 2,400 (Flat 2) − 1,900 (Flat 1)."),
        (RENTS, "What is the combined monthly rent of Flat 1 and Flat 3?", "is €1,825"),
        (RENTS, "Which flat has the highest monthly rent?", "is that of Flat 2, €1,200"),
        (RENTS, "What is the ratio of deposit to monthly rent for flat 1?", "is 2: 1,900 (Deposit) ÷ 950"),
        (VISITORS, "How many visitors were there in 2022?", "2022, Visitors: 15,000."),
        (VISITORS, "What was the growth rate of visitors in 2023?", "is −10%"),
        (VISITORS, "In which year were the fewest tickets sold?", "is that of 2021, 9,000"),
        (VISITORS, "What is the total of visitors between 2021 and 2023?", "is 40,500"),
        (PLANS, "How much more is the price of Plan B than of Plan A?", "is $15.50: 25.50 (Plan B) − 10 (Plan A)."),
        (CHINESE, "2023年的营业收入是多少？", "营业收入, 2023年：8,400（单位：万元）。"),
        (CHINESE, "2023年营业收入比2022年增长了多少？", "变化为 +1,400（单位：万元）"),
        (CHINESE, "2023年利润总额的同比增长率是多少？", "变化率为 +40%"),
        (CHINESE, "2023年营业成本占营业收入的比例是多少？", "占比为 60.71%"),
        (CHINESE, "2022年和2023年营业成本的平均值是多少？", "平均值为 4,850"),
        (PROSE, "What was the change in advertising costs from 2023 to 2024?", "is +$0.9 (in millions): 5.1 (2024)"),
        (PROSE, "By what percentage did the rent increase in 2024?", "is +5.26%"),
        (PROSE, "2023年研发费用的增长率是多少？", "研发费用的变化率为 +20%"),
        ("Town | Area\nAsh [2] | 40[3]", "What is the area of Ash?", "Ash, Area: 40."),
        ("In millions\n\n| 2024\nProfit per share | 1.25", "What was the profit per share in 2024?", "2024: 1.25."),
        ("Artikel | 2023 | 2024\nMehl | 1.200,50 | 1.300", "What was the change in Mehl?", "is +99.50"),
    ],
)
def test_a_question_that_names_its_cells_is_answered_from_them(table, question, expected):
    assert expected in answer(question, table)


@pytest.mark.parametrize(
    ("table", "question"),
    [
        (BAKERY, "Why did sales of cakes fall in 2024?"),
        (BAKERY, "What does the table show?"),
        (BAKERY, "What was bread in 2023?"),  # in two sections
        (BAKERY, "What were the sales of cakes?"),
        (BAKERY, "What were the sales of cakes in 2021?"),
        (BAKERY, "What were the sales of cakes in March 2023?"),
        (BAKERY, "What were the sales of cakes in 2022?"),  # no figure
        (BAKERY, "What were the sales of wedding cakes in 2023?"),
        (BAKERY, "What was delivery in 2023?"),
        (BAKERY, "What were total sales without cakes in 2023?"),
        (BAKERY, "What was the percentage change in net profit from 2022 to 2023?"),  # from zero
        (BAKERY, "What was the average change in bread sales from 2022 to 2024?"),
        (BAKERY, "What is the ratio of cakes and net profit to total sales in 2023?"),
        (RENTS, "What is the sum of the deposits of flat 1 and flat 3?"),  # in two currencies
        (RENTS, "Who is the tenant of flat 2?"),
        (RENTS, "What is the annual rent of flat 2?"),
        (RENTS, "What is the monthly rent of flat 4?"),
        (PLANS, "What is the price of a plan?"),
        (PLANS, "What is the largest for Plan B?"),
        (CHINESE, "2023年的净利润是多少？"),
        (CHINESE, "为什么2023年营业收入增长了？"),
        (PROSE, "What was the change in wages from 2023 to 2024?"),
        (PROSE, "What was the change in the fee from 2023 to 2024?"),
        ("Item | 2024 budget | 2024 actual spending\nTravel | 10 | 12", "How much was travel in 2024?"),
        ("Item | Amount\nRent | 950\nFood | 80\nRent | 950", "What is the total rent?"),
    ],
)
def test_any_other_question_is_left_to_the_model(table, question):
    assert answer(question, table) is None


def test_of_two_files_with_the_same_table_the_question_must_name_one():
    south = VISITORS.replace("15,000", "700")
    assert answer("How many visitors were there in 2022?", VISITORS, south) is None
    assert answer("How many visitors were there in the south in 2022?", VISITORS, south) == "2022, Visitors: 700."


def test_a_table_that_follows_another_directly_has_its_own_header():
    first, second = tables_in("Item | Rate | Weight\nFlour | 2 | 3\nItem | FY 2023 | FY 2024\nSalt | 2000 | 1950")
    assert (len(first.rows), second.rows[0].columns) == (1, ("Item", "FY 2023", "FY 2024"))


@pytest.mark.parametrize(
    ("top", "columns"),
    [
        (
            "| | Shop | | Web | |\n|-|-|-|-|-|\n| | June | | June | |\n| | 2024 | 2023 | 2024 | 2023 |",
            ("", "Shop June 2024", "Shop June 2023", "Web June 2024", "Web June 2023"),
        ),
        ("| Item | A | B | C | D |\n|-|-|-|-|-|\n| Water | free | free | ask | ask |", ("Item", "A", "B", "C", "D")),
    ],
)
def test_a_markdown_header_goes_on_below_its_first_row_only_with_names(tmp_path, top, columns):
    path = tmp_path / "shop.md"
    path.write_text(f"{top}\n| Bread | 15 | 12 | 7 | 5 |\n| Cakes | 9 | 8 | 3 | 1 |\n", "utf-8")
    (table,) = parsing.read_tables(path)
    assert table.columns == columns


async def test_a_small_model_is_spared_the_arithmetic_over_a_table_of_several_passages(app, model, docs):
    model.listing = [{"id": "scripted", "supported_parameters": ["temperature"]}]  # it has no tools
    rows = "".join(f"| Part number {number} | {number + 100} | {number * 3} |\n" for number in range(80))
    (docs / "parts.md").write_text(f"| Part | Price | Stock |\n|-|-|-|\n{rows}", "utf-8")
    await app.index(docs)
    turn = await app.ask("In parts.md: what is the difference in price between part 79 and part 2?")
    assert turn.answer.startswith("The difference for Price is 77: 179 (Part number 79) − 102 (Part number 2).")
    (statement,) = turn.final.statements
    assert (statement.support, statement.calculation.expression) == ("computed", "179 − 102")
    cited = {passage.number: passage.hit.text for passage in turn.citations}
    assert len(cited) == 2
    for operand in statement.calculation.operands:
        assert operand.quote.text in cited[operand.quote.passage]
        assert operand.quote.text.split(" | ")[operand.quote.cell] == operand.value


def test_the_owners_name_does_not_pick_a_row_that_begins_with_it():
    table = "Part | 2024\nNorth Foods sales | 70\nOther sales | 30"
    assert answer("What were North's sales in 2024?", table) is None
    assert "70" in str(answer("What were North Foods sales in 2024?", table))
