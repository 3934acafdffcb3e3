"""Attached images go to a model that can see. Any other gets only the text that OCR found, and the user is told."""

from pathlib import PurePath

from deskhand.agent.services import Services
from deskhand.agent.thread import Thread
from deskhand.common.paths import is_image
from deskhand.middleware.base import Result, ToolUse
from deskhand.middleware.chain import Model
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Image, Noted, Shown

MAX_IMAGES = 10


async def show(services: Services, place: Thread, model: Model) -> None:
    question = place.own.question
    if not (paths := tuple(filter(is_image, question.attachments))) or place.own.last(Shown):
        return

    async def read(_: object) -> Result:
        return Result(sources=paths)

    reason = ""
    if not await model.sees():
        reason = f"{model.info.name} cannot see images, so it gets only the text that OCR finds in them."
    elif not model.info.local and question.images_to != model.info.provider:
        reason = f"You did not agree to send images to {model.info.provider}, so it gets only their text."
    elif not (await services.guards.call_tool(ToolUse(place, "images", {}), read)).ok:
        return await place.record(Noted("A local-only image was not sent."))
    if reason:
        return await place.record(Noted(reason))
    images, notes = (
        [],
        [Noted(f"Only the first {MAX_IMAGES} images are shown to the model.")] * (len(paths) > MAX_IMAGES),
    )
    for path in paths[:MAX_IMAGES]:
        try:
            images.append(Image(await services.reader.picture(path), question.images_to))
        except DeskhandError:
            notes.append(Noted(f"{PurePath(path).name} could not be read as an image."))
    await place.record(Shown(tuple(images)), *notes)
