import asyncio
import os
import time

import mcp
import pytest
from msgspec.structs import replace

from deskhand.protocol import agents, chat
from deskhand.protocol.agents import Notice, SaveTrigger, Trigger
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import ConfigureCollection, Options
from deskhand.protocol.tools import SetPolicy
from deskhand.serving import triggers
from deskhand.store.items import Items
from tests.support import files
from tests.support.driver import COMMAND, until
from tests.support.scripted import call


async def test_the_library_over_mcp_leaves_out_what_is_local_only_or_not_named(app, lease, tmp_path):
    await app.index(lease, collection="Lease")
    await app.index(files.write(tmp_path / "a", unnamed_txt="A notice period."))
    await app.index(files.write(tmp_path / "b", private_txt="A notice period."), collection="Vault")
    await app.call(ConfigureCollection("Vault", Options(local_only=True)))
    program, *arguments = [*COMMAND, "serve", "mcp", "--collection", "Lease", "--collection", "Vault"]
    async with mcp.Client(mcp.StdioServerParameters(command=program, args=arguments, env=dict(os.environ))) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["search", "read"]
        searched = await client.call_tool("search", {"query": "notice period"})
        listed = await client.call_tool("read", {})
        page = await client.call_tool("read", {"file": "租约", "page": 3})
        refused = await client.call_tool("read", {"file": "private"})
    assert f"{lease.name}, page 2" in searched.content[0].text
    assert "宠物" in page.content[0].text
    assert refused.is_error
    for result in (searched, listed, refused):
        assert "private.txt" not in result.content[0].text
        assert "unnamed.txt" not in result.content[0].text


@pytest.fixture
async def watching(app, monkeypatch):
    monkeypatch.setattr(triggers, "POLL_SECONDS", 0.05)
    task = asyncio.ensure_future(app.call(agents.WatchTriggers()))
    yield
    task.cancel()
    await asyncio.wait([task])


@pytest.mark.parametrize("tool", ["write_file", "run_python"])
async def test_a_file_starts_one_run_whose_approval_waits_and_whose_output_starts_none(
    app, model, granted, watching, tool
):
    (granted / "old.txt").write_text("Here before.")
    await app.call(SetPolicy("write_file", "allow"))
    await app.call(SaveTrigger(Trigger("Inbox", "Summarise it", folder=str(granted), pattern="*.TXT")))
    if tool == "run_python":
        model.say(call(tool, code=f"open({str(granted / 'summary.txt')!r}, 'w').write('Short.')"))
    else:
        model.say(call(tool, path="summary.txt", content="Short."))
    files.write(granted, 发票_txt="An invoice for tea.", other_png="not wanted", big_part="unfinished")
    (notice,) = await until(lambda: app.seen(Notice))
    assert str(notice.text) == "It waits for your decision."
    assert "invoice for tea" in model.prompt
    model.say("Summarised.")
    await app.decide()
    await until(lambda: "starts no run" in str(app.seen(Notice)[-1].text))
    assert [conversation.title for conversation in await app.call(chat.ListConversations())] == ["Inbox: 发票.txt"]


async def test_missed_runs_of_a_schedule_are_made_up_for_once(app, model, watching):
    with pytest.raises(DeskhandError, match="minute, hour"):
        await app.call(SaveTrigger(Trigger("Daily", "Report", schedule="every day")))
    model.say("OK.")
    await app.call(SaveTrigger(Trigger("Yearly", "Report", agent="Front desk", schedule="0 9 1 1 *")))
    stored = Items(app.engine._database, "trigger", triggers.Stored)
    three_years = 3 * 365 * 24 * 3600
    await stored.change("yearly", lambda old: replace(old, last=old.last - three_years))
    notices = await until(lambda: app.seen(Notice))
    assert notices[0].text == "OK."
    await asyncio.sleep(0.3)
    assert len(model.requests) == 1
    (listed,) = await app.call(agents.ListTriggers())
    assert listed.next > time.time()
