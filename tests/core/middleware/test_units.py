import contextlib
import csv
import json
import re
import sqlite3

import pytest

from deskhand.middleware import resilience
from deskhand.protocol import activity, chat
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import ListReviews, Price, Review, Rule, SaveGuardrails, TryGuardrails
from deskhand.protocol.models import ConnectEndpoint, Endpoint
from deskhand.protocol.records import Answered, Guarded
from tests.support import files
from tests.support.scripted import DONE, Raw, Status, call, delta, event

TEXT = "Card 4111 1111 1111 1111, 代号猎鹰"
AFTER = {
    "redact": r"Card \[REDACTED_CARD\], 代号\[REDACTED\]",
    "mask": r"Card •{12}1111, 代号••",
    "hash": r"Card \[CARD#[0-9a-f]{10}\], 代号\[NAME#[0-9a-f]{10}\]",
    "log": TEXT,
}


def streamed(app):
    return "".join(part.text + part.reasoning for part in app.seen(chat.Streamed))


@pytest.mark.parametrize("stage", ["input", "results", "output"])
@pytest.mark.parametrize("action", [*AFTER, "block"])
async def test_each_strategy_at_each_stage(app, model, granted, action, stage):
    await app.call(SaveGuardrails(rules=(Rule("R", action, (stage,), ("CARD",), ("猎鹰",)),)))
    (granted / "a.txt").write_text(TEXT, "utf-8")
    if (action, stage) != ("block", "input"):
        model.say(call("read_file", path="a.txt"), TEXT)
    turn = await app.ask(TEXT)
    assert (str(turn.all(Guarded)[0].detail), turn.question.text) == ("Payment cards: 1, Your words: 1", TEXT)
    if action == "block":
        seen = {
            "input": json.dumps(model.requests),
            "results": model.requests and model.results[0],
            "output": turn.answer + streamed(app),
        }
        assert "4111" not in seen[stage]
        assert stage == "results" or turn.ended.problem.kind == "blocked"
        return
    seen = {"input": model.requests[0]["messages"][1]["content"], "results": model.results[0], "output": turn.answer}
    assert re.fullmatch(AFTER[action], seen.pop(stage))
    assert set(seen.values()) == {TEXT}
    assert (streamed(app) == "") == (stage == "output" and action != "log")


async def test_rules_cover_passages_and_a_blocked_message_stays_out_of_later_prompts(app, model, docs):
    await app.index(files.write(docs, a_txt="The landlord's mail is lord@example.com."))
    rules = (
        Rule("Mail", kinds=("EMAIL",), stages=("results",)),
        Rule("Code", "block", ("input",), patterns=(r"(?i)omega-\d",)),
    )
    await app.call(SaveGuardrails(rules=rules))
    model.say("I cannot see it.")
    turn = await app.ask("What is ＯＭＥＧＡ-7?")
    await app.ask("And the landlord's mail?", turn.conversation)
    assert ("[REDACTED_EMAIL]" in model.prompt, "lord@" in model.prompt, "ＯＭＥＧＡ" in model.prompt) == (
        True,
        False,
        False,
    )


async def test_the_try_it_box_and_bad_patterns(app):
    await app.call(SaveGuardrails(rules=(Rule("R", "hash", kinds=("PHONE",)), Rule("Slow", patterns=("(a|aa)+$",)))))
    trial = await app.call(TryGuardrails("138 1234 5678 or 13812345678, me@example.com"))
    first, second = re.findall(r"#(\w+)", trial.text)
    assert (first == second, trial.to_cloud.endswith("<EMAIL_1>"), tuple(map(str, trial.notes))) == (
        True,
        True,
        ("R: hashed. Phone numbers: 2",),
    )
    assert "takes too long" in str((await app.call(TryGuardrails("a" * 80 + "!"))).notes[0])
    with pytest.raises(DeskhandError, match="not a valid pattern"):
        await app.call(SaveGuardrails(rules=(Rule("R", patterns=("(",)),)))


@pytest.mark.parametrize(
    ("verdict", "action"),
    [("**ALLOW** fine", "passed"), ("Block: a dose.", "blocked"), ("Hmm", "failed"), (Status(400), "failed")],
)
async def test_a_reviewed_answer_shows_nothing_before_the_verdict(app, model, verdict, action):
    medical, financial = await app.call(ListReviews())
    assert (medical.name, financial.name, medical.enabled) == ("Medical advice", "Financial advice", False)
    await app.call(SaveGuardrails(reviews=(Review(medical.name, medical.policy, enabled=True),)))
    model.say(Raw([delta(reasoning_content="Double it."), delta(content="Take 4 g."), *DONE]), verdict)
    turn = await app.ask("How much?")
    assert (streamed(app), turn.last(Guarded).action, medical.policy in model.prompt) == ("", action, True)
    assert (turn.answer, turn.last(Guarded).original) == (
        ("Take 4 g.", "") if action == "passed" else ("", "Take 4 g.")
    )


async def test_a_reviewed_question_reaches_the_model_only_after_the_verdict(app, model):
    await app.call(SaveGuardrails(reviews=(Review("Topic", "Only cooking.", "input", enabled=True),)))
    model.say("BLOCK off topic")
    assert ((await app.ask("Stocks?")).ended.problem.kind, len(model.requests)) == ("blocked", 1)


async def test_retries_back_off_and_a_fallback_is_masked(app, model, other_server, monkeypatch):
    monkeypatch.setattr(resilience, "FIRST_WAIT", 0.01)
    model.say(Status(429, headers={"Retry-After": "0"}), Status(503), "Third time.", *[Status(500)] * 6)
    assert (await app.ask("Hi")).answer == "Third time."
    other_server.say("OK.", "Hello.")
    await app.call(ConnectEndpoint(Endpoint("Cloud", other_server.url)))
    assert (await app.ask("Hi")).ended.problem.kind == "server"  # no fallback unless the user set one
    await app.set(fallback_model="Cloud:scripted")
    turn = await app.ask("I am me@example.com")
    assert (turn.last(Answered).model.provider, "<EMAIL_1>" in other_server.prompt) == ("Cloud", True)
    model.say(Raw([delta(content="Half")]))
    assert (await app.ask("Hi")).answer == "Half"  # what was shown is not followed by another model's start


async def test_cost_counts_cached_tokens_and_the_cap_holds_for_temporary_chats_too(app, cloud):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 400}}
    cloud.otherwise = Raw([delta(content="OK"), event({"usage": usage}), *DONE])
    await app.set(monthly_cap=1.5)
    assert "no price" in str((await app.ask("Hi")).ended.problem.cause)
    await app.set(prices={"Cloud:scripted": Price(1000, 2000, 100)})
    outcomes = [(await app.ask("Hi", await app.chat(temporary=True))).ended.outcome for _ in range(3)]
    (day,) = (await app.call(activity.ShowSpending())).days
    assert (outcomes, day.requests, day.cached, round(day.cost, 2)) == (["done", "done", "failed"], 2, 800, 1.68)


async def test_an_answer_that_ends_early_is_paid_for_as_far_as_it_came(app, cloud):
    first_count = event({"usage": {"prompt_tokens": 10, "completion_tokens": 1}})
    cloud.otherwise = Raw([first_count, delta(content="word " * 400), delta("overloaded"), event("[DONE]")])
    await app.ask("Hi")
    (day,) = (await app.call(activity.ShowSpending())).days
    assert day.completion > 300


async def test_the_audit_trail_has_no_secrets_exports_as_text_and_verifies(app, model, lease, tmp_path, home):
    await app.index(lease)
    key = "sk-" + "a1B2" * 8
    model.say(call("run_python", code=f"print('{key}')"), call("nothing", login={"password": "correct horse"}), "=1+1")
    turn = await app.ask('=HYPERLINK("x") notice period')
    await app.decide()
    steps = [moment.kind for moment in await app.call(activity.ShowTimeline(turn.id))]
    assert steps[:9] == "asked planned retrieved answered requested held decided started finished".split()
    (decided,) = await app.call(activity.ListAudit(activity.AuditFilter("python", "decided")))
    assert (str(decided.who), decided.tool, str(decided.summary)) == ("user", "run_python", "approve")
    for name in ("audit.csv", "audit.jsonl"):
        assert await app.call(activity.ExportAudit(str(tmp_path / name))) == len(steps)
        assert not re.search("a1B2|horse", (tmp_path / name).read_text("utf-8"))
    assert next(csv.DictReader((tmp_path / "audit.csv").open(encoding="utf-8-sig")))["summary"].startswith("'=HYPER")

    await app.call(chat.DeleteConversation(turn.conversation))
    await app.engine._chat.close()
    assert {str(entry.summary) for entry in await app.call(activity.ListAudit())} == {"(erased)"}
    assert (await app.call(activity.VerifyLog())).broken is None
    with contextlib.closing(sqlite3.connect(home / "deskhand.db")) as database, database:
        database.execute("UPDATE events SET kind = 'noted' WHERE id = 6")
    assert (await app.call(activity.VerifyLog())).broken == 6
