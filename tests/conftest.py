import math
import os
import socket

import keyring
import keyring.backend
import pytest
from hypothesis import settings

from deskhand.engine import Engine
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint
from deskhand.protocol.tools import GrantFolder
from tests.support import files, real, vision_model
from tests.support.driver import Driver
from tests.support.internet import Internet
from tests.support.loop_watch import CPU_LIMIT, LoopWatch
from tests.support.scripted import ScriptedModel

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["QT_API"] = "pyside6"
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


class MemoryKeyring(keyring.backend.KeyringBackend):
    priority = 1

    def __init__(self):
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get(username)

    def set_password(self, service, username, password):
        self.secrets[username] = password

    def delete_password(self, service, username):
        del self.secrets[username]


@pytest.fixture(scope="session")
def closed_url():
    """A port that this run holds and does not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(scope="session", autouse=True)
def unprepared_encoders(tmp_path_factory):
    """Each run fetches and converts its encoders as a new user's would, whatever earlier runs left."""
    os.environ["HF_ASSETS_CACHE"] = str(tmp_path_factory.mktemp("assets"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, closed_url):
    """No test sees the developer's data, keys, endpoint or Ollama."""
    path = tmp_path / "家 home"
    path.mkdir()
    monkeypatch.setenv("DESKHAND_HOME", str(path))
    monkeypatch.setenv("OLLAMA_HOST", closed_url)
    monkeypatch.setattr("deskhand.models.ollama_program.installed", lambda: None)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    for name in list(os.environ):
        if name.startswith(("LLM_", "AWS_ACCESS", "AWS_SECRET", "LC_", "LANG")):
            monkeypatch.delenv(name)
    return path


@pytest.fixture(autouse=True)
def system_keyring():
    backend = MemoryKeyring()
    keyring.set_keyring(backend)
    return backend


@pytest.fixture(autouse=True)
def internet(monkeypatch):
    return Internet(monkeypatch)


@pytest.fixture(autouse=True)
def loop_watch(request):
    """Fails a test in which Deskhand blocks the event loop."""
    # The window's loop also lays out and paints, at a cost that depends on the fonts. Only its waits are judged.
    has_window = "qapp" in request.fixturenames
    with LoopWatch(cpu_limit=math.inf if has_window else CPU_LIMIT) as watch:
        yield watch


@pytest.fixture
def server():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def other_server():
    """A second scripted server, for tests with two endpoints."""
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def model(server, monkeypatch):
    """The scripted server, as the default model."""
    monkeypatch.setenv("LLM_BASE_URL", server.url)
    monkeypatch.setenv("LLM_MODEL", "scripted")
    monkeypatch.setenv("LLM_LOCATION", "local")
    return server


@pytest.fixture
async def app(home):
    async with Engine(attended=True) as engine:
        yield Driver(engine)


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path.resolve() / "我的 documents"
    folder.mkdir()
    return folder


@pytest.fixture
async def granted(app, tmp_path):
    """A folder that the file tools may use."""
    folder = tmp_path.resolve() / "工作 folder"
    folder.mkdir()
    await app.call(GrantFolder(str(folder)))
    return folder


@pytest.fixture
async def cloud(app, server):
    """The scripted server, as the default model and in the cloud."""
    server.say("OK.")  # connecting sends one request, to prove the key
    await app.call(ConnectEndpoint(Endpoint("Cloud", server.url)))
    await app.call(ChooseModel("Cloud:scripted"))
    server.requests.clear()
    return server


@pytest.fixture
def lease(docs):
    return files.pdf(docs / "租约 (signed).pdf", files.LEASE)


@pytest.fixture(scope="session")
def ollama():
    with real.ollama() as url:
        yield url


@pytest.fixture(scope="session")
def gguf():
    return real.gguf()


@pytest.fixture(scope="session")
def vision_gguf():
    return vision_model.gguf()


@pytest.fixture(scope="session")
def llama_server(gguf):
    port = real.free_port()
    url = f"http://127.0.0.1:{port}"
    command = [real.program("llama-server"), "--model", gguf, "--host", "127.0.0.1", "--port", port]
    command += ["--ctx-size", 4096, "--parallel", 1, "--n-predict", 200, "--api-key", "test-key"]
    with real.serving(command, ready=lambda: real.fetch(f"{url}/health")):
        yield f"{url}/v1"


@pytest.fixture(scope="session")
def embedder():
    real.hub_folder("cross-encoder/ms-marco-MiniLM-L6-v2", "*.json", "model.safetensors")
    real.hub_folder("Xenova/all-MiniLM-L6-v2", "*.json", "onnx/model_quantized.onnx")
    return "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="session")
def multilingual():
    real.hub_folder(real.MULTILINGUAL, "*.json", "model.safetensors")
    return real.MULTILINGUAL


@pytest.fixture(params=["builtin", "ollama", "llama_server"])
def real_model(request, monkeypatch):
    """The id of the real test model, on each back end in turn."""
    if request.param == "builtin":
        return f"builtin:{request.getfixturevalue('gguf')}"
    if request.param == "ollama":
        monkeypatch.setenv("OLLAMA_HOST", request.getfixturevalue("ollama"))
        return "ollama:smol:latest"
    monkeypatch.setenv("LLM_BASE_URL", request.getfixturevalue("llama_server"))
    monkeypatch.setenv("LLM_API_KEY", "test-key")
    monkeypatch.setenv("LLM_MODEL", "smol")
    monkeypatch.setenv("LLM_LOCATION", "local")
    return "Environment:smol"


@pytest.fixture
def one_thread(monkeypatch):
    """For tiny models in the test's own process, which a second thread would only wait for."""
    monkeypatch.setattr("deskhand.models.runtime.context.usable_cores", lambda: 1)
