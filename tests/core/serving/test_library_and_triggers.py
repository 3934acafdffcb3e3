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
    arguments = [*COMMAND[1:], "serve", "mcp", "--collection", "Lease", "--collection", "Vault"]
    async with mcp.Client(
        mcp.StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
    ) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["search", "read"]
        calls = (
            ("search", {"query": "notice period"}),
            ("read", {}),
            ("read", {"file": "租约", "page": 3}),
            ("read", {"file": "private"}),
        )
        found, listed, page, refused = [await client.call_tool(*one) for one in calls]
    assert (f"{lease.name}, page 2" in found.content[0].text, "宠物" in page.content[0].text, refused.is_error) == (
        True,
        True,
        True,
    )
    assert not [
        name
        for name in ("private.txt", "unnamed.txt")
        for one in (found, listed, refused)
        if name in one.content[0].text
    ]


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
    code = f"open({str(granted / 'summary.txt')!r}, 'w').write('Short.')"
    model.say(call(tool, **({"code": code} if tool == "run_python" else {"path": "summary.txt", "content": "Short."})))
    files.write(granted, 发票_txt="An invoice for tea.", other_png="not wanted", big_part="unfinished")
    (notice,) = await until(lambda: app.seen(Notice))
    assert (notice.text, "invoice for tea" in model.prompt) == ("It waits for your decision.", True)
    model.say("Summarised.")
    await app.decide()
    await until(lambda: "starts no run" in app.seen(Notice)[-1].text)
    assert [one.title for one in await app.call(chat.ListConversations())] == ["Inbox: 发票.txt"]


async def test_missed_runs_of_a_schedule_are_made_up_for_once(app, model, watching):
    with pytest.raises(DeskhandError, match="minute, hour"):
        await app.call(SaveTrigger(Trigger("Daily", "Report", schedule="every day")))
    model.say("OK.")
    await app.call(SaveTrigger(Trigger("Yearly", "Report", "Front desk", "0 9 1 1 *")))
    await Items(app.engine._database, "trigger", triggers.Stored).change(
        "yearly", lambda old: replace(old, last=old.last - 1e8)
    )
    assert (await until(lambda: app.seen(Notice)))[0].text == "OK."
    await asyncio.sleep(0.3)
    assert (len(model.requests), (await app.call(agents.ListTriggers()))[0].next > time.time()) == (1, True)
