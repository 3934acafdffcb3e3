"""A remote agent as a member. Each message to it is a tool call, so it passes the gate and the masking."""

import itertools
from urllib.parse import urlsplit

from deskhand.agent.thread import Thread
from deskhand.common import citations
from deskhand.middleware.base import Result
from deskhand.models.interface import ToolCall
from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Answered, Finished
from deskhand.system.schemas import parameters
from deskhand.teams.team import QUESTION, Team, call_once, conclude
from deskhand.tools.remote import alias
from deskhand.tools.tool import Preview, Tool, Use

_ASKS = "input_required"


async def run(team: Team, spec: AgentSpec, place: Thread) -> Answered:
    tool, message = _tool(team, spec), place.own.asked_text
    place.working("calling")
    if not team.services.guards.screens(place):
        place.progress = lambda call, text: place.stream(text)  # type: ignore[method-assign]
    for position in itertools.count(0, 2):
        sent = await call_once(
            team, place, position, tool, ToolCall(tool.name, {"message": message}), approved=position > 0
        )
        if sent.outcome not in ("ok", "answered"):
            raise DeskhandError("server", f"{spec.name} gave no answer. {sent.text}")
        if sent.data.get("state") != _ASKS:
            break
        if place.setup.origin == "caller":  # a caller's reply must not count as the user's consent to send it
            break
        question = f"{spec.name} asks, and will be sent your answer: {sent.text}"
        reply = await call_once(team, place, position + 1, QUESTION, ToolCall(QUESTION.name, {"question": question}))
        if reply.outcome != "answered":
            break
        message = reply.text
    # Its [1] is not this conversation's passage 1.
    return await conclude(
        team, place, citations.rewrite(sent.text, lambda marker: f"({marker[1]})"), "Remote agent", local=False
    )


def _tool(team: Team, spec: AgentSpec) -> Tool:
    name = alias("agent", spec.name)

    async def preview(use: Use) -> Preview:
        return Preview(f"Send a message to the agent {spec.name} at {urlsplit(spec.remote).netloc}", spec.remote)

    async def send(use: Use) -> Result:
        place = use.scope
        assert isinstance(place, Thread)
        earlier = [
            one.data for turn in place.turns for one in turn.all(Finished) if one.data.get("agent") == spec.remote
        ]
        last = earlier[-1] if earlier else {}
        task = last["task"] if last.get("state") == _ASKS else ""
        reply = await team.peers.send(
            spec.remote, use.call, use.arguments["message"], task, last.get("context", ""), use.progress
        )
        data = {"agent": spec.remote, "state": reply.state, "task": reply.task, "context": reply.context}
        ok = reply.state in ("completed", _ASKS)
        return Result(reply.text if ok else f"Its task is {reply.state.replace('_', ' ')}. {reply.text}", ok, data=data)

    return Tool(
        name,
        "",
        parameters("message", message=""),
        send,
        preview,
        "send",
        identity=spec.remote,
        leaves=True,
        receiver=spec.name,
    )
