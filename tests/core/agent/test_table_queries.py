import datetime

import pytest

from deskhand.agent.queries import replies
from deskhand.agent.queries.interpreting import interpret
from deskhand.agent.queries.mentions import Question
from deskhand.agent.queries.periods import take_periods
from deskhand.agent.queries.query import Undecided, Unplaced
from deskhand.agent.queries.sql import as_sql
from deskhand.agent.queries.wording import Wording
from deskhand.common import citations
from deskhand.protocol import chat
from deskhand.protocol.library import ConfigureCollection, Options
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint
from deskhand.protocol.records import Finished
from deskhand.protocol.tools import SetPolicy
from deskhand.tools.tables import names, queries

TABLES = {
    "orders.csv": """Number,Date,Customer,Product,Quantity,Paid,Amount
A1,2030-12-30,Acme Ltd,Desk,2,yes,400
A2,2031-01-15,O'Hara,Lamp,10,no,150.5
A3,2031-03-01,Acme Ltd,Lamp,1,yes,15
A4,2031-03-31,Birk,Desk,4,yes,800
A5,2031-04-01,Acme Tools,Desk,1,no,200
A6,2031-04-20,,Shelf,3,yes,90
Total,,,,21,,1655.5""",
    "staff.csv": """Name,Department,Age,Salary,Hire Date
Ada Lund,IT,30,50000,2020-02-01
Ben Reyes,IT,55,70000,2024-06-01
Cleo Walsh,Legal,41,70000,2019-01-15""",
    "台账.csv": """日期,供应商,类别,金额
2031-01-05,恒达物流有限公司,运输费,12000
2031-02-07,青禾文具,办公费,300
2031-05-09,恒达物流有限公司,运输费,8000""",
}


def written(folder, tables):
    for name, text in tables.items():
        (folder / name).write_text(text + "\n", "utf-8")
    return names.file_names([str(folder / name) for name in tables])


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return written(tmp_path_factory.mktemp("tables"), TABLES)


def answer(files, *texts, decided=None):
    query = interpret(files, texts, decided or {})
    return Wording(texts[0]).result(query, queries.run(files, as_sql(query)))


RESULTS = {
    "What is the number of orders?": "6",
    "What is the total amount?": "1,655.5",
    "How much did O'Hara spend?": "150.5",
    "What were the total sales to Acme?": "615",
    "How much did we spend on everything except desks?": "255.5",
    "How many orders were there in March?": "2",
    "Total amount in Q1 2031": "965.5",
    "How many orders came after March 2031?": "2",
    "How many orders are not paid?": "2",
    "How many orders have no customer?": "1",
    "How many orders were not for Birk or O'Hara?": "4",
    "How many orders of at least $200?": "3",
    "What is the total amount of orders with more than 3 units?": "950.5",
    "How many orders have a quantity of 1?": "2",
    "How many orders were there in 2031, but not in March?": "3",
    "How many desks were sold?": "7",
    "How many different products did Acme Ltd buy?": "2",
    "Which customer bought the most?": "Birk: 800",
    "Which product has the most orders?": "Desk: 3",
    "Which product has the most customers?": "Desk: 3",
    "Which month had the lowest sales?": "2031-01: 150.5",
    "What was the largest order?": "800",
    "What was the latest order?": "2031-04-20",
    "How many people work in IT?": "2",
    "What is the average salary of staff hired since 2020?": "60,000",
    "How many employees are older than 40?": "2",
    "Who is the youngest employee?": "30",
    "What is Ada Lund's salary?": "50000",
    "运输费一共多少钱？": "20,000",
    "付给恒达物流的金额超过1万元的有几笔？": "1",
    "1月到2月的總金額是多少？": "12,300",
    "一到十二月的总金额是多少？": "20,300",
    "除了运输费以外花了多少？": "300",
    "供应商数量是多少？": "2",
    "哪个供应商的金额最高？": "恒达物流有限公司: 20,000",
}


@pytest.mark.parametrize("question", RESULTS)
def test_a_question_becomes_the_query_that_it_means(files, question):
    assert answer(files, question).result == RESULTS[question]


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("What is the total amount for customer Zed?", "Zed"),
        ("What is the total amount for Will?", "Will"),
        ("How many cancelled orders are there?", "cancelled"),
        ("What is the total profit on desks?", "profit"),
        ("How many orders were placed on 30 February?", "30 February"),
        ("供应商远山的总金额是多少？", "远山"),
    ],
)
def test_a_word_with_no_place_is_not_dropped(files, question, word):
    reading = interpret(files, [question], {})
    assert isinstance(reading, Unplaced)
    assert reading.words == (word,)


@pytest.mark.parametrize(
    "question",
    [
        "What share of the amount is from desks?",
        "Which customers spent over 300?",
        "How many customers did not buy a desk?",
        "How many customers have more than 1 order?",
        "How many orders are for desks or over 100?",
        "What is the average amount per month?",
        "What is the total amount and quantity?",
        "What is the largest order of each customer?",
        "What is the total of the top 3 orders?",
        "What is the total amount between 3 and 9 March?",
        "How tall is the tower?",
    ],
)
def test_what_a_query_cannot_express_is_left_to_the_model(files, question):
    assert interpret(files, [question], {}) is None


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("from November to February 2031", ("2030-11-01", "2031-02-28")),
        ("一到十二月", ("2031-01-01", "2031-12-31")),
        ("last month", ("2030-12-01", "2030-12-31")),
        ("in the second half of last year", ("2030-07-01", "2030-12-31")),
        ("before March 5th, 2031", ("", "2031-03-04")),
        ("2030年3月到5月", ("2030-03-01", "2030-05-31")),
        ("去年第四季度以来", ("2030-10-01", "")),
    ],
)
def test_periods(text, period):
    question = Question(text)
    take_periods(question, ["2031-01-02"], today=datetime.date(2031, 1, 20))
    assert [mention.periods for mention in question.mentions] == [(period,)]


def test_a_follow_up_keeps_the_conditions_that_it_does_not_replace(files):
    asked = "What is the total amount for desks in 2031?"
    assert answer(files, asked, "And lamps?").result == "165.5"
    assert answer(files, asked, "And lamps?", "What about the average?").result == "82.75"
    assert interpret(files, [asked, "And for Zed?"], {}).words == ("Zed",)


def test_a_tie_names_all_and_currencies_are_kept_apart(files, tmp_path):
    tied = answer(files, "Who has the highest salary?").table
    assert ["Ada" in tied, "Ben" in tied, "Cleo" in tied] == [False, True, True]
    mixed = written(tmp_path, {"trips.csv": "Place,Amount\nOslo,€5\nLeeds,£7\nRome,€1"})
    assert answer(mixed, "What is the total amount?").table.endswith("| EUR | 6 |\n| GBP | 7 |")


def test_a_bank_statements_balance_is_not_given_as_spending(tmp_path):
    bank = written(tmp_path, {"bank.csv": "Date,Payee,Amount\n2031-01-02,Shop,-40\n2031-01-03,Work,900"})
    assert interpret(bank, ["How much did I spend in January?"], {}).words == ("spend",)


def test_in_a_document_only_a_list_is_queried(tmp_path):
    tasks = "| Task | Owner | Hours |\n|-|-|-|\n| Paint | Ada | 3 |\n| Sand | Ada | 2 |\n| Oil | Ben | 9 |"
    assert answer(written(tmp_path, {"plan.md": tasks}), "What are the total hours for Ada?").result == "5"
    report = "| Item | Amount |\n|-|-|\n| Revenue | 90 |\n| Tax | 7 |"
    assert interpret(written(tmp_path, {"report.md": report}), ["What is the total amount?"], {}) is None


def test_a_model_chooses_only_among_columns_that_fit(tmp_path):
    flights = written(tmp_path, {"flights.csv": "Origin,Destination\nOslo,Rome\nRome,Oslo\nOslo,Leeds"})
    undecided = interpret(flights, ["How many flights from Oslo?"], {})
    assert isinstance(undecided, Undecided)
    assert undecided.options == ("Origin", "Destination")
    assert answer(flights, "How many flights from Oslo?", decided={undecided.key: "Origin"}).result == "2"
    assert answer(flights, "How many flights have destination Oslo?").result == "1"


def test_cells_stay_text_in_the_query_and_in_the_answer(tmp_path):
    odd = written(tmp_path, {"odd.csv": "Shop,Amount\nx'); DROP TABLE odd; --,5\n**a|b** [1] <i>,7"})
    assert answer(odd, "Total amount for x'); DROP TABLE odd; --").result == "5"
    table = answer(odd, "Total amount by shop").table
    assert r"| \*\*a\|b\*\* &#91;1] \<i> | 7 |" in table
    assert not citations.MARKER.search(table)


@pytest.fixture
def small_model(model):
    model.listing = [{"id": "scripted", "supported_parameters": ["temperature"]}]  # it has no tools
    return model


async def test_the_query_goes_through_the_gate_and_its_rows_are_cited(app, small_model, docs):
    written(docs, TABLES)
    await app.index(docs)
    await app.call(SetPolicy("query_tables", "ask"))
    assert (await app.ask("What is the total amount of the orders for desks?")).waiting
    turn = await app.decide()
    (cited,) = turn.citations
    sentence = "1,400 is the sum of Amount over 3 rows of orders.csv where Product is Desk."
    assert turn.answer.startswith(f"{sentence}[{cited.number}]\n\nLeft out as totals")
    assert cited.hit.rows == ((2, 2), (5, 6))
    (call,) = turn.calls.values()
    (statement,) = turn.final.statements
    assert (statement.support, statement.calculation.expression) == ("computed", call.arguments["sql"])

    await app.call(SetPolicy("query_tables", None))
    turn = await app.ask("And lamps?", turn.conversation)
    assert turn.answer.startswith("165.5 is the sum")
    assert turn.citations[0].number > cited.number

    await app.call(SetPolicy("query_tables", "forbid"))
    small_model.say("I cannot add them up.")
    turn = await app.ask("What is the total amount of the orders for desks?")
    assert (turn.calls, "1,400" in turn.answer) == ({}, False)


async def test_a_document_that_shares_a_word_does_not_hide_the_table(app, small_model, docs):
    written(docs, {"outlay.csv": "Employee,Amount\nAda,5\nBen,7\nAda,4", "notes.txt": "We spent the day outside."})
    await app.index(docs)
    assert "Ada" in (await app.ask("Who spent the most money overall?")).answer


async def test_two_readings_are_put_to_the_user_once(app, small_model, docs):
    written(docs, {"parcels.csv": "Parcel\tWeight\nbox\t1.125\ncrate\t2.375"})
    await app.index(docs)
    asked = await app.ask("What is the total weight of the parcels?")
    assert "- A: 1.125\n- B: 1125" in asked.answer
    question = replies.open_question(asked)
    assert [replies.chosen(question, reply) for reply in ("1.125", "第二个", "a box")] == [*question.options, None]
    assert (await app.ask("B", asked.conversation)).answer.startswith("3,500 is the sum of Weight")
    assert (await app.ask("What is the average weight in parcels.csv?", asked.conversation)).answer.startswith("1,750")


async def test_naming_the_columns_of_a_local_only_table_keeps_the_chat_local(app, small_model, other_server, docs):
    written(docs, TABLES)
    await app.index(docs)
    await app.call(ConfigureCollection("default", Options(keywords_only=True, local_only=True)))
    turn = await app.ask("In orders.csv, what is the total amount for customer Zed?")
    assert turn.answer.startswith("I could not match “Zed” to anything in orders.csv")
    assert (turn.final.found, turn.last(Finished).outcome) == (False, "ok")

    other_server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("Cloud", other_server.url)))
    await app.call(ChooseModel("Cloud:scripted"))
    await app.call(chat.SetUpConversation(turn.conversation, chat.ChatSetup("Cloud:scripted", ())))
    assert (await app.ask("Go on", turn.conversation)).ended.problem.kind == "blocked"
