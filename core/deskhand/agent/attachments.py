"""Files dropped on the composer go into a collection that only their conversation searches."""

from pathlib import PurePath

from msgspec.structs import replace

from deskhand.agent.thread import Thread
from deskhand.common.paths import is_image, is_within
from deskhand.library.library import Library
from deskhand.protocol.records import Noted

MAX_NAMED = 10


async def attach(library: Library, place: Thread) -> None:
    conversation, paths = place.turn.conversation, place.turn.question.attachments
    if paths:
        place.working("attaching")
        collection = await library.collections.find(conversation)
        if not collection:
            await library.collections.create(conversation, lambda new: replace(new, conversation=conversation))
        collection = await library.add(conversation, paths)
        indexer = await library.open(collection.id)
        await indexer.scan(paths)
        await indexer.read_text()
        await indexer.read_scans()
        files = [file for file in await indexer.shelf.catalog.files() if any(is_within(file.path, p) for p in paths)]
        refused = [
            f"{PurePath(file.path).name} was not read ({file.reason})."
            for file in files
            if file.state == "failed" and not is_image(file.path)
        ]
        if len(refused) > MAX_NAMED:
            refused[MAX_NAMED:] = [f"Nor were {len(refused) - MAX_NAMED} more files."]
        if refused:
            await place.record(Noted("\n".join(refused)))
