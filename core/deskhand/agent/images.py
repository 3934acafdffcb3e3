"""Attached images go to a model that can see. Any other gets only the text that OCR found, and the user is told."""

from pathlib import PurePath

from deskhand.agent.dependencies import Dependencies
from deskhand.common.messages import message
from deskhand.common.paths import is_image
from deskhand.middleware.base import Content, Withheld
from deskhand.middleware.chain import Model
from deskhand.protocol.base import DeskhandError, Message
from deskhand.protocol.records import Image, Noted, Shown
from deskhand.run.context import RunContext

MAX_IMAGES = 10


async def show(deps: Dependencies, context: RunContext, model: Model) -> None:
    question = context.own_turn.question
    paths = tuple(path for path in question.attachments if is_image(path))
    if not paths or context.own_turn.last(Shown):
        return
    if reason := await _reason_not_to_show(deps, context, model, paths):
        await context.record(Noted(reason))
        return

    images = []
    notes = []
    if len(paths) > MAX_IMAGES:
        notes.append(
            message("agent.too_many_images", "Only the first {count} images are shown to the model.", count=MAX_IMAGES)
        )
    for path in paths[:MAX_IMAGES]:
        try:
            images.append(Image(await deps.reader.picture(path), provider=question.images_to))
        except DeskhandError:
            notes.append(message("agent.bad_image", "{name} could not be read as an image.", name=PurePath(path).name))
    await context.record(Shown(tuple(images)), *map(Noted, notes))


async def _reason_not_to_show(
    deps: Dependencies, context: RunContext, model: Model, paths: tuple[str, ...]
) -> Message | None:
    if not await model.sees():
        return message(
            "agent.cannot_see",
            "{model} cannot see images, so it gets only the text that OCR finds in them.",
            model=model.info.name,
        )
    if not model.info.local and context.own_turn.question.images_to != model.info.provider:
        return message(
            "agent.images_not_agreed",
            "You did not agree to send images to {provider}, so it gets only their text.",
            provider=model.info.provider,
        )
    if isinstance(await deps.guards.screen(context, Content(sources=paths)), Withheld):
        return message("agent.local_only_image", "A local-only image was not sent.")
    return None
