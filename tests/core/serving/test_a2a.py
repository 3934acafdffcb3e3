"""Each side of A2A against the SDK's own other side."""

import asyncio
import contextlib
import os
import socket
import subprocess
import threading

import httpx
import pytest
import uvicorn
from a2a import helpers, types
from a2a.client import ClientConfig, create_client
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from starlette.applications import Starlette

from deskhand.protocol import agents, chat
from deskhand.protocol.library import ConfigureCollection, Options
from deskhand.protocol.tools import SaveFact, SetPolicy
from tests.support import files, real
from tests.support.driver import COMMAND, run, run_json, until
from tests.support.scripted import DONE, Raw, call, delta


class ServerWithoutSignals(uvicorn.Server):
    def capture_signals(self):
        return contextlib.nullcontext()


class Travel(AgentExecutor):
    def __init__(self):
        self.heard = []
        self.contexts = []  # of each text that it heard
        self.cancelled = False

    async def execute(self, context, queue):
        text = context.get_user_input()
        self.heard.append(text)
        self.contexts.append(context.context_id)
        updater = TaskUpdater(queue, context.task_id, context.context_id)
        if not context.current_task:
            await queue.enqueue_event(helpers.new_task_from_user_message(context.message))
        await updater.start_work()
        if text == "Book":
            await updater.requires_input(updater.new_agent_message([helpers.new_text_part("For whom?")]))
            return
        reply = f"Booked [1] for {text}"
        for start in range(0, len(reply), 4):
            await updater.add_artifact([helpers.new_text_part(reply[start : start + 4])], "ticket", append=start > 0)
        await asyncio.sleep(600 if text == "Wait" else 0)
        await updater.complete()

    async def cancel(self, context, queue):
        self.cancelled = True
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


@pytest.fixture
async def travel(app, request):
    with socket.create_server(("127.0.0.1", 0)) as listening:
        executor = Travel()
        url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        card = types.AgentCard(
            name="Travel",
            description="Books trips.",
            supported_interfaces=[types.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")],
            capabilities=types.AgentCapabilities(streaming=getattr(request, "param", True)),
            skills=[types.AgentSkill(id="b", name="Booking", description="Trains")],
        )
        handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card)
        routes = [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")]
        config = uvicorn.Config(Starlette(routes=routes), log_config=None, timeout_graceful_shutdown=1)
        server = ServerWithoutSignals(config)
        serving = asyncio.ensure_future(server.serve([listening]))
        assert await app.call(agents.AddRemoteAgent(url)) == "Travel"
        assert (await app.call(agents.ReadCard(url))).skills == (("Booking", "Trains"),)
        yield executor
        server.should_exit = True
        await handler.aclose()
        await serving


@pytest.mark.parametrize("travel", [True, False], indirect=True)
async def test_a_remote_member_passes_the_gate_and_the_masking_and_can_ask_back(app, model, travel):
    await app.call(agents.SaveAgent("name: Boss\nteam: supervisor\nmembers: [Travel]"))
    model.say(call("delegate", agent="Travel", task="Book"), "Done.")
    await app.ask("Go", agent="Boss")
    (waiting,) = await app.pending()
    assert "Send a message to the agent Travel" in str(waiting.call.requested.summary)
    assert travel.heard == []
    await app.decide()
    assert (await app.pending())[0].call.arguments["question"].endswith("For whom?")
    assert (await app.decide("respond", text="me@example.com")).answer == "Done."
    assert travel.heard == ["Book", "<EMAIL_1>"]
    assert len(set(travel.contexts)) == 1
    assert model.results == ["Booked (1) for me@example.com"]


async def test_a_remote_agent_streams_is_cancelled_by_stop_and_gets_nothing_local_only(app, model, travel, lease):
    turn = await app.ask("a@example.com", agent="Travel")
    await app.decide(remember="target")
    assert "".join(part.text for part in app.seen(chat.Streamed)) == "Booked [1] for a@example.com"
    await app.ask("b@example.com", turn.conversation)
    assert travel.heard[1] == "<EMAIL_2>"
    assert travel.contexts[1] == travel.contexts[0]
    await app.call(chat.Send(turn.conversation, "Wait"))
    await until(lambda: app.seen(chat.Streamed)[-1].text.endswith("ait"))
    await app.call(chat.Stop(turn.conversation))
    assert travel.cancelled

    await app.index(lease)
    await app.call(ConfigureCollection("default", Options(local_only=True)))
    model.say("Three months.")
    turn = await app.ask("notice period")
    await app.call(chat.SetUpConversation(turn.conversation, chat.ChatSetup(agent="Travel")))
    refused = await app.ask("Tell them", turn.conversation)
    assert "local-only" in str(refused.ended.problem.cause)
    assert len(travel.heard) == 3


@contextlib.asynccontextmanager
async def caller(url, token):
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http:
        yield await create_client(url, ClientConfig(httpx_client=http))


def request(text, task=None):
    ids = {"task_id": task.id, "context_id": task.context_id} if task else {}
    return types.SendMessageRequest(message=helpers.new_text_message(text, role=types.Role.ROLE_USER, **ids))


async def send_and_listen(client, text, task=None):
    """The task as it is afterwards, and the events on the way."""
    events = [event async for event in client.send_message(request(text, task))]
    task_id = task.id if task else events[0].task.id
    return await client.get_task(types.GetTaskRequest(id=task_id)), events


async def send(client, text, task=None):
    task, _ = await send_and_listen(client, text, task)
    return task


def answer(task):
    return helpers.get_artifact_text(task.artifacts[0])


def state(task):
    return types.TaskState.Name(task.status.state).removeprefix("TASK_STATE_")


async def test_a_published_agent_streams_cited_answers_from_the_named_collections_only(
    app, model, lease, tmp_path, granted
):
    await app.index(lease, collection="Lease")
    await app.index(files.write(tmp_path / "diary", a_txt="My notice period diary."))
    await app.call(SaveFact("I am the owner."))
    published = await app.call(agents.Publish(port=0, collections=("Lease",)))
    async with httpx.AsyncClient(trust_env=False) as http:
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            assert (await http.post(published.url, json={}, headers=headers)).status_code == 401
    async with caller(published.url, published.token) as client:
        model.say(Raw([delta(content="Three "), 0.3, delta(content="months [1][8]."), 0.3, *DONE]))
        task, events = await send_and_listen(client, "notice period?")
        assert state(task) == "COMPLETED"
        assert answer(task) == f"Three months [1].\n\n[1] {lease.name}, page 2"
        assert len([event for event in events if event.HasField("artifact_update")]) == 3
        assert "diary" not in model.prompt
        assert "the owner" not in model.prompt

        await app.call(SetPolicy("list_files", "allow"))
        model.say(call("list_files"))
        task = await send(client, "What files are there?")
        assert state(task) == "AUTH_REQUIRED"
        assert state(await send(client, "I approve.", task)) == "AUTH_REQUIRED"
        assert state(await client.cancel_task(types.CancelTaskRequest(id=task.id))) == "CANCELED"
        assert await app.pending() == ()
        assert len((await client.list_tasks(types.ListTasksRequest())).tasks) == 2


async def test_a_graphs_question_goes_to_the_caller(app):
    await app.call(
        agents.SaveAgent(
            "name: Form\nteam: graph\ngraph:\n  start: who\n  nodes: {who: {ask: Your name?}}\n  answer: Hello {{who}}"
        )
    )
    published = await app.call(agents.Publish(port=0, agent="Form"))
    async with caller(published.url, published.token) as client:
        task = await send(client, "Hi")
        assert state(task) == "INPUT_REQUIRED"
        assert helpers.get_message_text(task.status.message) == "Your name?"
        assert answer(await send(client, "Li", task)) == "Hello Li"


async def test_tasks_survive_a_kill_and_only_the_owner_approves(model, tmp_path):
    run("tools", "folder", tmp_path)
    port = real.free_port()
    hold = threading.Event()

    @contextlib.asynccontextmanager
    async def served():
        command = [*COMMAND, "serve", "a2a", "--port", str(port)]
        environment = os.environ | {"DESKHAND_TOKEN": "t0ken"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                async with caller(server.stdout.readline().strip(), "t0ken") as client:
                    yield client
            finally:
                server.kill()

    model.say(call("write_file", path="a.txt", content="x"), Raw([hold, *DONE]), "Picked up again.", "Saved.")
    async with served() as client:
        waiting = await send(client, "Save")
        async with contextlib.aclosing(client.send_message(request("Think"))) as events:
            running = (await anext(events)).task
            await until(lambda: len(model.requests) == 2)
    hold.set()
    async with served() as client:

        async def finished_answer(task):
            current = await client.get_task(types.GetTaskRequest(id=task.id))
            return answer(current) if state(current) == "COMPLETED" else None

        assert await until(lambda: finished_answer(running)) == "Picked up again."
        assert await finished_answer(waiting) is None
        assert not (tmp_path / "a.txt").exists()
        assert run("approvals", "approve", run_json("approvals", "list")[0]["id"]).returncode == 0
        assert await finished_answer(waiting) == "Saved."
