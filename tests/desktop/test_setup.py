"""The first run, the Models page and Settings."""

from PySide6.QtWidgets import QFileDialog, QLineEdit

from deskhand.protocol.settings import SOURCES, ChangeSettings, GetSettings
from deskhand_desktop.launch import install_advice
from deskhand_desktop.ui import theme
from tests.support.hub import Hub
from tests.support.scripted import Status


def test_downloading_the_recommended_model(open_gui, gguf, tmp_path, monkeypatch, closed_url):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    mirror = Hub({"Qwen-Q4_K_M.gguf": gguf.read_bytes()})
    monkeypatch.setitem(SOURCES, "mirror", mirror.address)
    gui = open_gui()
    gui.call(ChangeSettings({"hub_url": closed_url}))
    gui.sees("Apache-2.0")
    gui.click("Download")
    gui.sees("could not be downloaded")
    gui.click("Try the mirror")
    assert gui.wait(lambda: gui.chat.pickers.current).name.startswith("Qwen")
    assert "Welcome" not in gui.text()
    mirror.close()


def test_picking_a_model_file(open_gui, gguf):
    gui = open_gui()
    gui.click("Choose a file")
    dialog = gui.dialog(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(gguf))
    dialog.accept()
    assert gui.wait(lambda: gui.chat.pickers.current).id == f"builtin:{gguf}"
    gui.page("models")
    gui.click("Remove from this list")
    assert gui.sees("No model yet")
    assert gguf.exists()


def test_using_an_ollama_that_was_started_later(open_gui, ollama, monkeypatch):
    gui = open_gui()
    gui.sees("Ollama was not found")
    monkeypatch.setenv("OLLAMA_HOST", ollama)
    gui.click("Look again")
    gui.click("Use")
    assert gui.wait(lambda: gui.chat.pickers.current).name == "smol"


def test_entering_a_key(open_gui, server):
    gui = open_gui()
    gui.click("Enter a key")
    dialog = gui.dialog()
    dialog.provider.setCurrentText("DeepSeek")
    assert dialog.address.text() == "https://api.deepseek.com/v1"
    assert not dialog.address.isVisible()
    gui.click("More settings")
    dialog.address.setText(server.url)
    dialog.key.setText("sk-test")
    server.say(Status(401), "OK.", "OK.")
    gui.click("Connect")
    gui.sees("refused the key")
    gui.click("Connect")
    gui.sees("Choose the default model")
    assert gui.call(GetSettings()).model is None
    gui.click("Make default")
    gui.wait(lambda: gui.chat.pickers.current)
    assert gui.ask("Hello").turn.answer == "OK."
    assert server.keys[-1] == "Bearer sk-test"


def test_settings_are_saved_as_they_change(gui):
    page = gui.page("settings")
    page.instructions.setPlainText("Be brief.")
    page.theme.setCurrentText("Dark")
    gui.wait(lambda: theme.tokens() == theme.DARK)
    gui.restart()
    assert gui.call(GetSettings()).instructions == "Be brief."
    assert theme.tokens() == theme.DARK


def test_a_missing_system_library_is_named_with_its_package():
    packages = {
        "libEGL.so.1": "libegl1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    }
    for library, package in packages.items():
        assert f"apt install {package}." in install_advice(f"{library}: cannot open shared object file")
