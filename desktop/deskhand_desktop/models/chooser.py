"""Finding one model among hundreds: a table with a search field, and the dialog that picks from it."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from deskhand.protocol.model_facts import DescribeModels, ModelFacts
from deskhand.protocol.models import ChooseModel, ListModels, ModelInfo
from deskhand.protocol.settings import Currency, GetSettings
from deskhand_desktop.link import Link
from deskhand_desktop.models.names import has_words, origin_text, recent_first
from deskhand_desktop.translation import tr
from deskhand_desktop.ui.dialogs import WIDE, Form
from deskhand_desktop.ui.layouts import column
from deskhand_desktop.ui.table import Column, Table, moves_selection
from deskhand_desktop.ui.widgets import Label, field
from deskhand_desktop.wording import price_text

TABLE_HEIGHT = 300


class ModelTable(QWidget):
    """The names show at once. Context sizes and prices follow, as the price table may have to be loaded."""

    selection_changed = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._models: Sequence[ModelInfo] = ()
        self._facts: dict[str, ModelFacts] = {}
        self._currency: Currency | None = None  # of the user's own prices
        self.search = field(placeholder=tr("Search by name or provider"))
        self.table: Table[ModelInfo] = Table(
            Column(tr("Model"), lambda model: model.name),
            Column(tr("Provider"), origin_text, width=160, colour=lambda model: "muted" if model.local else "warning"),
            Column(tr("Context size"), self._context_text, width=100),
            Column(tr("Price in / out"), self._price_text, width=150),
            empty=tr("Nothing matches."),
        )
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setMinimumHeight(TABLE_HEIGHT)
        self.setLayout(column(self.search, self.table, Label(tr("Prices are for a million tokens."), "muted")))
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._narrow)
        self.table.selectionModel().selectionChanged.connect(self.selection_changed)

    @property
    def selected(self) -> ModelInfo | None:
        return next(iter(self.table.selected()), None)

    def present(self, models: Sequence[ModelInfo]) -> None:
        self._models = models
        self._narrow()
        self._link.spawn(self._load_facts(), replacing=self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return moves_selection(self.table, event)

    def _narrow(self) -> None:
        words = self.search.text().split()
        self.table.present([model for model in self._models if has_words(model, words)], key=lambda model: model.id)
        if not self.selected:
            self.table.selectRow(0)
        self.selection_changed.emit()

    async def _load_facts(self) -> None:
        settings = await self._link.call(GetSettings())
        self._currency = settings.currency
        self._facts = await self._link.call(DescribeModels(tuple(model.id for model in self._models)))
        self.table.viewport().update()

    def _context_text(self, model: ModelInfo) -> str:
        size = self._facts.get(model.id, ModelFacts()).context
        return f"{size:,}" if size else ""

    def _price_text(self, model: ModelInfo) -> str:
        return price_text(self._facts.get(model.id, ModelFacts()), self._currency)


class ModelChooser(Form):
    def __init__(self, parent: QWidget, link: Link, title: str, *, about: str = "", action: str) -> None:
        self._link = link
        self.models = ModelTable(link)
        explanation = Label()
        super().__init__(parent, title, explanation, self.models, action=action)
        explanation.say(about)
        self.widen(WIDE)
        self.models.search.setFocus()
        self.models.table.doubleClicked.connect(self.ok.click)
        self.models.selection_changed.connect(lambda: self.ok.setEnabled(self.models.selected is not None))

    async def choose(self, *, as_default: bool = False) -> ModelInfo | None:
        """None if the user cancelled."""
        self.models.present(recent_first(await self._link.call(ListModels())))
        try:
            accepted = await self.run(self._make_default if as_default else None)
            return self.models.selected if accepted else None
        finally:
            self._link.cancel(self.models)

    async def _make_default(self) -> None:
        if self.models.selected:
            await self._link.call(ChooseModel(self.models.selected.id))


async def choose_model(parent: QWidget, link: Link) -> ModelInfo | None:
    return await ModelChooser(parent, link, tr("Choose the model"), action=tr("Use")).choose()


async def choose_default(parent: QWidget, link: Link) -> None:
    about = tr("New chats use it. A cloud model gets your messages, and the passages found for them.")
    dialog = ModelChooser(parent, link, tr("Choose the default model"), about=about, action=tr("Make default"))
    await dialog.choose(as_default=True)
