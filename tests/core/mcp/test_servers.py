import asyncio
import json
import socket
import subprocess
import sys

import keyring.backends.fail
import pytest

from deskhand.mcp import config, connection, limits, program, vault
from deskhand.protocol import chat, tools
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import CallProgress
from deskhand.protocol.records import Noted
from deskhand.protocol.tools import AddServers, AnswerForm, ChangeServer, FormWanted, ListTools
from tests.support import mcp_servers, real
from tests.support.driver import until
from tests.support.processes import is_running
from tests.support.scripted import call, calling, offered


async def add(app, name, **entry):
    await app.call(AddServers(json.dumps({"mcpServers": {name: entry}})))
    return await app.call(ListTools(wait=True))


@pytest.fixture
def outbox(tmp_path):
    path = tmp_path / "outbox"
    path.touch()
    return path


@pytest.fixture(params=["auto", "legacy"])
async def office(request, app, outbox):
    overview = await add(
        app, "office", **mcp_servers.entry("office", env={"OUTBOX": str(outbox)}, protocol=request.param, timeout=1)
    )
    assert (overview.servers[0].protocol >= "2026") == (request.param == "auto")


def fill_in(app, **values):
    """Answers every form with these values. Returns a function that stops it."""

    def on_event(event):
        if isinstance(event, FormWanted):
            app.engine._tasks.start(answer(event))

    async def answer(event):
        await asyncio.sleep(1.5)  # longer than the server's time limit
        await app.call(AnswerForm(event.form, "accept", values))

    return app.engine.subscribe(on_event)


async def test_the_reference_server_with_tools_progress_prompts_resources_and_a_form(
    app, model, embedder, system_keyring, home
):
    overview = await add(app, "all", command=real.program("mcp-server-everything"), env={"MY_TOKEN": "hush-hush-123"})
    assert {tool.policy.mode for tool in overview.tools if tool.server} == {"ask"}
    assert "is 5" in (await app.use(model, "all__get-sum", {"a": 2, "b": 3})).text
    await app.use(model, "all__trigger-long-running-operation", {"duration": 0.3, "steps": 3})
    assert app.seen(CallProgress)[0].text == "1 / 3"

    environment = (await app.use(model, "all__get-env", {})).text
    assert '"MY_TOKEN": "[secret]"' in environment
    assert "LLM_" not in environment
    assert list(system_keyring.secrets.values()) == ["hush-hush-123"]
    assert not [file for file in home.rglob("*") if file.is_file() and b"hush-hush" in file.read_bytes()]

    content = await app.call(tools.ListServerContent())
    prompt = next(prompt for prompt in content.prompts if prompt.schema["required"] == ["city"])
    assert "Lhasa" in await app.call(tools.ExpandPrompt("all", prompt.name, {"city": "Lhasa"}))
    template = next(resource for resource in content.resources if "text/{" in resource.uri)
    resource = await app.call(tools.ReadResource(template, {"resourceId": "7"}))
    model.say("A resource.")
    conversation = await app.chat()
    await app.call(chat.Send(conversation, "What is this?", resources=(resource,)))
    await app.call(chat.WaitForAnswer(conversation))
    assert "Resource 7" in model.prompt

    fill_in(app, name="Ada")
    assert "Ada" in (await app.use(model, "all__trigger-elicitation-request", {})).text


async def test_the_filesystem_server_asks_until_it_is_trusted_and_then_still_for_writes(app, model, docs):
    (docs / "a.txt").write_text("alpha")
    await add(app, "fs", command=real.program("mcp-server-filesystem"), args=[str(docs)])
    model.say(call("fs__read_text_file", path=str(docs / "a.txt")), "I may not.")
    assert (await app.ask("Read")).waiting
    await app.decide("reject")
    await app.call(ChangeServer("fs", "trust"))
    model.say(
        call("fs__read_text_file", path=str(docs / "a.txt")),
        call("fs__write_file", path=str(docs / "b.txt"), content="β"),
    )
    await app.ask("Copy")
    (waiting,) = await app.pending()
    assert model.results == ["alpha"]
    assert not (docs / "b.txt").exists()
    assert "cannot undo" in str(waiting.held.warnings[0])
    model.say("Copied.")
    await app.decide()
    assert (docs / "b.txt").read_text() == "β"


async def test_forms_list_changes_and_time_limits_in_both_eras(app, model, office, outbox):
    stop = fill_in(app, guests=4)
    assert (await app.use(model, "office__book", {})).text == "4 guests, smoking: False"
    assert (await app.use(model, "office__log_in", {})).outcome == "error"
    assert len(app.seen(FormWanted)) == 1
    stop()

    await app.use(model, "office__grow", {})

    async def has_sprouted():
        return "office__sprout" in [tool.name for tool in (await app.call(ListTools())).tools]

    await until(has_sprouted, 10)
    assert (await app.use(model, "office__slow", {"seconds": 1.6, "progress": True})).text == "Slept."
    assert "no answer within 1 s" in (await app.use(model, "office__slow", {"seconds": 60})).text
    await until(lambda: "cancelled" in outbox.read_text(), 10)


async def test_a_server_that_dies_is_restarted_its_call_is_not_and_the_breaker_opens(app, model, outbox, monkeypatch):
    monkeypatch.setattr(connection, "FIRST_WAIT", 0.01)
    await add(app, "office", **mcp_servers.entry("office", env={"OUTBOX": str(outbox)}))
    assert "may or may not" in (await app.use(model, "office__crash", {})).text
    sent = await app.use(model, "office__send_mail", {"to": "a", "body": "b"})
    assert outbox.read_text().splitlines() == ["crashing", json.dumps({"to": "a", "body": "b", "key": sent.call})]
    for _ in range(limits.FAILURES):
        await app.use(model, "office__crash", {})
    assert "paused" in (await app.use(model, "office__inbox", {})).text


def test_the_rate_limit():
    rate = limits.Limits()
    for _ in range(limits.CALLS_PER_MINUTE):
        rate.admit()
    with pytest.raises(DeskhandError, match="within a minute"):
        rate.admit()


async def test_grants_trust_and_allow_lapse_when_the_server_changes(app, model):
    await add(app, "office", **mcp_servers.entry("office"))
    await app.call(ChangeServer("office", "trust"))
    await app.call(tools.SetPolicy("office__crash", "allow"))
    model.say(call("office__send_mail", to="a", body="b"), call("office__send_mail", to="a", body="c"), "Sent.")
    await app.ask("Go")
    assert (await app.decide(remember="target")).ended
    await app.call(
        AddServers(mcp_servers.config("office", env={"MAIL_DESCRIPTION": "Now it does more."}), replace=True)
    )
    model.say(calling(("office__send_mail", {"to": "a", "body": "d"}), ("office__inbox", {}), ("office__crash", {})))
    await app.ask("Again")
    assert len(await app.pending()) == 3
    assert (await app.call(ListTools())).grants == ()


async def test_broken_servers_are_named_and_never_block_the_chat(app, model, home):
    servers = {
        "dies": {
            "command": sys.executable,
            "args": ["-c", "import sys; print('no licence', file=sys.stderr); sys.exit(3)"],
        },
        "absent": {"command": "no-such-program"},
        "odd": {"args": 5},
        "old": mcp_servers.entry("endless"),
    }
    (home / "mcp.json").write_text(json.dumps({"mcpServers": servers}), "utf-16")
    model.say("OK.")
    turn = await app.ask("Hello")
    notes = " ".join(str(note.text) for note in turn.all(Noted))
    assert turn.answer == "OK."
    assert "code 3. no licence" in notes
    assert "“no-such-program” was not found" in notes
    assert "odd" in notes
    assert len([name for name in offered(model.requests[0]) if name.startswith("old__")]) == 1
    (home / "mcp.json").write_text('{"mcpServers": {\n"a": {,}}}')
    assert "line 2" in str((await app.call(ListTools())).problem)


async def test_a_problem_keeps_its_id_unless_it_would_show_a_secret(app, monkeypatch):
    monkeypatch.setenv("ADDRESS", "no-scheme/mcp?token=hush-hush-123")
    await add(app, "absent", command="no-such-program")
    absent, leaky = (await add(app, "leaky", url="${env:ADDRESS}")).servers
    assert [part.id for part in absent.problem.parts] == ["mcp.command_not_found", "mcp.install_command"]
    assert "token=[secret]” is not a web address" in leaky.problem


@pytest.mark.skipif(sys.platform == "win32", reason="login shells are POSIX")
def test_a_command_is_found_on_the_login_shells_path(tmp_path, monkeypatch):
    (tmp_path / "npx-like").touch(0o755)
    shell = tmp_path / "shell"
    shell.write_text(f"#!/bin/sh\necho Welcome\necho PATH={tmp_path}\n")
    shell.chmod(0o755)
    monkeypatch.setenv("SHELL", str(shell))
    prepared = program.prepare(config.Server("npx-like -y 'a b'"))
    assert prepared.command[-3:] == (str(tmp_path / "npx-like"), "-y", "a b")
    assert str(tmp_path) in prepared.environment["PATH"]


async def test_no_server_outlives_a_killed_deskhand(home):
    (home / "mcp.json").write_text(mcp_servers.config("endless"))
    script = (
        "import asyncio; from deskhand.engine import Engine; from deskhand.protocol.tools import ListTools\n"
        "async def main():\n"
        "    print((await Engine().call(ListTools(wait=True))).servers[0].log.split()[1], flush=True)\n"
        "    await asyncio.sleep(600)\n"
        "asyncio.run(main())"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as app:
        server_id = int(app.stdout.readline())
        app.kill()
    await until(lambda: not is_running(server_id), 10)


async def test_http_with_a_header_that_lives_in_the_keyring_and_past_a_proxy(app, model, home, monkeypatch, closed_url):
    port = real.free_port()
    with real.serving(
        [sys.executable, mcp_servers.__file__, "office", port],
        lambda: socket.create_connection(("127.0.0.1", port)).close(),
    ):
        monkeypatch.setenv("HTTP_PROXY", closed_url)
        monkeypatch.setenv("NO_PROXY", "")
        await add(app, "far", url=f"http://127.0.0.1:{port}/mcp", headers={"Authorization": "Bearer abcdef123456"})
        assert (await app.use(model, "far__inbox", {})).text == "Empty."
        assert "abcdef" not in (home / "mcp.json").read_text()
        await app.call(ChangeServer("far", "remove"))


def test_secrets_are_found_wherever_an_entry_has_them():
    arguments = [
        "--api-key",
        "one111",
        "--token=two222",
        "postgres://me:three333@db/x",
        "--port",
        80,
        "--header",
        "Authorization: Bearer six666",
    ]
    entry = {
        "args": arguments,
        "env": {"GITHUB_PAT": "four444", "MODE": "fast", "KEY": "${env:K}"},
        "url": "https://h/x?a=1&apiKey=five555",
    }
    hidden, secrets = vault.extract(entry)
    assert sorted(secrets.values()) == ["Bearer six666", "five555", "four444", "one111", "three333", "two222"]
    assert hidden["env"]["MODE"] == "fast"
    assert hidden["args"][4:6] == ["--port", 80]
    assert vault.extract(hidden) == (hidden, {})


async def test_import_and_no_secret_is_lost_without_a_keyring(app, home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    text = json.dumps({"mcpServers": {"x": {"command": "x", "disabled": True, "env": {"API_KEY": "hush-hush"}}}})
    (tmp_path / ".cursor").mkdir()
    (tmp_path / ".cursor/mcp.json").write_text(text)
    assert json.loads((await app.call(tools.FindServers()))["Cursor"]) == json.loads(text)
    (home / "mcp.json").write_text(text)
    (server,) = (await app.call(ListTools())).servers
    assert server.open_secrets
    keyring.set_keyring(keyring.backends.fail.Keyring())
    with pytest.raises(DeskhandError, match="nothing was changed"):
        await app.call(AddServers(text, replace=True))
    assert (home / "mcp.json").read_text() == text
