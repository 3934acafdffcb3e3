"""Drop a folder, ask, and open the source: with a real model on each back end."""

from PySide6.QtCore import Qt

from deskhand.protocol.chat import Streamed
from deskhand.protocol.library import PageView
from deskhand.protocol.models import AddModelFile

ENOUGH_PIECES = 40  # so small a model can ramble for minutes


def ask_and_cut_short(gui, qtbot, question, streamed):
    views = gui.chat.transcript.views
    before = views[-1:]
    enough = len(streamed) + ENOUGH_PIECES
    gui.type(question)
    gui.wait(lambda: len(streamed) > enough or (views[-1:] != before and not views[-1].running))
    qtbot.keyClick(gui.chat.composer.editor, Qt.Key.Key_Escape)
    return gui.answer(before)


def test_the_main_job(real_model, open_gui, docs, lease, qtbot):
    gui = open_gui()
    if real_model.startswith("builtin:"):
        gui.call(AddModelFile(real_model.removeprefix("builtin:")))
    gui.wait(lambda: gui.chat.pickers.current)
    streamed = []
    gui.link.on(Streamed, streamed.append)
    gui.add(docs)
    source = gui.window.source
    for question, page in (("How long is the notice period? Be brief.", 2), ("押金是多少？", 3)):
        view = ask_and_cut_short(gui, qtbot, question, streamed)
        assert (view.turn.ended.problem, view.turn.passages[0].hit.page) == (None, page)
        assert view.turn.answer
        gui.click(f"{lease.name}, page", view)
        gui.wait(lambda: isinstance(source.view, PageView))
        assert source.view.page == source.hit.page
        assert source.view.highlights
    assert len(streamed) >= 2
    turns = [view.turn for view in gui.chat.transcript.views]

    gui.restart()
    chats = gui.window.sidebar.list
    gui.wait(chats.count)
    qtbot.mouseClick(chats.viewport(), Qt.MouseButton.LeftButton, pos=chats.visualItemRect(chats.item(0)).center())
    gui.sees("押金是多少？")
    assert [view.turn for view in gui.chat.transcript.views] == turns
    assert gui.chat.pickers.current.id == real_model
