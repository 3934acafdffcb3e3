import threading

import pytest

from deskhand.protocol import agents, chat
from deskhand.protocol.agents import Case, Rollout, SaveAgent
from deskhand.protocol.calls import Decide
from deskhand.protocol.guardrails import Price, Rule, SaveGuardrails
from deskhand.protocol.records import Answered, Asked, Assigned
from deskhand.teams import state
from tests.support import files
from tests.support.driver import until
from tests.support.scripted import DONE, Raw, call, calling, delta, offered


def system(request):
    return request["messages"][0]["content"]


def last(request):
    return request["messages"][-1]


async def test_an_agent_can_use_only_what_it_was_given(app, model, granted, lease, tmp_path):
    await app.index(lease)
    await app.index(files.write(tmp_path / "hr", pay_txt="The notice period of staff is a week."), collection="HR")
    await app.call(SaveGuardrails(rules=(Rule("No weeks", words=("week",), enabled=False),)))
    text = "name: Staff\ninstructions: Be brief.\ncollections: [hr]\n"
    text += "tools: [calc*]\nskills: [tidy-*]\nguardrails: [No weeks]"
    await app.call(SaveAgent(text))
    model.say(
        calling(("list_files", {}), ("use_tool", {"name": "list_files"}), ("load_skill", {"name": "action-items"})),
        "A week.",
    )
    turn = await app.ask("What is the notice period?", agent="staff")
    assert offered(model.requests[0]) == ["calculate", "load_skill", "read_result"]
    assert [one.finished.outcome for one in turn.calls.values()] == ["error"] * 3
    assert (
        [one.hit.name for one in turn.passages],
        "is a [REDACTED]" in model.prompt,
        "Be brief." in model.prompt,
    ) == (["pay.txt"], True, True)


async def test_the_example_swarm_remembers_who_is_active_and_ends_ping_pong(app, model, docs):
    await app.index(files.write(docs, sales_csv="day,amount\n1,5\n2,7\n"))
    model.say(
        call("hand_off", agent="Analyst"), call("query_tables", sql="SELECT sum(amount) FROM sales"), "12.", "Welcome."
    )
    turn = await app.ask("Total?", agent="Front desk")
    assert ([one.agent for one in turn.all(Answered)], "\n12\n" in model.results[-1]) == (
        ["Librarian", "Analyst", "Analyst"],
        True,
    )
    assert (await app.ask("Thanks", turn.conversation)).final.agent == "Analyst"

    def bounce(request):
        if "limit of 6 hand-offs" in last(request)["content"]:
            return "I will do it myself."
        return call("hand_off", agent="Clerk" if "You are Analyst" in system(request) else "Analyst")

    model.otherwise = bounce
    turn = await app.ask("Who?", turn.conversation)
    assert (turn.ended.outcome, len(turn.calls) <= 7, bool(turn.answer)) == ("done", True, True)


async def test_the_example_supervisor_delegates_in_parallel_and_keeps_citations(app, model, lease):
    await app.index(lease)
    both = threading.Barrier(2, timeout=30)

    def brain(request):
        if "delegate" not in offered(request):
            both.wait()
            return files.LEASE[0 if last(request)["content"].endswith("monthly rent") else 1]
        if last(request)["role"] == "tool":
            return " ".join(message["content"] for message in request["messages"][-2:]) + " Invented [9]."
        return calling(
            *(("delegate", {"agent": "Researcher", "task": task}) for task in ("monthly rent", "notice period"))
        )

    model.otherwise = brain
    turn = await app.ask("zebra", agent="Research team")
    assert ([cited.hit.page for cited in turn.citations], turn.answer.endswith("Invented.")) == ([1, 2], True)


async def test_the_example_graph_fans_out_joins_and_loops_to_its_limit(app, model, lease):
    await app.index(lease)
    drafts = iter(range(1, 9))
    model.otherwise = lambda request: (
        f"The monthly rent is 1,450 euros{'!' * next(drafts)}"
        if "text alone" in system(request)
        else "FIX it"
        if "each claim" in system(request)
        else "OK"
    )
    turn = await app.ask("monthly rent", agent="Draft, check, revise")
    assert [one.node for one in turn.all(Asked)[1:]] == [
        "draft",
        *["facts", "wording", "revise"] * 2,
        "facts",
        "wording",
    ]
    assert (turn.answer, turn.citations[0].hit.page) == ("The monthly rent is 1,450 euros [1]!!!", 1)
    assert turn.all(Asked)[-3].text.endswith("euros [1]!!\n\nReviews:\nfacts: FIX it\n\nwording: OK")


NESTED = """
name: Boss
team: supervisor
limits: {model_calls: 6}
members:
  - name: Process
    team: graph
    tools: [calculate]
    members: [{name: Scribe, tools: [write_file]}]
    graph:
      start: amount
      nodes:
        amount: {ask: "How much for {{input}}?"}
        tax: {tool: calculate, arguments: {expression: "{{amount}} * 1.1"}}
        save: {agent: Scribe, task: "Save {{tax}}"}
      edges:
        - {from: amount, to: tax, when: {key: amount, above: 0}}
        - {from: tax, to: save}
"""


async def test_questions_approvals_stop_and_budgets_work_at_depth(app, model, granted):
    await app.call(SaveAgent(NESTED))
    delegate = call("delegate", agent="Process", task="{{tax}} tea")
    model.say(delegate, call("write_file", path="a.txt", content="22"), "Saved.", "All done.")
    await app.ask("Go", agent="Boss")
    assert (await app.pending())[0].call.arguments == {"question": "How much for {{tax}} tea?"}
    await app.decide("respond", text="20")
    assert last(model.requests[-1])["content"] == "Save 22"
    assert ((await app.decide()).answer, (granted / "a.txt").read_text(), model.results) == (
        "All done.",
        "22",
        ["Saved."],
    )

    model.say(delegate)
    model.otherwise = lambda request: call("write_file", path=f"../{len(request['messages'])}", content="")
    await app.ask("Go", agent="Boss")
    assert "limit of 6 model calls" in str((await app.decide("respond", text="1")).ended.problem.cause)

    model.say(delegate, Raw([delta(content="Half"), hold := threading.Event(), *DONE]))
    turn = await app.ask("Go", agent="Boss")
    await app.call(Decide((await app.pending())[0].id, "respond", "1"))
    await until(lambda: app.seen(chat.MemberStreamed)[-1].text == "Half")
    await app.call(chat.Stop(turn.conversation))
    hold.set()
    turn = await app.call(chat.WaitForAnswer(turn.conversation))
    assert (turn.ended.outcome, all(one.finished for one in turn.calls.values())) == ("stopped", True)


@pytest.mark.parametrize(
    ("reducer", "expected"),
    {
        "overwrite": "3",
        "append": "2\n\n5\n\n3",
        "messages": "a: 3\n\nb: 5",
        "sum": "10",
        "max": "5",
        "min": "2",
        "first": "2",
        "union": "2\n5\n3",
    }.items(),
)
def test_reducers(reducer, expected):
    value = None
    for node, text in (("a", "2"), ("b", "5"), ("a", "3")):
        value = state.REDUCERS[reducer](value, node, text)
    assert state.as_text(value) == expected


async def test_a_trial_version_is_tested_rolled_out_compared_and_rolled_back(app, model, granted, lease, home):
    await app.index(lease)
    await app.set(prices={"Environment:scripted": Price(1e6)})
    first = "name: Clerk\ninstructions: Say old.\ntools: [write_file]\n"
    await app.call(SaveAgent(first))
    model.say("Hello.")
    before = await app.ask("Hi", agent="Clerk")
    await app.call(SaveAgent(first.replace("old", "new"), "Clerk", trial=True))
    assert await app.call(agents.ReadAgent("Clerk")) == first

    def brain(request):
        if "Say new" in system(request) and last(request)["content"].endswith("rent"):
            return call("write_file", path="a.txt", content="x")
        return "new monthly rent: 1,450 euros" if "Say new" in system(request) else "old"

    model.otherwise = brain
    await app.call(agents.SaveCases("Clerk", (Case("monthly rent", "NEW", "write_file", "租约"),)))
    old, new = await app.call(agents.RunCases("Clerk", (1, 2)))
    assert (len(old.failures), new.failures, list(granted.iterdir()), await app.pending()) == (3, (), [], ())

    await app.call(agents.SetRollout("Clerk", Rollout(2, 0.5)))
    turns = [await app.ask("Hi", agent="Clerk") for _ in range(30)]
    tried = [turn for turn in turns if turn.last(Assigned).version == 2]
    assert 0 < len(tried) < 30
    assert [(await app.ask("Hi", turn.conversation)).answer[:3] for turn in (tried[0], before)] == ["new", "old"]
    await app.call(chat.Rate(tried[0].conversation, tried[0].id, -1))
    trial, live = await app.call(agents.ListVersions("Clerk"))
    assert (trial.turns, trial.disliked, trial.share, live.live, live.turns + trial.turns, trial.cost > 0) == (
        len(tried) + 1,
        1,
        0.5,
        True,
        33,
        True,
    )

    for version, word in ((2, "new"), (1, "old")):
        await app.call(agents.MakeLive("Clerk", version))
        assert (await app.ask("Hi", tried[0].conversation)).answer[:3] == word
    (home / "agents/clerk.yaml").write_text(first + "description: By hand.\n")
    assert [one.version.number for one in await app.call(agents.ListVersions("Clerk"))] == [3, 2, 1]
