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


def sample_values(schema):
    """A value for each required field."""
    fields = schema.get("properties", {})
    return {name: SAMPLES.get(fields[name].get("type"), "a") for name in schema.get("required", ())}


def form_values(schema):
    """Fields with a default are left for Deskhand to fill in."""
    fields = schema["properties"]
    return {name: value for name, value in sample_values(schema).items() if "default" not in fields[name]}


def oauth_settings(scenario, context):
    oauth = {"clientId": context.get("client_id", ""), "clientSecret": context.get("client_secret", "")}
    if "client-credentials" in scenario:
        oauth["grant"] = "client_credentials"
    if "cimd" in scenario:
        oauth["clientMetadataUrl"] = "https://conformance-test.local/client-metadata.json"
    return oauth


async def browse(url):
    async with httpx2.AsyncClient(follow_redirects=True, trust_env=False) as browser:
        await browser.get(url)


async def use_everything(server, context):
    """Makes the calls that the scenario names, or else calls every tool. Then reads every prompt and resource."""
    calls = [(call["name"], call["arguments"]) for call in context.get("toolCalls", ())]
    if not calls:
        calls = [(tool.name, sample_values(tool.schema)) for tool in server.offer.tools]
    for call in calls:
        with contextlib.suppress(DeskhandError):
            await server.request(lambda session, _, call=call: session.call(*call, key="key", progress=print))
    for prompt in server.offer.prompts:
        await server.request(lambda session, _, name=prompt.name: session.prompt(name, {}))
    for resource in server.offer.resources:
        await server.request(lambda session, _, uri=resource.uri: session.resource(uri, {}))


async def main(home):
    context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    entry = {"url": sys.argv[-1], "oauth": oauth_settings(os.environ["MCP_CONFORMANCE_SCENARIO"], context)}
    async with Engine(home, attended=True) as engine:

        def on_event(event):
            if isinstance(event, SignInWanted):
                engine._tasks.start(browse(event.url))
            elif isinstance(event, FormWanted):
                engine._tasks.start(engine.call(AnswerForm(event.form, "accept", form_values(event.schema))))

        engine.subscribe(on_event)
        await engine.call(AddServers(json.dumps({"suite": entry})))
        server = engine._toolbox.servers.get("suite")
        await server.tried.wait()
        print(server.state, server.problem, file=sys.stderr)
        await use_everything(server, context)


os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(Path(folder)))
