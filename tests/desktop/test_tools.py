import json
import shlex
import sys
from functools import partial

import pytest
from PySide6.QtCore import Qt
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


def test_stray_keys_never_approve_and_an_approval_outlasts_a_restart_and_can_be_undone(gui, qtbot, model, folder):
    path = folder / "a.txt"
    path.write_text("old")
    model.say(call("write_file", path="a.txt", content="new\u202e"), "Saved.")
    gui.type("Save")
    dialog = gui.dialog(ApprovalDialog)
    gui.sees("-old\n+new⟨U+202E⟩")
    gui.wait(dialog.ok.isEnabled)
    focused = dialog.focusWidget() or dialog
    assert focused is not dialog.ok
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_A, Qt.Key.Key_Space):
        qtbot.keyClick(focused, key)
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_A):  # on the button itself, Space is deliberate
        qtbot.keyClick(dialog.ok, key)
    gui.click("Later")
    gui.restart()
    assert path.read_text() == "old"
    assert len(gui.call(ListApprovals())) == 1

    gui.click("Waiting for you: 1")
    gui.dialog(ApprovalDialog).remember.setCurrentIndex(1)
    gui.click("Approve")
    gui.sees("Saved.", gui.window)
    assert path.read_text("utf-8") == "new\u202e"
    assert gui.buttons("Review") == []
    assert gui.buttons("Waiting for you") == []
    gui.click("Undo")
    gui.sees("Undone")
    assert path.read_text() == "old"
    gui.page("tools").open("Grants")
    gui.click("Revoke")
    gui.sees("None yet")


def test_edit_reject_and_respond_in_the_dialog(gui, model, folder):
    model.say(*(call("write_file", path=name, content="x") for name in ("a", "b", "c")), "Finished.")
    gui.type("Save")

    def dialog_about(path):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, ApprovalDialog) and dialog.approval.call.arguments["path"] == path:
            return dialog
        return None

    dialog = gui.wait(lambda: dialog_about("a"))
    dialog.editor.fields["path"].setText("mine")
    gui.click("Edit…")
    gui.click("Approve as edited")
    for name, button, action in (("b", "Reject…", "Reject"), ("c", "Respond…", "Send")):
        dialog = gui.wait(partial(dialog_about, name))
        gui.click(button)
        dialog.text.setPlainText(f"About {name}")
        gui.click(action)
    gui.sees("Finished.", gui.window)
    assert [file.name for file in folder.iterdir()] == ["mine"]
    assert "About b" in model.results[1]
    assert "About c" in model.results[2]
    gui.click("Show the details", which=0)
    gui.sees("decided by you")


def forbidden_tools(gui):
    """As the page last showed them."""
    overview = gui.window.pages["tools"].open("MCP servers")._shown
    return [tool.name for tool in overview.tools if tool.policy.mode == "forbid"]


def test_a_server_added_by_form_with_its_switches_and_its_own_form(gui, model, system_keyring):
    gui.page("tools").open("MCP servers")
    gui.click("Add a server…")
    name, address = gui.dialog().findChildren(QLineEdit)
    name.setText("office")
    address.setText(shlex.join([sys.executable, mcp_servers.__file__, "office"]))
    gui.dialog().findChild(QPlainTextEdit).setPlainText("API_KEY = hush-hush")
    gui.click("Add")
    gui.sees("Running", gui.window)
    assert list(system_keyring.secrets.values()) == ["hush-hush"]
    gui.click("8 tools")
    gui.click("crash")
    gui.wait(lambda: forbidden_tools(gui) == ["office__crash"])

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
    for button, word in (("Decline", "decline"), ("Cancel", "cancel")):
        gui.click("New chat")
        model.say(call("office__book"), f"After {button}.")
        gui.type("Book again")
        gui.sees("For how many?")
        gui.click(button)
        gui.sees(f"After {button}.", gui.window)
        assert word in model.results[0].lower()


def test_slash_commands_and_resources(gui, qtbot, model, embedder):
    gui.call(tools.AddServers(json.dumps({"all": {"command": real.program("mcp-server-everything")}})))
    editor = gui.chat.composer.editor
    editor.setPlainText("/args")
    gui.wait(lambda: gui.chat.slash.matches)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    gui.dialog().findChild(SchemaForm).fields["city"].setText("Lhasa")
    gui.click("Insert")
    gui.wait(lambda: "Lhasa" in gui.chat.composer.text and not QApplication.activeModalWidget())
    gui.click("Attach from an MCP server")
    gui.dialog().findChild(QLineEdit).setText("architecture")
    gui.click("Attach")
    gui.wait(lambda: gui.chat.composer.resources and not QApplication.activeModalWidget())
    model.say("Sunny.")
    gui.ask("")
    assert "Lhasa" in model.prompt
    assert "The user attached architecture" in model.prompt
    assert gui.chat.composer.resources == ()


def test_skills_and_memory(gui, qtbot, model):
    page = gui.page("tools")
    page.open("Skills")
    gui.click("New skill…")
    gui.dialog().findChild(QPlainTextEdit).setPlainText("---\nname: 写诗\ndescription: Poems\n---\nRhyme.")
    gui.click("Save")
    gui.sees("写诗", gui.window)
    gui.click("Use tidy-folder", gui.window)
    memory = page.open("Memory")
    memory.new_fact.setText("I like tea")
    qtbot.keyClick(memory.new_fact, Qt.Key.Key_Return)
    gui.wait(lambda: gui.buttons("Forget"))
    gui.click("New chat")
    model.say("Hello.")
    gui.ask("Hello")
    assert "写诗: Poems" in model.prompt
    assert "I like tea" in model.prompt
    assert "tidy-folder" not in model.prompt
