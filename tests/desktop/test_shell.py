import asyncio
import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from deskhand.protocol.chat import ListConversations
from deskhand.protocol.settings import ChangeSettings, GetSettings
from deskhand_desktop.shell.instance import Instance
from tests.support.driver import COMMAND
from tests.support.scripted import call


def menu_item(gui, title):
    for menu in gui.window.menuBar().actions():
        for item in menu.menu().actions():
            if item.text() == title:
                return item
    raise AssertionError(f"No menu has “{title}”.")


def choose_file(gui, path):
    dialog = gui.dialog(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()


def from_the_palette(gui, qtbot, typed, wanted):
    menu_item(gui, "Command palette…").trigger()
    palette = gui.dialog()
    qtbot.keyClicks(palette.search, typed)
    gui.wait(lambda: wanted in [row.title for row in palette.table.rows])
    while palette.table.selected()[0].title != wanted:
        qtbot.keyClick(palette.search, Qt.Key.Key_Down)
    qtbot.keyClick(palette.search, Qt.Key.Key_Return)


def test_the_palette_finds_commands_agents_and_chats(gui, model, qtbot):
    model.say("Zebras graze.")
    gui.ask("First")
    from_the_palette(gui, qtbot, "dark th", "Theme: dark")
    gui.wait(lambda: QApplication.palette().window().color().lightness() < 128)
    from_the_palette(gui, qtbot, "research", "Chat with Research team")
    gui.wait(lambda: gui.chat.pickers.setup.agent == "Research team" and not gui.chat.controller.conversation)
    from_the_palette(gui, qtbot, "zebra", "First")
    gui.sees("Zebras graze.")


def test_menus_reach_chats_and_the_text_in_focus_and_no_shortcut_is_used_twice(gui, model):
    keys = [action.keys for action in gui.window.commands if action.keys]
    assert len(keys) == len(set(keys))
    model.say("OK.", "OK.")
    for text in ("One", "Two"):
        menu_item(gui, "New chat").trigger()
        gui.ask(text)
    gui.wait(lambda: gui.window.sidebar.list.count() == 2)
    menu_item(gui, "Next chat").trigger()
    gui.wait(lambda: gui.chat.controller.conversation.title == "One")
    gui.window.activateWindow()
    gui.wait(gui.chat.composer.editor.hasFocus)
    gui.chat.composer.set_text("typed")
    for title in ("Select all", "Cut", "Paste", "Paste"):
        menu_item(gui, title).trigger()
    menu_item(gui, "Go to the next pane").trigger()
    assert (gui.chat.composer.text, gui.window.sidebar.list.hasFocus()) == ("typedtyped", True)


def test_the_layout_is_remembered(gui, home):
    gui.window.resize(780, 560)
    gui.window.toggle_sidebar()
    gui.restart()
    assert (gui.window.size().toTuple(), gui.window.sidebar.isHidden()) == ((780, 560), True)
    gui.stop()
    (home / "window.ini").write_text("[General]\ngeometry=x\nsource_share=wide\n")
    gui.start()
    assert gui.window.sidebar.isVisible()


def test_another_language_keeps_the_chat_and_what_was_typed(gui, model):
    model.say("An answer.")
    gui.ask("A question")
    gui.chat.composer.set_text("Unsent")
    gui.page("settings").language.setCurrentText("简体中文")
    gui.wait(gui.window.closed.is_set)
    assert gui.window.reopen
    gui.reopen()
    gui.sees("自定义指令")
    gui.window.show_page("chat")
    gui.sees("An answer.")
    assert gui.window.chat.composer.text == "Unsent"


def test_answers_and_approvals_out_of_view_are_announced_without_their_content(gui, model, monkeypatch):
    notifications = []
    clicks = []

    def notify(title, text, on_click):
        notifications.append((title, text))
        clicks.append(on_click)

    monkeypatch.setattr(gui.window.tray, "notify", notify)
    model.say(call("run_python", code="print(1)"), "A secret.")
    gui.type("Private")
    gui.wait(lambda: gui.chat.controller.conversation)
    gui.page("tools")
    gui.wait(lambda: clicks)
    clicks[0]()
    gui.click("Approve")
    gui.wait(lambda: len(notifications) == 2)
    assert notifications == [
        ("Deskhand", "A call waits for your decision."),
        ("Deskhand", "The answer is ready."),
    ]


def test_a_backup_is_made_and_chosen_for_restoring(gui, model, tmp_path):
    model.say("OK.")
    gui.ask("Kept")
    menu_item(gui, "Back up…").trigger()
    path = tmp_path / "mine.zip"
    choose_file(gui, path)
    gui.sees("Backed up 1 chat", gui.window)
    menu_item(gui, "Restore a backup…").trigger()
    choose_file(gui, path)
    gui.sees("has 1 chat")
    gui.click("Restore")
    gui.wait(gui.window.closed.is_set)
    assert (gui.window.restore, len(gui.call(ListConversations()))) == (path, 1)


def test_the_proxy_is_set_on_its_page(gui):
    form = gui.page("settings").proxy
    form.mode.setCurrentIndex(2)
    for typed, shown in (("ftp://h", "not a proxy's address"), ("me:secret@h:8", "kept in the keyring")):
        form.address.setText(typed)
        form.address.editingFinished.emit()
        gui.sees(shown)
    assert (form.address.text(), gui.call(GetSettings()).proxy) == ("http://me@h:8",) * 2


@pytest.mark.parametrize("in_tray", [False, True])
def test_closing_quits_unless_it_stays_in_the_tray(gui, monkeypatch, in_tray):
    gui.call(ChangeSettings({"close_to_tray": True}))
    monkeypatch.setattr(gui.window.tray, "isVisible", lambda: in_tray)
    gui.window.close()
    assert (gui.window.isVisible(), gui.window.closed.is_set()) == (False, not in_tray)


def test_a_second_start_brings_the_first_forward_and_a_killed_one_is_no_obstacle(gui, home, qtbot):
    first = Instance(home)
    knocks = []
    first.knocked.connect(lambda: knocks.append(1))
    assert first.claim()
    assert (gui.run(asyncio.to_thread(subprocess.call, COMMAND)), knocks) == (0, [1])
    first.release()
    with subprocess.Popen(COMMAND) as other:
        gui.wait((home / "locks/window/lock").exists)
        qtbot.wait(200)
        other.kill()
    assert Instance(home).claim()
