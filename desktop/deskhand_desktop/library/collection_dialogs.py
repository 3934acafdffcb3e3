"""Creating a collection, and changing its settings."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from deskhand.protocol import library
from deskhand.protocol.library import Collection, CollectionStatus, Options, Storage
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr, translated
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import form, panel
from deskhand_desktop.ui.widgets import Button, Label, field


class _KeyFields:
    """The two keys of an S3-compatible storage."""

    def __init__(self, placeholder: str = "") -> None:
        self._access = field(placeholder=placeholder)
        self._secret = field(placeholder=placeholder, secret=True)

    @property
    def access_key(self) -> str:
        return self._access.text().strip()

    @property
    def secret_key(self) -> str:
        return self._secret.text().strip()

    def rows(self) -> list[tuple[str, QLineEdit]]:
        return [(tr("Access key"), self._access), (tr("Secret key"), self._secret)]

    async def store(self, link: Link, collection: Collection) -> None:
        """Keeps the keys, if any were entered."""
        if not self.access_key:
            return
        if warning := await link.call(library.SetStorageKeys(collection.id, self.access_key, self.secret_key)):
            link.told.emit(translated(warning))


class NewCollection(dialogs.Form):
    def __init__(self, parent: QWidget, link: Link) -> None:
        self._link = link
        self.created: Collection | None = None
        self.name = field(placeholder=tr("Name"))
        self.remote = QCheckBox(tr("Keep the index on S3-compatible storage"))
        self.url = field(placeholder="s3://bucket/folder")
        self.endpoint = field(placeholder=tr("Empty for Amazon S3"))
        self.region = field("us-east-1")
        self._keys = _KeyFields()
        rows = [(tr("Location"), self.url), (tr("Endpoint"), self.endpoint), (tr("Region"), self.region)]
        storage = panel(form(*rows, *self._keys.rows()))
        super().__init__(parent, tr("New collection"), self.name, self.remote, storage, action=tr("Create"))
        storage.hide()
        self.remote.toggled.connect(storage.setVisible)

    async def save(self) -> None:
        storage = None
        if self.remote.isChecked():
            storage = Storage(url=self.url.text(), endpoint=self.endpoint.text(), region=self.region.text())

        async def create(confirmed: bool) -> Collection:
            command = library.CreateCollection(
                name=self.name.text(),
                storage=storage,
                access_key=self._keys.access_key,
                secret_key=self._keys.secret_key,
                confirmed=confirmed,
            )
            return await self._link.call(command)

        self.created = await dialogs.with_consent(self, create)
        if storage:
            await self._keys.store(self._link, self.created)


class CollectionSettings(dialogs.Form):
    def __init__(self, parent: QWidget, link: Link, status: CollectionStatus) -> None:
        self._link = link
        self._collection = status.collection
        options = status.collection.options
        automatic = tr("Automatic")
        automatic_embedder = f"{automatic}: {status.embedder}" if status.embedder else automatic
        self.name = field(status.collection.name)
        self.embedder = field(options.embedder or "", placeholder=automatic_embedder)
        self.reranker = field(options.reranker or "", placeholder=automatic)
        self._keys = _KeyFields(placeholder=tr("Leave empty to keep the saved key"))
        self.switches = {  # by their fields in Options
            "rerank": QCheckBox(tr("Rerank the best passages")),
            "hyde": QCheckBox(tr("Search with a hypothetical answer (one model call a question)")),
            "chunk_context": QCheckBox(tr("Let the model write context for each passage (one call a passage)")),
            "keywords_only": QCheckBox(tr("Keywords only: no OCR and no vectors")),
            "local_only": QCheckBox(tr("Local-only: nothing from it goes to a cloud model, an agent or the web")),
        }
        for option, switch in self.switches.items():
            switch.setChecked(getattr(options, option))
        rows = [(tr("Name"), self.name), (tr("Embedder"), self.embedder), (tr("Reranker"), self.reranker)]
        if status.collection.storage:
            rows += self._keys.rows()
        hint = Label(tr("A model is a Hugging Face repository, a folder, ollama:MODEL or PROVIDER:MODEL."), "muted")
        title = tr("Collection settings")
        super().__init__(parent, title, form(*rows), hint, *self.switches.values(), action=tr("Save"))
        self.delete = Button(tr("Delete collection…"), look="danger", on=lambda: link.spawn(self._delete()))
        self.buttons.insertWidget(0, self.delete)

    async def save(self) -> None:
        await self._keys.store(self._link, self._collection)
        switched = {option: switch.isChecked() for option, switch in self.switches.items()}
        options = Options(embedder=self.embedder.text(), reranker=self.reranker.text(), **switched)

        async def configure(confirmed: bool) -> None:
            name = self.name.text()
            await self._link.call(library.ConfigureCollection(self._collection.id, options, name, confirmed=confirmed))

        await dialogs.with_consent(self, configure)

    async def _delete(self) -> None:
        title = tr("Delete “{}”?").format(self._collection.name)
        if await dialogs.confirm(self, title, tr("Its index is erased. Your files are not touched."), tr("Delete")):
            self.reject()
            await self._link.call(library.DeleteCollection(self._collection.id))
