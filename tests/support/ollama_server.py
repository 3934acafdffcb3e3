"""A stand-in for Ollama, written from its API reference, api/types.go and server/routes.go.

Its reasoning models, which are too large to run in a test, behave as Ollama's users report. Like older servers,
it refuses a level of thinking for a model that has none.
"""

import itertools
import json
from collections import deque
from dataclasses import dataclass, field

from tests.support.scripted import Handler, Loopback, Status

REASONING_TOKENS = 700
# The ends of the templates of qwen3:8b, which reads the switch, and of qwen3:4b, which does not.
SWITCHED = "{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ if not $.Think }}<think></think>{{ end }}"
UNSWITCHED = "{{ if and $.IsThinkSet .Thinking }}<think>{{ .Thinking }}</think>{{ end }}assistant\n<think>\n"


@dataclass
class Model:
    capabilities: tuple = ("completion", "tools")
    family: str = "llama"
    template: str = "{{ .Prompt }}"
    think_values: list | None = None  # which newer servers show
    remote_host: str = ""
    stops_thinking: bool = True


@dataclass
class Chunks:
    """Lines of the stream, exactly as given."""

    lines: object = field(default_factory=list)


def thinker(**details):
    return Model(capabilities=("completion", "tools", "thinking"), **details)


def said(**fields):
    return {"message": {"role": "assistant", "content": "", **fields}, "done": False}


def done(reason="stop"):
    return said() | {"done": True, "done_reason": reason, "prompt_eval_count": 20, "eval_count": 5}


class OllamaServer(Loopback):
    """A reply is a text, a Status or Chunks."""

    def __init__(self):
        super().__init__(_Handler)
        self.models = {"plain:latest": Model()}
        self.replies = deque()
        self.chats = []
        self.paths = []
        self.keys = set()

    def say(self, *replies):
        self.replies.extend(replies)


class _Handler(Handler):
    def do_GET(self):
        self._note()
        if self.path == "/api/version":
            return self.reply(200, {"version": "0.24.0"})
        models = self.server.owner.models
        self.reply(200, {"models": [{"name": name, "model": name} | _summary(models[name]) for name in models]})

    def do_POST(self):
        self._note()
        request = json.loads(self.body())
        name = request["model"] if ":" in request["model"] else f"{request['model']}:latest"
        if self.path == "/api/pull":
            return self._pull(name)
        model = self.server.owner.models.get(name)
        if model is None:
            return self.reply(404, {"error": f"model '{request['model']}' not found"})
        if self.path == "/api/show":
            return self.reply(200, _details(model))
        self._chat(model, request)

    def _note(self):
        self.server.owner.paths.append(self.path)
        self.server.owner.keys.add(self.headers.get("Authorization"))

    def _pull(self, name):
        if name.startswith("absent"):
            return self._stream([{"status": "pulling manifest"}, {"error": "pull model manifest: file does not exist"}])
        self.server.owner.models[name] = Model()
        progress = [
            {"status": "pulling manifest"},
            {"status": "pulling a", "digest": "a", "total": 9},
            {"status": "pulling a", "digest": "a", "total": 9, "completed": 9},
            {"status": "pulling b", "digest": "b", "total": 1},
            {"status": "success"},
        ]
        self._stream(progress)

    def _chat(self, model, request):
        self.server.owner.chats.append(request)
        think = request.get("think")
        if think and "thinking" not in model.capabilities:
            return self.reply(400, {"error": f'"{request["model"]}" does not support thinking'})
        if isinstance(think, str) and model.family != "gptoss" and not model.think_values:
            return self.reply(400, {"error": f'think value "{think}" is not supported for this model'})
        reply = self.server.owner.replies.popleft()
        if isinstance(reply, Status):
            self.reply(reply.code, {"error": reply.message}, reply.headers)
        elif isinstance(reply, Chunks):
            self._stream(reply.lines)
        else:
            tokens = [*_reasoning(model, think), said(content=reply)]
            limit = request["options"]["num_predict"]
            self._stream([*tokens[:limit], done("length" if len(tokens) > limit else "stop")])

    def _stream(self, lines):
        self.send_response(200)
        self.send_header("Content-Type", "application/x-ndjson")
        self.end_headers()
        for line in lines:
            self.wfile.write(line if isinstance(line, bytes) else json.dumps(line, ensure_ascii=False).encode() + b"\n")


def _reasoning(model, think):
    if "thinking" not in model.capabilities or (think is False and model.stops_thinking):
        return []
    if think is False and model.template == UNSWITCHED:  # nothing then separates it from the answer
        return [*itertools.repeat(said(content="Hm. "), REASONING_TOKENS), said(content="</think>")]
    return [said(thinking="Hm. ")] * REASONING_TOKENS


def _summary(model):
    summary = {"details": {"format": "gguf", "family": model.family, "families": None}}
    if model.remote_host:
        summary["remote_host"] = model.remote_host
    return summary


def _details(model):
    details = _summary(model) | {
        "template": model.template,
        "capabilities": model.capabilities,
        "model_info": {f"{model.family}.context_length": 32768},
    }
    if model.think_values:
        details["thinking"] = {"values": model.think_values, "default": model.think_values[-1]}
    return details
