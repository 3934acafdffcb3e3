import json
import subprocess

import pytest
from PIL import Image

from deskhand.protocol import chat
from deskhand.protocol.agents import SaveAgent
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.models import ChooseModel, ConnectEndpoint, Endpoint
from deskhand.protocol.records import Answered, Noted
from tests.support import files, real
from tests.support.driver import until


@pytest.fixture(params=["builtin", "ollama", "llama_server"])
def seeing(request, vision_gguf, monkeypatch, tmp_path):
    projector = next(vision_gguf.parent.glob("mmproj*"))
    if request.param == "builtin":
        yield f"builtin:{vision_gguf}"
    elif request.param == "ollama":
        monkeypatch.setenv("OLLAMA_HOST", request.getfixturevalue("ollama"))
        (tmp_path / "Modelfile").write_text(
            f"FROM {vision_gguf}\nFROM {projector}\n"
            + 'TEMPLATE """<|im_start|>User:{{ .Prompt }}<end_of_utterance>\nAssistant:"""'
        )
        subprocess.run([real.program("ollama"), "create", "eye"], cwd=tmp_path, check=True, capture_output=True)
        yield "ollama:eye"
        subprocess.run([real.program("ollama"), "rm", "eye"], check=True, capture_output=True)
    else:
        port = real.free_port()
        command = [
            real.program("llama-server"),
            "-m",
            vision_gguf,
            "--mmproj",
            projector,
            "--port",
            port,
            "-c",
            4096,
            "-n",
            40,
        ]
        with real.serving(command, lambda: real.fetch(f"http://127.0.0.1:{port}/health")):
            monkeypatch.setenv("LLM_BASE_URL", f"http://127.0.0.1:{port}/v1")
            monkeypatch.setenv("LLM_LOCATION", "local")
            yield None


async def test_a_real_vision_model_sees_the_image_on_each_back_end(app, seeing, tmp_path):
    Image.new("RGB", (300, 200), "blue").save(path := tmp_path / "照片.webp")
    await app.call(SaveAgent("name: Plain"))
    await app.call(
        chat.Send(
            conversation := await app.chat(model=seeing, agent="Plain", temperature=0),
            "What color is this image?",
            (str(path),),
        )
    )
    await until(lambda: "blue" in "".join(part.text for part in app.seen(chat.Streamed)).lower(), 90)
    await app.call(chat.Stop(conversation))
    assert (await app.call(chat.WaitForAnswer(conversation))).all(Noted) == []


async def test_a_model_without_vision_gets_the_text_and_the_user_is_told(app, model, home):
    path = await app.call(chat.KeepPastedImage(files.picture("The gate code is Zanzibar")))
    model.say("Zanzibar.")
    turn = await app.ask("What does it say?", attach=[path])
    assert ("cannot see images" in str(turn.last(Noted).text), "Zanzibar" in model.prompt) == (True, True)
    await app.call(chat.DeleteConversation(turn.conversation))
    await app.engine._chat.close()
    assert list((home / "pasted").iterdir()) == []


async def test_an_image_goes_only_to_the_cloud_that_the_user_agreed_to(app, server, other_server, tmp_path):
    Image.new("RGB", (30, 20), "red").save(path := tmp_path / "a.png")
    server.say("OK.", "I see nothing.", "Red.")
    other_server.say("OK.", "I see nothing.")
    for name, url in (("Other", other_server.url), ("Cloud", server.url)):
        await app.call(ConnectEndpoint(Endpoint(name, url, vision=True)))
    await app.call(ChooseModel("Cloud:scripted"))

    async def send(agreed):
        await app.call(chat.Send(conversation := await app.chat(), "Look", (str(path),), images_to_cloud=agreed))
        return await app.call(chat.WaitForAnswer(conversation))

    with pytest.raises(DeskhandError, match="cannot be masked"):
        await send(None)
    await send(False)
    assert "image_url" not in json.dumps(server.requests)
    turn = await send(True)
    assert server.requests[-1]["messages"][1]["content"][0]["image_url"]["url"].startswith("data:image/jpeg")
    await app.call(chat.SetUpConversation(turn.conversation, chat.ChatSetup("Other:scripted")))
    assert (await app.ask("And now?", turn.conversation)).last(Answered).model.provider == "Other"
    assert "image_url" not in json.dumps(other_server.requests)
