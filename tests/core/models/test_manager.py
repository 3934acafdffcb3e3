import asyncio
import os
import shutil

import psutil
import pytest

from deskhand.engine import Engine
from deskhand.models import fit, ollama_program, repositories
from deskhand.models.gguf import Shape
from deskhand.protocol import chat, model_store, models
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.model_store import Hardware
from deskhand.protocol.models import Endpoint
from deskhand.protocol.records import Answered
from tests.support import real
from tests.support.driver import Driver, run_json, until
from tests.support.scripted import call

LONG = "The keeper counted the ships that passed the light. " * 30 + "Say OK."


def cached(turn):
    usage = turn.all(Answered)[0].usage
    return usage.cached / usage.prompt


async def test_the_estimate_is_near_the_memory_in_use(app, gguf, brief):
    printed = run_json("models", "fit", gguf, "--context", 4096)
    assert (printed["cache_bytes"], printed["weights_bytes"], printed["fits"]) == (
        4096 * 30 * 3 * 64 * 4,
        gguf.stat().st_size,
        True,
    )
    before = set(psutil.Process().children())
    await app.set(local_context=4096)
    await app.ask(LONG * 3, model=str(gguf))  # long enough for the context to grow to its full size
    used = max(child.memory_info().rss for child in set(psutil.Process().children()) - before)
    assert abs(printed["total_bytes"] / used - 1) < 0.15


def test_verdicts_and_layers_on_the_gpu():
    shape = Shape(5 * 10**9, 147_456, layers=36)
    verdicts = [fit.estimate(shape, 8192, Hardware(size * 10**9)).verdict for size in (16, 9, 7)]
    machines = (Hardware(10**10), Hardware(10**10, "GPU", 4 * 10**9, True), Hardware(10**10, "GPU", 10**10, True))
    layers = [fit.gpu_layers(shape, fit.estimate(shape, 8192, one), one) for one in machines]
    assert (verdicts, layers) == (["fits", "tight", "too_large"], [0, 20, -1])


@pytest.mark.parametrize(
    "text",
    [
        "a/b-GGUF",
        " https://huggingface.co/a/b-GGUF/tree/main",
        "hf.co/a/b-GGUF",
        "https://modelscope.cn/models/a/b-GGUF/files",
    ],
)
def test_a_repository_as_people_paste_it(text):
    assert repositories.name_of(text) == "a/b-GGUF"


async def test_the_prefix_outlasts_other_chats_side_requests_and_a_restart_and_goes_with_its_chat(home, gguf, brief):
    async with Engine(background=True) as engine:
        app = Driver(engine)
        await app.call(models.AddModelFile(str(gguf)))
        first, temporary = await app.ask(LONG), await app.ask("Secret. " + LONG, await app.chat(temporary=True))
        side_model = await engine._toolbox.gate._guards.open_outside_chat(None, holds_local_only=False)
        await side_model.complete("Write a title.", 3)
        assert [cached(await app.ask("Again.", turn.conversation)) > 0.95 for turn in (first, temporary)] == [
            True,
            True,
        ]
        assert {path.name for path in (home / "prompt-cache").iterdir()} == {"shared", first.conversation}
    async with Engine(background=True) as engine:
        app = Driver(engine)
        assert [cached(await app.ask("Why?", one)) > 0.95 for one in (None, first.conversation)] == [True, True]
        await app.call(chat.DeleteConversation(first.conversation))
    assert not (home / "prompt-cache" / first.conversation).exists()


async def test_typing_warms_the_model_the_cache_is_bounded_and_an_idle_model_is_unloaded(app, home, gguf, brief):
    await app.set(prompt_cache_gigabytes=0.025)
    await app.call(chat.WarmUp(chat.ChatSetup(str(gguf))))
    assert cached(await app.ask("Why?", model=str(gguf))) > 0.95
    await app.set(idle_minutes=0.005)
    for _ in range(2):
        await app.ask("Hello again.", model=str(gguf))
    assert 0 < sum(path.stat().st_size for path in (home / "prompt-cache").rglob("*") if path.is_file()) <= 25e6
    await until(lambda: not app.engine._models.runtime.loaded, 10)


async def test_stop_reaches_into_the_prompt_and_the_next_answer_is_sound(app, gguf, brief):
    await app.call(chat.Send(conversation := await app.chat(model=str(gguf)), LONG * 10))
    await until(lambda: any(event.activity == "thinking" for event in app.seen(chat.Working)))
    await asyncio.sleep(1)
    await app.call(chat.Stop(conversation))
    assert (
        (await app.call(chat.WaitForAnswer(conversation))).answer,
        (await app.ask("Say OK.", model=str(gguf))).ended.outcome,
    ) == ("", "done")


async def test_a_model_too_large_for_memory_is_refused_with_advice(app, gguf, monkeypatch):
    small = psutil.virtual_memory()._replace(total=3 * 10**8, available=10**8)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: small)
    with pytest.raises(DeskhandError, match=r"does not fit in memory\. It needs about 0\.6 GB, and 0\.1 GB are free"):
        await app.call(models.AddModelFile(str(gguf)))


async def test_files_of_ollama_and_lm_studio_are_reused(app, gguf, ollama, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("OLLAMA_MODELS", str(real.CACHE / "ollama"))
    (folder := tmp_path / ".lmstudio/models/maker/model").mkdir(parents=True)
    (folder / "tiny.gguf").symlink_to(gguf)
    found = await app.call(model_store.FindModelFiles())
    assert [(one.name, one.program) for one in found] == [("smol", "Ollama"), ("tiny", "LM Studio")]
    assert (await app.call(models.AddModelFile(found[0].path))).name == "smol"


async def test_an_installed_ollama_is_started_and_its_model_deleted(home, ollama, tmp_path, monkeypatch, brief):
    shutil.copytree(real.CACHE / "ollama", tmp_path / "models", copy_function=os.link)
    monkeypatch.setattr(ollama_program, "installed", lambda: real.program("ollama"))
    for name, value in {
        "OLLAMA_MODELS": tmp_path / "models",
        "OLLAMA_HOST": f"127.0.0.1:{real.free_port()}",
        "OLLAMA_NO_CLOUD": 1,
    }.items():
        monkeypatch.setenv(name, str(value))
    async with Engine() as engine:
        assert (await engine.call(models.ListModels())).ollama == "stopped"
        assert (await Driver(engine).ask("Hello", model="ollama:smol")).answer
        await engine.call(models.DeleteOllamaModel("smol"))
        assert (await engine.call(models.ListModels())).models == ()
    async with Engine() as engine:
        assert (await engine.call(models.ListModels())).ollama == "stopped"


async def test_an_endpoint_is_tested_and_its_thinking_switched(app, server, llama_server):
    report = await app.call(models.TestEndpoint(Endpoint("Real", llama_server), "test-key", ""))
    assert (report.streams, report.calls_tools, report.context, report.sees) == (True, False, 4096, False)
    server.say("Short", call("get_weather", city="Oslo"))
    report = await app.call(models.TestEndpoint(Endpoint("Mock", server.url), "", "scripted"))
    assert (report.streams, report.calls_tools, report.context) == (False, True, None)
    server.say("OK.", "Hello.", "Hello.")
    await app.call(models.ConnectEndpoint(Endpoint("Mock", server.url, "DeepSeek"), "key"))
    await app.call(models.ChooseModel("Mock:scripted"))
    for think in (True, False):
        await app.ask("Hello", think=think)
    assert [request.get("thinking") for request in server.requests[-2:]] == [None, {"type": "disabled"}]
