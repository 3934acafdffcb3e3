"""Commands for collections, indexing and search."""

import os
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from deskhand.common.messages import message
from deskhand.common.paths import folded, is_remote
from deskhand.documents.reader import DocumentReader
from deskhand.inference.sources import RemoteEncoder
from deskhand.library import storage
from deskhand.library.indexing import moves
from deskhand.library.library import Library, checked_paths
from deskhand.middleware.guards import Guards
from deskhand.middleware.local_only import Areas
from deskhand.models.registry import Models
from deskhand.protocol import library as commands
from deskhand.protocol.base import DeskhandError, Event, Message, Text
from deskhand.protocol.library import (
    Collection,
    CollectionStatus,
    FileInfo,
    Hit,
    PageView,
    Progress,
    Storage,
    TextView,
)
from deskhand.settings.secrets import MEMORY_ONLY, Secrets
from deskhand.store.preferences import Preferences

MAX_STORAGE_DETAIL = 300  # characters


class LibraryHost:
    """The engine's side of `LibraryDependencies` and `ModelSources`."""

    def __init__(
        self,
        models: Models,
        guards: Callable[[], Guards],
        preferences: Preferences,
        emit: Callable[[Event], None],
        language: str,
    ) -> None:
        """The guards are made later, as they need the library."""
        self.english_user = language.lower().startswith(("en", "posix")) or language.split(".")[0] in ("", "C")
        self._models = models
        self._guards = guards
        self._preferences = preferences
        self._emit = emit

    def emit(self, event: Event) -> None:
        self._emit(event)

    def hub_url(self) -> str:
        return self._preferences.current.hub_url

    async def remote_encoder(self, name: str) -> RemoteEncoder:
        guards = self._guards()
        return await self._models.encoder(name, mask=guards.masking.masked, meter=guards.spending)

    async def complete(self, prompt: str, *, max_tokens: int, cloud_allowed: bool) -> str:
        model = await self._guards().open_outside_chat(None, holds_local_only=not cloud_allowed)
        if not (model.info.local or cloud_allowed):
            cause = message(
                "library.context_needs_consent",
                "Writing context would send this collection's text to {provider}.",
                provider=model.info.provider,
            )
            advice = message("library.confirm_or_go_local", "Confirm that in its settings, or choose a local model.")
            raise DeskhandError("consent", cause, advice)
        return await model.complete(prompt, max_tokens)


class LibraryCommands:
    def __init__(self, library: Library, reader: DocumentReader, models: Models, secrets: Secrets) -> None:
        self._library = library
        self._reader = reader
        self._models = models
        self._secrets = secrets

    async def list_collections(self, command: commands.ListCollections) -> tuple[CollectionStatus, ...]:
        collections = await self._library.collections.all()
        return tuple([await self._status(collection) for collection in collections if not collection.conversation])

    async def create(self, command: commands.CreateCollection) -> Collection:
        bucket = storage.checked(command.storage) if command.storage else None
        if bucket and not command.confirmed:
            cause = message(
                "library.storage_needs_consent",
                "The text of every file in this collection will be stored in {url} at {service}.",
                url=bucket.url,
                service=bucket.endpoint or "Amazon S3",
            )
            raise DeskhandError("consent", cause)
        collection = await self._library.collections.create(command.name, lambda new: replace(new, storage=bucket))
        if bucket:
            try:
                if command.access_key:
                    await storage.save_keys(collection, self._secrets, command.access_key, command.secret_key)
                await self._library.check_storage(collection.id)
            except DeskhandError as error:
                await self._library.discard(collection)
                raise _unusable(bucket, error.problem.cause) from error
        await self._library.restart(collection.id)
        return collection

    async def configure(self, command: commands.ConfigureCollection) -> Collection:
        old = await self._library.collections.get(command.collection)
        options = replace(
            command.options,
            embedder=_model_name(command.options.embedder),
            reranker=_model_name(command.options.reranker),
        )
        if options.reranker and options.reranker.startswith("ollama:"):
            raise DeskhandError(
                "input",
                message("library.ollama_cannot_rerank", "Ollama has no reranking API."),
                message("library.use_other_reranker", "Use an endpoint or the local reranker."),
            )
        newly_chosen = {options.embedder, options.reranker} - {old.options.embedder, old.options.reranker}
        new_receivers = await self._in_the_cloud(newly_chosen)
        cloud_allowed = options.chunk_context and old.cloud_allowed
        if options.chunk_context and not old.cloud_allowed:
            writer = await self._models.open()
            if not writer.info.local:
                new_receivers.append(writer.info.id)
                cloud_allowed = True
        await self._check_local_only(replace(old, options=options, cloud_allowed=cloud_allowed))
        if new_receivers and not command.confirmed:
            cause = message(
                "library.cloud_needs_consent",
                "The text of this collection will be sent to {receivers}.",
                receivers=_joined_by_and(new_receivers),
            )
            raise DeskhandError("consent", cause)
        name = (command.name or old.name).strip()
        return await self._library.change(
            old.id, lambda current: replace(current, options=options, name=name, cloud_allowed=cloud_allowed)
        )

    async def set_storage_keys(self, command: commands.SetStorageKeys) -> Text | None:
        collection = await self._library.collections.get(command.collection)
        kept = await storage.save_keys(collection, self._secrets, command.access_key, command.secret_key)
        await self._library.restart(collection.id)
        return None if kept else MEMORY_ONLY

    async def delete(self, command: commands.DeleteCollection) -> None:
        await self._library.delete(command.collection)

    async def check_paths(self, command: commands.CheckPaths) -> tuple[str, ...]:
        return tuple(checked_paths(command.paths))

    async def add(self, command: commands.AddPaths) -> Collection:
        paths = checked_paths(command.paths)  # before a collection is created for them
        collection = await self._library.collections.find(command.collection)
        if not collection:
            collection = await self._library.collections.create(command.collection)
        if command.embedder:
            options = replace(collection.options, embedder=command.embedder)
            configure = commands.ConfigureCollection(collection.id, options, confirmed=command.confirmed)
            collection = await self.configure(configure)
        await self._check_local_only(replace(collection, roots=(*collection.roots, *paths)))
        return await self._library.add(collection.id, command.paths)

    async def locate(self, command: commands.LocateFolder) -> Collection:
        (new,) = checked_paths([command.new])
        collection = await self._library.collections.get(command.collection)
        await self._check_local_only(moves.moved(collection, command.old, new))
        return await self._library.locate(collection.id, command.old, new)

    async def remove(self, command: commands.RemovePaths) -> None:
        await self._library.remove(command.collection, command.paths)

    async def finish(self, command: commands.FinishIndexing) -> CollectionStatus:
        indexer = await self._library.open(command.collection)
        if command.retry_failed:
            await indexer.collection.catalog.queue_failed()
        await indexer.scan()
        await indexer.repair.check_if_touched()
        await indexer.read_text()
        await indexer.enrich(keywords_only=command.keywords_only)
        await indexer.erase()
        return await self._library.status(indexer.collection.definition)

    async def retry(self, command: commands.RetryIndexing) -> None:
        indexer = await self._library.open(command.collection)
        indexer.collection.problem = None
        await indexer.collection.catalog.queue_failed()
        await self._library.restart(command.collection)

    async def catch_up(self, command: commands.CatchUp) -> int:
        return await self._library.catch_up(command.collections)

    async def check_index(self, command: commands.CheckIndex) -> bool:
        return await self._library.check_index(command.collection)

    async def pause(self, command: commands.PauseIndexing) -> None:
        await self._library.change(command.collection, lambda old: replace(old, paused=command.paused))

    async def list_files(self, command: commands.ListFiles) -> tuple[FileInfo, ...]:
        return await self._library.files(command.collection)

    async def search(self, command: commands.Search) -> tuple[Hit, ...]:
        result = await self._library.search(command.collections, command.query, command.top, command.method)
        return tuple(result.hits)

    async def view(self, command: commands.ViewSource) -> PageView | TextView:
        return await self._reader.view(command.hit, command.page, command.width, command.quotes)

    async def _status(self, collection: Collection) -> CollectionStatus:
        try:
            return await self._library.status(collection)
        except DeskhandError as error:
            progress = Progress(problem=error.problem)
            return CollectionStatus(collection, files=0, failed=0, passages=0, embedder=None, progress=progress)

    async def _check_local_only(self, changed: Collection) -> None:
        """No file may be both in a local-only collection and in one whose text leaves this machine."""
        others = [other for other in await self._library.collections.all() if other.id != changed.id]
        await self._check_apart(changed, changed)
        for other in others:
            await self._check_apart(changed, other)
        for other in others:
            await self._check_apart(other, changed)

    async def _check_apart(self, private: Collection, sender: Collection) -> None:
        if not private.options.local_only:
            return
        private_areas = Areas(roots=tuple(folded(root) for root in private.roots))
        if sender is not private and not private_areas.overlap(sender.roots):
            return
        if receivers := await self._receivers(sender):
            cause = message(
                "library.local_only_conflict",
                "“{private}” would be local-only, but “{sender}” sends the same files' text to {receivers}.",
                private=private.name,
                sender=sender.name,
                receivers=_joined_by_and(receivers),
            )
            advice = message("library.keep_apart", "Use local models and storage for it, or keep the folders apart.")
            raise DeskhandError("input", cause, advice)

    async def _receivers(self, collection: Collection) -> list[Text]:
        """Whoever gets the collection's text outside the user's machines."""
        receivers = await self._in_the_cloud([collection.options.embedder, collection.options.reranker])
        if collection.storage:
            receivers.append(collection.storage.url)
        if collection.cloud_allowed:
            receivers.append(message("library.a_cloud_model", "a cloud model"))
        return receivers

    async def _in_the_cloud(self, encoders: Iterable[str | None]) -> list[Text]:
        return [name for name in encoders if name and is_remote(name) and not await self._models.is_local(name)]


def _model_name(name: str | None) -> str | None:
    """None for the default, and the real path for a folder."""
    name = os.path.expanduser((name or "").strip())
    if os.path.isdir(name):
        return os.path.realpath(name)
    return name or None


def _joined_by_and(items: Sequence[Text]) -> Text:
    joined, *rest = items
    for item in rest:
        joined = message("library.and", "{first} and {second}", first=joined, second=item)
    return joined


def _unusable(bucket: Storage, detail: Text) -> DeskhandError:
    # The S3 client's errors have no type of their own. Here they are expected, and can be very long.
    if isinstance(detail, Message) and detail.id == "error.unexpected":
        detail = f"{detail.arguments['kind']}: {detail.arguments['detail']}"[:MAX_STORAGE_DETAIL]
    cause = message("library.storage_unusable", "{url} cannot be used. {detail}", url=bucket.url, detail=detail)
    return DeskhandError(
        "input", cause, message("library.check_storage", "Check the address, the bucket and the keys.")
    )
