"""Real models and servers. A test that needs a missing one is skipped, except in CI, where that is a failure."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

import pytest

from tests.support import conversion

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "deskhand-tests"
CONVERTED = CACHE / "converted"
START_SECONDS = 60
POLL_SECONDS = 0.1
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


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
    with direct.open(urllib.request.Request(url, data, method=method), timeout=10) as response:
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


def gguf():
    """The test model as a GGUF file, which is written once."""
    path = CONVERTED / "SmolLM2-135M-Instruct.gguf"
    if not path.exists():
        conversion.write_chat_model(path, hub_folder(CHAT_MODEL, *conversion.CHAT_FILES))
    return path


@contextlib.contextmanager
def empty_ollama(store):
    """A private Ollama that keeps its models in the folder `store`. Yields its address."""
    url = f"http://127.0.0.1:{free_port()}"
    environment = {"OLLAMA_HOST": url, "OLLAMA_MODELS": str(store), "OLLAMA_NO_CLOUD": "1"}
    with serving([program("ollama"), "serve"], lambda: fetch(f"{url}/api/tags"), environment):
        yield url


@contextlib.contextmanager
def ollama():
    """A private Ollama with the test model as `smol` and an embedder as `minilm`. Yields its address."""
    with empty_ollama(CACHE / "ollama") as url:
        installed = fetch(f"{url}/api/tags").decode()
        if '"smol:latest"' not in installed:
            import_into_ollama(url, "smol", gguf())
        if '"minilm:latest"' not in installed:
            with tempfile.TemporaryDirectory() as folder:
                import_into_ollama(url, "minilm", _embedder_copy(Path(folder)))
        yield url


def import_into_ollama(url, name, source):
    """`source` is a GGUF file, or a folder of safetensors."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "Modelfile").write_text(f'FROM "{source}"', "utf-8")
        command = [program("ollama"), "create", name]
        subprocess.run(command, cwd=folder, env=os.environ | {"OLLAMA_HOST": url}, check=True, capture_output=True)


def _embedder_copy(folder):
    """Ollama refuses the links in the hub's cache, and cannot reach the pooling settings in their subfolder."""
    source = hub_folder("sentence-transformers/all-MiniLM-L6-v2", "*.json", "*.txt", "model.safetensors")
    shutil.copytree(source, folder, dirs_exist_ok=True)
    config = conversion.read_json(folder / "config.json") | {"pooling_mode_mean_tokens": True}
    shutil.rmtree(folder / "1_Pooling")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "modules.json").write_text('[{"path": ".", "type": "sentence_transformers.models.Pooling"}]')
    return folder
