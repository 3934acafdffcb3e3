"""Choosing among a provider's many models, and setting how they write."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from deskhand.protocol.chat import OpenConversation
from deskhand.protocol.guardrails import Price
from deskhand.protocol.models import ConnectEndpoint, Endpoint
from deskhand.protocol.settings import ChangeSettings, Currency, GetSettings
from deskhand_desktop.models.chooser import ModelChooser
from deskhand_desktop.models.prices import PricesDialog
from deskhand_desktop.models.provider_models import ProviderModels
from tests.support.scripted import priced_listing

MODELS = 400


@pytest.fixture
def router(gui, other_server):
    other_server.listing = priced_listing(MODELS)
    other_server.say("OK.")
    gui.call(ConnectEndpoint(Endpoint("Router", other_server.url, "OpenRouter"), "key"))
    gui.wait(lambda: len(gui.chat.controller.models.models) > MODELS)
    return other_server


def menu_actions(gui):
    menu = gui.chat.pickers.model.menu()
    menu.aboutToShow.emit()
    return menu.actions()


def submenu(gui, title):
    return next(action.menu() for action in menu_actions(gui) if action.text().startswith(title))


def pick(gui, title, text):
    next(action for action in submenu(gui, title).actions() if action.text() == text).trigger()


def first_row(models):
    cells = models.table.model()
    return [cells.index(0, column).data() for column in range(cells.columnCount())]


def test_one_of_400_models_is_found_by_typing_and_then_stays_in_the_menu(gui, router, qtbot):
    assert len(menu_actions(gui)) < 12
    gui.choose(gui.chat.pickers.model, "All models")
    models = gui.dialog(ModelChooser).models
    qtbot.keyClicks(models.search, "no such thing")
    assert not gui.buttons("Use")
    models.search.setText("ROUTER model-31")
    gui.wait(lambda: first_row(models) == ["maker/model-31", "Router · cloud", "131,000", "31 / 62 USD"])
    qtbot.keyClick(models.search, Qt.Key.Key_Down)
    qtbot.keyClick(models.search, Qt.Key.Key_Return)
    gui.wait(lambda: gui.chat.pickers.current.name == "maker/model-310")
    router.say("Hello.")
    assert gui.ask("Hello").turn.answer == "Hello."
    assert gui.call(GetSettings()).model is None
    gui.click("New chat")
    gui.wait(lambda: menu_actions(gui)[0].text().startswith("maker/model-310"))


def test_effort_and_temperature_are_set_for_one_chat(gui, model):
    assert submenu(gui, "Temperature").title() == "Temperature: The model's own"
    pick(gui, "Reasoning effort", "High")
    pick(gui, "Temperature", "Another value…")
    typed = gui.dialog().findChild(QLineEdit)
    typed.setText("7")
    gui.click("OK")
    gui.sees("from 0 to 2")
    typed.setText("0,45")
    gui.click("OK")
    gui.wait(lambda: submenu(gui, "Temperature").title() == "Temperature: 0.45")
    model.say("A.", "B.", "C.")
    conversation = gui.ask("Hello").turn.conversation
    gui.choose(gui.chat.pickers.model, "Think before")
    assert not submenu(gui, "Reasoning effort").isEnabled()
    pick(gui, "Temperature", "0")
    gui.ask("Again")
    gui.click("New chat")
    gui.ask("Hello")
    sent = [(request.get("temperature"), request.get("reasoning_effort")) for request in model.requests]
    assert sent == [(0.45, "high"), (0, None), (None, None)]
    assert gui.call(OpenConversation(conversation)).conversation.setup.effort == "high"


def test_a_providers_models_are_priced_removed_and_refreshed_from_the_models_page(gui, router, system_keyring):
    gui.page("models")
    gui.sees("400 models")
    assert len(gui.buttons("Make default")) == 0
    gui.click("Show models…")
    models = gui.dialog(ProviderModels).models
    models.search.setText("model-25")
    gui.click("Price and context…")
    prices = gui.dialog(PricesDialog)
    gui.sees("25 USD in, 50 USD out")
    prices.context.setValue(64_000)
    prices.currency.setText("eur")
    gui.click("Save")
    gui.sees("what 1 USD is worth in EUR")
    prices.rate.setValue(0.5)
    gui.click("Set my own price")
    assert prices.completion.value() == 25
    prices.prompt.selectAll()
    QTest.keyClicks(prices.prompt, "3")  # and no Tab or Enter
    gui.click("Save")
    gui.wait(lambda: first_row(models)[2:] == ["64,000", "3 / 25 EUR"])

    gui.click("Remove")
    gui.wait(lambda: first_row(models)[0] == "maker/model-250")
    gui.click("Restore removed")
    gui.wait(lambda: first_row(models)[0] == "maker/model-25")
    gui.click("Make default")
    gui.sees("New chats now use maker/model-25.")
    gui.click("Close")

    router.listing = priced_listing(30)
    gui.click("Refresh its list")
    gui.sees("30 models")
    gui.click("Remove this provider")
    gui.dialog()
    gui.click("Remove")
    gui.wait(lambda: "Providers" not in gui.text(gui.window))
    assert system_keyring.secrets == {}


def test_the_currency_of_old_prices_is_asked_for_and_they_stay_as_typed(gui, router):
    typed = {"Router:maker/model-7": Price(49, 98)}
    gui.call(ChangeSettings({"currency": None, "prices": typed, "monthly_cap": 100}))
    gui.page("activity").open("Tokens and cost")
    gui.sees("once you name your currency")
    gui.click("Prices…")
    prices = gui.dialog(PricesDialog)
    prices.model.setCurrentIndex(prices.model.findData("Router:maker/model-9"))
    prices.currency.setText("CNY")
    prices.rate.setValue(7)
    gui.click("Save")
    gui.sees("This month: 0.00 CNY", gui.window)
    settings = gui.call(GetSettings())
    assert (settings.prices, settings.monthly_cap, settings.currency) == (typed, 100, Currency("CNY", 7))


def test_the_first_screen_offers_the_choice_again_after_it_was_put_off(open_gui, server):
    gui = open_gui()
    server.say("OK.", "Hello.")
    gui.call(ConnectEndpoint(Endpoint("Cloud", server.url)))
    gui.click("Choose a model…")
    gui.sees("A cloud model gets your messages")
    gui.click("Make default")
    gui.wait(lambda: gui.chat.pickers.current)
    assert gui.ask("Hello").turn.answer == "Hello."
