"""Files dropped on the composer go into a collection that only their conversation searches."""

from pathlib import PurePath

from deskhand.common.messages import lines, message
from deskhand.common.paths import is_image
from deskhand.library.library import Library
from deskhand.protocol.records import Noted
from deskhand.run.context import RunContext

MAX_NAMED = 10


async def attach(library: Library, context: RunContext) -> None:
    paths = context.turn.question.attachments
    if not paths:
        return
    context.working("attaching")
    files = await library.attach(context.conversation, paths)

    # An image without text is no failure: a model may see it.
    unread = [file for file in files if file.state == "failed" and not is_image(file.path)]
    notes = [
        message("agent.not_read", "{name} was not read ({reason}).", name=PurePath(file.path).name, reason=file.reason)
        for file in unread[:MAX_NAMED]
    ]
    if len(unread) > MAX_NAMED:
        notes.append(message("agent.more_not_read", "Nor were {count} more files.", count=len(unread) - MAX_NAMED))
    if notes:
        await context.record(Noted(lines(notes)))
