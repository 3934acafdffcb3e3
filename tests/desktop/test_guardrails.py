from PySide6.QtWidgets import QDoubleSpinBox

from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint
from deskhand_desktop.guardrails.editors import PersonalEditor, RuleEditor


def test_rules_lists_the_try_it_box_what_was_sent_and_the_activity_page(server, open_gui):
    gui = open_gui()
    server.say("OK.", "Noted.")
    gui.call(ConnectEndpoint(Endpoint("Cloud", server.url)))
    gui.call(ChooseModel("Cloud:scripted"))
    page = gui.page("guardrails")
    gui.click("Add a rule…")
    editor = gui.dialog(RuleEditor)
    editor.name.setText("Cards")
    gui.click("Save")
    gui.sees("needs something to look for")
    editor.kinds.boxes["CARD"].setChecked(True)
    gui.click("Save")
    gui.click("What is personal…")
    gui.dialog(PersonalEditor).lists.words.setPlainText("张伟、李娜")
    gui.click("Save")
    page.trial.setPlainText("李娜的卡4111111111111111")
    gui.sees("A cloud model gets: <NAME_1>的卡[REDACTED_CARD]", gui.window)

    gui.click("New chat")
    gui.ask("张伟 is at me@example.com")
    gui.sees("Names and street addresses are not detected")
    gui.click("What was sent")
    gui.sees('"content": "<NAME_1> is at <EMAIL_1>"')
    gui.click("OK")

    activity = gui.page("activity")
    gui.wait(lambda: [step.kind for step in activity.open("Turns").timeline.rows][-3:] == ["sent", "answered", "ended"])
    spending = activity.open("Tokens and cost")
    gui.wait(lambda: spending.table.rows)
    gui.click("Prices…")
    gui.dialog().findChildren(QDoubleSpinBox)[0].setValue(5000)
    gui.click("Save")
    gui.wait(lambda: spending.table.rows[0].cost > 1 and spending.chart.series["scripted"])
    spending.cap.setValue(1)
    audit = activity.open("Audit trail")
    audit.search.setText("door")
    gui.wait(lambda: [event.kind for event in audit.table.rows] == ["sent"])
    gui.click("Verify")
    gui.sees("is intact")
    gui.click("New chat")
    gui.ask("More")
    gui.sees("has reached the cap")
