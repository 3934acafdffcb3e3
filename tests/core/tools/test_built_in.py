import datetime
import json

import httpx2
import psutil
import pytest
import xlsxwriter

from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.calls import UndoCall
from deskhand.protocol.tools import GrantFolder, ListFacts, SaveFact, SetWebSearch
from deskhand.tools import web, web_search
from deskhand.tools.calculator import calculate
from tests.support import files
from tests.support.driver import until
from tests.support.scripted import Handler, Loopback, call, offered

SUMS = {
    "0.1 + 0.2": "0.3",
    "2^10 - 3²": "1015",
    "（１２＋３）×２÷４": "7.5",
    "$1,234.50 * 12%": "148.14",
    "17% of 2340": "397.8",
    "-7 // 2 + -7 % 2": "-3",
    "round(2.675, 2)": "2.68",
    "1/3": "0.333333333333333",
    "2**100": "1267650600228229401496703205376",
    "mean([1, 2, 6]) + sqrt(16) + sin(pi)": "7",
    "123456789012345.67 + 0.01": "123456789012345.68",
}


@pytest.mark.parametrize("expression", SUMS)
def test_the_calculator_is_exact(expression):
    assert calculate(expression) == SUMS[expression]


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os')",
        "(1).real",
        "9**9**9**9",
        "factorial(10**9)",
        "sqrt(-1)",
        "max(1,234)",
        "1+" * 2400 + "1",
        "'a'*9",
        "",
    ],
)
def test_the_calculator_refuses_what_is_not_arithmetic_or_too_large(text):
    with pytest.raises(DeskhandError):
        calculate(text)


async def test_passages_that_a_tool_found_can_be_cited(app, model, lease):
    await app.index(lease)
    model.say(
        call("search_library", query="notice period"),
        call("read_document", file="租约", page=3),
        "\n".join(files.LEASE[1:3]),
    )
    turn = await app.ask("zebra")
    assert [cited.hit.page for cited in turn.citations] == [2, 3]
    assert "That is the end" in model.results[1]


async def test_sql_reaches_the_chats_workbooks_and_no_others(app, model, docs, tmp_path):
    with xlsxwriter.Workbook(docs / "销售 2026.xlsx") as book:
        sheet = book.add_worksheet("Orders")
        day = book.add_format({"num_format": "d/m/yy"})
        sheet.write_row(0, 0, ["日期", "金额"])
        for n in range(1, 3001):
            sheet.write_datetime(n, 0, datetime.date(2026, 1, 1 + n % 28), day)
            sheet.write(n, 1, 0.1)
        book.add_worksheet("Notes").write_row(0, 0, ["a", "b"])
    await app.index(docs)
    await app.index(files.write(tmp_path / "other", salaries_csv="who,pay\nA,1\n"), collection="other")
    assert "Table 销售_2026__orders" in (await app.use(model, "query_tables", {})).text
    assert (
        "\n300 | 2026-01-28\n"
        in (await app.use(model, "query_tables", {"sql": "SELECT sum(金额), max(日期) FROM 销售_2026__orders"})).text
    )
    assert "no such table" in (await app.use(model, "query_tables", {"sql": "SELECT * FROM salaries"})).text


async def test_file_tools_stay_inside_the_granted_folders(app, model, granted, home):
    (outside := granted.parent / "outside.txt").write_text("private")
    (granted / "link.txt").symlink_to(outside)
    (granted / ".env").write_text("KEY=private")
    for path in (str(outside), "../outside.txt", "link.txt", ".env", f"{granted}x/a", "a\0b"):
        assert (await app.use(model, "read_file", {"path": path})).outcome == "error"
    await app.call(GrantFolder(str(home.parent)))
    assert "own data" in (await app.use(model, "write_file", {"path": str(home / "mcp.json"), "content": "{}"})).text
    assert "private" not in json.dumps(model.requests)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
async def test_an_edit_keeps_the_encoding_and_the_line_ends(app, model, granted, encoding):
    text = "会议记录：下周一讨论预算问题。\r\n请大家准时参加，不要迟到。\r\n"
    (path := granted / "a.txt").write_bytes(text.encode(encoding))
    await app.use(model, "edit_file", {"path": f"{granted.name}/a.txt", "old": "问题。\n请", "new": "方案。\n请"})
    assert path.read_bytes() == text.replace("问题", "方案").encode(encoding)


async def test_undo_restores_and_never_loses_later_work(app, model, granted, lease, home):
    conversation = await app.chat()

    async def undo(finished):
        turns = (await app.call(chat.OpenConversation(conversation))).turns
        await app.call(
            UndoCall(conversation, next(turn.id for turn in turns if finished.call in turn.calls), finished.call)
        )

    made = await app.use(model, "write_file", {"path": "a.txt", "content": "one"}, conversation)
    edited = await app.use(model, "edit_file", {"path": "a.txt", "old": "one", "new": "two 二"}, conversation)
    moved = await app.use(model, "move_file", {"path": "a.txt", "to": "new/"}, conversation)
    assert (granted / "new/a.txt").read_text("utf-8") == "two 二"
    await undo(moved)
    with pytest.raises(DeskhandError, match="changed since"):
        await undo(made)
    await undo(edited)
    await undo(made)
    assert not (granted / "a.txt").exists()
    (granted / "lease.pdf").write_bytes(lease.read_bytes())
    assert "(page 2)" in (await app.use(model, "read_file", {"path": "lease.pdf"})).text
    assert "never replaces" in (await app.use(model, "move_file", {"path": "lease.pdf", "to": "lease.pdf"})).text
    await app.call(chat.DeleteConversation(conversation))
    await app.engine._chat.close()
    assert list((home / "undo").iterdir()) == []


async def test_facts_are_kept_across_chats_and_can_be_edited(app, model):
    await app.use(model, "remember", {"fact": "I like oolong."})
    (fact,) = await app.call(ListFacts())
    await app.call(SaveFact("I like pu-erh.", fact.id))
    model.say("Hello.")
    await app.ask("Hello")
    assert ("- I like pu-erh." in model.prompt, "oolong" in model.prompt) == (True, False)


async def test_python_has_a_clean_environment_and_a_time_limit(app, model, monkeypatch):
    monkeypatch.setenv("MY_SETTING", "visible")
    done = await app.use(
        model, "run_python", {"code": "import os\nprint('好', os.listdir(), 'MY_SETTING' in os.environ)"}
    )
    assert (done.outcome, done.text) == ("ok", "好 [] False")
    assert (await app.use(model, "run_python", {"code": "1/0"})).text.endswith("by zero\n\nIt ended with exit code 1.")
    code = "import subprocess, sys, time\nchild = [sys.executable, '-c', 'import time; time.sleep(600)']\n"
    code += "print(subprocess.Popen(child).pid)\ntime.sleep(600)"
    child, _, ending = (await app.use(model, "run_python", {"code": code, "seconds": 2})).text.partition("\n")
    assert "stopped after 2 s" in ending
    await until(
        lambda: not psutil.pid_exists(int(child)) or psutil.Process(int(child)).status() == psutil.STATUS_ZOMBIE, 10
    )
    assert "1 MB" in (await app.use(model, "run_python", {"code": "while True: print('x' * 999)"})).text


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.9",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "224.0.0.1",
    ],
)
def test_private_addresses_are_known(address):
    assert not web.is_public(address)


async def test_a_page_is_fetched_from_the_address_that_was_checked(app, model, internet):
    internet.pages["news.example/a"] = httpx2.Response(302, headers={"location": "/b"})
    page = "<title>新闻</title><script>x()</script><p>今天天气很好，我们一起去公园散步吧。</p>".encode("gbk")
    internet.pages["news.example/b"] = httpx2.Response(200, headers={"content-type": "text/html"}, content=page)
    assert (
        await app.use(model, "fetch_page", {"url": "news.example/a"})
    ).text == "新闻\n今天天气很好，我们一起去公园散步吧。"
    assert {request.url.host for request in internet.requests} == {internet.PUBLIC}

    internet.requests.clear()
    internet.addresses |= {"intranet.example": [internet.PUBLIC, "10.0.0.1"], "www.news.example": ["192.168.1.1"]}
    internet.pages["news.example/in"] = httpx2.Response(302, headers={"location": "http://www.news.example/"})
    internet.pages["news.example/away"] = httpx2.Response(302, headers={"location": "http://other.example/"})
    for url, reason in {
        "http://intranet.example": "private",
        "news.example/in": "private",
        "file:///etc/hosts": "not a web",
        "news.example/away": "another site",
    }.items():
        assert reason in (await app.use(model, "fetch_page", {"url": url})).text
    assert [request.headers["host"] for request in internet.requests] == ["news.example"] * 2


async def test_a_page_is_read_in_the_charset_that_its_server_declares(app, model, internet):
    headers = {"content-type": "text/plain; charset=iso-8859-15"}
    internet.pages["shop.example/"] = httpx2.Response(200, headers=headers, content="500 €".encode("iso-8859-15"))
    assert (await app.use(model, "fetch_page", {"url": "shop.example/"})).text == "500 €"


@pytest.mark.parametrize("provider", ["searxng", "brave"])
async def test_web_search(app, model, provider, monkeypatch):
    class Search(Handler):
        def do_GET(self):
            asked.append((self.path, self.headers.get("X-Subscription-Token")))
            found = {"results": [{"title": "Tea", "url": "https://tea.example", "content": "Green."}]}
            self.reply(200, found if provider == "searxng" else {"web": found})

    asked = []
    server = Loopback(Search)
    monkeypatch.setattr(web_search, "BRAVE", server.address)
    model.say("Hello.")
    await app.ask("Hello")
    assert "search_web" not in offered(model.requests[0])
    await app.call(SetWebSearch(provider, server.address, "k"))
    assert (await app.use(model, "search_web", {"query": "茶 & x=1"})).text == "Tea\nhttps://tea.example\nGreen."
    server.close()
    query = "/search?q=%E8%8C%B6+%26+x%3D1"
    assert asked == [(f"{query}&format=json", None) if provider == "searxng" else (query, "k")]
