"""An OpenAI-compatible server on loopback that says what a test tells it to."""

import json
import threading
import time
import zlib
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PIECE = 5  # characters of a text that are streamed at a time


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
    data = payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False)
    return f"data: {data}\n\n".encode()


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


def priced_listing(count):
    """As OpenRouter lists its models. Model N has N thousand tokens more, and costs N dollars in and 2N out."""
    return [
        {
            "id": f"maker/model-{number}",
            "context_length": 100_000 + 1000 * number,
            "pricing": {"prompt": f"{number / 1e6:.6f}", "completion": f"{2 * number / 1e6:.6f}"},
        }
        for number in range(count)
    ]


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
        defaults = {"Content-Length": len(data), "Content-Type": "application/json"}
        for name, value in (defaults | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)


class ScriptedModel(Loopback):
    """Each reply is a text, a Status, a Raw stream, or a function from the request to one of those.

    Leaving its `with` block fails the test unless the script was followed: no request went without a reply, and no
    reply is left. A test that expects any number of requests sets `otherwise`, which answers once the script is over.
    """

    def __init__(self, otherwise=None):
        super().__init__(_ModelHandler)
        self.url = f"{self.address}/v1"
        self.replies = deque()
        self.otherwise = otherwise
        self.encoder_replies = deque()  # failures; without one, an embedding or a ranking is computed
        self.requests = []
        # By the title of a side request's schema, and apart from the script. Any other decides nothing.
        self.decisions = {}
        self.decision_requests = []
        self.encoder_requests = []
        self.keys = []
        self.context = None
        self.listing = None  # the entries of /models, in place of the one scripted model
        self._faults = []

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        self.close()
        if error_type is None:
            self._assert_script_followed()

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

    def reply_to(self, request):
        """Returns the next reply. This runs in the server's thread, so faults are kept for the test's own."""
        if title := request.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("title"):
            return self._decide(title, request)
        self.requests.append(request)
        reply = self.replies.popleft() if self.replies else self.otherwise
        if reply is None:
            return self._refuse(f"Request {len(self.requests)} was not expected: {_brief(request['messages'][-1])}")
        if not callable(reply):
            return reply
        try:
            return reply(request)
        except Exception as error:
            return self._refuse(f"The reply to request {len(self.requests)} raised {error!r}")

    def _decide(self, title, request):
        self.decision_requests.append(request)
        decision = self.decisions.get(title)
        return json.dumps(decision(request) if callable(decision) else decision)

    def _refuse(self, fault):
        self._faults.append(fault)
        return Status(400, "The script has no reply to this.")  # a status that is not retried

    def _assert_script_followed(self):
        unused = [f"A reply was never asked for: {_brief(reply)}" for reply in (*self.replies, *self.encoder_replies)]
        if faults := self._faults + unused:
            raise AssertionError("\n".join(["The model's script was not followed.", *faults]))


def _brief(value):
    return repr(value)[:300]


class _ModelHandler(Handler):
    def do_GET(self):
        model = self.server.owner
        self.reply(200, {"data": model.listing or [{"id": "scripted", "max_model_len": model.context}]})

    def do_POST(self):
        model = self.server.owner
        request = json.loads(self.body())
        model.keys.append(self.headers.get("Authorization"))
        if self.path.endswith("/chat/completions"):
            self._chat(model, request)
        else:
            self._encode(model, request)

    def _chat(self, model, request):
        reply = model.reply_to(request)
        if isinstance(reply, Status):
            self._fail(reply)
        else:
            self._stream(reply)

    def _encode(self, model, request):
        """Lists its results backwards, so that a client has to go by their indexes."""
        model.encoder_requests.append(request)
        if model.encoder_replies:
            self._fail(model.encoder_replies.popleft())
        elif self.path.endswith("/rerank"):  # prefers short passages, which no other stage does
            documents = enumerate(request["documents"])
            results = [{"index": index, "relevance_score": -len(text)} for index, text in documents]
            self.reply(200, {"results": results[::-1]})
        else:
            rows = [{"index": index, "embedding": bag_of_words(text)} for index, text in enumerate(request["input"])]
            self.reply(200, {"data": rows[::-1]})

    def _fail(self, status):
        self.reply(status.code, {"error": {"message": status.message}}, status.headers)

    def _stream(self, reply):
        if isinstance(reply, str):
            pieces = [reply[start : start + PIECE] for start in range(0, len(reply), PIECE)]
            reply = Raw([delta(content=piece) for piece in pieces] + DONE)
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
