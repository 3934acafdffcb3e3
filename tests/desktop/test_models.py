from PySide6.QtGui import QGuiApplication, QImage

from deskhand.protocol.library import ListCollections
from deskhand.protocol.model_store import ListOffers
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint


def test_the_catalog_shows_fits_and_sets_a_collections_reranker(gui):
    section = gui.page("models").open("Catalog")
    gui.sees("This computer has")
    assert "needs" in section.file.currentText()
    assert section.table.selected() == [gui.call(ListOffers()).recommended]
    section.repository.setText("not a name")
    gui.click("Look up")
    gui.sees("owner/name.")
    section.job.setCurrentIndex(section.job.findData("reranking"))
    gui.choose(section.use, "Default")
    gui.sees("now uses MiniLM")
    assert gui.call(ListCollections())[0].collection.options.reranker == "cross-encoder/ms-marco-MiniLM-L6-v2"


def test_the_test_button_the_thinking_switch_and_a_pasted_image_for_the_cloud(server, open_gui):
    gui = open_gui()
    server.say("OK.")
    gui.call(ConnectEndpoint(Endpoint("Cloud", server.url, preset="vLLM", vision=True)))
    gui.call(ChooseModel("Cloud:scripted"))
    gui.page("models")
    gui.click("Change or test it")
    server.say("One two three", "I have no tools.")
    gui.click("Test")
    gui.sees("Streaming: yes")
    gui.click("Cancel")
    gui.click("New chat")
    gui.choose(gui.chat.pickers.model, "Think before")
    image = QImage(40, 40, QImage.Format.Format_RGB32)
    image.fill(0)
    QGuiApplication.clipboard().setImage(image)
    gui.chat.composer.editor.paste()
    gui.wait(lambda: gui.chat.composer.attachments)
    QGuiApplication.clipboard().clear()
    server.say("A picture.")
    gui.type("Look")
    gui.sees("cannot be masked")
    gui.click("Send the images")
    gui.answer()
    request = server.requests[-1]
    assert request["messages"][1]["content"][0]["type"] == "image_url"
    assert request["chat_template_kwargs"]["enable_thinking"] is False
