"""Tokens and cost by day and model, and the spending cap."""

from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from deskhand.common.paths import is_remote
from deskhand.protocol.activity import DayUsage, ShowSpending
from deskhand.protocol.library import ListCollections
from deskhand.protocol.models import ListModels
from deskhand.protocol.settings import ChangeSettings, GetSettings
from deskhand_desktop.link import Link
from deskhand_desktop.models.names import recent_first
from deskhand_desktop.models.prices import amount_field, edit_prices
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.chart import BarChart
from deskhand_desktop.ui.layouts import column, fill, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.widgets import Button, Label, choice
from deskhand_desktop.wording import model_name

CHARTED_DAYS = 10
CHARTED_SERIES = 3


class SpendingTab(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.month = Label(look="heading", wrap=False)
        self.cap = amount_field(decimals=2)
        self.cap.setSpecialValueText(tr("None"))
        self.cap.setAccessibleName(tr("Monthly cap"))
        prices = Button(tr("Prices…"), on=lambda: link.spawn(self._edit_prices()))
        self.measure = choice([(tr("Tokens"), "tokens"), (tr("Cost"), "cost")], name=tr("Chart"))
        self.chart = BarChart(_short_number)
        self.table: Table[DayUsage] = Table(
            Column(tr("Day"), lambda usage: usage.day, width=110),
            Column(tr("Model"), lambda usage: model_name(usage.model)),
            Column(tr("Requests"), lambda usage: f"{usage.requests:,}", width=90),
            Column(tr("Tokens in"), lambda usage: f"{usage.prompt:,}", width=110),
            Column(tr("Of them cached"), lambda usage: f"{usage.cached:,}", width=130),
            Column(tr("Tokens out"), lambda usage: f"{usage.completion:,}", width=110),
            Column(tr("Cost"), lambda usage: f"{usage.cost:,.4f}", width=100),
            empty=tr("No model has been used in the last 30 days."),
        )
        self._no_currency = Label(
            tr("Listed prices are in US dollars. They count once you name your currency under Prices."), "warning"
        )
        self._no_currency.hide()
        toolbar = row(self.month, None, Label(tr("Monthly cap"), wrap=False), self.cap, prices, self.measure)
        fill(self, column(toolbar, self._no_currency, self.chart, self.table, grow=self.table))
        self.cap.valueChanged.connect(lambda cap: link.do(ChangeSettings({"monthly_cap": cap})))
        self.measure.currentIndexChanged.connect(self._draw_chart)

    def showEvent(self, event: QShowEvent) -> None:
        self._link.spawn(self._load(), replacing=self)

    async def _load(self) -> None:
        spending = await self._link.call(ShowSpending())
        settings = await self._link.call(GetSettings())
        unit = f" {settings.currency.code}" if settings.currency else ""
        self.month.setText(tr("This month: {:,.2f}").format(spending.month) + unit)
        self.cap.setSuffix(unit)
        self._no_currency.setVisible(settings.currency is None)
        self.cap.setValue(settings.monthly_cap)
        self.table.present(list(reversed(spending.days)))
        self._draw_chart()

    def _draw_chart(self) -> None:
        days = sorted({usage.day for usage in self.table.rows})[-CHARTED_DAYS:]
        usages = [usage for usage in reversed(self.table.rows) if usage.day in days]
        named = self._largest_models(usages)
        series: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for usage in usages:
            name = model_name(usage.model) if usage.model in named else tr("Others")
            series[name][_without_year(usage.day)] += self._measured(usage)
        self.chart.present(series, order=[_without_year(day) for day in days])
        self.chart.setVisible(bool(series))

    def _largest_models(self, usages: Sequence[DayUsage]) -> list[str]:
        """The models that get a series each. If there are too many, the last series is left for the others."""
        totals: defaultdict[str, float] = defaultdict(float)
        for usage in usages:
            totals[usage.model] += self._measured(usage)
        models = sorted(totals, key=lambda model: totals[model], reverse=True)
        return models if len(models) <= CHARTED_SERIES else models[: CHARTED_SERIES - 1]

    def _measured(self, usage: DayUsage) -> float:
        return usage.cost if self.measure.currentData() == "cost" else usage.prompt + usage.completion

    async def _edit_prices(self) -> None:
        settings = await self._link.call(GetSettings())
        overview = await self._link.call(ListModels())
        used = [usage.model for usage in self.table.rows]
        cloud = [model.id for model in recent_first(overview) if not model.local]
        models = list(dict.fromkeys([*used, *await self._remote_encoders(), *settings.prices, *cloud]))
        if not models:
            self._link.told.emit(tr("Add a model first."))
        elif await edit_prices(self, self._link, models):
            await self._load()

    async def _remote_encoders(self) -> list[str]:
        """The collections' embedders and rerankers that run on a server."""
        names = []
        for status in await self._link.call(ListCollections()):
            names += [status.collection.options.embedder, status.collection.options.reranker]
        return [name for name in names if name and is_remote(name)]


def _short_number(value: float) -> str:
    if value >= 1_000_000:
        return f"{value / 1_000_000:.1f}M"
    if value >= 10_000:
        return f"{value / 1_000:.0f}k"
    return f"{value:.4g}"


def _without_year(day: str) -> str:
    _year, _, month_and_day = day.partition("-")
    return month_and_day
