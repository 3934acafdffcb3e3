import threading

import pytest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPlainTextEdit, QTextEdit

from deskhand.protocol import agents
from deskhand.protocol.records import Rated
from deskhand_desktop.agents.rollout import RolloutDialog
from tests.support import real
from tests.support.scripted import DONE, Raw, call, delta


def wait_until_closed(gui):
    gui.wait(lambda: not QApplication.activeModalWidget())


def fill_in(dialog, texts):
    """Types into the fields that have these names."""
    fields = {line.accessibleName(): line for line in dialog.findChildren(QLineEdit)}
    for name, text in texts.items():
        fields[name].setText(text)


def test_a_team_shows_who_speaks_and_lights_up(gui, model):
    gui.page("agents")
    gui.click("Chat", which=1)
    assert gui.chat.pickers.setup.agent == "Front desk"
    hold = threading.Event()
    model.say(call("hand_off", agent="Clerk"), Raw([delta(content="Here."), hold, *DONE]))
    gui.type("Tidy up")
    gui.sees("Librarian → Clerk")
    view = gui.chat.transcript.views[-1]
    gui.wait(lambda: view.diagram.states == {"Librarian": "done", "Clerk": "active"} and view.diagram.isVisible())
    hold.set()
    gui.answer()
    gui.click("Good answer")
    gui.wait(lambda: isinstance(view.turn.records[-1], Rated))

    gui.click("New chat")
    gui.choose(gui.chat.pickers.agent, "Draft, check")
    model.say("A draft.", "Correct.", "Reworded.")
    view = gui.ask("Write")
    titles = [card.title.text() for card in view.steps.cards.values()]
    assert titles == ["draft · Writer", "facts · Fact checker", "wording · Editor"]
    gui.wait(lambda: view.diagram.states == dict.fromkeys(("draft", "facts", "wording"), "done"))
    gui.click("Show the details", which=0)
    assert gui.text(view).count("A draft.") == 2


def test_writing_an_agent_testing_a_trial_and_promoting_it(gui, model):
    section = gui.page("agents").open("Agents and teams")
    gui.click("New agent…")
    area = gui.dialog().findChild(QPlainTextEdit)
    area.setPlainText("name: Poet\ntoolz: []")
    gui.sees("line 2: “toolz” is not a setting")
    assert [mark.cursor.block().text() for mark in area.extraSelections()] == ["toolz: []"]
    area.setPlainText("name: Poet\ninstructions: Prose.")
    gui.click("Save")
    wait_until_closed(gui)
    gui.click("Edit Poet")
    gui.dialog().findChild(QPlainTextEdit).setPlainText("name: Poet\ninstructions: Verse.")
    gui.click("Save as a trial")
    gui.click("Save")
    wait_until_closed(gui)

    menu_buttons = gui.wait(lambda: gui.buttons("More for Poet", section))
    gui.choose(menu_buttons[0], "Versions")
    dialog = gui.dialog(RolloutDialog)
    gui.click("Add a case…")
    gui.wait(lambda: QApplication.activeModalWidget() is not dialog)
    fill_in(gui.dialog(), {"Question": "Write", "Text in the answer": "verse"})
    gui.click("Save")
    model.otherwise = lambda request: "In verse." if "Verse." in request["messages"][0]["content"] else "In prose."
    gui.click("Run the tests", dialog)
    gui.sees("1 of 2 passed")
    gui.click("Try it on new chats")
    gui.wait(lambda: dialog.versions.rows[0].share == 0.2)
    gui.click("Promote it")
    gui.wait(lambda: dialog.versions.rows[0].live)
    gui.click("Close")
    assert "Verse" in gui.call(agents.ReadAgent("Poet"))


@pytest.mark.parametrize("when", [{"schedule": "0 9 * * MON"}, {"schedule": "30 8 * * TUE"}, {"pattern": "*.pdf"}])
def test_editing_a_trigger_keeps_when_it_runs(gui, docs, when):
    folder = "" if "schedule" in when else str(docs)
    gui.call(agents.SaveTrigger(agents.Trigger("Old", "Read it", folder=folder, **when)))
    gui.page("agents").open("Triggers")
    gui.click("Edit Old")
    fill_in(gui.dialog(), {"Name": "New"})
    gui.click("Save")
    wait_until_closed(gui)
    triggers = [info.trigger for info in gui.call(agents.ListTriggers())]
    assert triggers == [agents.Trigger("New", "Read it", folder=folder, **when)]


def test_a_trigger_notifies_and_the_published_agent_can_be_added_as_a_remote_one(gui, model, docs):
    page = gui.page("agents")
    page.open("Triggers")
    gui.click("New trigger…")
    dialog = gui.dialog()
    dialog.findChild(QTextEdit).setPlainText("Read it")
    _agent, when = dialog.findChildren(QComboBox)
    when.setCurrentText("When a file arrives")
    fill_in(dialog, {"Name": "Inbox", "Folder": str(docs), "Files": ""})
    model.say("OK.")
    gui.click("Save")
    wait_until_closed(gui)
    (docs / "new.txt").write_text("News.")
    gui.sees("Inbox: OK.")

    publishing = page.open("Publish")
    gui.sees("Port")
    publishing.port.setValue(real.free_port())
    gui.click("Publish an agent")
    gui.click("Copy the token")
    url = gui.call(agents.ShowPublished()).url
    page.open("Agents and teams")
    gui.click("Add a remote agent…")
    fill_in(gui.dialog(), {"URL": url, "Token": QApplication.clipboard().text()})
    gui.click("Add")
    gui.sees("streams its answers")
    gui.click("OK")
    wait_until_closed(gui)
    chat_buttons = gui.wait(lambda: [button for button in gui.buttons("Chat") if "with Deskhand" in button.toolTip()])
    chat_buttons[0].click()
    model.say("From afar.")
    gui.type("Hello")
    gui.click("Approve", gui.dialog())
    gui.sees("From afar.", gui.window)
    assert "Cloud" in gui.chat.pickers.badge.text()
