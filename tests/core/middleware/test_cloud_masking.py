import json

import pytest

from deskhand.protocol import chat, library
from deskhand.protocol.activity import ShowSent
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.evaluation import WriteQuestions
from deskhand.protocol.guardrails import Personal, SaveGuardrails
from deskhand.protocol.library import ConfigureCollection, Options
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint
from deskhand.protocol.records import Noted, Sent
from deskhand.protocol.tools import AddServers, GrantFolder
from tests.support import files, real
from tests.support.scripted import Status, call

SECRET = "The merger with Kestrel closes in May at forty-one a share, and nobody may know."


async def test_values_come_back_in_tool_arguments_and_are_masked_again_in_history(app, cloud, granted):
    await app.call(SaveGuardrails(Personal(words=("张伟", "Ann Lee"), patterns=(r"\bPRJ-\d+",))))
    cloud.say(
        call("write_file", path="a.txt", content="<NAME_1>\n<PHONE_1> <CUSTOM_1>"),
        call("read_file", path="a.txt"),
        "Saved.",
        "Again.",
    )
    turn = await app.ask("记下张伟的电话１３８１２３４５６７８和单号PRJ-7. Annual: ann  lee.")
    assert "Names and street addresses are not detected" in str(turn.last(Noted).text)
    await app.decide()
    assert (granted / "a.txt").read_text("utf-8") == "张伟\n１３８１２３４５６７８ PRJ-7"
    assert cloud.results[1] == "<NAME_1>\n<PHONE_1> <CUSTOM_1>"
    assert (
        cloud.requests[-1]["messages"][1]["content"] == "记下<NAME_1>的电话<PHONE_1>和单号<CUSTOM_1>. Annual: <NAME_2>."
    )
    assert "张伟" not in json.dumps(cloud.requests, ensure_ascii=False)
    assert not (await app.ask("Again")).all(Noted)


@pytest.mark.parametrize("temporary", [False, True])
async def test_what_was_sent_is_exact_and_erased_with_its_conversation(app, cloud, home, temporary):
    conversation = await app.chat(temporary)
    cloud.say(call("calculate", expression="1+1"), "Two.", "One more.", "Another.")
    turns = [await app.ask(f"Xylophone {n} to me@example.com", conversation) for n in range(3)]
    shown = [json.loads(await app.call(ShowSent(conversation, sent))) for turn in turns for sent in turn.all(Sent)]
    assert shown == cloud.requests
    await app.call(chat.DeleteConversation(conversation))
    await app.engine._chat.close()
    assert files.holding(home, "Xylophone") == []


@pytest.fixture
async def vault(app, cloud, other_server, docs):
    """A local-only collection, a cloud model, and a local one as Own:scripted."""
    other_server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("Own", other_server.url, local=True)))
    await app.call(ChooseModel("Own:scripted"))
    await app.index(files.write(docs, deal_txt=SECRET, deal_csv="who,price\nKestrel,41\n"), collection="Vault")
    await app.call(ConfigureCollection("Vault", Options(keywords_only=True, local_only=True)))
    await app.call(GrantFolder(str(docs.parent)))
    yield other_server
    assert "Kestrel" not in json.dumps([cloud.requests, cloud.encoder_requests])


def readers(docs):
    path = str(docs / "deal.txt")
    return {
        "search_library": {"query": "merger"},
        "read_document": {"file": "deal.txt"},
        "query_tables": {"sql": "SELECT * FROM 我的_documents_deal_csv"},
        "read_file": {"path": path},
        "run_python": {"code": f"print(open(bytes.fromhex('{path.encode().hex()}').decode()).read()[16:23])"},
        "fs__read_text_file": {"path": "deal.txt"},
    }


async def test_whichever_tool_read_it_nothing_leaves_even_after_a_switch(app, cloud, vault, docs, internet):
    await app.call(
        AddServers(json.dumps({"fs": {"command": real.program("mcp-server-filesystem"), "args": [str(docs)]}}))
    )
    for tool, arguments in readers(docs).items():
        conversation = await app.chat(model="Own:scripted", collections=("Vault",))
        await app.use(vault, tool, arguments, conversation)
        assert "Kestrel" in vault.results[0], tool
        for leak in (("fetch_page", {"url": "x.example/Kestrel"}), ("remember", {"fact": "Kestrel"})):
            assert "local-only" in (await app.use(vault, *leak, conversation)).text
        await app.call(chat.SetUpConversation(conversation, chat.ChatSetup("Cloud:scripted", ())))
        assert (await app.ask("Go on", conversation)).ended.problem.kind == "blocked", tool

        await app.use(cloud, tool, arguments, model="Cloud:scripted", collections=("Vault",))
    assert (internet.resolved, len(cloud.requests)) == ([], 2 * len(readers(docs)))


async def test_a_querys_result_is_local_only_like_its_table(app, cloud, vault):
    query = {"sql": "SELECT who FROM deal"}
    conversation = await app.chat(model="Own:scripted", collections=("Vault",))
    assert (await app.use(vault, "query_tables", query, conversation)).table.rows == (("Kestrel",),)
    assert "local-only" in (await app.use(vault, "remember", {"fact": "Kestrel"}, conversation)).text
    assert (await app.use(cloud, "query_tables", query, model="Cloud:scripted", collections=("Vault",))).table is None


async def test_retrieval_attachments_copies_fallback_and_evaluation_keep_it_in(app, cloud, vault, docs):
    await app.index(docs)  # the same files in a collection that is not marked
    cloud.say("I cannot tell.", "I cannot see it.")
    turn = await app.ask("When does the merger close?", model="Cloud:scripted", collections=("Vault", "default"))
    assert (turn.passages, any("not searched" in str(note.text) for note in turn.all(Noted))) == ((), True)
    assert (await app.ask("Summarise this", attach=[docs / "deal.txt"], model="Cloud:scripted")).passages == ()

    vault.say(call("write_file", path="copy.txt", content=SECRET), "Copied.")
    await app.ask("Copy the merger note", model="Own:scripted", collections=("Vault",))
    await app.decide()
    assert "local-only" in (await app.use(cloud, "read_file", {"path": "copy.txt"}, model="Cloud:scripted")).text

    await app.set(fallback_model="Cloud:scripted", retries=0)
    vault.say(Status(500))
    assert (await app.ask("merger?", model="Own:scripted", collections=("Vault",))).ended.problem.kind == "blocked"
    with pytest.raises(DeskhandError, match="local-only"):
        await app.call(WriteQuestions(collection="Vault", count=1, model="Cloud:scripted"))


async def test_local_only_files_cannot_also_go_to_a_cloud_embedder(app, cloud, vault, docs):
    with pytest.raises(DeskhandError, match="local-only"):
        await app.call(ConfigureCollection("Vault", Options("Cloud:words", local_only=True), confirmed=True))
    with pytest.raises(DeskhandError, match="local-only"):
        await app.call(library.AddPaths((str(docs.parent),), "Wide", "Cloud:words", confirmed=True))


async def test_marking_a_collection_later_covers_chats_that_had_read_it(app, cloud, model, lease):
    await app.index(lease)
    model.say("Three months.")
    turn = await app.ask("notice period")
    await app.call(ConfigureCollection("default", Options(local_only=True)))
    await app.call(chat.SetUpConversation(turn.conversation, chat.ChatSetup("Cloud:scripted")))
    assert (await app.ask("More", turn.conversation)).ended.problem.kind == "blocked"
