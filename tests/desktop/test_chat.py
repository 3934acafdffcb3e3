import threading

from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QTextEdit

from deskhand.protocol import chat
from deskhand.protocol.library import ListFiles
from deskhand.protocol.models import ConnectEndpoint, Endpoint
from deskhand_desktop.chat import markdown
from deskhand_desktop.chat.annotations import Annotations
from deskhand_desktop.chat.answer import AnswerView, CodeCard
from deskhand_desktop.chat.formulas import FormulaText
from deskhand_desktop.library.hit_card import HitCard
from deskhand_desktop.ui.rich_text import FittedText
from tests.support.scripted import DONE, Raw, Status, delta


def test_an_answer_keeps_its_place_when_it_ends_and_long_ones_load_as_they_are_needed(gui, model):
    text = "".join(f"A long line, number {number}.\n\n" for number in range(300))
    model.say(Raw([delta(content=text), 1.0, *DONE]), text)
    gui.type("One")
    streamed = gui.wait(lambda: [view for view in gui.chat.findChildren(FormulaText) if view.isVisible()])
    assert streamed[0] in gui.answer().findChildren(FormulaText) and streamed[0].isVisible()
    gui.ask("Two")
    gui.chat.controller.open(gui.chat.controller.conversation_id)
    gui.wait(lambda: len(gui.chat.transcript.views) == 1)
    gui.click("Earlier messages")
    gui.wait(lambda: [view.turn.question.text for view in gui.chat.transcript.views] == ["One", "Two"])


def test_clicking_a_citation_shows_the_page_with_its_highlight(gui, model, lease, qtbot):
    gui.add(lease)
    model.say("The notice period is three months [1].")
    prose = gui.ask("What is the notice period?").findChild(FittedText)
    cursor = prose.document().find("\ufffc")  # the chip
    cursor.movePosition(QTextCursor.MoveOperation.Left)
    on_the_number = prose.cursorRect(cursor).translated(6, -2).center()
    qtbot.mouseClick(prose.viewport(), Qt.MouseButton.LeftButton, pos=on_the_number)
    gui.sees("page 2 of 3")
    canvas = gui.window.source.canvas
    left, top, _, _ = canvas.highlights[0]
    pixel = canvas.grab().toImage().pixelColor(int(left * canvas.width()) - 1, int(top * canvas.height()) + 1)
    assert pixel.name() == "#ffe58a"
    gui.click("Next page")
    assert gui.sees("page 3 of 3")
    lease.unlink()
    gui.click(lease.name, gui.chat)
    gui.sees("no longer at")
    assert "three months" in gui.text(gui.window.source)


def test_an_answer_streams_with_folded_reasoning_and_can_be_stopped(gui, model):
    text = "**注意：**这是\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```python\nprint('hi')\n```\n"
    model.say(Raw([delta(reasoning_content="Quiet thought"), delta(content=text), threading.Event(), *DONE]))
    gui.type("Show me")
    gui.sees("print('hi')")
    assert "**" not in gui.text()
    assert "Quiet thought" not in gui.text()
    gui.click("Stop")
    view = gui.answer()
    assert "<table" in view.findChild(FittedText).toHtml()
    gui.click("Reasoning")
    assert gui.sees("Quiet thought")
    gui.click("Copy code", view.findChild(CodeCard))
    assert QApplication.clipboard().text() == "print('hi')"
    gui.click("Copy answer")
    assert QApplication.clipboard().text() == text.strip()


def test_markup_from_a_model_or_user_stays_text(gui, model):
    model.say('<img src="a.png"><b>bold</b> ![x](a.png) [run](file:///bin/sh)')
    view = gui.ask("<h1>Mine</h1>")
    assert '<img src="a.png"><b>bold</b>' in gui.text(view)
    assert "<h1>Mine</h1>" in gui.text(view)
    assert "<img" not in view.findChild(FittedText).toHtml()
    assert 'href="file' not in view.findChild(FittedText).toHtml()


def test_streaming_ends_with_the_same_text_as_drawing_at_once(qapp, monkeypatch):
    monkeypatch.setattr(markdown, "PIECE_LINES", 2)
    blocks = st.sampled_from(["Some *prose*.", "# Title", "- a\n- b", "```py\nx = 1\n\ny\n```", "| a |\n|---|\n| 1 |"])

    def words(view):
        shown = (part if isinstance(part, QTextEdit) else part.findChild(QTextEdit) for part in view._views)
        return " ".join(part.toPlainText() for part in shown).split()

    @settings(max_examples=30)
    @given(st.lists(blocks, min_size=1, max_size=6).map("\n\n".join), st.integers(1, 9))
    def check(text, step):
        streamed = AnswerView()
        whole = AnswerView()
        for end in range(0, len(text) + step, step):
            streamed.present(text[:end], Annotations(), growing=True)
        whole.present(text, Annotations())
        assert words(streamed) == words(whole)

    check()


def test_a_failure_shows_the_next_step_and_retry_works(gui, model):
    model.say(Status(429, headers={"Retry-After": "70"}), "Second try.")
    failed = gui.ask("My careful question")
    assert "Wait 70 s" in gui.text(failed)
    assert "My careful question" in gui.text(failed)
    gui.click("Retry")
    assert gui.answer([failed]).turn.answer == "Second try."


def test_a_message_that_cannot_be_sent_stays_in_the_composer(gui, docs):
    gui.chat.composer.attach([str(docs / "gone.pdf")])
    gui.type("Keep me")
    gui.sees("gone.pdf does not exist")
    assert (gui.chat.composer.text, len(gui.chat.composer.attachments)) == ("Keep me", 1)


def test_edit_and_resend_keeps_the_old_branch_and_the_draft(gui, model):
    model.say("First answer", "Second answer")
    gui.ask("Question")
    gui.chat.composer.editor.setPlainText("my draft")
    gui.click("Edit")
    gui.ask(" again")
    gui.sees("2 / 2")
    assert (model.requests[-1]["messages"][-1]["content"], gui.chat.composer.text) == ("Question again", "my draft")
    gui.click("Previous version")
    gui.sees("First answer")
    assert "Second answer" not in gui.text()


def test_enter_that_confirms_an_input_method_sends_nothing(gui, model, qtbot):
    editor = gui.chat.composer.editor
    editor.insertPlainText("你好")
    QApplication.sendEvent(editor, QInputMethodEvent("shi jie", []))
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    commit = QInputMethodEvent()
    commit.setCommitString("世界")
    QApplication.sendEvent(editor, commit)
    model.say("你好。")
    assert gui.ask("").turn.question.text == "你好世界"
    assert len(model.requests) == 1


def test_a_file_dropped_on_the_composer_belongs_to_that_chat(gui, model, lease):
    gui.drop(gui.chat.composer, lease)
    model.say("Three months.", "I cannot tell.")
    assert gui.ask("notice period").turn.passages
    gui.click("New chat")
    assert gui.ask("notice period").turn.passages == gui.call(ListFiles()) == ()


def test_without_a_model_the_passages_are_shown(open_gui, lease, qtbot):
    gui = open_gui()
    gui.add(lease)
    view = gui.ask("monthly rent")
    assert "No chat model" in gui.text(view)
    qtbot.mouseClick(view.findChildren(HitCard)[0], Qt.MouseButton.LeftButton)
    assert gui.sees("page 1 of 3")


def test_rename_search_export_delete_and_undo(gui, model, tmp_path, qtbot):
    sidebar = gui.window.sidebar

    def titles():
        return [sidebar.list.item(row).text() for row in range(sidebar.list.count())]

    model.say("They dig.", "They hoot.")
    gui.ask("About badgers")
    gui.click("New chat")
    gui.ask("About owls")
    gui.wait(lambda: titles() == ["About owls", "About badgers"])
    sidebar.list.editItem(sidebar.list.item(0))
    editor = sidebar.list.findChild(QLineEdit)
    qtbot.keyClicks(editor, "Birds")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    gui.sees("Birds", gui.chat)
    qtbot.keyClicks(sidebar.search, "owl")
    gui.wait(lambda: titles() == ["Birds"])
    gui.click("Export")
    dialog = gui.dialog(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(tmp_path / "birds.md"))
    dialog.accept()
    gui.sees("Exported")
    assert "About owls" in (tmp_path / "birds.md").read_text()
    sidebar._delete_current()
    gui.wait(lambda: titles() == [])
    gui.click("Undo")
    assert gui.wait(lambda: titles() == ["Birds"])


def test_a_temporary_chat_is_not_listed_and_instructions_are_used(gui, model):
    gui.click("Temporary chat")
    gui.click("Instructions")
    gui.dialog().findChild(QTextEdit).setPlainText("Rhyme.")
    gui.click("Save")
    gui.wait(lambda: gui.chat.pickers.setup.instructions)
    model.say("Kept.")
    gui.ask("Secret")
    assert "Rhyme." in model.prompt
    assert gui.call(chat.ListConversations()) == ()


def test_the_picker_switches_model_and_shows_the_cloud_badge(gui, model):
    model.say("OK.", "Hello.")
    gui.call(ConnectEndpoint(Endpoint("Far", model.url), model="big"))
    gui.wait(lambda: len(gui.chat.controller.models.models) == 3)
    assert "Local" in gui.text(gui.chat.composer)
    gui.choose(gui.chat.pickers.model, "big")
    assert "Cloud" in gui.text(gui.chat.composer)
    gui.ask("Hello")
    assert model.requests[-1]["model"] == "big"


def test_a_long_conversation_builds_only_its_last_turns(gui, model):
    conversation = gui.call(chat.NewConversation()).id
    model.say(*["OK."] * 30)
    for number in range(30):
        gui.call(chat.Send(conversation, f"Question {number}."))
        gui.call(chat.WaitForAnswer(conversation))
    gui.chat.controller.open(conversation)
    gui.sees("Question 29.")
    assert len(gui.chat.transcript.views) < 10
    gui.click("Earlier messages")
    assert gui.sees("Question 20.")
