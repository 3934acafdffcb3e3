import asyncio
import os
import subprocess
import sys

import pytest

from deskhand.engine import Engine
from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import Decide, UndoCall
from deskhand.protocol.records import Decided, Finished
from deskhand.protocol.tools import ListTools, RevokeGrant, SetPolicy
from tests.support.driver import COMMAND, Driver, run, run_json, until
from tests.support.scripted import call, calling, offered


def write(name="a.txt", content="new"):
    return call("write_file", path=name, content=content)


@pytest.mark.parametrize("temporary", [False, True])
async def test_nothing_changes_before_the_approval_and_it_is_settled_afterwards(app, model, granted, temporary):
    (granted / "a.txt").write_text("one\nold\n")
    model.say(write(content="one\nnew\n"), "Saved.")
    turn = await app.ask("Save", await app.chat(temporary))
    (waiting,) = await app.pending()
    assert (turn.waiting, waiting.held.diff, (granted / "a.txt").read_text()) == (
        True,
        " one\n-old\n+new",
        "one\nold\n",
    )
    assert ((await app.decide()).answer, (granted / "a.txt").read_text(), await app.pending()) == (
        "Saved.",
        "one\nnew\n",
        (),
    )
    with pytest.raises(DeskhandError, match="No call"):
        await app.call(Decide(waiting.id, "approve"))
    await app.call(UndoCall(turn.conversation, turn.id, waiting.id))
    assert (granted / "a.txt").read_text() == "one\nold\n"


async def test_edit_reject_and_respond(app, model, granted):
    model.say(write("a.txt"), write("b.txt"), write("b.txt"), write("c.txt"), "Done.")
    await app.ask("Save")
    with pytest.raises(DeskhandError, match="'content' is a required"):
        await app.decide("edit", arguments={"path": "x.txt"})
    await app.decide("edit", arguments={"path": "mine.txt", "content": "edited"})
    await app.decide("reject", text="Wrong folder")
    assert (await app.decide("respond", text="I did it myself")).ended
    assert {file.name: file.read_text() for file in granted.iterdir()} == {"mine.txt": "edited"}
    expected = ["changed the arguments", "Wrong folder", "already declined", "I did it myself"]
    assert [word in result for word, result in zip(expected, model.results, strict=True)] == [True] * 4


async def test_an_edit_cannot_leave_the_granted_folders(app, model, granted):
    model.say(write(), "It failed.")
    await app.ask("Save")
    await app.decide("edit", arguments={"path": "../out.txt", "content": "x"})
    assert ("outside" in model.results[0], (granted.parent / "out.txt").exists()) == (True, False)


async def test_policies_and_the_decisions_that_they_permit(app, model, granted):
    await app.call(SetPolicy("write_file", "allow"))
    assert (await app.use(model, "write_file", {"path": "a.txt", "content": ""})).outcome == "ok"
    assert app.seen(chat.TurnChanged)[-1].turn.last(Decided).by == "policy"
    await app.call(SetPolicy("write_file", "forbid"))
    assert (await app.use(model, "write_file", {"path": "b.txt", "content": ""})).outcome == "rejected"
    assert "write_file" not in offered(model.requests[-1])
    await app.call(SetPolicy("calculate", "ask", ("approve", "reject")))
    model.say(call("calculate", expression="1"))
    await app.ask("Go")
    with pytest.raises(DeskhandError, match="you can: approve, reject"):
        await app.decide("respond", text="2")
    with pytest.raises(DeskhandError, match="every time"):
        await app.call(SetPolicy("run_python", "allow"))


async def test_a_grant_covers_its_target_only_and_can_be_revoked(app, model, granted):
    model.say(write(content="1"), write(content="2"), write("other.txt"), "Done.")
    await app.ask("Save")
    assert (await app.decide(remember="target")).waiting
    assert ((granted / "a.txt").read_text(), (granted / "other.txt").exists()) == ("2", False)
    await app.decide("reject")
    (grant,) = (await app.call(ListTools())).grants
    await app.call(RevokeGrant(grant.key))
    model.say(write(), call("run_python", code="1"))
    assert (await app.ask("Again")).waiting
    await app.decide()
    with pytest.raises(DeskhandError, match="cannot be remembered"):
        await app.decide(remember="tool")


async def test_a_file_that_changed_after_the_diff_was_shown_is_not_overwritten(app, model, granted):
    model.say(write(), "It changed.")
    await app.ask("Save")
    (granted / "a.txt").write_text("mine")
    assert ((await app.decide()).last(Finished).outcome, (granted / "a.txt").read_text()) == ("error", "mine")


async def test_a_new_message_drops_the_calls_that_wait(app, model, granted):
    model.say(write(), "Very well.")
    turn = await app.ask("Save")
    await app.ask("Never mind", turn.conversation)
    assert (await app.pending(), list(granted.iterdir()), "ended before" in model.results[0]) == ((), [], True)


async def test_a_decision_while_another_call_runs_and_two_processes_at_once(app, model, granted, tmp_path):
    flag = tmp_path / "flag"
    code = f"import os, time\nopen({str(flag)!r}, 'a').write('ran')\n"
    code += f"while not os.path.exists({str(flag)!r} + '2'): time.sleep(0.02)"
    model.say(calling(("run_python", {"code": code}), ("write_file", {"path": "a.txt", "content": "x"})), "Done.")
    turn = await app.ask("Go")
    first, second = await app.pending()
    async with Engine() as engine:
        other = Driver(engine)
        outcomes = await asyncio.gather(
            *(one.call(Decide(first.id, "approve")) for one in (app, app)), return_exceptions=True
        )
        assert sorted(isinstance(outcome, DeskhandError) for outcome in outcomes) == [False, True]
        await until(flag.exists)
        assert [(one.id, one.state) for one in await other.pending()] == [(second.id, "pending")]  # live is not unknown
        with pytest.raises(DeskhandError, match="No call"):
            await other.call(Decide(first.id, "approve", again=True))
    await app.call(Decide(second.id, "approve"))
    (tmp_path / "flag2").touch()
    assert (await app.call(chat.WaitForAnswer(turn.conversation))).ended.outcome == "done"
    assert (flag.read_text(), (granted / "a.txt").exists()) == ("ran", True)


def test_the_command_line_waits_lists_and_carries_on(model, tmp_path):
    assert run("tools", "folder", tmp_path).returncode == 0
    model.say(write("笔记.txt"), "Saved.")
    assert run("ask", "Save a note", stdin=subprocess.DEVNULL).returncode == 3
    (waiting,) = run_json("approvals", "list")
    assert waiting == {
        "id": waiting["id"],
        "tool": "write_file",
        "arguments": {"path": "笔记.txt", "content": "new"},
        "state": "pending",
    }
    reply = run_json("approvals", "approve", waiting["id"])
    assert (reply["answer"], reply["citations"]) == ("Saved.", [])
    assert reply["files"] == [str(tmp_path / "笔记.txt")]
    assert ((tmp_path / "笔记.txt").read_text(), run("approvals", "approve", waiting["id"]).returncode) == ("new", 1)
    assert run("audit", "verify").stdout.startswith("The chain of")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal and signals")
def test_a_terminal_asks_and_an_unknown_call_runs_again_only_when_told(model, tmp_path):
    import pty

    mark = tmp_path / "runs"
    code = f"import os, psutil\nopen({str(mark)!r}, 'a').write('x')\n"
    code += f"if os.path.getsize({str(mark)!r}) == 1: psutil.Process().parent().parent().kill()"
    model.say(call("run_python", code=code), "Finished.")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"what?\ny\n")
    assert subprocess.run([*COMMAND, "ask", "Go"], stdin=terminal, stderr=terminal, timeout=60).returncode == -9
    assert b"y approve, e edit, n reject, r respond" in os.read(keyboard, 10_000)
    (waiting,) = run_json("approvals", "list")
    refused = run("approvals", "approve", waiting["id"])
    assert (waiting["state"], refused.returncode, "--again" in refused.stderr, mark.read_text()) == (
        "unknown",
        1,
        True,
        "x",
    )
    assert (run("approvals", "approve", waiting["id"], "--again").stdout.strip(), mark.read_text()) == (
        "Finished.",
        "xx",
    )
