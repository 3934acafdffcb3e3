"""The catalog by job, with what fits this computer, and any other repository."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QWidget

from deskhand.common.messages import problem_text
from deskhand.protocol import library, model_store
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.library import Collection
from deskhand.protocol.model_store import CatalogModel, ModelFile, Offers
from deskhand.protocol.settings import SettingsChanged
from deskhand_desktop.link import Link
from deskhand_desktop.models.download import Download, download_command
from deskhand_desktop.translation import tr, translatable, translated
from deskhand_desktop.ui.layouts import card, column, row
from deskhand_desktop.ui.table import Column, Table
from deskhand_desktop.ui.tabs import Section
from deskhand_desktop.ui.widgets import Button, Label, MenuButton, add_action, choice, field, refill
from deskhand_desktop.wording import VERDICTS, collection_name, download_size_text, fit_text, hardware_text

TABLE_ROWS = 7.5  # with the header; half a row shows that there are more
_JOBS = {
    "chat": translatable("Chat with tools"),
    "vision": translatable("Vision"),
    "embedding": translatable("Embedding"),
    "reranking": translatable("Reranking"),
}
_COLLECTION_OPTIONS = {"embedding": "embedder", "reranking": "reranker"}  # the field of Options that a job fills
_VERDICT_COLOURS = {"fits": "good", "tight": "warning", "too_large": "danger"}


class CatalogSection(Section[Offers]):
    def __init__(self, link: Link) -> None:
        self._offers: Offers | None = None
        self._looked_up: dict[str, CatalogModel] = {}  # by repository, in lower case
        self._collections: list[Collection] = []

        self.hardware = Label(look="muted")
        self.job = choice([(tr(title), job) for job, title in _JOBS.items()], name=tr("Job"))
        self.table: Table[CatalogModel] = Table(
            Column(tr("Model"), self._model_title),
            Column(tr("Size"), lambda model: download_size_text(model, model.files[model.best]), width=115),
            Column(tr("RAM"), _verdict_text, width=90, colour=lambda model: _VERDICT_COLOURS[_verdict(model)]),
        )
        self.table.setFixedHeight(round(TABLE_ROWS * self.table.verticalHeader().defaultSectionSize()))

        self.about = Label()
        self.file = choice((), name=tr("Quantisation"))
        self.list_files = Button(tr("Other sizes"), tip=tr("Asks the download source"), on=self._start_listing_files)
        self.download = Download(link, tr("Download"), self._download_command)
        self.use = MenuButton(self._fill_collections, tr("Use it for a collection"), symbol="caret-down")
        details = card(self.about, row(self.file, self.list_files, grow=self.file), self.download, row(self.use, None))

        self.repository = field(placeholder=tr("Any repository (owner/name), or a GGUF file's address"))
        look_up = Button(tr("Look up"), on=self._start_look_up)
        self.status = Label()
        search = column(row(self.repository, look_up, grow=self.repository), self.status)

        header = row(self.hardware, self.job, grow=self.hardware)
        super().__init__(link, SettingsChanged, above=(header, self.table, details, search))
        self.status.hide()
        self.use.hide()
        self.job.currentIndexChanged.connect(lambda: self._list_models())
        self.table.selectionModel().selectionChanged.connect(self._show_details)
        self.repository.returnPressed.connect(self._start_look_up)

    async def fetch(self) -> Offers:
        statuses = await self.link.call(library.ListCollections())
        self._collections = [status.collection for status in statuses]
        return await self.link.call(model_store.ListOffers())

    def build(self, value: Offers) -> list[QWidget]:
        """Fills in the widgets that are there already, and adds none."""
        self._offers = value
        context = tr("For a context of {:,} tokens.").format(value.context)
        self.hardware.setText(f"{hardware_text(value.hardware)} {context}\n{translated(value.gpu_use)}")
        self._list_models()
        return []

    @property
    def _selected(self) -> CatalogModel | None:
        selected = self.table.selected()
        return selected[0] if selected else None

    def _model_title(self, model: CatalogModel) -> str:
        if self._offers and model.repository == self._offers.recommended.repository:
            return model.name + tr(" (recommended)")
        return model.name

    def _list_models(self, select: CatalogModel | None = None) -> None:
        if self._offers is None:
            return
        models = {model.repository.casefold(): model for model in self._offers.catalog} | self._looked_up
        rows = [model for model in models.values() if _does_job(model, self.job.currentData())]
        self.table.present(rows)
        repositories = [model.repository for model in rows]
        wanted = (select or self._offers.recommended).repository
        self.table.selectRow(repositories.index(wanted) if wanted in repositories else 0)
        self._show_details()

    def _show_details(self) -> None:
        model = self._selected
        if model is None:
            return
        self.about.setText(_about_text(model))
        options = [(_file_title(model, file), index) for index, file in enumerate(model.files)]
        refill(self.file, options, model.best)
        is_for_collections = model.job in _COLLECTION_OPTIONS
        self.use.setVisible(is_for_collections)
        self.file.setVisible(not is_for_collections)
        self.list_files.setVisible(not (is_for_collections or model.is_looked_up))
        self.download.setVisible(not is_for_collections)

    def _download_command(self) -> model_store.DownloadModel | None:
        model = self._selected
        return download_command(model, model.files[self.file.currentData()]) if model else None

    def _fill_collections(self, menu: QMenu) -> None:
        model = self._selected
        if model is None:
            return
        for collection in self._collections:
            in_use = getattr(collection.options, _COLLECTION_OPTIONS[model.job]) == model.repository
            add_action(menu, collection_name(collection), partial(self._start_use, model, collection), checked=in_use)

    def _start_use(self, model: CatalogModel, collection: Collection) -> None:
        self.link.spawn(self._use(model, collection.id))

    async def _use(self, model: CatalogModel, collection_id: str) -> None:
        statuses = await self.link.call(library.ListCollections())  # its other options may have changed meanwhile
        collections = {status.collection.id: status.collection for status in statuses}
        collection = collections[collection_id]
        options = replace(collection.options, **{_COLLECTION_OPTIONS[model.job]: model.repository})
        await self.link.call(library.ConfigureCollection(collection_id, options))
        notice = tr("“{}” now uses {}, which is downloaded in the background.")
        self.link.told.emit(notice.format(collection_name(collection), model.name))
        self.refresh()

    def _start_look_up(self) -> None:
        self.link.spawn(self._look_up(self.repository.text()), replacing=self.repository)

    def _start_listing_files(self) -> None:
        """Only on a click: selecting a row tells the download source nothing."""
        if model := self._selected:
            self.link.spawn(self._look_up(model.repository), replacing=self.repository)

    async def _look_up(self, repository: str) -> None:
        self.status.say(tr("Looking it up…"))
        try:
            model = await self.link.call(model_store.InspectRepository(repository))
        except DeskhandError as error:
            self.status.say(problem_text(error.problem), "danger")
            return
        self._looked_up[model.repository.casefold()] = model
        self.status.say("")
        if not _does_job(model, self.job.currentData()):
            self.job.setCurrentIndex(self.job.findData(model.job))
        self._list_models(select=model)


def _does_job(model: CatalogModel, job: str) -> bool:
    """A model that sees images chats too."""
    return model.job == job or (model.job == "vision" and job == "chat")


def _about_text(model: CatalogModel) -> str:
    """Of a repository that is not in the catalog, only its name is known."""
    capabilities = ", ".join(tr(capability) for capability in model.capabilities)
    origin = " · ".join(part for part in (model.repository, model.licence) if part)
    return "\n".join(line for line in (tr(model.summary), capabilities, origin) if line)


def _verdict(model: CatalogModel) -> str:
    fit = model.files[model.best].fit
    return fit.verdict if fit else "fits"


def _verdict_text(model: CatalogModel) -> str:
    return tr(VERDICTS[_verdict(model)])


def _file_title(model: CatalogModel, file: ModelFile) -> str:
    title = f"{file.label} · {download_size_text(model, file)} · {fit_text(file.fit)}"
    return title + tr(" (recommended)") if file == model.files[model.best] else title
