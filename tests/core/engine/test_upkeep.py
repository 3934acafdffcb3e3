import json
import os
import urllib.request

import pytest

from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint
from deskhand.protocol.upkeep import SetProxy
from deskhand.system import proxy
from deskhand.system.worker import without_secrets
from tests.support import files
from tests.support.driver import Driver, run
from tests.support.scripted import Handler, Loopback


@pytest.fixture
def refusing_proxy():
    """Notes each request, and passes none on."""
    seen = []

    class Refusing(Handler):
        def do_GET(self):
            seen.append((self.path, self.headers["Proxy-Authorization"]))
            self.reply(403)

    server = Loopback(Refusing)
    server.seen = seen
    yield server
    server.close()


async def test_requests_go_through_the_proxy_except_to_this_computer(home, refusing_proxy, server, system_keyring):
    before = dict(os.environ)
    address = refusing_proxy.address
    async with Engine() as engine:
        settings, _ = await engine.call(SetProxy(address.replace("//", "//me:p%40ss@")))
    assert settings.proxy == address.replace("//", "//me@")
    assert dict(os.environ) == before
    assert system_keyring.secrets == {"proxy": "p@ss"}
    assert files.holding(home, "p@ss") == []
    assert files.holding(home, "p%40ss") == []
    async with Engine() as engine:
        with pytest.raises(DeskhandError, match="403"):
            await engine.call(ConnectEndpoint(Endpoint("Far", "http://model.invalid/v1")))
        server.say("OK.", "Hello.")
        await engine.call(ConnectEndpoint(Endpoint("Near", server.url)))
        await engine.call(ChooseModel("Near:scripted"))
        assert (await Driver(engine).ask("Hello")).answer
        assert refusing_proxy.seen == [("http://model.invalid/v1/models", "Basic bWU6cEBzcw==")]
        assert "p%40ss" not in str(without_secrets(online=False))
        assert "p%40ss" in str(without_secrets(online=True))
        await engine.call(SetProxy("None"))
        assert urllib.request.getproxies_environment() == {"no": "*"}
        assert system_keyring.secrets == {}


def test_a_proxy_as_people_type_it():
    typed = {
        " 127.0.0.1：7890 ": "http://127.0.0.1:7890",
        "SOCKS://h:1080/": "socks5://h:1080",
        "[::1]:80": "http://[::1]:80",
    }
    for text, expected in typed.items():
        address, _password = proxy.parse(text)
        assert address == expected
    for text in ("ftp://h", "h:port", "my proxy", "http://"):
        with pytest.raises(DeskhandError, match="not a proxy"):
            proxy.parse(text)
    assert run("proxy", "h:1").stdout == "http://h:1\n"
    assert run("proxy").stdout == "http://h:1\n"
    assert run("proxy", "system").stdout == "system\n"


def test_the_doctor_names_what_is_broken(home, tmp_path, monkeypatch, server):
    (home / "mcp.json").write_text(json.dumps({"mcpServers": {"gone": {"command": "no-such-program"}}}))
    files.write(home / "agents", bad_yaml="name: Bad\ncolour: red\n")
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    done = run("doctor", "--json", "--network")
    checks = {check["name"]: check for check in json.loads(done.stdout)}
    failed = {name: check["detail"] for name, check in checks.items() if check["state"] == "failed"}
    assert done.returncode == 1
    assert list(failed) == ["MCP servers", "Agents and skills"]
    assert "no-such-program" in failed["MCP servers"]
    assert "line 2" in failed["Agents and skills"]
    assert [checks[name]["state"] for name in ("PDF and OCR", "Download source", "Keyring")] == ["ok", "ok", "note"]


def test_the_self_test_passes_and_leaves_the_data_alone(home):
    done = run("self-test")
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("ok ") == 6
    assert list(home.iterdir()) == []
