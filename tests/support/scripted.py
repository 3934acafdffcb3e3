"""An OpenAI-compatible server on loopback that says what a test tells it to."""

import json
import threading
import time
import zlib
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Status:
    code: int
    message: str = "refused"
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """Server-sent events, exactly as given. A number is a pause, and a threading.Event is waited for."""

    parts: list


def event(payload):
    return f"data: {payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False)}\n\n".encode()


def delta(finish=None, **fields):
    return event({"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]})


DONE = [delta("stop"), event("[DONE]")]


def calling(*calls, text=""):
    """A reply with tool calls, each a name and its arguments."""
    parts = [delta(content=text)]
    for index, (name, arguments) in enumerate(calls):
        written = arguments if isinstance(arguments, str) else json.dumps(arguments)
        parts.append(delta(tool_calls=[{"index": index, "id": f"call_{index}", "function": {"name": name}}]))
        parts.append(delta(tool_calls=[{"index": index, "function": {"arguments": written}}]))
    return Raw([*parts, delta("tool_calls"), event("[DONE]")])


def call(tool, /, **arguments):
    return calling((tool, arguments))


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", ())]


def bag_of_words(text, size=64):
    vector = [0.01] * size
    for word in text.lower().split():
        vector[zlib.crc32(word.strip(".,?").encode()) % size] += 1
    return vector


class Loopback:
    """Serves a handler class on a free port until closed."""

    def __init__(self, handler):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self._server.owner = self
        self._server.handle_error = lambda *_: None  # a client that hangs up is part of many tests
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def reply(self, code, body=b"", headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(code)
        for name, value in (
            {"Content-Length": len(data), "Content-Type": "application/json"} | (headers or {})
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)


class ScriptedModel(Loopback):
    """Each reply is a text, a Status, a Raw stream, or a function from the request to one of those."""

    def __init__(self):
        super().__init__(_ModelHandler)
        self.url = f"{self.address}/v1"
        self.replies, self.encoder_replies = deque(), deque()
        self.otherwise = "OK."
        self.requests, self.encoder_requests, self.keys = [], [], []
        self.context = None

    def say(self, *replies):
        self.replies.extend(replies)

    @property
    def prompt(self):
        """Everything in the last request's messages."""
        return "\n".join(message["content"] or "" for message in self.requests[-1]["messages"])

    @property
    def results(self):
        """What the last request told the model about its calls."""
        return [message["content"] for message in self.requests[-1]["messages"] if message["role"] == "tool"]


class _ModelHandler(Handler):
    def do_GET(self):
        self.reply(200, {"data": [{"id": "scripted", "max_model_len": self.server.owner.context}]})

    def do_POST(self):
        model, request = self.server.owner, json.loads(self.body())
        model.keys.append(self.headers.get("Authorization"))
        chat = self.path.endswith("/chat/completions")
        (model.requests if chat else model.encoder_requests).append(request)
        queue = model.replies if chat else model.encoder_replies
        reply = queue.popleft() if queue else model.otherwise if chat else None
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Status):
            self.reply(reply.code, {"error": {"message": reply.message}}, reply.headers)
        elif chat:
            self._stream(reply)
        elif self.path.endswith("/rerank"):  # prefers short passages, which no other stage does
            results = [{"index": at, "relevance_score": -len(text)} for at, text in enumerate(request["documents"])]
            self.reply(200, {"results": results[::-1]})
        else:
            rows = [{"index": at, "embedding": bag_of_words(text)} for at, text in enumerate(request["input"])]
            self.reply(200, {"data": rows[::-1]})

    def _stream(self, reply):
        if isinstance(reply, str):
            reply = Raw([delta(content=reply[at : at + 5]) for at in range(0, len(reply), 5)] + DONE)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for part in reply.parts:
            if isinstance(part, bytes):
                self.wfile.write(part)
                self.wfile.flush()
            elif isinstance(part, threading.Event):
                part.wait(60)
            else:
                time.sleep(part)
