import re
import zipfile

import pytest

from deskhand.protocol import tools
from deskhand.protocol.base import DeskhandError
from deskhand.skills.format import parse
from tests.support.scripted import call

TEXT = "---\nname: 周报\ndescription: Use when: the user wants a report # weekly\n---\nFirst, count the ships.\n"


def make(folder, text=TEXT, encoding="utf-8"):
    (folder / "scripts").mkdir(parents=True)
    (folder / "SKILL.md").write_bytes(text.encode(encoding))
    (folder / "scripts/hello.py").write_text("import sys\nprint('hello', *sys.argv[1:])")
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_three_levels_however_the_file_was_saved(app, model, tmp_path, encoding):
    source = make(tmp_path / "周报", TEXT.replace("\n", "\r\n"), encoding)
    assert await app.call(tools.InstallSkills(str(source))) == ("周报",)
    model.say(call("load_skill", name="周报"), call("load_skill", name="周报", file="scripts/hello.py"), "Written.")
    await app.ask("Write it")
    first = model.requests[0]["messages"][0]["content"]
    assert ("- 周报: Use when: the user wants a report # weekly" in first, "ships" in first) == (True, False)
    assert model.results == [
        "First, count the ships.\n\nThe skill's files: scripts/hello.py",
        "import sys\nprint('hello', *sys.argv[1:])",
    ]


async def test_files_come_only_from_the_skills_folder_and_scripts_always_ask(app, model, home, tmp_path):
    folder = make(home / "skills/周报", TEXT.replace("---\nFirst", "allowed-tools: run_skill_script\n---\nFirst"))
    (secret := tmp_path / "secret.py").write_text("print('private')")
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
    with zipfile.ZipFile(archive := tmp_path / "skills.zip", "w") as file:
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
    assert [word in model.prompt for word in ("a poem", "my totals", "tidy-folder")] == [True, True, False]
    assert (home / "skills/weekly-data-report/references/layout.md").exists()
    with pytest.raises(DeskhandError, match="needs a name and a description"):
        await app.call(tools.SaveSkill("---\nname: 周报\n---\n", "周报"))


async def test_with_many_skills_only_the_relevant_are_listed(app, model, home, embedder):
    for n in range(40):
        make(home / f"skills/s{n}", f"---\nname: s{n}\ndescription: Fill in tax form number {n}\n---\n")
    model.say("They differ.")
    await app.ask("Compare these two contracts")
    system, question = (message["content"] for message in model.requests[0]["messages"])
    assert ("tax form" in system, "compare-documents" in question, question.count("\n- ")) == (False, True, 5)


async def test_the_bundled_skills_are_valid_and_name_real_tools(app):
    skills, names = (
        await app.call(tools.ListSkills()),
        {tool.name for tool in (await app.call(tools.ListTools())).tools},
    )
    assert [(skill.problem, skill.warning) for skill in skills] == [("", "")] * 4
    for skill in skills:
        mentioned = set(re.findall(r"`([a-z]+_[a-z]+)`", parse(await app.call(tools.ReadSkill(skill.name))).body))
        assert mentioned and mentioned <= names
