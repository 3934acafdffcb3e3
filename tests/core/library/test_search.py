import pytest
from msgspec.structs import replace

from deskhand.engine import Engine
from deskhand.inference.encoders import access
from deskhand.library.index import fusion
from deskhand.protocol import library
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Options
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint
from deskhand.protocol.settings import ChangeSettings
from tests.support import files
from tests.support.driver import Driver
from tests.support.scripted import Status

TOPICS = {
    "pets_txt": "Dogs and cats are welcome if the landlord agrees in writing.",
    "money_txt": "The tenant transfers 1,450 euros on the first day of each month.",
    "repairs_txt": "A broken boiler is mended within two working days.",
}


def embedded(server):
    texts = []
    for request in server.encoder_requests:
        texts += request.get("input", ())
    server.encoder_requests.clear()
    return texts


@pytest.fixture
async def own_server(app, server):
    """A scripted embedder, where a test has to see what is embedded."""
    server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("Mine", server.url, local=True)))
    await app.call(ChooseModel("Mine:scripted"))
    await app.call(library.ConfigureCollection("default", Options("Mine:words", rerank=False)))
    return server


async def test_keyword_search(app, docs):
    texts = {
        "part_txt": "Order the seal AB-1234-X from the depot. The log shows ERR_CONN_42.",
        "near_txt": "AB and X are grades; 1234 is a postcode. AB, X, 1234. An err in conn 42.",
        "simplified_txt": "安装软件包之前，请先更新Debian系统的网络设置。",
        "traditional_txt": "這台印表機的記憶體不足，請關閉其他程式。",
        "Quarterly roadmap_md": "Nothing in here says what the file is called.",
        "chatter_txt": "The quarterly roadmap was discussed. The roadmap is quarterly. Total 1,577.",
    }
    await app.index(files.write(docs, **texts))
    expected = {
        "AB-1234-X": "part.txt",
        "ab1234x": "part.txt",
        "err_conn_42": "part.txt",
        "请问怎样才能在debian里安装软件？": "simplified.txt",
        "安裝軟體": "simplified.txt",
        "打印机内存": "traditional.txt",
        "ＤＥＢＩＡＮ": "simplified.txt",
        "quarterly roadmap": "Quarterly roadmap.md",
        "1577": "chatter.txt",
        '"seals" OR (depot\'s -- \\': "part.txt",
    }
    assert {query: (await app.names(query))[0] for query in expected} == expected
    assert await app.names("???") == await app.names(" ") == []


async def test_a_name_steers_and_an_ordinary_word_does_not(app, docs):
    texts = {
        "BESTBUY_2022_txt": "Best Buy annual report.\n\n" + "Stores were busy. " * 150 + "\n\nInventory was 5 billion.",
        "NIKE_2022_txt": "Inventory, inventory and more inventory in 2022.",
        "time_txt": "Clocks tick all the time.",
        "parsing_txt": "To parse a time from text, call strptime with the time format.",
        **{f"note{n}_txt": f"At that time nothing happened {n}." for n in range(12)},
    }
    await app.index(files.write(docs, **texts))
    best = (await app.search("What was Best Buy's inventory in FY22?"))[0]
    assert (best.name, "5 billion" in best.body) == ("BESTBUY_2022.txt", True)
    assert (await app.names("how do I parse a time from text"))[0] == "parsing.txt"


async def test_a_question_about_a_year_favours_the_table_with_that_column(app, docs):
    table = "| Fruit | {} |\n|-|-|\n| Apple harvest | {} |\n"
    await app.index(files.write(docs, a_md=table.format(2030, 2031), b_md=table.format(2031, 2030)))
    assert await app.names("apple harvest in 2030") == ["a.md", "b.md"]
    assert await app.names("apple harvest in 2031") == ["b.md", "a.md"]


async def test_a_footnote_mark_does_not_join_the_figure_in_a_search(app, docs):
    await app.index(files.write(docs, a_txt="The toll is $47³ a day.", b_txt="Room 473 is free."))
    assert (await app.names("47"), await app.names("473")) == (["a.txt"], ["b.txt"])


async def test_chinese_is_reranked_by_the_multilingual_model(app, docs, multilingual):
    texts = {"a_txt": "押金在退租后十天内退还。", "b_txt": "押金押金，退还退还，这是两个常见的词。"}
    await app.index(files.write(docs, **texts), embedder=multilingual)
    reranked = await app.search("押金多久退还？")
    fused = await app.search("押金多久退还？", rerank=False)
    assert reranked[0].name == "a.txt"
    assert reranked[0].score > next(hit.score for hit in fused if hit.name == "a.txt")


async def test_vectors_find_by_meaning_and_the_reranker_runs(app, docs, embedder):
    status = await app.index(files.write(docs, **TOPICS), full=True)
    assert (status.embedder, status.progress.problem) == (embedder, None)
    question = "Can I keep a puppy?"
    assert await app.names(question, vectors=False) == []
    reranked = await app.search(question)
    fused = await app.search(question, rerank=False)
    assert reranked[0].name == fused[0].name == "pets.txt"
    assert reranked[0].score > fused[0].score


async def test_a_question_in_another_language_upgrades_the_collection(app, docs, embedder, multilingual, monkeypatch):
    usual = access.default
    monkeypatch.setattr(
        access, "default", lambda role: multilingual if role == "multilingual_embedder" else usual(role)
    )
    assert (await app.index(files.write(docs, **TOPICS), full=True)).embedder == embedder
    assert await app.names("热水器坏了多久能修好？") == []  # an English embedder's guess would be noise
    assert (await app.call(library.FinishIndexing())).embedder == multilingual
    assert (await app.names("热水器坏了多久能修好？"))[0] == "repairs.txt"


@pytest.mark.parametrize(
    ("language", "text", "role"),
    [
        ("en_GB", "Plain café words. " * 9, "english"),
        ("zh_CN", "Plain words.", "multilingual"),
        ("C", "中文文件", "multilingual"),
    ],
)
async def test_the_default_embedder_is_english_only_if_the_user_and_folder_are(docs, language, text, role):
    async with Engine(language=language) as engine:
        await Driver(engine).index(files.write(docs, a_txt=text.replace("café", "cafe", 7)))
        indexer = await engine._library.open("default")
        assert await indexer.collection.wanted_embedder() == access.default(f"{role}_embedder")


async def test_a_failed_download_leaves_keywords_working(app, docs, closed_url):
    await app.call(ChangeSettings({"hub_url": closed_url}))
    await app.call(library.ConfigureCollection("default", Options(rerank=False)))
    status = await app.index(files.write(docs, **TOPICS), embedder="nobody/nothing")
    assert "mirror" in str(status.progress.problem.advice)
    assert await app.names("boiler") == ["repairs.txt"]


async def test_only_changed_passages_are_embedded_again(app, docs, own_server):
    sections = [f"# Part {n}\n\n" + f"Sentence about topic {n}. " * 40 for n in range(10)]
    await app.index(files.write(docs, a_md="\n\n".join(sections)), full=True)
    assert len(embedded(own_server)) == 10
    sections[4] += "One more."
    files.write(docs, a_md="\n\n".join(sections))
    await app.call(library.FinishIndexing())
    assert [text[:6] for text in embedded(own_server)] == ["Part 4"]
    (docs / "a.md").rename(docs / "b.md")
    await app.call(library.FinishIndexing())
    assert embedded(own_server) == []
    assert len(await app.search("topic", top=99, keywords=False)) == 10


async def test_an_endpoint_that_says_413_or_429_is_split_and_waited_for(app, docs, own_server):
    own_server.encoder_replies.extend([Status(413), Status(429, headers={"Retry-After": "0"})])
    assert (await app.index(files.write(docs, **TOPICS), full=True)).progress.problem is None
    assert [len(request["input"]) for request in own_server.encoder_requests] == [3, 1, 1, 2]
    assert (await app.names("a broken boiler is mended", keywords=False))[0] == "repairs.txt"


async def test_the_old_vectors_serve_until_the_new_are_whole(app, docs, own_server, embedder):
    await app.index(files.write(docs, **TOPICS), embedder=embedder)
    own_server.encoder_replies.append(Status(500))
    status = await app.index(docs, embedder="Mine:words")
    assert (status.embedder, status.progress.problem.kind) == (embedder, "server")
    assert (await app.names("Can I keep a puppy?"))[0] == "pets.txt"
    assert (await app.call(library.FinishIndexing())).embedder == "Mine:words"


def test_half_filled_vectors_leave_the_keyword_order_alone():
    keywords = {1: 1.0, 2: 0.8}
    vectors = {3: 1.0, 2: 0.9}
    for embedded_share in (0.1, 0.5, 0.7):
        share = fusion.vector_share(coverage=1, known=1, embedded=embedded_share)
        scores = fusion.fuse(keywords, vectors, share, unembedded=frozenset({1}))
        assert sorted(scores, key=scores.get, reverse=True) == [1, 2, 3]


async def test_a_cloud_embedder_or_writer_needs_consent(app, docs, server):
    server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("Cloud", server.url)))
    await app.call(ChooseModel("Cloud:scripted"))
    for options in (Options("Cloud:words"), Options(reranker="Cloud:words"), Options(chunk_context=True)):
        with pytest.raises(DeskhandError, match="will be sent to Cloud"):
            await app.call(library.ConfigureCollection("default", options))
    assert (await app.call(library.ConfigureCollection("default", options, confirmed=True))).cloud_allowed


async def test_endpoint_reranking_hyde_and_written_context(app, docs, own_server):
    options = Options("Mine:words", "Mine:ranker", hyde=True, chunk_context=True)
    await app.call(library.ConfigureCollection("default", options))
    own_server.otherwise = lambda request: "On quadrupeds." if "Dogs" in str(request) else "On housekeeping."
    await app.index(files.write(docs, **TOPICS), full=True)
    assert await app.names("quadrupeds", vectors=False) == ["pets.txt"]
    own_server.say("A broken boiler is mended within two working days.")
    assert (await app.names("heating trouble"))[0] == "repairs.txt"
    assert own_server.encoder_requests[-1]["model"] == "ranker"
    await app.call(library.ConfigureCollection("default", replace(options, hyde=False)))
    asked = len(own_server.requests)
    await app.call(library.FinishIndexing())
    await app.search("heating trouble")
    assert len(own_server.requests) == asked


async def test_ollama_embeds(app, docs, ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama)
    await app.call(library.ConfigureCollection("default", Options(rerank=False)))
    assert (await app.index(files.write(docs, **TOPICS), embedder="ollama:minilm")).progress.problem is None
    assert (await app.names("Can I keep a puppy?"))[0] == "pets.txt"


async def test_the_english_embedder_stands_in_while_the_multilingual_one_is_out_of_reach(
    app, docs, embedder, closed_url, monkeypatch
):
    await app.index(files.write(docs, **TOPICS), full=True)
    await app.call(ChangeSettings({"hub_url": closed_url}))
    usual = access.default
    monkeypatch.setattr(
        access, "default", lambda role: "nobody/nothing" if role == "multilingual_embedder" else usual(role)
    )
    status = await app.index(files.write(docs, zh_txt="中文文件", cars_txt="Vehicles go in the garage."), full=True)
    assert (status.embedder, status.progress.problem.kind) == (embedder, "download")
    assert (await app.names("Where do I park my car?"))[0] == "cars.txt"
