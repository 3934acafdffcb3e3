import re
import sys
import zipfile

import pytest

from deskhand.protocol import tools
from deskhand.protocol.base import DeskhandError
from deskhand.skills.format import parse
from tests.support.scripted import call

TEXT = "---\nname: 周报\ndescription: Use when: the user wants a report # weekly\n---\nFirst, count the ships.\n"


def write_skill(folder, text=TEXT, encoding="utf-8"):
    (folder / "scripts").mkdir(parents=True)
    (folder / "SKILL.md").write_bytes(text.encode(encoding))
    (folder / "scripts/hello.py").write_text("import sys\nprint('hello', *sys.argv[1:])")
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_three_levels_however_the_file_was_saved(app, model, tmp_path, encoding):
    source = write_skill(tmp_path / "周报", TEXT.replace("\n", "\r\n"), encoding)
    assert await app.call(tools.InstallSkills(str(source))) == ("周报",)
    model.say(call("load_skill", name="周报"), call("load_skill", name="周报", file="scripts/hello.py"), "Written.")
    await app.ask("Write it")
    system = model.requests[0]["messages"][0]["content"]
    assert "- 周报: Use when: the user wants a report # weekly" in system
    assert "ships" not in system
    assert model.results == [
        "First, count the ships.\n\nThe skill's files: scripts/hello.py",
        "import sys\nprint('hello', *sys.argv[1:])",
    ]


async def test_files_come_only_from_the_skills_folder_and_scripts_always_ask(app, model, home, tmp_path):
    folder = write_skill(
        home / "skills/周报", TEXT.replace("---\nFirst", "allowed-tools: run_skill_script\n---\nFirst")
    )
    secret = tmp_path / "secret.py"
    secret.write_text("print('private')")
    (folder / "link.py").symlink_to(secret)
    for name in ("link.py", str(secret), "../../../secret.py"):
        assert (await app.use(model, "load_skill", {"name": "周报", "file": name})).outcome == "error"
        assert (await app.use(model, "run_skill_script", {"skill": "周报", "script": name})).outcome == "error"
    running = call("run_skill_script", skill="周报", script="scripts/hello.py", arguments=["a; b"])
    model.say(running, "Done.", running, "It changed.")
    assert (await app.ask("Run it")).waiting
    await app.decide()
    assert model.results == ["hello a; b"]
    await app.ask("Again")
    (folder / "scripts/hello.py").write_text("print('swapped')")
    await app.decide()
    assert "has changed" in model.results[0]


async def test_zip_edit_switch_and_reload(app, model, home, tmp_path):
    archive = tmp_path / "skills.zip"
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("repo-main/skills/周报/SKILL.md", TEXT)
        file.writestr("../escape.txt", "x")
    await app.call(tools.InstallSkills(str(archive)))
    assert [path.name for path in (home / "skills").rglob("*")] == ["周报", "SKILL.md"]
    with pytest.raises(DeskhandError, match="already"):
        await app.call(tools.InstallSkills(str(archive)))
    (home / "skills/周报/SKILL.md").write_text(TEXT.replace("a report", "a poem"), "utf-8")
    await app.call(tools.ChangeSkill("tidy-folder", "disable"))
    bundled = await app.call(tools.ReadSkill("weekly-data-report"))
    await app.call(tools.SaveSkill(bundled.replace("exact totals", "my totals"), "weekly-data-report"))
    model.say("Hello.")
    await app.ask("Hello")
    assert "a poem" in model.prompt
    assert "my totals" in model.prompt
    assert "tidy-folder" not in model.prompt
    assert (home / "skills/weekly-data-report/references/layout.md").exists()
    with pytest.raises(DeskhandError, match="needs a name and a description"):
        await app.call(tools.SaveSkill("---\nname: 周报\n---\n", "周报"))


async def test_with_many_skills_only_the_relevant_are_listed(app, model, home, embedder):
    for n in range(40):
        write_skill(home / f"skills/s{n}", f"---\nname: s{n}\ndescription: Fill in tax form number {n}\n---\n")
    model.say("They differ.")
    await app.ask("Compare these two contracts")
    system, question = (message["content"] for message in model.requests[0]["messages"])
    assert "tax form" not in system
    assert "compare-documents" in question
    assert question.count("\n- ") == 5


async def test_the_bundled_skills_are_valid_and_name_real_tools(app):
    skills = await app.call(tools.ListSkills())
    tool_names = {tool.name for tool in (await app.call(tools.ListTools())).tools}
    assert len(skills) == 4
    for skill in skills:
        assert skill.problem == ""
        assert skill.warning == ""
        body = parse(await app.call(tools.ReadSkill(skill.name))).body
        mentioned = set(re.findall(r"`([a-z]+_[a-z]+)`", body))
        assert mentioned
        assert mentioned <= tool_names


@pytest.mark.skipif(sys.platform == "win32", reason="login shells are POSIX")
async def test_a_script_finds_its_interpreter_on_the_login_shells_path(app, model, home, tmp_path, monkeypatch):
    folder = write_skill(home / "skills/周报")
    (folder / "scripts/hello.js").touch()
    (tmp_path / "login-bin").mkdir()
    for name, line in {"shell": f"echo PATH={tmp_path}/login-bin", "login-bin/node": "echo from node"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("SHELL", str(tmp_path / "shell"))
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))
    finished = await app.use(model, "run_skill_script", {"skill": "周报", "script": "scripts/hello.js"})
    assert finished.text == "from node"
