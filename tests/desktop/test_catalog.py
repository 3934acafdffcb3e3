from deskhand.protocol.settings import ChangeSettings
from tests.core.models.test_catalog import model
from tests.support.hub import Hub


def test_the_hub_hears_of_a_model_only_when_its_sizes_are_asked_for(gui):
    hub = Hub({"one-Q4_K_M.gguf": model(4_000_000), "one-Q8_0.gguf": model(8_000_000)})
    gui.call(ChangeSettings({"hub_url": hub.address}))
    section = gui.page("models").open("Catalog")
    gui.sees("This computer has")
    section.table.selectRow(1)
    (chosen,) = section.table.selected()
    assert "about" in section.file.currentText()
    assert hub.paths == []

    gui.click("Other sizes")
    gui.wait(lambda: section.file.count() == 2)
    assert section.file.currentText().startswith("Q4_K_M · 4 MB")
    assert [row.name for row in section.table.selected()] == [chosen.name]
    assert all(chosen.repository in path for path in hub.paths)
    hub.close()
