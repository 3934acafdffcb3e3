import random

import pytest

from deskhand.checking.answer import Grounds, check
from deskhand.checking.splitting import spans
from deskhand.checking.tool_results import Query, ToolResults
from deskhand.common import citations
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Passage
from deskhand.protocol.statements import Calculation
from deskhand.protocol.tables import QueryResult

LEASE = """The monthly rent is $950, due on the first day. The deposit is $1,900.
Either party may end the lease with a notice period of three months.
Pets are not allowed in the flat. Subletting is allowed with written consent.
The lease was signed by Adaeze Okafor on 2025-03-04. The building has 22 flats.
The late fee is [struck out: $75] $40."""
ACCOUNTS = """Results (in thousands)
Item | 2024 | 2023
Revenue | 1,200 | 960
Cost of revenue | 700 | 610
Marketing | 130 | 110
Net result | (45) | 18"""
CONTRACT = "合同由王建国于2025年3月4日签署。违约金为120万元。通知期为三个月。乙方不得转租房屋。"
FILES = {
    "lease.txt": LEASE,
    "accounts.md": ACCOUNTS,
    "合同.txt": CONTRACT,
    "acme.txt": "Acme employs 340 people in Leeds.",
    "borealis.txt": "Borealis employs 85 people in Tromsø.",
}
PASSAGES = {n: Passage(n, Hit(name, None, body, 1)) for n, (name, body) in enumerate(FILES.items(), 1)}


def checked(answer, question="", only=None, **more):
    passages = {only: PASSAGES[only]} if only else PASSAGES
    return check(answer, Grounds(passages, question, **more))


@pytest.mark.parametrize(
    ("answer", "support", "quoted"),
    [
        ("The rent is 950 dollars a month.", "quoted", "monthly rent"),
        ("The notice period is 3 months.", "quoted", "three months"),
        ("Ms Okafor signed the lease on 4 March 2025.", "quoted", "Adaeze"),
        ("No pets are allowed.", "quoted", "Pets"),
        ("The late fee is $40.", "quoted", "late fee"),
        ("Revenue was $1.2 million in 2024.", "quoted", "Revenue"),
        ("Revenue was 1,200 thousand in 2024 and 960 thousand in 2023.", "quoted", "Revenue"),
        ("In 2024, revenue rose from 960 to 1,200.", "quoted", "Revenue"),
        ("The net result in 2024 was -45,000.", "quoted", "Net result"),
        ("| Item | 2023 |\n|---|---|\n| Marketing | 110 |", "quoted", "Marketing"),
        ("Revenue grew by 25% from 2023 to 2024.", "computed", "Revenue"),
        ("Revenue increased by $240,000.", "computed", "Revenue"),
        ("Average marketing over 2023 and 2024 was 120.", "computed", "Marketing"),
        ("Marketing was 10.8% of revenue in 2024.", "computed", "Marketing"),
        ("The rent and the deposit total $2,850.", "computed", "rent"),
        ("违约金是1,200,000元。", "quoted", "120万"),
        ("通知期是3个月。", "quoted", "三个月"),
        ("王建国在二〇二五年三月四日签署了合同。", "quoted", "王建国"),
        ("押金是1,900美元。", "quoted", "deposit"),
    ],
)
def test_a_supported_statement_is_cited_with_its_lines(answer, support, quoted):
    result = checked(answer)
    (statement,) = result.statements
    assert statement.support == support, statement.finding
    assert any(quoted in quote.text for quote in statement.quotes)
    assert [marker[0] for marker in citations.markers_of(result.text, statement)] == [f"[{result.citations[0].number}]"]
    assert result.found


@pytest.mark.parametrize(
    "answer",
    [
        "The monthly rent is $990 [1].",
        "The monthly rent is $1,900.",
        "The monthly rent is €950.",
        "The monthly rent is [1].",
        "The notice period is three weeks.",
        "The lease was signed on 5 March 2025.",
        "The lease was signed by Ms Lindqvist.",
        "Pets are allowed in the flat.",
        "Subletting is not allowed with written consent.",
        "The late fee is $75.",
        "Borealis employs 340 people.",
        "Cobalt employs 340 people in Leeds.",
        "Revenue was 960 in 2024.",
        "Revenue was 700 in 2024.",
        "Cost of revenue was 1,200 in 2024.",
        "Revenue was 1,200 in 2024 and 610 in 2023.",
        "Revenue was $1,200 million in 2024.",
        "The net result in 2024 was a profit of 45.",
        "Revenue fell by 25% from 2023 to 2024.",
        "Revenue increased by 1,200.",
        "The change in revenue from 2023 to 2024 was 1,200.",
        "Revenue increased by 90.",  # as the cost did
        "| Item | 2023 |\n|---|---|\n| Marketing | 130 |",
        "Giraffes sleep standing up.",
        "违约金为150万元。",
        "合同由李志强签署。",
        "乙方可以转租房屋。",
        "押金是1,700美元。",
    ],
)
def test_a_statement_without_support_is_marked_and_cites_nothing(answer):
    result = checked(answer)
    (statement,) = result.statements
    assert statement.support == "missing", statement.quotes
    assert statement.finding
    assert (result.citations, result.found, citations.MARKER.search(result.text)) == ((), False, None)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Dale Dairy's invoices are due within 14 days.", "Dale Dairy's invoices are due within 30 days."),
        ("Sales were £492,000 in 2024.", "Sales were £492,000 in 2023."),
        ("In 2024, sales rose from £410,000.", "In 2024, sales were £410,000."),
        ("2022年研发费用为700万元。", "2022年研发费用为840万元。"),
        ("The monthly rent is £2,450.", "The rent is £2,450 per year."),
        ("The deposit is £7,350.", "The insurance is £7,350."),
        ("The rent is £2,450 per month.", "The rent is $2,450 per month."),
    ],
)
def test_a_figure_of_another_party_time_or_currency_is_marked(right, wrong):
    bodies = [
        "We buy flour from Northmill. Invoices are due within 30 days.",
        "We buy milk from Dale Dairy. Invoices are due within 14 days.",
        "Sales were £410,000 in 2023 and £492,000 in 2024.",
        "2023年研发费用为840万元，2022年为700万元。",
        "The rent is £2,450 per month, due on the first day.",
        "3. Deposit. The tenant shall lodge £7,350.\n4. Insurance. The landlord takes it out.",
    ]
    grounds = Grounds({n: Passage(n, Hit(f"{n}.txt", None, body, 1)) for n, body in enumerate(bodies, 1)})
    assert check(right, grounds).found
    assert not check(wrong, grounds).found


def test_a_bare_answer_is_read_with_its_question():
    assert checked("22.", "How many flats does the building have?").text == "22 [1]."
    assert not checked("22.", "What is the monthly rent?").found
    (quote,) = checked("610", "What was the cost of revenue in 2023?").statements[0].quotes
    assert (quote.cell, quote.row, quote.column) == (2, "Cost of revenue", "2023")
    assert not checked("700", "What was the cost of revenue in 2023?").found
    assert checked("No.", "Are pets allowed in the flat?").found
    assert not checked("Yes.", "Are pets allowed in the flat?").found


def test_a_calculation_names_its_cells():
    calculation = checked("Revenue grew by 25%.").statements[0].calculation
    assert (calculation.expression, calculation.result) == ("(1,200 − 960) ÷ 960 × 100", "25%")
    assert [(one.value, one.quote.column) for one in calculation.operands] == [("1,200", "2024"), ("960", "2023")]


@pytest.mark.parametrize(
    ("answer", "rewritten"),
    [
        ("The deposit is $1,900 【2】[9].", "The deposit is $1,900 [1]."),
        (
            "The deposit is $1,900. [2] Acme employs 340 people.",
            "The deposit is $1,900 [1]. Acme employs 340 people [4].",
        ),
        ("<tool_response>\n[1] lease.txt\nThe deposit is $1,900.\n</tool_response>", "The deposit is $1,900 [1]."),
        ("According to [1], the deposit is $1,900.", "According to lease.txt, the deposit is $1,900 [1]."),
        ("The deposit is [2].", "The deposit is …."),
        ("Use items[2], as in Smith et al. [4]", "Use items[2], as in Smith et al. [4]"),
        ("In [2019], `x[1]` lay in [0, 1].", "In [2019], `x[1]` lay in [0, 1]."),
    ],
)
def test_markers_are_rewritten(answer, rewritten):
    assert checked(answer).text == rewritten


def test_only_statements_are_checked():
    answer = (
        "Hello!\n# Terms\nThey are:\n- The deposit is $1,900.\n```\nx = 5\n```\nThe files don't say who pays. More?"
    )
    result = checked(answer)
    assert ([statement.text for statement in result.statements], result.found) == (["The deposit is $1,900."], True)


def test_an_admission_is_not_found_and_what_follows_it_is_checked():
    result = checked("The passages do not mention parking, but the deposit is $2,500.")
    assert ([statement.support for statement in result.statements], result.found) == (["missing"], False)


def test_a_source_in_another_language_is_said_to_be():
    (statement,) = checked("The penalty is 1.2 million yuan.", only=3).statements
    assert statement.support == "quoted"
    assert "another language" in str(statement.finding)


def test_a_calculators_result_counts_only_if_its_operands_have_a_source():
    def support(expression):
        results = ToolResults(calculations=[Calculation(expression, "11400")])
        return checked("A year's rent is $11,400.", results=results).statements[0].support

    assert (support("950 * 12"), support("5700 * 2")) == ("computed", "missing")


def test_a_querys_figure_has_to_be_in_the_row_that_is_named():
    result = QueryResult(columns=("region", "units"), rows=(("North", 4120), ("South", 3377.5)))
    results = ToolResults(queries=[Query("SELECT region, sum(units) FROM sales GROUP BY 1", result, (PASSAGES[2],))])
    right, wrong = checked("North sold 4,120 units. South sold 4,120 units.", results=results).statements
    assert (right.support, right.quotes[0].passage, wrong.support) == ("computed", 2, "missing")


def test_what_the_user_or_another_tool_said_is_no_statement_about_the_files():
    assert checked("Your budget is $800.", said="My budget is $800.").statements == ()
    assert checked("It is 14 degrees in Oslo.", other_texts=['{"city": "Oslo", "temperature": 14}']).found is None
    assert checked("The monthly rent is $800.", said="Is the monthly rent $800?").statements[0].support == "missing"


PIECES = [
    *(
        "The deposit is $1,900",
        "Revenue was 960 in 2023",
        "违约金为120万元",
        "Dr. Okafor",
        "items[2]",
        "😀",
        "3.5",
        "e.g.",
    ),
    *(
        ". ",
        "。",
        "! ",
        "?",
        ": ",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "\n- ",
        "\n1. ",
        "\n# ",
        "\n> ",
        "**",
        "`",
        "\n```\n",
        "$$",
    ),
    *(" [1]", "[9]", "【2、3】", " | ", "\n|---|---|\n", "<passages>", "(", ")", "一万", "-"),
]


def test_offsets_are_exact_for_any_text():
    draw = random.Random(7)
    for _ in range(300):
        answer = "".join(draw.choices(PIECES, k=draw.randint(1, 25)))
        bounds = [bound for span in spans(answer) for bound in (span.start, span.end)]
        assert bounds == sorted(bounds), answer
        assert all(answer[span.start : span.end].strip() for span in spans(answer)), answer

        result = checked(answer)
        end = 0
        for statement in result.statements:
            assert end <= statement.start < statement.end <= len(result.text), answer
            end = statement.end
            written = result.text[statement.start : end]
            if own := citations.markers_of(result.text, statement):
                written = result.text[statement.start : own[0].start() - 1] + result.text[own[-1].end() : end]
            assert written == statement.text, answer
            assert all(quote.text in PASSAGES[quote.passage].hit.text for quote in statement.quotes), answer


def test_the_name_that_answers_must_be_in_a_file_about_whom_it_was_asked():
    question = "Where does Acme employ people?"
    (right,) = checked("Acme employs people in Leeds.", question).statements
    (stitched,) = checked("Acme employs people in Tromsø.", question).statements
    assert (right.support, stitched.support) == ("quoted", "missing")
