"""Short side requests in which a model fills in a form."""

import json
from collections.abc import Sequence
from typing import Any

from deskhand.middleware.chain import Model
from deskhand.models.interface import ChatMessage, Request
from deskhand.protocol.base import DeskhandError
from deskhand.system import schemas
from deskhand.system.text import unfenced


async def decide(
    model: Model, *, opening: Sequence[ChatMessage], task: str, shape: schemas.Schema, max_tokens: int
) -> dict[str, Any] | None:
    """The reply, if it fits the JSON Schema, whose title names the decision. None leaves it to the caller's default.

    `opening` has the instructions and examples. It must say what to write, since not every server constrains its
    decoding. The built-in runtime keeps it on disk for all chats, so anything of the user's belongs in `task`.
    """
    request = Request(
        (*opening, ChatMessage("user", task)),
        max_tokens=max_tokens,
        temperature=0 if model.info.local else None,
        shape=shape,
        shared=len(opening),
    )
    try:
        reply = json.loads(unfenced(await model.written(request)))
    except ValueError:
        return None
    except DeskhandError as error:
        if error.problem.kind not in ("server", "input", "too_long"):  # which is how a server refuses a schema
            raise
        return None
    return reply if isinstance(reply, dict) and not schemas.fault(shape, reply) else None
