"""Drop a folder, ask, and open the source: with a real model on each back end."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from deskhand.protocol.chat import Streamed
from deskhand.protocol.library import PageView
from deskhand.protocol.models import AddModelFile


def test_the_main_job(real_model, open_gui, docs, lease):
    gui, streamed = open_gui(), []
    if real_model.startswith("builtin:"):
        gui.call(AddModelFile(real_model.removeprefix("builtin:")))
    gui.wait(lambda: gui.chat.pickers.current)
    gui.engine.subscribe(lambda event: streamed.append(event) if isinstance(event, Streamed) else None)
    gui.add(docs)
    views = gui.chat.transcript.views
    for question, page in (("How long is the notice period? Be brief.", 2), ("押金是多少？", 3)):
        before, enough = views[-1:], len(streamed) + 40
        gui.type(question)
        gui.wait(lambda n=enough, old=before: len(streamed) > n or (views[-1:] != old and not views[-1].running))
        QTest.keyClick(gui.chat.composer.editor, Qt.Key.Key_Escape)  # so small a model can ramble for minutes
        view = gui.answer(before)
        assert (view.turn.ended.problem, view.turn.passages[0].hit.page) == (None, page)
        assert view.turn.answer
        gui.click(f"{lease.name}, page", view)
        source = gui.window.source
        gui.wait(lambda source=source: isinstance(source.view, PageView))
        assert source.view.page == source.hit.page
        assert source.view.highlights
    assert len(streamed) >= 2
    turns = [view.turn for view in gui.chat.transcript.views]

    gui.restart()
    chats = gui.window.sidebar.list
    gui.wait(chats.count)
    QTest.mouseClick(chats.viewport(), Qt.MouseButton.LeftButton, pos=chats.visualItemRect(chats.item(0)).center())
    gui.sees("押金是多少？")
    assert [view.turn for view in gui.chat.transcript.views] == turns
    assert gui.chat.pickers.current.id == real_model
