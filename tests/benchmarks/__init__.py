"""Benchmarks are run by hand. Like the tests, none of them sees the developer's Ollama."""

import os
import socket

_held = socket.socket()  # a port that nothing listens on
_held.bind(("127.0.0.1", 0))
os.environ["OLLAMA_HOST"] = f"http://127.0.0.1:{_held.getsockname()[1]}"
