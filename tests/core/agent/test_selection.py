import pytest

from deskhand.agent import focus
from deskhand.models.endpoints.backend import EndpointBackend
from deskhand.protocol.records import Retrieved
from tests.support import files

RENT = "The monthly rent for the flat is 910 euros, and it is paid on the first day of each month. " + (
    "A payment that comes late is reminded of once, in writing, before any charge is made for it. " * 2
)
GARDEN = "The garden is kept by the tenant, who mows the lawn and clears the leaves from the path. " * 3


@pytest.fixture
async def flat(app, docs):
    await app.index(files.write(docs, flat_txt=f"{RENT}\n\n{GARDEN}", other_txt="The capital was raised in May."))


@pytest.fixture
def small(monkeypatch):
    """The scripted model as one that was not trained to call tools."""

    async def prompted(self):
        return "prompted"

    monkeypatch.setattr(EndpointBackend, "tool_support", prompted)


async def test_a_small_model_gets_one_paragraph_and_no_tools_or_earlier_turns(app, model, flat, small):
    model.say("The tenant keeps the garden.", "The monthly rent is 910 euros.")
    first = await app.ask("Who mows the lawn in the garden?")
    turn = await app.ask("What is the monthly rent for the flat?", first.conversation)
    assert [message["role"] for message in model.requests[-1]["messages"]] == ["system", "user"]
    assert RENT.strip() in model.prompt
    assert not any(word in model.prompt for word in ("garden", "tool", "[1]"))
    assert (turn.answer, turn.final.found) == ("The monthly rent is 910 euros [2].", True)


async def test_a_small_model_is_not_asked_what_the_files_do_not_say(app, model, flat, small):
    turn = await app.ask("Which day does my cleaner bring the ladder?")
    assert (turn.answer, turn.final.found, model.requests) == ("Your files don't say.", False, [])
    assert [hit.name for hit in turn.last(Retrieved).nearest] == ["flat.txt"]

    model.say("Lima.")
    turn = await app.ask("What is the capital of Peru?")
    assert (turn.final.found, turn.passages, turn.last(Retrieved).nearest) == (None, (), ())
    assert "tool" not in model.prompt


async def test_what_may_be_an_order_keeps_its_tools(app, model, flat, small):
    model.say("Done.")
    await app.ask("Save a note about the rent")
    assert "You can use these tools" in model.prompt


async def test_a_general_question_sends_nothing_from_the_files(app, model, flat):
    model.say("Nairobi.")
    assert (await app.ask("What is the capital of Kenya?")).passages == ()
    assert "raised" not in str(model.requests + model.decision_requests)


async def test_the_reranker_tells_an_answer_from_a_passage_on_the_subject(app, model, docs, embedder, small):
    await app.index(files.write(docs, flat_txt=f"{RENT}\n\n{GARDEN}"), full=True)
    model.say("910 euros.")
    assert (await app.ask("How much does the flat cost?")).last(Retrieved).sure
    assert (await app.ask("Who is the owner of the flat?")).final.found is False


def test_quoting_is_ended_at_a_sentence_but_a_list_is_not():
    assert not focus.has_said_enough("The rent is due monthly.")
    assert focus.has_said_enough("The rent is due monthly. " * 14 + "It is paid by transfer.")
    assert not focus.has_said_enough("The rent is due monthly. " * 14 + "It is 1.")
    assert not focus.has_said_enough("- The rent is due monthly.\n" * 14 + "- It is paid by transfer.")
