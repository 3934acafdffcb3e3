import json
import shlex
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from deskhand.protocol import tools
from deskhand.protocol.calls import ListApprovals
from deskhand_desktop.approvals.dialog import ApprovalDialog
from deskhand_desktop.ui.schema_form import SchemaForm
from tests.support import mcp_servers, real
from tests.support.scripted import call


@pytest.fixture
def folder(gui, docs):
    gui.call(tools.GrantFolder(str(docs)))
    return docs


def test_stray_keys_never_approve_and_an_approval_outlasts_a_restart_and_can_be_undone(gui, model, folder):
    (path := folder / "a.txt").write_text("old")
    model.say(call("write_file", path="a.txt", content="new\u202e"), "Saved.")
    gui.type("Save")
    dialog = gui.dialog(ApprovalDialog)
    gui.sees("-old\n+new⟨U+202E⟩")
    gui.wait(dialog.ok.isEnabled)
    for target in (dialog.focusWidget() or dialog, dialog.ok):
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_A, *[Qt.Key.Key_Space] * (target is not dialog.ok)):
            QTest.keyClick(target, key)
    gui.click("Later")
    gui.restart()
    assert (path.read_text(), len(gui.call(ListApprovals()))) == ("old", 1)

    gui.click("Waiting for you: 1")
    gui.dialog(ApprovalDialog).remember.setCurrentIndex(1)
    gui.click("Approve")
    gui.sees("Saved.", gui.window)
    assert (path.read_text("utf-8"), gui.buttons("Review"), gui.buttons("Waiting for you")) == ("new\u202e", [], [])
    gui.click("Undo")
    gui.sees("Undone")
    assert path.read_text() == "old"
    gui.page("tools").open("Grants")
    gui.click("Revoke")
    gui.sees("None yet")


def test_edit_reject_and_respond_in_the_dialog(gui, model, folder):
    model.say(*(call("write_file", path=name, content="x") for name in "abc"), "Finished.")
    gui.type("Save")

    def dialog_for(name):
        return gui.wait(
            lambda: (
                isinstance(one := QApplication.activeModalWidget(), ApprovalDialog)
                and one.approval.call.arguments["path"] == name
                and one
            )
        )

    dialog_for("a").editor.fields["path"].setText("mine")
    gui.click("Edit…")
    gui.click("Approve as edited")
    for name, way, action in (("b", "Reject…", "Reject"), ("c", "Respond…", "Send")):
        dialog = dialog_for(name)
        gui.click(way)
        dialog.text.setPlainText(f"About {name}")
        gui.click(action)
    gui.sees("Finished.", gui.window)
    assert ([file.name for file in folder.iterdir()], "About b" in model.results[1], "About c" in model.results[2]) == (
        ["mine"],
        True,
        True,
    )
    gui.click("Show the details", which=0)
    gui.sees("decided by you")


def test_a_server_added_by_form_with_its_switches_and_its_own_form(gui, model, system_keyring):
    gui.page("tools").open("MCP servers")
    gui.click("Add a server…")
    name, place = gui.dialog().findChildren(QLineEdit)
    name.setText("office")
    place.setText(shlex.join([sys.executable, mcp_servers.__file__, "office"]))
    gui.dialog().findChild(QPlainTextEdit).setPlainText("API_KEY = hush-hush")
    gui.click("Add")
    gui.sees("Running", gui.window)
    assert list(system_keyring.secrets.values()) == ["hush-hush"]
    gui.click("8 tools")
    gui.click("crash")
    gui.wait(lambda: [one.name for one in latest(gui) if one.policy.mode == "forbid"] == ["office__crash"])

    gui.click("New chat")
    gui.call(tools.SetPolicy("office__book", "allow"))
    model.say(call("office__book"), "Booked.")
    gui.type("Book a table")
    gui.sees("For how many?")
    gui.click("Accept")
    gui.sees("'guests' is a required")
    gui.dialog().findChild(SchemaForm).fields["guests"].setText("3")
    gui.click("Accept")
    gui.sees("Booked.", gui.window)
    assert model.results == ["3 guests, smoking: False"]
    for way, word in (("Decline", "decline"), ("Cancel", "cancel")):
        gui.click("New chat")
        model.say(call("office__book"), f"After {way}.")
        gui.type("Book again")
        gui.sees("For how many?")
        gui.click(way)
        gui.sees(f"After {way}.", gui.window)
        assert word in model.results[0].lower()


def latest(gui):
    return gui.window.pages["tools"].open("MCP servers")._shown[0].tools


def test_slash_commands_and_resources(gui, model, embedder):
    gui.call(tools.AddServers(json.dumps({"all": {"command": real.program("mcp-server-everything")}})))
    editor = gui.chat.composer.editor
    editor.setPlainText("/args")
    gui.wait(lambda: gui.chat.slash.matches)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    gui.dialog().findChild(SchemaForm).fields["city"].setText("Lhasa")
    gui.click("Insert")
    gui.wait(lambda: "Lhasa" in gui.chat.composer.text and not QApplication.activeModalWidget())
    gui.click("Attach from an MCP server")
    gui.dialog().findChild(QLineEdit).setText("architecture")
    gui.click("Attach")
    gui.wait(lambda: gui.chat.composer.resources and not QApplication.activeModalWidget())
    model.say("Sunny.")
    gui.ask("")
    assert ("Lhasa" in model.prompt, "The user attached architecture" in model.prompt, gui.chat.composer.resources) == (
        True,
        True,
        (),
    )


def test_skills_and_memory(gui, model):
    page = gui.page("tools")
    page.open("Skills")
    gui.click("New skill…")
    gui.dialog().findChild(QPlainTextEdit).setPlainText("---\nname: 写诗\ndescription: Poems\n---\nRhyme.")
    gui.click("Save")
    gui.sees("写诗", gui.window)
    gui.click("Use tidy-folder", gui.window)
    memory = page.open("Memory")
    memory.new.setText("I like tea")
    QTest.keyClick(memory.new, Qt.Key.Key_Return)
    gui.wait(lambda: gui.buttons("Forget"))
    gui.click("New chat")
    model.say("Hello.")
    gui.ask("Hello")
    assert [word in model.prompt for word in ("写诗: Poems", "I like tea", "tidy-folder")] == [True, True, False]
