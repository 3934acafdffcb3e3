from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from deskhand.protocol.library import ListCollections
from deskhand_desktop.library.hit_card import HitCard
from tests.support import files


def states(page):
    """The state that the table shows for each file's name."""
    model = page.files.model()
    return {model.index(row, 0).data(): model.index(row, 1).data() for row in range(model.rowCount())}


def test_states_instant_search_and_removal(gui, qtbot, docs):
    files.write(docs, stock_csv="Item;Price\nRope;12\nAnchor <b>;90")
    (docs / "bad.pdf").write_bytes(b"nonsense")
    gui.page("models")
    page = gui.page("library")
    assert [name for name, button in gui.window.sidebar._buttons.items() if button.isChecked()] == ["library"]
    gui.drop(gui.window, docs)
    gui.wait(lambda: states(page).get("stock.csv") == "Searchable")
    assert states(page)["bad.pdf"].startswith("Not read: damaged")
    qtbot.keyClicks(page.query, "anchor")
    qtbot.mouseClick(gui.wait(lambda: page.findChild(HitCard)), Qt.MouseButton.LeftButton)
    gui.sees("Anchor <b>", gui.window.source)
    assert "background-color:#ffe58a" in gui.window.source.text.toHtml()
    page.query.clear()
    page.files.selectRow(1)
    gui.click("Remove", which=0)
    gui.dialog()
    gui.click("Remove")
    gui.wait(lambda: list(states(page)) == ["bad.pdf"])
    assert (docs / "stock.csv").exists()


def test_progress_shows_counts_and_can_be_paused(gui, docs):
    for number in range(3000):
        (docs / f"n{number}.txt").write_text(f"note {number}")
    gui.drop(gui.window, docs)
    gui.sees("of 3,000")
    gui.click("Pause indexing")
    gui.sees("Indexing is paused")
    assert gui.call(ListCollections())[0].passages < 3000
    gui.click("Resume indexing")
    assert gui.wait(lambda: gui.window._state.statuses["default"].passages == 3000)


def test_a_collection_is_created_configured_used_and_deleted(gui, model, lease):
    page = gui.page("library")
    gui.click("New collection")
    gui.dialog().name.setText("Flat")
    gui.click("Create")
    gui.wait(lambda: page.picker.currentText() == "Flat")
    gui.click("Collection settings")
    gui.dialog().switches["keywords_only"].setChecked(True)
    gui.click("Save")
    gui.wait(lambda: not QApplication.activeModalWidget())
    gui.drop(gui.window, lease)
    gui.sees("3 passages")
    gui.click("New chat")
    model.say("I cannot tell.", "Three months.")
    assert gui.ask("notice period").turn.passages == ()
    gui.choose(gui.chat.pickers.collections, "Flat")
    assert gui.ask("notice period").turn.passages
    gui.page("library")
    gui.click("Collection settings")
    gui.dialog()
    gui.click("Delete collection")
    gui.sees("Its index is erased")
    gui.click("Delete")
    assert gui.wait(lambda: page.picker.count() == 1)


def test_two_settings_are_compared_in_a_chart(gui, model, lease):
    gui.add(lease)
    gui.page("library")
    gui.click("Evaluate retrieval")
    dialog = gui.dialog()
    model.say("rent?", "notice?", "押金?")
    gui.click("Let the model write")
    gui.sees("model-written")
    assert dialog.questions.toPlainText().count(lease.name) == 3
    dialog.questions.setPlainText(f"notice period | {lease.name} | 2")
    gui.click("Run")
    gui.sees("Means over 1 question")
    assert [bars["NDCG@10"] for bars in dialog.chart.series.values()] == [1, 1]
    assert not dialog.chart.grab().isNull()
    gui.click("Close")


def test_a_missing_folder_is_marked_and_can_be_located(gui, qtbot, docs, monkeypatch):
    page = gui.page("library")
    gui.drop(gui.window, files.write(docs, rent_txt="rent 900"))
    gui.wait(lambda: states(page).get("rent.txt") == "Searchable")
    hidden = docs.rename(docs.with_name(".out of sight"))
    gui.sees("is missing. Its text is still searched")
    qtbot.keyClicks(page.query, "rent")
    card = gui.wait(lambda: page.findChild(HitCard))
    assert card.accessibleName() == "rent.txt (folder missing)"
    qtbot.mouseClick(card, Qt.MouseButton.LeftButton)
    gui.sees("rent.txt (folder missing)", gui.window.source)
    page.query.clear()

    async def pick_folder(*_):
        return [str(hidden)]

    monkeypatch.setattr("deskhand_desktop.ui.dialogs.pick_folder", pick_folder)
    gui.click("Locate")
    gui.wait(lambda: states(page).get("rent.txt") == "Searchable")
    assert gui.call(ListCollections())[0].collection.roots == (str(hidden),)
