"""Commands for collections, indexing and search."""

import asyncio
import contextlib
import os
from collections.abc import Callable

from msgspec.structs import replace

from deskhand.documents.reader import DocumentReader
from deskhand.inference.encoders.access import is_remote
from deskhand.inference.sources import RemoteEncoder
from deskhand.library import storage
from deskhand.library.library import Library, checked_paths
from deskhand.middleware.guards import Guards
from deskhand.middleware.local_only import Areas
from deskhand.models.registry import Models
from deskhand.protocol import library as commands
from deskhand.protocol.base import DeskhandError, Event, Text
from deskhand.protocol.library import Collection, CollectionStatus, FileInfo, Hit, PageView, Progress, TextView
from deskhand.settings.secrets import MEMORY_ONLY, Secrets
from deskhand.store.preferences import Preferences

CATCH_UP_SECONDS = 10


class LibraryServices:
    def __init__(
        self,
        models: Models,
        guards: Callable[[], Guards],
        preferences: Preferences,
        emit: Callable[[Event], None],
        language: str,
    ) -> None:
        """The guards are made later, as they need the library."""
        self._models, self._guards, self._preferences, self._emit = models, guards, preferences, emit
        self.english_user = language.lower().startswith(("en", "posix")) or language.split(".")[0] in ("", "C")

    def emit(self, event: Event) -> None:
        self._emit(event)

    def hub_url(self) -> str:
        return self._preferences.current.hub_url

    async def remote_encoder(self, name: str) -> RemoteEncoder:
        return await self._models.encoder(name, self._guards().masking.masked)

    async def write(self, prompt: str, max_tokens: int, cloud_allowed: bool) -> str:
        model = await self._guards().open_outside_chat(None, holds_local_only=not cloud_allowed)
        if not (model.info.local or cloud_allowed):
            cause = f"Writing context would send this collection's text to {model.info.provider}."
            raise DeskhandError("consent", cause, "Confirm that in its settings, or choose a local model.")
        return await model.complete(prompt, max_tokens)


class LibraryCommands:
    def __init__(self, library: Library, reader: DocumentReader, models: Models, secrets: Secrets) -> None:
        self._reader = reader
        self._library, self._models, self._secrets = library, models, secrets

    async def list_collections(self, command: commands.ListCollections) -> tuple[CollectionStatus, ...]:
        async def status(collection: Collection) -> CollectionStatus:
            try:
                return await self._library.status(collection)
            except DeskhandError as error:
                return CollectionStatus(collection, 0, 0, 0, None, Progress(problem=error.problem))

        return tuple([await status(found) for found in await self._library.collections.all() if not found.conversation])

    async def create(self, command: commands.CreateCollection) -> Collection:
        place = storage.checked(command.storage) if command.storage else None
        if place and not command.confirmed:
            where = f"{place.url} at {place.endpoint or 'Amazon S3'}"
            raise DeskhandError("consent", f"The text of every file in this collection will be stored in {where}.")
        collection = await self._library.collections.create(command.name, lambda new: replace(new, storage=place))
        if place:
            try:
                if command.access_key:
                    await self._secrets.put(storage.account(collection), f"{command.access_key}:{command.secret_key}")
                await self._library.check_storage(collection.id)
            except DeskhandError as error:
                await self._library.discard(collection)
                cause = (
                    f"{place.url} cannot be used. {str(error.problem.cause).removeprefix('Unexpected error: ')[:300]}"
                )
                raise DeskhandError("input", cause, "Check the address, the bucket and the keys.") from error
        await self._library.restart(collection.id)
        return collection

    async def configure(self, command: commands.ConfigureCollection) -> Collection:
        old = await self._library.collections.get(command.collection)
        options = replace(
            command.options,
            embedder=_model_name(command.options.embedder),
            reranker=_model_name(command.options.reranker),
        )
        if (options.reranker or "").startswith("ollama:"):
            raise DeskhandError("input", "Ollama has no reranking API.", "Use an endpoint or the local reranker.")
        chosen = {options.embedder, options.reranker} - {old.options.embedder, old.options.reranker}
        clouds = [name for name in chosen if name and is_remote(name) and not await self._models.is_local(name)]
        writer = (await self._models.open()).info if options.chunk_context and not old.cloud_allowed else None
        if writer and not writer.local:
            clouds.append(writer.id)
        allowed = options.chunk_context and (old.cloud_allowed or bool(writer and not writer.local))
        await self._keep_apart(replace(old, options=options, cloud_allowed=allowed))
        if clouds and not command.confirmed:
            raise DeskhandError("consent", f"The text of this collection will be sent to {' and '.join(clouds)}.")
        name = (command.name or old.name).strip()
        return await self._library.change(
            old.id, lambda now: replace(now, options=options, name=name, cloud_allowed=allowed)
        )

    async def set_storage_keys(self, command: commands.SetStorageKeys) -> Text | None:
        collection = await self._library.collections.get(command.collection)
        kept = await self._secrets.put(storage.account(collection), f"{command.access_key}:{command.secret_key}")
        await self._library.restart(collection.id)
        return None if kept else MEMORY_ONLY

    async def delete(self, command: commands.DeleteCollection) -> None:
        await self._library.delete(command.collection)

    async def check_paths(self, command: commands.CheckPaths) -> tuple[str, ...]:
        return tuple(checked_paths(command.paths))

    async def add(self, command: commands.AddPaths) -> Collection:
        paths = checked_paths(command.paths)  # before a collection is created for them
        collections = self._library.collections
        collection = await collections.find(command.collection) or await collections.create(command.collection)
        if command.embedder:
            options = replace(collection.options, embedder=command.embedder)
            await self.configure(commands.ConfigureCollection(collection.id, options, confirmed=command.confirmed))
        collection = await collections.get(collection.id)
        await self._keep_apart(replace(collection, roots=(*collection.roots, *paths)))
        return await self._library.add(collection.id, command.paths)

    async def remove(self, command: commands.RemovePaths) -> None:
        await self._library.remove(command.collection, command.paths)

    async def finish(self, command: commands.FinishIndexing) -> CollectionStatus:
        indexer = await self._library.open(command.collection)
        await indexer.shelf.catalog.read_again(command.retry_failed)
        await indexer.scan()
        await indexer.read_text()
        if not command.keywords_only:
            await indexer.enrich()
        await indexer.erase()
        return await self._library.status(indexer.shelf.collection)

    async def retry(self, command: commands.RetryIndexing) -> None:
        shelf = (await self._library.open(command.collection)).shelf
        shelf.problem = None
        await shelf.catalog.read_again(failed=True)
        await self._library.restart(command.collection)

    async def catch_up(self, command: commands.CatchUp) -> None:
        async def catch_up(key: str) -> None:
            indexer = await self._library.open(key)
            if not indexer.shelf.collection.paused:
                await indexer.scan()
                if not indexer.shelf.is_locked("text"):  # another process is at it
                    await indexer.read_text()

        await self._library.start_loading(command.collections)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*map(catch_up, command.collections)), CATCH_UP_SECONDS)

    async def pause(self, command: commands.PauseIndexing) -> None:
        await self._library.change(command.collection, lambda old: replace(old, paused=command.paused))

    async def list_files(self, command: commands.ListFiles) -> tuple[FileInfo, ...]:
        return await (await self._library.open(command.collection)).shelf.catalog.files()

    async def search(self, command: commands.Search) -> tuple[Hit, ...]:
        return tuple((await self._library.search(command.collections, command.query, command.top, command.method)).hits)

    async def view(self, command: commands.ViewSource) -> PageView | TextView:
        return await self._reader.view(command.hit, command.page, command.width)

    async def _keep_apart(self, changed: Collection) -> None:
        """No file may be both in a local-only collection and in one whose text leaves this machine."""
        others = [other for other in await self._library.collections.all() if other.id != changed.id]
        for closed, other in (
            (changed, changed),
            *((changed, one) for one in others),
            *((one, changed) for one in others),
        ):
            if not closed.options.local_only:
                continue
            shared = closed is other or Areas(roots=tuple(map(str.casefold, closed.roots))).overlap(other.roots)
            if shared and (receiver := await self._receiver(other)):
                cause = (
                    f"“{closed.name}” would be local-only, but “{other.name}” sends the same files' text to {receiver}."
                )
                raise DeskhandError("input", cause, "Use local models and storage for it, or keep the folders apart.")

    async def _receiver(self, collection: Collection) -> str:
        names = (collection.options.embedder, collection.options.reranker)
        clouds = [name for name in names if name and is_remote(name) and not await self._models.is_local(name)]
        storage = [collection.storage.url] if collection.storage else []
        return " and ".join(clouds + storage + ["a cloud model"] * collection.cloud_allowed)


def _model_name(name: str | None) -> str | None:
    name = os.path.expanduser((name or "").strip())
    return os.path.realpath(name) if os.path.isdir(name) else name or None
