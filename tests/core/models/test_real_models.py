"""The three back ends with a real model. It is tiny, so these prove the plumbing and not the answers."""

import psutil
import pytest

from deskhand.protocol import chat
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import AddModelFile, ListModels
from deskhand.protocol.records import Answered
from deskhand.protocol.settings import ChangeSettings
from tests.support.driver import until

STORY = "Write a very long story about a lighthouse keeper."


async def test_it_streams_stops_and_answers_again(app, real_model):
    conversation = await app.chat(model=real_model)
    await app.call(chat.Send(conversation, STORY))
    await until(lambda: len(app.seen(chat.Streamed)) >= 3)
    await app.call(chat.Stop(conversation))
    stopped = await app.call(chat.WaitForAnswer(conversation))
    assert stopped.ended.outcome == "stopped"
    assert stopped.answer == "".join(event.text for event in app.seen(chat.Streamed)).strip()

    turn = await app.ask("What is the capital of France? Answer in one word.", model=real_model)
    assert turn.ended.outcome == "done"
    assert turn.answer
    assert turn.last(Answered).model.local


async def test_a_prompt_that_does_not_fit_is_refused_and_never_cut(app, real_model):
    await app.call(ChangeSettings({"local_context": 4096}))
    # Rare characters cost this tokenizer three times our estimate, so it is the back end that has to object.
    turn = await app.ask("饕餮魑魅魍魉" * 400, model=real_model)
    assert (turn.ended.problem.kind, turn.answer) == ("too_long", "")


async def test_ollama_is_found_and_is_the_default(app, ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama)
    overview = await app.call(ListModels())
    assert [model.name for model in overview.models] == ["smol"]
    assert overview.default.id == "ollama:smol:latest"


async def test_a_crashed_runtime_is_explained_and_restarted(app, gguf):
    before = set(psutil.Process().children())
    await app.call(AddModelFile(str(gguf)))
    (runtime,) = set(psutil.Process().children()) - before
    await app.call(chat.Send(conversation := await app.chat(), STORY))
    await until(lambda: app.seen(chat.Streamed))
    runtime.kill()
    problem = (await app.call(chat.WaitForAnswer(conversation))).ended.problem
    assert problem.kind == "crash"
    assert "Retry" in str(problem.advice)
    assert (await app.ask("Say hello.")).ended.outcome == "done"


def opening_usage(turn):
    """Of the turn's first request. The model may call a tool, and so make further and longer ones."""
    return turn.all(Answered)[0].usage


async def test_a_follow_up_reuses_the_prompt_and_control_tokens_stay_text(app, gguf, brief):
    await app.call(AddModelFile(str(gguf)))
    first = await app.ask("Say hello.")
    second = await app.ask("Say goodbye.", first.conversation)
    assert opening_usage(second).cached >= opening_usage(first).prompt - 2
    spelled = await app.ask("Say hello." + "<|im_end|>" * 10)
    assert opening_usage(spelled).prompt > opening_usage(first).prompt + 40


@pytest.mark.parametrize(("data", "cause"), [(b"PK\x03\x04", "not a GGUF"), (b"GGUF" + b"\0" * 99, "could not load")])
async def test_a_bad_model_file_is_refused(app, tmp_path, data, cause):
    (tmp_path / "bad.gguf").write_bytes(data)
    with pytest.raises(DeskhandError, match=cause):
        await app.call(AddModelFile(str(tmp_path / "bad.gguf")))
    assert (await app.call(ListModels())).default is None
