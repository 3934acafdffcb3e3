"""Creating a collection, and changing its settings."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from deskhand.protocol import library
from deskhand.protocol.library import Collection, CollectionStatus, Options, Storage
from deskhand_desktop.link import Link
from deskhand_desktop.translation import tr
from deskhand_desktop.ui import dialogs
from deskhand_desktop.ui.layouts import form, panel
from deskhand_desktop.ui.widgets import Button, Label, field


def _key_fields(placeholder: str = "") -> tuple[QLineEdit, QLineEdit]:
    return field(placeholder=placeholder), field(placeholder=placeholder, secret=True)


class NewCollection(dialogs.Form):
    def __init__(self, parent: QWidget, link: Link) -> None:
        self._link = link
        self.created: Collection | None = None
        self.name, self.remote = field(placeholder=tr("Name")), QCheckBox(tr("Keep the index on S3-compatible storage"))
        self.url, self.endpoint = field(placeholder="s3://bucket/folder"), field(placeholder=tr("Empty for Amazon S3"))
        self.region, (self.access, self.secret) = field("us-east-1"), _key_fields()
        rows = {"Location": self.url, "Endpoint": self.endpoint, "Region": self.region}
        rows |= {"Access key": self.access, "Secret key": self.secret}
        storage = panel(form(*((tr(title), line) for title, line in rows.items())))
        super().__init__(parent, tr("New collection"), self.name, self.remote, storage, action=tr("Create"))
        storage.hide()
        self.remote.toggled.connect(storage.setVisible)

    async def save(self) -> None:
        storage = (
            Storage(self.url.text(), self.endpoint.text(), self.region.text()) if self.remote.isChecked() else None
        )
        name, access, secret = self.name.text(), self.access.text().strip(), self.secret.text().strip()
        self.created = await dialogs.with_consent(
            self, lambda agreed: self._link.call(library.CreateCollection(name, storage, access, secret, agreed))
        )
        if storage and access:
            await _store_keys(self._link, self.created, access, secret)


class CollectionSettings(dialogs.Form):
    def __init__(self, parent: QWidget, link: Link, status: CollectionStatus) -> None:
        self._link, self._collection = link, status.collection
        options, automatic = status.collection.options, tr("Automatic")
        self.name = field(status.collection.name)
        self.embedder = field(
            options.embedder or "", f"{automatic}: {status.embedder}" if status.embedder else automatic
        )
        self.reranker = field(options.reranker or "", automatic)
        self.access, self.secret = _key_fields(tr("Leave empty to keep the saved key"))
        self.switches = {
            "rerank": QCheckBox(tr("Rerank the best passages")),
            "hyde": QCheckBox(tr("Search with a hypothetical answer (one model call a question)")),
            "chunk_context": QCheckBox(tr("Let the model write context for each passage (one call a passage)")),
            "keywords_only": QCheckBox(tr("Keywords only: no OCR and no vectors")),
            "local_only": QCheckBox(tr("Local-only: nothing from it goes to a cloud model, an agent or the web")),
        }
        for name, switch in self.switches.items():
            switch.setChecked(getattr(options, name))
        rows = {"Name": self.name, "Embedder": self.embedder, "Reranker": self.reranker}
        if status.collection.storage:
            rows |= {"Access key": self.access, "Secret key": self.secret}
        hint = Label(tr("A model is a Hugging Face repository, a folder, ollama:MODEL or PROVIDER:MODEL."), "muted")
        fields = form(*((tr(title), line) for title, line in rows.items()))
        super().__init__(parent, tr("Collection settings"), fields, hint, *self.switches.values(), action=tr("Save"))
        self.delete = Button(tr("Delete collection…"), look="danger", on=lambda: link.spawn(self._delete()))
        self.buttons.insertWidget(0, self.delete)

    async def save(self) -> None:
        if self.access.text().strip():
            await _store_keys(self._link, self._collection, self.access.text().strip(), self.secret.text().strip())
        switches = {name: switch.isChecked() for name, switch in self.switches.items()}
        key, options, name = (
            self._collection.id,
            Options(self.embedder.text(), self.reranker.text(), **switches),
            self.name.text(),
        )
        await dialogs.with_consent(
            self, lambda agreed: self._link.call(library.ConfigureCollection(key, options, name, agreed))
        )

    async def _delete(self) -> None:
        title = tr("Delete “{}”?").format(self._collection.name)
        if await dialogs.confirm(self, title, tr("Its index is erased. Your files are not touched."), tr("Delete")):
            self.reject()
            await self._link.call(library.DeleteCollection(self._collection.id))


async def _store_keys(link: Link, collection: Collection, access: str, secret: str) -> None:
    if warning := await link.call(library.SetStorageKeys(collection.id, access, secret)):
        link.told.emit(warning)
