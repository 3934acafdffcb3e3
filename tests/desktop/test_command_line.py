import json
import os
import subprocess
import sys
from unittest.mock import ANY

from deskhand.common.messages import message, sentences
from deskhand.protocol.upkeep import Check
from deskhand_desktop.cli.output import show_json
from tests.support import files
from tests.support.driver import run, run_json
from tests.support.scripted import call


def pages(hits):
    return [hit["page"] for hit in hits]


def assert_is_text(value, having=""):
    assert isinstance(value, str)
    assert value
    assert having in value


def using(server):
    """The environment in which a command's model is this server."""
    return os.environ | {"LLM_BASE_URL": server.url, "LLM_MODEL": "scripted", "LLM_API_KEY": "key"}


def test_index_and_search(docs, lease):
    files.write(docs, notes_txt="Copyright © the landlord")
    (docs / "bad.pdf").write_bytes(b"nonsense")
    done = run("index", docs, docs / "absent", "--keywords-only", "--collection", "Flat")
    assert done.returncode == 0
    assert "2 files and 4 passages" in done.stdout
    assert "bad.pdf: damaged" in done.stderr
    assert "absent does not exist" in done.stderr

    (hit,) = run_json("search", "notice period", "--collection", "flat", "--top", 1)
    assert hit == {"path": str(lease), "page": 2, "text": files.LEASE[1], "score": ANY}
    legacy = run("search", "copyright", "--collection", "Flat", env=os.environ | {"PYTHONIOENCODING": "gbk"})
    assert "Copyright © the landlord" in legacy.stdout

    batch = docs.parent / "queries.txt"
    batch.write_bytes("请问养宠物需要房东同意吗？\r\n\r\ncopyright\r\n".encode("gb18030"))
    lines = run("search", "--batch", batch, "--collection", "Flat").stdout.splitlines()
    assert [pages(json.loads(line)) for line in lines] == [[3], [], [None]]

    lease.unlink()
    assert run_json("search", "notice period", "--collection", "Flat") == []
    assert run("remove", docs, "--collection", "Flat").returncode == 0
    file_counts = [(collection["name"], collection["files"]) for collection in run_json("collections")]
    assert file_counts == [("Default", 0), ("Flat", 0)]


def test_errors_go_to_standard_error(docs):
    (docs / "bad.pdf").write_bytes(b"nonsense")
    assert run("index", docs).returncode == 1
    for arguments in (("search", "x", "--collection", "none"), ("ask", "x", "--model", "none"), ("eval", docs)):
        done = run(*arguments)
        assert done.returncode == 1
        assert done.stdout == ""
        assert done.stderr.startswith("deskhand: ")
        assert "Traceback" not in done.stderr


def test_ask(lease, server):
    run("index", lease, "--keywords-only")
    assert run_json("ask", "notice period")["citations"][0]["page"] == 2  # no model yet
    server.say("The monthly rent is 1,450 euros [2].", "Three months\x1b [1].")
    reply = run_json("ask", "notice period, monthly rent, lease", env=using(server))
    assert reply["answer"] == "The monthly rent is 1,450 euros [1]."
    assert pages(reply["citations"]) == [1]
    (statement,) = reply["statements"]
    assert (reply["found"], statement["citations"], statement["quote"]) == (True, [1], files.LEASE[0])
    assert run("ask", "notice period", env=using(server)).stdout == f"Three months [1].\n\n[1] {lease.name}, page 2\n"
    assert server.keys[-1] == "Bearer key"


def test_ask_goes_on_with_a_chat_in_its_collection(lease, server):
    run("index", lease, "--keywords-only", "--collection", "Flat")
    server.say("Hello.", "The notice period is three months.")
    first = run_json("ask", "Hello", "--collection", "Flat", env=using(server))
    assert first == {"answer": "Hello.", "citations": [], "chat": ANY, "found": None, "statements": [], "files": []}
    second = run_json("ask", "notice period", "--chat", first["chat"], "--in", lease, env=using(server))
    assert second["chat"] == first["chat"]
    assert files.LEASE[1] in str(server.requests[-1])


def test_ask_says_what_a_query_left_out(docs, server):
    run("index", files.write(docs, fees_csv="Who,Fee\nAda,10\nBo,TBD\nCy,20\n"), "--keywords-only")
    server.say(call("query_tables", sql="SELECT sum(fee) FROM fees"), "30.")
    said = run("ask", "Sum of fees", env=using(server)).stderr
    assert "Note: Left out of “Fee”, as not numbers: “TBD”.\nFrom: fees.csv, rows 2-4" in said


def test_eval(lease):
    run("index", lease, "--keywords-only")
    settings = ("--setting", "keywords", "--setting", "default")
    report = run_json("eval", "--questions", "-", *settings, "-k", 1, input=f"notice period | {lease.name} | 2")
    ranks = [(scores["setting"], scores["metrics"]["RR@1"]) for scores in report["scores"]]
    assert ranks == [("keywords", 1), ("default", 1)]


def test_json_has_a_message_as_its_english_text(capsys):
    detail = message("test.missing", "{name} is missing.", name="a.pdf")
    show_json([Check(message("test.name", "Files"), "failed", sentences(detail, "Look again."))])
    printed = json.loads(capsys.readouterr().out)
    assert printed == [{"name": "Files", "state": "failed", "detail": "a.pdf is missing. Look again."}]


def test_problems_and_checks_are_strings_in_json(home):
    files.write(home / "agents", Broken_yaml="name: Broken\ntoolz: []")
    files.write(home / "skills" / "broken", SKILL_md="No front matter.")
    (home / "mcp.json").write_text(json.dumps({"mcpServers": {"gone": {"command": "no-such-program"}}}))

    agents = {agent["name"]: agent for agent in json.loads(run("agents", "list", "--json").stdout)}
    assert_is_text(agents["Broken"]["problem"], having="“toolz” is not a setting")
    skills = {skill["name"]: skill for skill in run_json("skills", "list")}
    assert_is_text(skills["broken"]["problem"])
    overview = run_json("tools", "list")
    assert_is_text(overview["servers"][0]["problem"], having="no-such-program")
    for tool in overview["tools"]:
        assert_is_text(tool["description"])
    for check in json.loads(run("doctor", "--json").stdout):
        assert_is_text(check["name"])
        assert_is_text(check["detail"])


def test_a_failed_answer_and_its_audit_trail_are_strings_in_json():
    reply = json.loads(run("ask", "Hello", "--json").stdout)
    assert_is_text(reply["answer"], having="model")
    entries = run_json("audit", "list")
    assert entries[-1]["kind"] == "ended"
    for entry in entries:
        assert_is_text(entry["who"])
        assert_is_text(entry["summary"])


def test_heavy_libraries_stay_out_of_the_window_process():
    heavy = [
        "lancedb",
        "numpy",
        "pyarrow",
        "pymupdf",
        "onnxruntime",
        "llama_cpp",
        "httpx2",
        "huggingface_hub",
        "keyring",
    ]
    script = (
        f"import sys, deskhand_desktop.window, deskhand_desktop.cli.main as m; m.build_parser(); "
        f"print(sys.modules.keys() & {heavy})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
