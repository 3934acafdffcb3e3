"""What an endpoint's model can do, found by trying."""

import time

from deskhand.models.interface import ChatMessage, Delta, Finish, Request, ToolSpec
from deskhand.models.openai_compatible import NoToolsError, OpenAICompatible
from deskhand.protocol.models import EndpointReport
from deskhand.system.schemas import parameters

_WEATHER = ToolSpec("get_weather", "The weather in a city now.", parameters("city", city=""))
_TOKENS = 400  # a model that reasons needs some before it answers


async def check(model: OpenAICompatible) -> EndpointReport:
    began, arrivals = time.monotonic(), []
    async for part in model.stream(
        Request((ChatMessage("user", "Count from one to ten in words."),), _TOKENS, think=False)
    ):
        if isinstance(part, Delta) and (part.text or part.reasoning):
            arrivals.append(time.monotonic() - began)
    calls = False
    try:
        if await model.tool_support() == "native":
            request = Request(
                (ChatMessage("user", "What is the weather in Oslo? Use the tool."),), _TOKENS, False, (_WEATHER,)
            )
            calls = any([isinstance(part, Finish) and part.calls async for part in model.stream(request)])
    except NoToolsError:
        pass
    first = round(arrivals[0], 2) if arrivals else None
    return EndpointReport(len(arrivals) > 1, first, calls, await model.reported_context(), await model.sees())
