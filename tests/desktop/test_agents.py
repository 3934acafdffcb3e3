import threading

from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPlainTextEdit, QTextEdit

from deskhand.protocol import agents
from deskhand_desktop.agents.rollout import RolloutDialog
from tests.support import real
from tests.support.scripted import DONE, Raw, call, delta


def closed(gui):
    gui.wait(lambda: not QApplication.activeModalWidget())


def test_a_team_shows_who_speaks_and_lights_up(gui, model):
    gui.page("agents")
    gui.click("Chat", which=1)
    assert gui.chat.pickers.setup.agent == "Front desk"
    model.say(call("hand_off", agent="Clerk"), Raw([delta(content="Here."), hold := threading.Event(), *DONE]))
    gui.type("Tidy up")
    gui.sees("Librarian → Clerk")
    view = gui.chat.transcript.views[-1]
    gui.wait(lambda: view.diagram.states == {"Librarian": "done", "Clerk": "active"} and view.diagram.isVisible())
    hold.set()
    gui.answer()
    gui.click("Good answer")
    gui.wait(lambda: view.turn.records[-1].__class__.__name__ == "Rated")

    gui.click("New chat")
    gui.choose(gui.chat.pickers.agent, "Draft, check")
    model.say("A draft.", "Correct.", "Reworded.")
    view = gui.ask("Write")
    assert [card.title.text() for card in view.steps.cards.values()] == [
        "draft · Writer",
        "facts · Fact checker",
        "wording · Editor",
    ]
    gui.wait(lambda: view.diagram.states == dict.fromkeys(("draft", "facts", "wording"), "done"))
    gui.click("Show the details", which=0)
    assert gui.text(view).count("A draft.") == 2


def test_writing_an_agent_testing_a_trial_and_promoting_it(gui, model):
    section = gui.page("agents").open("Agents and teams")
    gui.click("New agent…")
    area = gui.dialog().findChild(QPlainTextEdit)
    area.setPlainText("name: Poet\ntoolz: []")
    gui.sees("line 2: “toolz” is not a setting")
    area.setPlainText("name: Poet\ninstructions: Prose.")
    gui.click("Save")
    closed(gui)
    gui.click("Edit Poet")
    gui.dialog().findChild(QPlainTextEdit).setPlainText("name: Poet\ninstructions: Verse.")
    gui.click("Save as a trial")
    gui.click("Save")
    closed(gui)

    gui.choose(gui.wait(lambda: gui.buttons("More for Poet", section))[0], "Versions")
    dialog = gui.dialog(RolloutDialog)
    gui.click("Add a case…")
    gui.wait(lambda: QApplication.activeModalWidget() is not dialog)
    for line, text in zip(gui.dialog().findChildren(QLineEdit), ("Write", "verse"), strict=False):
        line.setText(text)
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


def test_a_trigger_notifies_and_the_published_agent_can_be_added_as_a_remote_one(gui, model, docs):
    page = gui.page("agents")
    page.open("Triggers")
    gui.click("New trigger…")
    dialog = gui.dialog()
    dialog.findChild(QTextEdit).setPlainText("Read it")
    (when := dialog.findChildren(QComboBox)[1]).setCurrentIndex(when.count() - 1)
    for line in dialog.findChildren(QLineEdit):
        line.setText({"Name": "Inbox", "Folder": str(docs)}.get(line.accessibleName(), ""))
    model.say("OK.")
    gui.click("Save")
    closed(gui)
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
    for line, text in zip(gui.dialog().findChildren(QLineEdit), (url, QApplication.clipboard().text()), strict=True):
        line.setText(text)
    gui.click("Add")
    gui.sees("streams its answers")
    gui.click("OK")
    closed(gui)
    gui.wait(lambda: [one for one in gui.buttons("Chat") if "with Deskhand" in one.toolTip()])[0].click()
    model.say("From afar.")
    gui.type("Hello")
    gui.click("Approve", gui.dialog())
    gui.sees("From afar.", gui.window)
    assert "Cloud" in gui.chat.pickers.badge.text()
