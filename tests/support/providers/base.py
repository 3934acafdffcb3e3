"""What the stand-ins for providers share: a predictable model, and a server that checks each request first.

The model calls `calculate` for a question that ends in a sum, reports the result, and otherwise says "OK.".
"""

import itertools
import json
import re
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

from tests.support.scripted import Handler, Loopback

KEY = "sk-test-0123456789"
THOUGHT = "Let me work this out."
THOUGHT_TOKENS = 3000
ANSWER_TOKENS = 10


class RefusalError(Exception):
    def __init__(self, message, status=400, **details):
        self.status = status
        self.error = {"message": message, **details}


def require(condition, message, status=400, **details):
    if not condition:
        raise RefusalError(message, status, **details)


def only_fields(value, allowed, message="Unknown parameter: '{}'.", status=400):
    for name in value:
        require(name in allowed, message.format(name), status)


def keywords_of(schema):
    """Every JSON Schema keyword that a schema uses."""
    for keyword, value in schema.items():
        yield keyword
        nested = value.values() if keyword == "properties" else value if isinstance(value, list) else [value]
        for inner in nested:
            if isinstance(inner, dict):
                yield from keywords_of(inner)


def tokens(value):
    return len(json.dumps(value)) // 4


@dataclass
class Plan:
    """What the model is going to write."""

    thought: str = ""
    text: str = ""
    tool: str = ""
    arguments: str = ""
    cut_off: bool = False

    @property
    def thought_tokens(self):
        return THOUGHT_TOKENS if self.thought else 0


def plan(*, question, result, tools, thinks, limit):
    thought = THOUGHT if thinks else ""
    if thinks and limit and limit < THOUGHT_TOKENS + ANSWER_TOKENS:
        return Plan(thought, cut_off=True)
    if result is not None:
        return Plan(thought, text=f"It is {result.splitlines()[0]}.")
    if (arithmetic := re.search(r"(\d+\*\d+)\?$", question)) and "calculate" in tools:
        return Plan(thought, tool="calculate", arguments=json.dumps({"expression": arithmetic[1]}))
    if "get_weather" in tools:
        return Plan(thought, tool="get_weather", arguments='{"city": "Oslo"}')
    return Plan(thought, text="OK.")


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]] if text else []


def named_event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()


class Provider(Loopback):
    """A subclass has a method for each path that it serves, which returns the events or raises RefusalError."""

    preset = "Custom"
    context = 100_000

    def __init__(self, model):
        super().__init__(_ProviderHandler)
        self.url = f"{self.address}/v1"
        self.model = model
        self.requests = []  # those that were accepted
        self.refusals = []
        self.headers = []
        self._numbers = itertools.count(1)

    def number(self):
        return next(self._numbers)

    def models(self, query, headers):
        return {"object": "list", "data": [{"id": self.model, "object": "model"}]}

    def error_body(self, error):
        return {"error": error}


class _ProviderHandler(Handler):
    def do_GET(self):
        provider = self.server.owner
        address = urlsplit(self.path)
        try:
            require(address.path.endswith("/models"), "Not found", status=404)
            self._check_key()
            self.reply(200, provider.models(parse_qs(address.query), self.headers))
        except RefusalError as refusal:
            self.reply(refusal.status, provider.error_body(refusal.error))

    def do_POST(self):
        provider = self.server.owner
        request = json.loads(self.body())
        provider.headers.append(self.headers)
        try:
            serve = getattr(provider, self.path.rpartition("/v1/")[2].replace("/", "_"), None)
            require(serve, "Not found", status=404)
            self._check_key()
            require(self.headers["Content-Type"] == "application/json", "The body must be JSON.", status=415)
            events = b"".join(serve(request, self.headers))
        except RefusalError as refusal:
            provider.refusals.append(refusal.error["message"])
            self.reply(refusal.status, provider.error_body(refusal.error))
        else:
            provider.requests.append(request)
            self.reply(200, events, {"Content-Type": "text/event-stream"})

    def _check_key(self):
        require(self.headers.get_all("Authorization") == [f"Bearer {KEY}"], "Incorrect API key provided.", status=401)
