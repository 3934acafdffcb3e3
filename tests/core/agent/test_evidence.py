import os
import time
from pathlib import Path

from deskhand.protocol import chat
from deskhand.protocol.agents import SaveAgent
from deskhand.protocol.records import Finished, Noted, Planned, Retrieved
from tests.support import files
from tests.support.scripted import call


async def send(app, text, conversation=None, **options):
    conversation = conversation or await app.chat()
    await app.call(chat.Send(conversation, text, **options))
    return await app.call(chat.WaitForAnswer(conversation))


def names(turn):
    return {passage.hit.name for passage in turn.passages}


async def test_a_message_gets_only_what_it_needs(app, model, docs):
    model.otherwise = "Fine [1]."
    reports = {f"report_{year}_txt": f"Sales in {year} were {year % 100} tonnes." for year in (2014, 2015, 2016)}
    reports["report_2017_txt"] = "\n\n".join(["Sales in 2017 beat the sales of 2016 and 2015. " * 30] * 12)
    await app.index(files.write(docs, **reports))

    compared = await send(app, "Compare sales in 2014, 2015 and 2017")
    assert names(compared) >= {"report_2014.txt", "report_2015.txt", "report_2017.txt"}
    for text in ("Thanks!", "Can you translate it?", "Write a Python function that adds up sales"):
        requests = len(model.requests)
        turn = await send(app, text, compared.conversation)
        assert (turn.last(Planned).need, turn.last(Retrieved), len(model.requests)) == ("nothing", None, requests + 1)

    general = await send(app, "What were the sales in 2014?", approach="general")
    assert general.passages == ()
    assert "general knowledge" in model.prompt
    assert "tonnes" not in model.prompt

    summary = await send(app, "Summarise report_2014.txt, report_2015.txt, report_2016.txt and report_2017.txt")
    assert (len(names(summary)), summary.last(Retrieved).coverage) == (4, "whole")
    partly = await send(app, "Summarise report_2014.txt and report_1999.txt")
    assert names(partly) == {"report_2014.txt"}
    assert str(partly.last(Noted).text).endswith("here: report_1999.txt")


async def test_a_scope_holds_for_the_search_the_tools_and_the_follow_ups(app, model, docs, tmp_path):
    model.otherwise = "Fine."
    for folder, fee in (("contracts", 40), ("offers", 55)):
        (docs / folder).mkdir()
        (docs / folder / f"fee{fee}.txt").write_text(f"The cleaning fee is {fee} euros. It is due in May.")
    last_year = time.time() - 400 * 86400
    os.utime(docs / "offers" / "fee55.txt", (last_year, last_year))
    await app.index(docs)

    model.say(call("search_library", query="cleaning fee"))
    picked = await send(app, "What is the cleaning fee?", scope=(str(docs / "offers"),))
    assert names(picked) == names(picked.last(Finished)) == {"fee55.txt"}
    assert names(await send(app, "When is it due?", picked.conversation)) == {"fee55.txt"}
    assert len(names(await send(app, "How much is the cleaning fee?", picked.conversation))) == 2

    assert names(await send(app, "Only in the contracts folder: what is the cleaning fee?")) == {"fee40.txt"}
    assert names(await send(app, "Summarise the files changed since yesterday")) == {"fee40.txt"}
    assert (await send(app, "Summarise the files changed before 2001-01-01")).final.found is False

    (tmp_path / "elsewhere").mkdir()
    outside = await send(app, "What is the fee?", scope=(str(tmp_path / "elsewhere"),))
    assert "elsewhere can be searched" in str(outside.ended.problem.cause)


async def test_a_set_is_read_as_far_as_the_limits_allow_and_then_the_rest(app, model, docs, monkeypatch):
    monkeypatch.setattr("deskhand.agent.whole_files.MAX_PARTS", 3)
    model.context = 2048
    model.otherwise = "Noted [1]."
    contracts = {f"contract_{n}_txt": f"Party {n} supplies gravel. " + "Terms apply. " * 70 for n in range(12)}
    await app.index(files.write(docs, recipe_txt="Boil the rice.", **contracts))

    first = await send(app, "How many contracts are about gravel?")
    read, unread = first.last(Retrieved).read, first.last(Retrieved).unread
    assert unread
    assert {Path(path).name for path in (*read, *unread)} == {f"contract_{n}.txt" for n in range(12)}
    assert f"Only {len(read)} of 12 files were read" in model.prompt

    rest = await send(app, "Read the rest", first.conversation, approach="rest")
    assert (rest.last(Retrieved).read, rest.last(Retrieved).unread) == (unread, ())
    assert all(f"Party {n} supplies" in str(model.requests) for n in range(12))

    await app.call(SaveAgent("name: Brief\ninstructions: Count.\nlimits: {model_calls: 3}\n"))
    model.requests.clear()
    limited = await app.ask("List all contracts", agent="Brief")
    assert (limited.ended.outcome, len(model.requests)) == ("done", 3)
    assert len(limited.last(Retrieved).unread) > len(unread)
