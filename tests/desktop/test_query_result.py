import os
from pathlib import Path

from deskhand_desktop.library.source_pane import SourcePane
from deskhand_desktop.ui.table import Table
from tests.support import files
from tests.support.scripted import call

COSTS = "Site,Item,Cost,Weight\nQuay,Rope,$60.10,1.125\nMill,Lamp,TBD,2.375\nQuay,Pegs,$12.20,\nMill,Tarp,$30,\n"


def test_a_result_shows_its_rows_its_notes_and_its_source(gui, model, docs):
    gui.add(files.write(docs, costs_csv=COSTS + "Total,,$102.30,\n"))
    by_site = call("query_tables", sql="SELECT site, sum(cost) FROM costs WHERE item != 'Tarp' GROUP BY 1")
    model.say(by_site, "Quay spent $72.30.")
    turn = gui.ask("What did each site spend?")
    assert list(turn.findChild(Table).rows) == [("Mill", None), ("Quay", 72.3)]
    assert "Left out of “Cost”, as not numbers: “TBD”." in gui.text(turn)
    assert "Left out as totals" in gui.text(turn)

    gui.click("costs.csv, rows 2-4")
    view = gui.wait(lambda: gui.window.findChild(SourcePane).view)
    assert [block.cells[1] for block in view.blocks if block.highlights] == ["Rope", "Lamp", "Pegs"]
    if folder := os.environ.get("DESKHAND_SHOTS"):
        gui.window.grab().save(str(Path(folder, "query result.png")))


def test_an_open_question_is_shown_in_place_of_a_figure(gui, model, docs):
    gui.add(files.write(docs, costs_tsv="Item\tWeight\nRope\t1.125\nLamp\t2.375\n"))
    model.say(call("query_tables", sql="SELECT sum(weight) FROM costs"), "Which is meant?")
    turn = gui.ask("What does it all weigh?")
    assert "does “1.125” mean 1.125 or 1125?" in gui.text(turn)
    assert turn.findChild(Table) is None
