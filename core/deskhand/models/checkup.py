"""What a model on a server can do, found by trying."""

import time

from deskhand.models.endpoints.backend import EndpointBackend
from deskhand.models.interface import ChatMessage, Delta, Finish, NoToolsError, Request, ToolSpec
from deskhand.models.ollama_chat import OllamaChat
from deskhand.protocol.models import EndpointReport
from deskhand.system.schemas import parameters

Testable = EndpointBackend | OllamaChat

_WEATHER = ToolSpec("get_weather", "The weather in a city now.", parameters("city", city=""))
_TOKENS = 400  # a model that reasons needs some before it answers


async def check(model: Testable) -> EndpointReport:
    arrivals = await _arrival_times(model)
    return EndpointReport(
        streams=len(arrivals) > 1,
        first_token_seconds=round(arrivals[0], 2) if arrivals else None,
        calls_tools=await _calls_tools(model),
        context=await model.reported_context(),
        sees=await model.sees(),
    )


async def _arrival_times(model: Testable) -> list[float]:
    """The seconds after which each piece of a short answer came."""
    request = Request((ChatMessage("user", "Count from one to ten in words."),), max_tokens=_TOKENS, think=False)
    began = time.monotonic()
    arrivals = []
    async for part in model.stream(request):
        if isinstance(part, Delta) and (part.text or part.reasoning):
            arrivals.append(time.monotonic() - began)
    return arrivals


async def _calls_tools(model: Testable) -> bool:
    if await model.tool_support() != "native":
        return False
    question = ChatMessage("user", "What is the weather in Oslo? Use the tool.")
    request = Request((question,), max_tokens=_TOKENS, think=False, tools=(_WEATHER,))
    try:
        parts = [part async for part in model.stream(request)]
    except NoToolsError:
        return False
    return any(isinstance(part, Finish) and part.calls for part in parts)
