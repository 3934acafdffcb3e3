import json
import os
import subprocess
import sys

from tests.support import files
from tests.support.driver import run, run_json


def test_index_and_search(docs, lease):
    (files.write(docs, notes_txt="Copyright © the landlord") / "bad.pdf").write_bytes(b"nonsense")
    done = run("index", docs, docs / "absent", "--keywords-only", "--collection", "Flat")
    assert (done.returncode, "2 files and 4 passages" in done.stdout) == (0, True)
    assert "bad.pdf: damaged" in done.stderr
    assert "absent does not exist" in done.stderr

    (hit,) = run_json("search", "notice period", "--collection", "flat", "--top", 1)
    assert hit | {"score": 0} == {"path": str(lease), "page": 2, "text": files.LEASE[1], "score": 0}
    legacy = run("search", "copyright", "--collection", "Flat", env=os.environ | {"PYTHONIOENCODING": "gbk"})
    assert "Copyright © the landlord" in legacy.stdout

    (batch := docs.parent / "queries.txt").write_bytes(
        "请问养宠物需要房东同意吗？\r\n\r\ncopyright\r\n".encode("gb18030")
    )
    lines = run("search", "--batch", batch, "--collection", "Flat").stdout.splitlines()
    assert [[hit["page"] for hit in json.loads(line)] for line in lines] == [[3], [], [None]]

    lease.unlink()
    assert run_json("search", "notice period", "--collection", "Flat") == []
    assert run("remove", docs, "--collection", "Flat").returncode == 0
    assert [(found["name"], found["files"]) for found in run_json("collections")] == [("Default", 0), ("Flat", 0)]


def test_errors_go_to_standard_error(docs):
    (docs / "bad.pdf").write_bytes(b"nonsense")
    assert run("index", docs).returncode == 1
    for arguments in (("search", "x", "--collection", "none"), ("ask", "x", "--model", "none"), ("eval", docs)):
        done = run(*arguments)
        assert (done.returncode, done.stdout, done.stderr.startswith("deskhand: ")) == (1, "", True)
        assert "Traceback" not in done.stderr


def test_ask(lease, server):
    run("index", lease, "--keywords-only")
    assert run_json("ask", "notice period")["citations"][0]["page"] == 2  # no model yet
    server.say("Rent is monthly [2].\x1b[2J", "Three months [1].")
    environment = os.environ | {"LLM_BASE_URL": server.url, "LLM_MODEL": "scripted", "LLM_API_KEY": "key"}
    reply = run_json("ask", "notice period, monthly rent, lease", env=environment)
    assert (reply["answer"], [hit["page"] for hit in reply["citations"]]) == ("Rent is monthly [1].\x1b[2J", [1])
    assert run("ask", "notice period", env=environment).stdout == f"Three months [1].\n\n[1] {lease.name}, page 2\n"
    assert server.keys[-1] == "Bearer key"


def test_eval(lease):
    run("index", lease, "--keywords-only")
    settings = ("--setting", "keywords", "--setting", "default")
    report = run_json("eval", "--questions", "-", *settings, "-k", 1, input=f"notice period | {lease.name} | 2")
    assert [(scores["setting"], scores["metrics"]["RR@1"]) for scores in report["scores"]] == [
        ("keywords", 1),
        ("default", 1),
    ]


def test_heavy_libraries_stay_out_of_the_window_process():
    heavy = "lancedb numpy pyarrow pymupdf onnxruntime llama_cpp httpx2 huggingface_hub keyring".split()
    script = f"import sys, deskhand_desktop.window, deskhand_desktop.cli.main; print(sys.modules.keys() & {heavy})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
