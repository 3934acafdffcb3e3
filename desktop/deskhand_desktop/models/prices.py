"""The dialog in which the user overrides a model's listed price and context size, and names their currency."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QDoubleSpinBox, QSpinBox, QWidget

from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Price
from deskhand.protocol.model_facts import DescribeModels, ModelFacts
from deskhand.protocol.settings import DOLLARS, MIN_CONTEXT, ChangeSettings, Currency, GetSettings, Settings
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.dialogs import Form
from deskhand_desktop.ui.layouts import form
from deskhand_desktop.ui.widgets import Label, choice, field
from deskhand_desktop.wording import model_name

MAX_AMOUNT = 10_000_000
MAX_CONTEXT = 10_000_000
CODE_LETTERS = 3


def amount_field(decimals: int) -> QDoubleSpinBox:
    """For a sum of money. It reports a value once that has been typed whole."""
    box = QDoubleSpinBox(decimals=decimals, minimum=0, maximum=MAX_AMOUNT)
    box.setKeyboardTracking(False)
    return box


async def edit_prices(parent: QWidget, link: Link, model_ids: Sequence[str]) -> bool:
    """Returns False if the user cancelled."""
    settings = await link.call(GetSettings())
    dialog = PricesDialog(parent, link, await link.call(DescribeModels(tuple(model_ids))), settings)
    return await dialog.run(dialog.save)


class PricesDialog(Form):
    def __init__(self, parent: QWidget, link: Link, facts: Mapping[str, ModelFacts], settings: Settings) -> None:
        self._link = link
        self._settings = settings
        self._facts = dict(facts)  # with the user's changes
        self._shown = next(iter(facts))
        self.model = _searchable([(_title(model_id), model_id) for model_id in facts])
        self.context = QSpinBox(minimum=0, maximum=MAX_CONTEXT, singleStep=MIN_CONTEXT)
        self._listed = Label(look="muted")
        self.has_own_price = QCheckBox(tr("Set my own price"))
        self.prompt = amount_field(decimals=4)
        self.completion = amount_field(decimals=4)
        self.cached = amount_field(decimals=4)
        self.cached.setSpecialValueText(tr("As other tokens in"))
        self.currency = field(settings.currency.code if settings.currency else "", tr("Such as USD, EUR or CNY"))
        self.rate = amount_field(decimals=4)
        self.rate.setValue(settings.currency.per_dollar if settings.currency else 0)
        about = tr("Prices are for a million tokens. Yours, and the monthly cap, are in your currency.")
        fields = form(
            (tr("Model"), self.model),
            (tr("Context size"), self.context),
            (tr("Listed price"), self._listed),
            ("", self.has_own_price),
            (tr("Tokens in"), self.prompt),
            (tr("Tokens out"), self.completion),
            (tr("Cached tokens in"), self.cached),
            (tr("Your currency"), self.currency),
            (tr("1 USD is worth"), self.rate),
        )
        super().__init__(parent, tr("Prices"), Label(about, "muted"), fields, action=tr("Save"))
        self._show_model()
        self._show_currency()
        self.model.currentIndexChanged.connect(self._switch_model)
        self.has_own_price.toggled.connect(self._show_price)
        self.rate.valueChanged.connect(self._follow_rate)
        self.currency.textChanged.connect(self._change_currency)

    async def save(self) -> None:
        self._keep_model()
        prices = dict(self._settings.prices)
        sizes = dict(self._settings.context_sizes)
        for model_id, facts in self._facts.items():
            prices.pop(model_id, None)
            sizes.pop(model_id, None)
            if facts.own_price:
                prices[model_id] = facts.own_price
            if facts.own_context:
                sizes[model_id] = facts.own_context
        changes = {"prices": prices, "context_sizes": sizes, "currency": self._typed_currency()}
        await self._link.call(ChangeSettings(changes))

    @property
    def _code(self) -> str:
        return self.currency.text().strip().upper()

    def _typed_currency(self) -> Currency | None:
        code = self._code
        if not code and self._settings.currency is None:
            return None
        if not (len(code) == CODE_LETTERS and code.isascii() and code.isalpha()):
            raise DeskhandError("input", tr("A currency is three letters, such as USD, EUR or CNY."))
        if not self.rate.value():
            raise DeskhandError("input", tr("Enter what 1 USD is worth in {}.").format(code))
        return Currency(code, per_dollar=self.rate.value())

    def _switch_model(self) -> None:
        self._keep_model()
        self._shown = self.model.currentData()
        self._show_model()

    def _keep_model(self) -> None:
        price = None
        if self.has_own_price.isChecked():
            price = Price(self.prompt.value(), completion=self.completion.value(), cached=self.cached.value() or None)
        size = max(self.context.value(), MIN_CONTEXT) if self.context.value() else None
        self._facts[self._shown] = replace(self._facts[self._shown], own_price=price, own_context=size)

    def _show_model(self) -> None:
        facts = self._facts[self._shown]
        is_on_endpoint = not self._shown.startswith(("builtin:", "ollama:"))
        self.context.setEnabled(is_on_endpoint)
        if not is_on_endpoint:
            self.context.setSpecialValueText(tr("As in Settings"))
        elif facts.listed_context:
            self.context.setSpecialValueText(tr("As listed: {:,}").format(facts.listed_context))
        else:
            self.context.setSpecialValueText(tr("As the server reports, or 32,768"))
        self.context.setValue(facts.own_context or 0)
        if facts.listed_price:
            listed = tr("{:g} USD in, {:g} USD out")
            self._listed.setText(listed.format(facts.listed_price.prompt, facts.listed_price.completion))
        else:
            self._listed.setText(tr("None. With a cap, a cloud model needs a price."))
        self.has_own_price.setChecked(facts.own_price is not None)
        self._show_price()

    def _show_price(self) -> None:
        """The user's own price, or else the listed one in their currency, to start from."""
        facts = self._facts[self._shown]
        is_own = self.has_own_price.isChecked()
        price = facts.listed_price or Price()
        rate = self.rate.value()
        if is_own and facts.own_price:
            price = facts.own_price
            rate = 1
        amounts = ((self.prompt, price.prompt), (self.completion, price.completion), (self.cached, price.cached or 0))
        for box, amount in amounts:
            box.setValue(amount * rate)
            box.setEnabled(is_own)

    def _follow_rate(self) -> None:
        if not self.has_own_price.isChecked():
            self._show_price()

    def _change_currency(self) -> None:
        """One currency's rate is never taken for another's."""
        saved = self._settings.currency
        if self._code == DOLLARS:
            self.rate.setValue(1)
        else:
            self.rate.setValue(saved.per_dollar if saved and saved.code == self._code else 0)
        self._show_currency()

    def _show_currency(self) -> None:
        self.rate.setEnabled(self._code != DOLLARS)
        for box in (self.prompt, self.completion, self.cached, self.rate):
            box.setSuffix(f" {self._code}")


def _title(model_id: str) -> str:
    provider, _, name = model_id.partition(":")
    return model_name(model_id) if provider in ("builtin", "ollama") else f"{name} · {provider}"


def _searchable(options: Sequence[tuple[str, str]]) -> QComboBox:
    box = choice(options)
    box.setEditable(len(options) > 1)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    if completer := box.completer():
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
    if line := box.lineEdit():  # what was typed and not picked must not look like the model that is shown
        line.editingFinished.connect(lambda: line.setText(box.itemText(box.currentIndex())))
    return box
