"""Real models and servers. A test that needs a missing one is skipped, except in CI, where that is a failure."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "deskhand-tests"
START_SECONDS = 60
POLL_SECONDS = 0.1
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def lacking(what):
    if os.environ.get("CI"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}")


def program(name):
    path = shutil.which(name)
    if not path:
        lacking(f"{name} on the PATH")
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def fetch(url, method="GET", data=None):
    with _direct.open(urllib.request.Request(url, data, method=method), timeout=10) as response:
        return response.read()


def hub_folder(repository, *patterns):
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(repository, allow_patterns=list(patterns) or None))
    except Exception as error:
        lacking(f"{repository} from Hugging Face ({type(error).__name__})")


@contextlib.contextmanager
def serving(command, ready, environment=None):
    """Run a server until the block ends. `ready` is tried until it stops raising."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), env=os.environ | (environment or {}), **quiet) as process:
        try:
            for _ in range(round(START_SECONDS / POLL_SECONDS)):
                with contextlib.suppress(OSError):
                    ready()
                    break
                assert process.poll() is None, f"{command[0]} exited"
                time.sleep(POLL_SECONDS)
            yield
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(timeout=3)
            process.kill()


@contextlib.contextmanager
def ollama():
    """A private Ollama with the test model as `smol` and an embedder as `minilm`. Yields its address."""
    url = f"http://127.0.0.1:{free_port()}"
    environment = {"OLLAMA_HOST": url, "OLLAMA_MODELS": str(CACHE / "ollama"), "OLLAMA_NO_CLOUD": "1"}
    with serving([program("ollama"), "serve"], lambda: fetch(f"{url}/api/tags"), environment):
        installed = fetch(f"{url}/api/tags").decode()
        if '"smol:latest"' not in installed:
            _import_into_ollama(_model_copy(CHAT_MODEL, "smol"), environment)
        if '"minilm:latest"' not in installed:
            folder = _model_copy("sentence-transformers/all-MiniLM-L6-v2", "minilm")
            _move_pooling_settings(folder)
            _import_into_ollama(folder, environment)
        yield url


def _model_copy(repository, name):
    """Ollama refuses the links in the hub's cache."""
    source = hub_folder(repository, "*.json", "*.txt", "model.safetensors")
    return shutil.copytree(source, CACHE / name, dirs_exist_ok=True)


def _move_pooling_settings(folder):
    """Ollama's importer cannot reach them in their subfolder."""
    config = json.loads((folder / "config.json").read_text()) | {"pooling_mode_mean_tokens": True}
    shutil.rmtree(folder / "1_Pooling")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "modules.json").write_text('[{"path": ".", "type": "sentence_transformers.models.Pooling"}]')


def _import_into_ollama(folder, environment):
    """Makes a model with the folder's name, and removes the folder."""
    (folder / "Modelfile").write_text("FROM .")
    command = [program("ollama"), "create", folder.name]
    subprocess.run(command, cwd=folder, env=os.environ | environment, check=True, capture_output=True)
    shutil.rmtree(folder)


def gguf():
    """The test model as a GGUF file, which Ollama's importer makes once."""
    path = CACHE / "SmolLM2-135M-Instruct.gguf"
    if not path.exists():
        with ollama() as url:
            modelfile = json.loads(fetch(f"{url}/api/show", "POST", b'{"model": "smol"}'))["modelfile"]
        blob = re.search(r"^FROM (.+)", modelfile, re.MULTILINE)[1]
        os.link(blob, path)
    return path
