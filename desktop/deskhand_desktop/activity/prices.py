"""The dialog that sets what each model's tokens cost."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from deskhand.protocol.guardrails import Price
from deskhand.protocol.settings import ChangeSettings
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import form
from deskhand_desktop.ui.widgets import Label, choice
from deskhand_desktop.wording import model_name

MAX_AMOUNT = 10_000_000


def amount_field(decimals: int) -> QDoubleSpinBox:
    """For a sum of money. It reports a value once that has been typed whole."""
    box = QDoubleSpinBox(decimals=decimals, minimum=0, maximum=MAX_AMOUNT)
    box.setKeyboardTracking(False)
    return box


class PricesDialog(Form):
    def __init__(self, parent: QWidget, link: Link, models: Sequence[str], prices: Mapping[str, Price]) -> None:
        self._link = link
        self._prices = dict(prices)
        self._model = choice((model_name(model), model) for model in models)
        self._prompt = amount_field(decimals=4)
        self._completion = amount_field(decimals=4)
        self._cached = amount_field(decimals=4)
        self._cached.setSpecialValueText(tr("As other tokens in"))
        about = tr("For a million tokens, in your own currency. With a cap, a cloud model needs a price.")
        fields = form(
            (tr("Model"), self._model),
            (tr("Tokens in"), self._prompt),
            (tr("Tokens out"), self._completion),
            (tr("Cached tokens in"), self._cached),
        )
        super().__init__(parent, tr("Prices"), Label(about, "muted"), fields, action=tr("Save"))
        self._show_price()
        self._model.currentIndexChanged.connect(self._show_price)
        for box in (self._prompt, self._completion, self._cached):
            box.valueChanged.connect(self._keep_price)

    async def save(self) -> None:
        self._keep_price()
        await self._link.call(ChangeSettings({"prices": self._prices}))

    def _show_price(self) -> None:
        price = self._prices.get(self._model.currentData(), Price())
        with QSignalBlocker(self._prompt), QSignalBlocker(self._completion), QSignalBlocker(self._cached):
            self._prompt.setValue(price.prompt)
            self._completion.setValue(price.completion)
            self._cached.setValue(price.cached or 0)

    def _keep_price(self) -> None:
        self._prices[self._model.currentData()] = Price(
            prompt=self._prompt.value(), completion=self._completion.value(), cached=self._cached.value() or None
        )
