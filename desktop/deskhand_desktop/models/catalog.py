"""The catalog by job, with what fits this computer, and any other repository."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QWidget

from deskhand.protocol import library, models
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Collection
from deskhand.protocol.models import CatalogModel, Offers
from deskhand.protocol.settings import SettingsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.models.download import Download, download_of
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui.layouts import card, column, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.tabs import Section
from deskhand_desktop.ui.widgets import Button, Label, MenuButton, add_action, choice, field, refill
from deskhand_desktop.wording import VERDICTS, collection_name, fit_text, hardware_text, size_text

JOBS = {"chat": "Chat with tools", "vision": "Vision", "embedding": "Embedding", "reranking": "Reranking"}
_COLOURS = {"fits": "good", "tight": "warning", "too_large": "danger"}


class CatalogSection(Section[Offers]):
    def __init__(self, link: Link) -> None:
        self._offers: Offers | None = None
        self._looked_up: list[CatalogModel] = []
        self._collections: list[Collection] = []
        self.machine, self.about, self.job = (
            Label(look="muted"),
            Label(),
            choice(((tr(title), job) for job, title in JOBS.items()), name=tr("Job")),
        )
        self.table: Table[CatalogModel] = Table(
            Column(
                tr("Model"),
                lambda one: one.name + tr(" (recommended)") * bool(self._offers and one == self._offers.recommended),
            ),
            Column(tr("Can do"), lambda one: ", ".join(map(tr, one.capabilities)), 225),
            Column(tr("Size"), lambda one: size_text(one.files[one.best].bytes), 80),
            Column(tr("Licence"), lambda one: one.licence, 105),
            Column(tr("RAM"), lambda one: tr(VERDICTS[_verdict(one)]), 90, lambda one: _COLOURS[_verdict(one)]),
        )
        self.table.setFixedHeight(176)
        self.file, self.download = choice((), name=tr("Quantisation")), Download(link, tr("Download"), self._command)
        self.use = MenuButton(self._fill_collections, tr("Use it for a collection"), "caret-down")
        self.repository, self.status = (
            field(placeholder=tr("Any repository (owner/name), or a GGUF file's address")),
            Label(),
        )
        look_up = Button(tr("Look up"), on=self._start_look_up)
        chosen = card(self.about, self.file, self.download, row(self.use, None))
        other = column(row(self.repository, look_up, grow=self.repository), self.status)
        super().__init__(
            link, SettingsChanged, above=(row(self.machine, self.job, grow=self.machine), self.table, chosen, other)
        )
        self.status.hide()
        self.use.hide()
        self.job.currentIndexChanged.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.repository.returnPressed.connect(self._start_look_up)

    async def fetch(self) -> Offers:
        self._collections = [status.collection for status in await self.link.call(library.ListCollections())]
        return await self.link.call(models.ListOffers())

    def build(self, value: Offers) -> list[QWidget]:
        self._offers = value
        self.machine.setText(
            f"{hardware_text(value.hardware)} {tr('For a context of {:,} tokens.').format(value.context)}"
        )
        self._list()
        return []

    def _list(self, *_: object, select: CatalogModel | None = None) -> None:
        if self._offers:
            rows = [one for one in (*self._looked_up, *self._offers.catalog) if one.job == self.job.currentData()]
            self.table.present(rows)
            self.table.selectRow(rows.index(wanted) if (wanted := select or self._offers.recommended) in rows else 0)
            self._choose()

    def _choose(self) -> None:
        for model in self.table.selected()[:1]:
            self.about.setText(f"{model.repository} · {translated(model.summary)}")
            titles = [
                f"{one.label} · {size_text(one.bytes)} · {fit_text(one.fit)}" if one.fit else "" for one in model.files
            ]
            refill(
                self.file,
                ((title + tr(" (recommended)") * (at == model.best), at) for at, title in enumerate(titles)),
                model.best,
            )
            self.use.setVisible(encoder := model.job in ("embedding", "reranking"))
            self.file.setVisible(not encoder)
            self.download.setVisible(not encoder)

    def _command(self) -> models.DownloadModel | None:
        return next((download_of(model, model.files[self.file.currentData()]) for model in self.table.selected()), None)

    def _fill_collections(self, menu: QMenu) -> None:
        model = self.table.selected()[0]
        role = "embedder" if model.job == "embedding" else "reranker"
        for collection in self._collections:
            in_use = getattr(collection.options, role) == model.repository
            add_action(
                menu, collection_name(collection), partial(self._use, collection.id, role, model), checked=in_use
            )

    def _use(self, key: str, role: str, model: CatalogModel) -> None:
        async def use() -> None:
            now = next(
                one.collection for one in await self.link.call(library.ListCollections()) if one.collection.id == key
            )
            await self.link.call(library.ConfigureCollection(key, replace(now.options, **{role: model.repository})))
            self.link.told.emit(
                tr("“{}” now uses {}, which is downloaded in the background.").format(collection_name(now), model.name)
            )
            self.refresh()

        self.link.spawn(use())

    def _start_look_up(self) -> None:
        async def look_up() -> None:
            self.status.say(tr("Looking it up…"))
            try:
                self._looked_up = [model := await self.link.call(models.InspectRepository(self.repository.text()))]
            except DeskhandError as error:
                return self.status.say(str(error), "danger")
            self.status.say("")
            self.job.setCurrentIndex(self.job.findData(model.job))
            self._list(select=model)

        self.link.spawn(look_up(), replacing=self.repository)


def _verdict(model: CatalogModel) -> str:
    return fit.verdict if (fit := model.files[model.best].fit) else "fits"
