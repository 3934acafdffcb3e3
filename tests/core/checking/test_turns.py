from tests.support import files
from tests.support.scripted import call


def supports(turn):
    return [statement.support for statement in turn.statements]


async def test_citations_are_added_and_taken_away(app, model, lease):
    await app.index(lease)
    model.say("The notice period is three months. The notice period for the garage is 11 days [1].")
    turn = await app.ask("What is the notice period?")
    assert turn.answer == "The notice period is three months [1]. The notice period for the garage is 11 days."
    assert (supports(turn), turn.found, turn.citations[0].hit.page) == (["quoted", "missing"], True, 2)

    model.say("The passages do not say who gives notice.")
    assert (await app.ask("Who gives notice to end the lease?")).found is False


async def test_a_querys_rows_are_cited_and_keep_their_number(app, model, docs, lease):
    await app.index(lease, files.write(docs, sales_csv="region,amount\nNorth,410\nSouth,275\n"))
    model.say(call("query_tables", sql="SELECT sum(amount) FROM sales"), "Sales came to 685.", "Three months.")
    first = await app.ask("What is the total amount of sales?")
    assert (supports(first), first.citations[0].hit.name) == (["computed"], "sales.csv")
    assert first.calculations[0].expression == "SELECT sum(amount) FROM sales"

    second = await app.ask("What is the notice period of the lease?", first.conversation)
    assert second.citations[0].number > first.citations[0].number
