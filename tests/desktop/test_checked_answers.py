import json

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QToolTip

from deskhand.common.marked_answers import marked_answer
from deskhand.engine import export
from deskhand.protocol.chat import ChatSetup, Conversation, Turn, TurnChanged
from deskhand.protocol.records import Asked, Finished, Retrieved
from deskhand.protocol.statements import Calculation, Operand, Quote
from deskhand_desktop.chat.annotations import Annotations
from deskhand_desktop.chat.answer import AnswerView
from deskhand_desktop.chat.prose import Prose
from deskhand_desktop.chat.scope_search import entries_for, matching, mention_before
from deskhand_desktop.cli.answer_json import answer_json
from deskhand_desktop.cli.answer_text import show_answer
from tests.support.checked_turns import passage, statement, turn

TABLE = passage(7, "Flat | Rent | Deposit\nAttic | 900 | 1,800")
RENT = Quote(7, "Attic | 900 | 1,800", cell=1, row="Attic", column="Rent")
ANSWER = "- The rent is 900 [7].\n- **Pets** cost 40, as in items[7].\n\n| Fee | Due |\n|-|-|\n| 12 | May |"
MARK = "[⚠ Not matched to your files: No <b>40</b>.]"
CHECKED = turn(
    ANSWER,
    statement(ANSWER, "The rent is 900 [7].", "quoted", RENT),
    statement(ANSWER, "- **Pets** cost 40, as in items[7].", "missing", RENT, finding="No <b>40</b>."),
    statement(ANSWER, "| 12 | May |", "missing"),
    passages=[TABLE],
)


def prose_of(shown, qtbot):
    view = AnswerView()
    qtbot.addWidget(view)
    view.present(shown.answer, Annotations.of(shown.final, shown))
    return view, view.findChild(Prose)


def test_marks_survive_in_text_and_exports():
    marked = marked_answer(CHECKED)
    assert f"items[7]. {MARK}\n" in marked
    assert marked.endswith("| 12 | May [⚠ Not matched to your files] |")
    conversation = Conversation("chat", "Rent", 0, ChatSetup())
    assert marked in export.as_markdown(conversation, [CHECKED])
    assert json.loads(export.as_json(conversation, [(CHECKED, None)]))["turns"][0]["marked_answer"] == marked

    general = turn("Canberra.", found=None, asked=Asked("Capital?", approach="general"))
    assert marked_answer(general) == "(General knowledge, not from your files)\n\nCanberra."
    partial = turn("Two.", retrieved=Retrieved((), read=("a",), unread=("b", "c")))
    assert marked_answer(partial) == "Two.\n\n(Read 1 of 3 files)"


def test_json_cites_by_position_and_never_for_what_is_missing():
    reply = answer_json(CHECKED, temporary=False)
    assert reply["answer"].startswith("- The rent is 900 [1].")
    assert "items[7]" in reply["answer"]
    shown = [(one["support"], one["citations"], one["quote"]) for one in reply["statements"]]
    assert shown == [("quoted", [1], RENT.text), ("missing", [], ""), ("missing", [], "")]


def test_a_terminal_gets_the_result_of_the_check_after_the_streamed_text(capsys):
    text = "A year costs 10,800 [7]. Pets are free."
    year = Calculation("900 × 12", "10,800", (Operand("900", RENT),))
    computed = statement(text, "A year costs 10,800 [7].", "computed", calculation=year)
    checked = turn(text, computed, statement(text, "Pets are free.", "missing"), passages=[TABLE])
    show_answer(checked, streamed="A year costs 10,800. Pets are free.")
    printed = capsys.readouterr()
    assert printed.out.split("\n\n") == [
        "\nPets are free. [⚠ Not matched to your files]",
        "Working: 900 × 12 = 10,800\n  900 [7] Attic · Rent: 900",
        "[7] lease.pdf\n",
    ]
    assert printed.err == "1 of 2 statements match your files\n"
    show_answer(checked, streamed="A year costs 10,800 [3]. Pets are free.")
    assert marked_answer(checked) in capsys.readouterr().out


def test_a_citation_is_no_digit_in_the_text_and_a_mark_follows_any_selection(qtbot):
    _view, prose = prose_of(CHECKED, qtbot)
    assert prose.toPlainText().count("7") == 1
    prose.selectAll()
    copied = prose.createMimeDataFromSelection().text()
    assert f"The rent is 900 [7].\nPets cost 40, as in items[7]. {MARK}\n" in copied
    assert copied.count("⚠") == 2

    prose.setTextCursor(prose.document().find("Pets cost 40"))
    assert prose.createMimeDataFromSelection().text() == f"Pets cost 40 {MARK}"


def test_the_passages_that_tools_returned_count_as_given():
    from_tool = Finished("call", "ok", passages=(TABLE, passage(8, "Pets are free.")))
    assert [given.number for given in Turn(1, "chat", (*CHECKED.records, from_tool)).given] == [7, 8]


def test_the_keyboard_reaches_a_citation_with_its_quote_and_source(qtbot):
    view, prose = prose_of(CHECKED, qtbot)
    with qtbot.waitExposed(view):
        view.show()
    prose.setFocus()
    prose.moveCursor(QTextCursor.MoveOperation.Start)
    qtbot.keyClick(prose, Qt.Key.Key_Tab)
    assert "Attic · Rent: 900" in QToolTip.text()
    qtbot.keyClick(prose, Qt.Key.Key_Tab)
    assert "No &lt;b&gt;40" in QToolTip.text()
    with qtbot.waitSignal(view.source_wanted) as opened:
        qtbot.keyClick(prose, Qt.Key.Key_Return)
    assert opened.args == [TABLE.hit, (RENT,)]
    QToolTip.hideText()


def test_an_at_sign_finds_names_first_and_leaves_addresses_alone(tmp_path):
    typed = ["@", "see @le", "总结＠合同", "ada@le", "ada.@le", "@le "]
    assert [mention_before(text) for text in typed] == ["@", "@le", "＠合同", "", "", ""]
    root = tmp_path / "Flat"
    entries = entries_for([str(root / "leases" / "2024.pdf"), str(root / "Old lease.pdf")], [str(root)])
    labels = [entry.label for entry in matching(entries, "LEASE", most=9)]
    assert labels == ["Flat/leases", "Flat/Old lease.pdf", "Flat/leases/2024.pdf"]


def test_a_scope_is_picked_by_keyboard_and_stays_with_its_question(gui, model, lease, qtbot):
    gui.add(lease)
    composer = gui.chat.composer
    composer.editor.insertPlainText(f"Notice period in @{lease.name[:2]}")
    gui.wait(lambda: gui.chat.scope_picker.matches)
    QApplication.sendEvent(composer.editor, QInputMethodEvent("zu", []))
    qtbot.keyClick(composer.editor, Qt.Key.Key_Return)  # for the input method
    assert composer.scope == ()
    QApplication.sendEvent(composer.editor, QInputMethodEvent("", []))
    qtbot.keyClick(composer.editor, Qt.Key.Key_Return)
    assert (composer.text, composer.scope) == ("Notice period in ", (str(lease),))

    model.say("The notice period is three months.", "The notice period is 7 weeks.")
    first = gui.ask("this?")
    assert f"Only in: {lease.name}" in gui.text(first)
    gui.click("Retry")
    second = gui.answer([first])
    assert second.turn.question.scope == (str(lease),)
    gui.click("Edit")
    gui.click(f"Only in: {lease.name}", composer)
    assert composer.scope == ()


def test_the_offers_ask_again_in_another_way(gui, model):
    def show_in_place(view, **details):
        stored = view.turn
        records = turn("No.", asked=stored.question, **details).records
        gui.chat.transcript.update_turn(TurnChanged(Turn(stored.id, stored.conversation, records)))

    model.say("No.", "Canberra.")
    model.otherwise = "The others."
    first = gui.ask("Which capital?")
    show_in_place(first, found=False, retrieved=Retrieved((), nearest=(TABLE.hit,)))
    gui.sees("Your files don't say", first)
    assert gui.buttons("Try these passages")
    gui.click("Answer from general knowledge")
    general = gui.answer([first])
    gui.click("Copy answer")
    assert QApplication.clipboard().text() == "(General knowledge, not from your files)\n\nCanberra."
    prose = general.findChild(Prose)
    prose.selectAll()
    assert prose.createMimeDataFromSelection().text() == "(General knowledge, not from your files) Canberra."
    assert gui.chat.transcript.views == [general]

    show_in_place(general, retrieved=Retrieved((), read=("/a.pdf",), unread=("/b.pdf",)))
    gui.click("Which files")
    gui.sees("/b.pdf")
    gui.click("Read the rest")
    assert gui.answer([general]).turn.question.approach == "rest"
    assert len(gui.chat.transcript.views) == 2
    assert not gui.buttons("Read the rest")
