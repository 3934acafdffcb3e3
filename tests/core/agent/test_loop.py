import json

from deskhand.protocol import chat
from deskhand.protocol.calls import Decide
from deskhand.protocol.records import Finished, Noted, Offered, Shelved, Started
from deskhand.protocol.tools import AddServers
from tests.support import mcp_servers
from tests.support.driver import until
from tests.support.scripted import DONE, Raw, Status, call, calling, delta, offered


async def test_calls_in_one_round_are_answered_in_order_and_the_prompt_only_grows(app, model):
    model.say(
        calling(("calculate", {"expression": "6*7"}), ("calculate", {"expression": "0.1+0.2"}), text="One moment.")
    )
    model.say("42 and 0.3.", "Welcome.")
    turn = await app.ask("Work these out")
    assert (turn.answer, model.results) == ("One moment.\n\n42 and 0.3.", ["42", "0.3"])
    await app.ask("Thanks", turn.conversation)
    first, second, third = model.requests
    assert [message.get("tool_call_id") for message in second["messages"][-2:]] == ["call_0", "call_1"]
    for before, after in ((first, second), (second, third)):
        assert after["messages"][: len(before["messages"])] == before["messages"]
        assert after["tools"] == before["tools"]


async def test_faulty_calls_go_back_to_the_model_and_never_run(app, model, granted):
    model.say(
        calling(
            ("write_file", '{"path": "a.txt", "content": "cut o'),
            ("teleport", {}),
            ("write_file", {"path": "a.txt"}),
            ("calculate", {"expression": "1/0"}),
            ("calculate", "[" * 100_000),
        ),
        "Sorry.",
    )
    turn = await app.ask("Go")
    expected = ["not valid JSON", "no tool “teleport”", "'content' is a required", "divides by zero", "not valid JSON"]
    assert [word in result for word, result in zip(expected, model.results, strict=True)] == [True] * 5
    assert (turn.ended.outcome, list(granted.iterdir())) == ("done", [])


async def test_repeating_a_call_ends_the_turn(app, model):
    model.otherwise = lambda request: "Enough." if request.get("tool_choice") else call("calculate", expression="1+1")
    turn = await app.ask("Go")
    assert (turn.answer, len(turn.calls)) == ("Enough.", 3)
    assert "repeating" in str(turn.last(Noted).text)


async def test_the_round_limit_ends_a_model_that_never_stops(app, model):
    model.otherwise = lambda request: call("calculate", expression=f"{len(request['messages'])}+1")
    turn = await app.ask("Go")
    assert (turn.ended.problem.kind, len(turn.calls)) == ("limit", 20)


async def test_a_large_result_is_stored_whole_and_read_in_pages(app, model, granted):
    (granted / "log.txt").write_text(text := "".join(f"line {n} of the ship's log\n" for n in range(5000)))

    def next_page(request):
        return call("read_result", id=request["messages"][-1]["content"].rstrip(".)").split()[-1], page=2)

    model.say(call("read_file", path="log.txt"), next_page, "Read.")
    turn = await app.ask("Read it")
    first, second = (result.rpartition("\n(Page")[0] for result in model.results)
    assert turn.all(Finished)[0].text == text
    assert text.startswith(first + second)
    assert len(first) == len(second) < len(text) / 4


async def test_old_results_are_shelved_when_a_turn_outgrows_the_context(app, model, granted):
    model.context = 6000
    for n in range(8):
        (granted / f"{n}.txt").write_text(f"file {n} has words in it. " * 400)
        model.say(call("read_file", path=f"{n}.txt"))
    model.say("Read.")
    turn = await app.ask("Read them all")
    assert (turn.ended.outcome, bool(turn.all(Shelved))) == ("done", True)
    assert "set aside" in model.results[0]
    assert "file 7" in model.results[-1]


async def test_reasoning_and_signatures_go_back_to_the_provider(app, model):
    signed = {"function": {"name": "calculate", "arguments": '{"expression": "2"}'}}
    parts = [
        delta(reasoning_content="Hm."),
        delta(tool_calls=[signed]),
        delta(tool_calls=[{"extra_content": {"sig": "x"}}]),
    ]
    model.say(Raw([*parts, *DONE]), "Two.")
    await app.ask("Go")
    sent, result = model.requests[-1]["messages"][-2:]
    assert (sent["reasoning_content"], sent["tool_calls"][0]["extra_content"]) == ("Hm.", {"sig": "x"})
    assert result["tool_call_id"] == sent["tool_calls"][0]["id"] != ""


async def test_a_server_that_refuses_tools_gets_them_in_the_prompt_and_a_bad_call_is_constrained(app, model):
    model.say(Status(400), Status(400), "OK.")  # the request, a trial with one simple tool, and a trial with none
    model.say(
        'Let me see. <tool_call>{"name": "calculate", "arguments": {"sum": 6*7}}</tool_call> It is 41, I am sure.'
    )
    model.say(json.dumps({"name": "calculate", "arguments": {"expression": "6*7"}}), "It is 42.")
    turn = await app.ask("Go")
    assert turn.answer == "Let me see.\n\nIt is 42."
    assert [("tools" in one, "response_format" in one) for one in model.requests[3:]] == [
        (False, n == 1) for n in range(3)
    ]
    assert "<tool_response>\n42\n" in model.prompt


async def test_the_router_offers_a_few_and_keeps_the_prefix(app, model, embedder):
    await app.call(AddServers(mcp_servers.config("many")))
    model.say("Perhaps.")
    turn = await app.ask("Will it rain in Oslo tomorrow?")
    first = model.requests[0]
    assert "many__weather" in offered(first)
    assert len([name for name in offered(first) if name.startswith("many__")]) == 8
    missing = next(
        name for name in ("translate", "recipes", "chess", "flights") if f"many__{name}" not in offered(first)
    )

    model.say(
        call("find_tools", need=mcp_servers.MANY[missing]),
        call("use_tool", name=f"many__{missing}", arguments={}),
        "Done.",
    )
    turn = await app.ask(mcp_servers.MANY[missing], turn.conversation)
    assert turn.last(Offered).tools[0] == f"many__{missing}"
    turn = await app.decide()
    last = model.requests[-1]
    assert (last["tools"], last["messages"][:2]) == (first["tools"], first["messages"])
    assert f"- many__{missing} " in last["messages"][3]["content"]
    assert [model.results[0].split()[1], model.results[1]] == [f"many__{missing}", missing]


async def test_stop_ends_a_running_call_and_the_next_turn_is_told(app, model):
    model.say(call("run_python", code="import time; time.sleep(600)"), "Stopped.")
    turn = await app.ask("Wait")
    await app.call(Decide((await app.pending())[0].id, "approve"))
    await until(lambda: any(one.turn.last(Started) for one in app.seen(chat.TurnChanged)))
    await app.call(chat.Stop(turn.conversation))
    assert await app.pending() == ()
    await app.ask("And?", turn.conversation)
    assert "nobody knows" in model.results[0]
