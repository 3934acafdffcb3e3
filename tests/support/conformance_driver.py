"""Deskhand's MCP client, as the official conformance suite runs it: the server's URL is the last argument."""

import asyncio
import contextlib
import json
import os
import sys
import tempfile
from pathlib import Path

import httpx2

from deskhand.engine import Engine
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.tools import AddServers, AnswerForm, FormWanted, SignInWanted

SAMPLES = {"number": 1, "integer": 1, "string": "a", "boolean": True, "object": {}, "array": []}


def filled(schema):
    return {name: SAMPLES.get(schema["properties"][name].get("type"), "a") for name in schema.get("required", ())}


async def browse(url):
    async with httpx2.AsyncClient(follow_redirects=True, trust_env=False) as browser:
        await browser.get(url)


async def main(home):
    scenario, context = (
        os.environ["MCP_CONFORMANCE_SCENARIO"],
        json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}")),
    )
    oauth = {"clientId": context.get("client_id", ""), "clientSecret": context.get("client_secret", "")}
    oauth |= {"grant": "client_credentials"} if "client-credentials" in scenario else {}
    oauth |= {"clientMetadataUrl": "https://conformance-test.local/client-metadata.json"} if "cimd" in scenario else {}
    async with Engine(home, attended=True) as engine:

        def on_event(event):
            if isinstance(event, SignInWanted):
                engine._tasks.start(browse(event.url))
            elif isinstance(event, FormWanted):
                defaulted = [name for name, field in event.schema["properties"].items() if "default" in field]
                values = {name: value for name, value in filled(event.schema).items() if name not in defaulted}
                engine._tasks.start(engine.call(AnswerForm(event.form, "accept", values)))

        engine.subscribe(on_event)
        await engine.call(AddServers(json.dumps({"suite": {"url": sys.argv[-1], "oauth": oauth}})))
        await (server := engine._toolbox.servers.get("suite")).tried.wait()
        print(server.state, server.problem, file=sys.stderr)
        calls = [(one["name"], one["arguments"]) for one in context.get("toolCalls", ())]
        for name, arguments in calls or [(tool.name, filled(tool.schema)) for tool in server.offer.tools]:
            with contextlib.suppress(DeskhandError):
                await server.request(lambda session, _, call=(name, arguments): session.call(*call, "key", print))
        for prompt in server.offer.prompts:
            await server.request(lambda session, _, name=prompt.name: session.prompt(name, {}))
        for resource in server.offer.resources:
            await server.request(lambda session, _, uri=resource.uri: session.resource(uri, {}))


os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(Path(folder)))
