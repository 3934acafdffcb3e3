import asyncio
import threading

from deskhand.protocol import chat
from deskhand.protocol.models import ConnectEndpoint, Endpoint
from tests.support import files
from tests.support.driver import until
from tests.support.scripted import DONE, Raw, delta

PATIENCE = 50  # seconds; less than the scripted model holds its answer back


async def test_a_cloud_chat_with_an_image_does_not_wait_for_a_local_answer(app, model, other_server):
    other_server.say("OK.", "Zanzibar.")
    await app.call(ConnectEndpoint(Endpoint("Cloud", other_server.url, vision=True)))
    release = threading.Event()
    model.say(Raw([delta(content="Once upon"), release, *DONE]))
    local = await app.chat()
    await app.call(chat.Send(local, "Tell a story."))
    await until(lambda: app.seen(chat.Streamed))

    picture = await app.call(chat.KeepPastedImage(files.picture("The gate code is Zanzibar")))
    cloud = await app.chat(model="Cloud:scripted")
    await app.call(chat.Send(cloud, "What does it say?", (picture,), images_to_cloud=True))
    async with asyncio.timeout(PATIENCE):
        assert (await app.call(chat.WaitForAnswer(cloud))).answer == "Zanzibar [1]."
    request = str(other_server.requests[-1])
    assert "image_url" in request
    assert "gate code" in request  # OCR has not waited either
    assert (await app.call(chat.OpenConversation(local))).draft is not None
    release.set()
    await app.call(chat.WaitForAnswer(local))
