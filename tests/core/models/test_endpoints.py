import keyring
import keyring.backends.fail
import pytest

from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint, ForgetModel, ListModels, ListPresets
from deskhand.protocol.settings import ChangeSettings, GetSettings
from tests.support.driver import Driver
from tests.support.files import holding
from tests.support.scripted import Status


async def test_a_key_goes_to_the_keyring_and_to_no_file(home, server, system_keyring):
    async with Engine() as engine:
        server.say("OK.", "OK.")
        connected = await engine.call(ConnectEndpoint(Endpoint("Mine", server.url), " sk-very-secret\n"))
        await engine.call(ChooseModel(connected.model.id))
    assert (connected.warning, connected.model.local) == (None, False)  # loopback may be a proxy
    async with Engine() as engine:
        assert (await Driver(engine).ask("Hello")).answer == "OK."
        assert not holding(home, "very-secret")
        await engine.call(ForgetModel(connected.model.id))
    assert server.keys[-1] == "Bearer sk-very-secret"
    assert system_keyring.secrets == {}


async def test_without_a_keyring_the_key_lasts_one_run_and_the_user_is_told(home, server):
    keyring.set_keyring(keyring.backends.fail.Keyring())
    async with Engine() as engine:
        server.say("OK.", "OK.")
        connected = await engine.call(ConnectEndpoint(Endpoint("Groq", server.url, "Groq"), "sk-very-secret"))
        assert "memory" in str(connected.warning)
        await engine.call(ChooseModel(connected.model.id))
        assert (await Driver(engine).ask("Hello")).answer == "OK."
    assert "max_completion_tokens" in server.requests[0]
    assert not holding(home, "very-secret")
    async with Engine() as engine:
        assert (await Driver(engine).ask("Hello")).ended.problem.kind == "key"


async def test_a_wrong_key_saves_nothing(app, server, system_keyring):
    server.say(Status(401))
    with pytest.raises(DeskhandError, match="refused the key"):
        await app.call(ConnectEndpoint(Endpoint("Mine", server.url), "wrong"))
    assert ((await app.call(ListModels())).models, system_keyring.secrets) == ((), {})


async def test_a_saved_key_does_not_follow_a_changed_address(app, server):
    server.say("OK.", "OK.")
    await app.call(ConnectEndpoint(Endpoint("Mine", server.url), "sk-first"))
    await app.call(ConnectEndpoint(Endpoint("Mine", f"{server.address}/other")))
    assert server.keys == ["Bearer sk-first", None]


async def test_a_local_model_that_is_down_never_falls_back_to_the_cloud(app, server):
    server.say("OK.")
    await app.call(ConnectEndpoint(Endpoint("Cloud", server.url)))
    await app.call(ChangeSettings({"model": "ollama:qwen3:latest"}))
    assert (await app.ask("Private question")).ended.problem.kind == "unreachable"
    assert "Private" not in server.prompt


async def test_every_provider_has_a_preset(app):
    names = " ".join(preset.name for preset in await app.call(ListPresets()))
    wanted = "OpenAI, Claude, Gemini, OpenRouter, DeepSeek, DashScope, Kimi, GLM, vLLM, SGLang, LM Studio"
    assert [name for name in wanted.split(", ") if name not in names] == []


@pytest.mark.parametrize("change", [{"local_context": 5}, {"theme": "pink"}, {"colour": 1}, {"hub_url": "nowhere"}])
async def test_a_bad_setting_is_refused_and_changes_nothing(app, change):
    before = await app.call(GetSettings())
    with pytest.raises(DeskhandError):
        await app.call(ChangeSettings({"instructions": "new", **change}))
    assert await app.call(GetSettings()) == before
