"""Tokens and cost by day and model, prices, and the spending cap."""

from collections import Counter, defaultdict

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from deskhand.protocol.activity import DayUsage, ShowSpending
from deskhand.protocol.guardrails import Price
from deskhand.protocol.models import ListModels
from deskhand.protocol.settings import ChangeSettings, GetSettings
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.chart import BarChart
from deskhand_desktop.ui.layouts import column, fill, form, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.widgets import Button, Label, choice
from deskhand_desktop.wording import model_name

CHARTED_DAYS, CHARTED_MODELS = 10, 3


def _amount(value: float, decimals: int) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals, minimum=0, maximum=1e7, value=value)
    box.setKeyboardTracking(False)
    return box


def _figure(value: float) -> str:
    return f"{value / 1e6:.1f}M" if value >= 1e6 else f"{value / 1e3:.0f}k" if value >= 1e4 else f"{value:.4g}"


class SpendingTab(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self.month, self.chart, self.cap = (
            link,
            Label(look="heading", wrap=False),
            BarChart(_figure),
            _amount(0, 2),
        )
        self.measure = choice([(tr("Tokens"), "tokens"), (tr("Cost"), "cost")], name=tr("Chart"))
        self.cap.setSpecialValueText(tr("None"))
        self.cap.setAccessibleName(tr("Monthly cap"))
        self.table: Table[DayUsage] = Table(
            Column(tr("Day"), lambda one: one.day, 110),
            Column(tr("Model"), lambda one: model_name(one.model)),
            Column(tr("Requests"), lambda one: f"{one.requests:,}", 90),
            Column(tr("Tokens in"), lambda one: f"{one.prompt:,}", 110),
            Column(tr("Of them cached"), lambda one: f"{one.cached:,}", 130),
            Column(tr("Tokens out"), lambda one: f"{one.completion:,}", 110),
            Column(tr("Cost"), lambda one: f"{one.cost:,.4f}", 100),
            empty=tr("No model has been used in the last 30 days."),
        )
        prices = Button(tr("Prices…"), on=lambda: link.spawn(self._edit_prices()))
        top = row(self.month, None, Label(tr("Monthly cap"), wrap=False), self.cap, prices, self.measure)
        fill(self, column(top, self.chart, self.table, grow=self.table))
        self.cap.valueChanged.connect(lambda cap: link.do(ChangeSettings({"monthly_cap": cap})))
        self.measure.currentIndexChanged.connect(self._draw)

    def showEvent(self, event: QShowEvent) -> None:
        self._link.spawn(self._load(), replacing=self)

    async def _load(self) -> None:
        spending, settings = await self._link.call(ShowSpending()), await self._link.call(GetSettings())
        self.month.setText(tr("This month: {:,.2f}").format(spending.month))
        self.cap.setValue(settings.monthly_cap)
        self.table.present(spending.days[::-1])
        self._draw()

    def _draw(self) -> None:
        days = sorted({one.day for one in self.table.rows})[-CHARTED_DAYS:]
        shown = [one for one in reversed(self.table.rows) if one.day in days]
        values = {
            one: one.cost if self.measure.currentData() == "cost" else one.prompt + one.completion for one in shown
        }
        totals = Counter(
            {
                model: sum(value for one, value in values.items() if one.model == model)
                for model in {one.model for one in shown}
            }
        )
        largest = [model for model, _ in totals.most_common(CHARTED_MODELS - (len(totals) > CHARTED_MODELS))]
        series: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for one, value in values.items():
            series[model_name(one.model) if one.model in largest else tr("Others")][one.day[5:]] += value
        self.chart.present(series, [day[5:] for day in days])
        self.chart.setVisible(bool(series))

    async def _edit_prices(self) -> None:
        prices = dict((await self._link.call(GetSettings())).prices)
        cloud = [model.id for model in (await self._link.call(ListModels())).models if not model.local]
        if not (known := list(dict.fromkeys((*cloud, *prices, *(one.model for one in self.table.rows))))):
            return self._link.told.emit(tr("Add a model first."))
        model, boxes = choice((model_name(name), name) for name in known), [_amount(0, 4) for _ in range(3)]

        def show() -> None:
            price = prices.get(model.currentData(), Price())
            for box, value in zip(boxes, (price.prompt, price.completion, price.cached or 0), strict=True):
                box.blockSignals(True)
                box.setValue(value)
                box.blockSignals(False)

        def keep() -> None:
            prices[model.currentData()] = Price(boxes[0].value(), boxes[1].value(), boxes[2].value() or None)

        async def save() -> None:
            keep()
            await self._link.call(ChangeSettings({"prices": prices}))

        boxes[2].setSpecialValueText(tr("As other tokens in"))
        for box in boxes:
            box.valueChanged.connect(keep)
        model.currentIndexChanged.connect(show)
        show()
        fields = form(
            (tr("Model"), model), *zip(map(tr, ("Tokens in", "Tokens out", "Cached tokens in")), boxes, strict=True)
        )
        note = Label(
            tr("For a million tokens, in your own currency. With a cap, a cloud model needs a price."), "muted"
        )
        if await dialogs.Form(self, tr("Prices"), note, fields, action=tr("Save")).run(save):
            await self._load()
