"""A remote agent as a member. Each message to it is a tool call, so it passes the gate and the masking."""

import itertools
from urllib.parse import urlsplit

from msgspec.structs import replace

from deskhand.common import citations
from deskhand.common.messages import message, sentences
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.agents import AgentSpec
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Answered, Finished
from deskhand.protocol.tools import Access
from deskhand.run.context import RunContext
from deskhand.system.schemas import parameters
from deskhand.teams.team import Team, ask_user, call_once, conclude
from deskhand.tools.remote import alias
from deskhand.tools.tool import Preview, Tool

_ASKS = "input_required"


async def run(team: Team, spec: AgentSpec, context: RunContext) -> Answered:
    tool = _tool(team, spec)
    text = context.own_turn.asked_text
    context.working("calling")
    # What it streams is the answer itself, unless a guardrail has to see that first.
    on_progress = None if team.deps.guards.holds_back_answer(context) else context.stream

    # The calls alternate: a message to the agent, then its question to the user.
    for position in itertools.count(0, 2):
        is_users_reply = position > 0
        sent = await call_once(
            team, context, position, tool, {"message": text}, approved=is_users_reply, on_progress=on_progress
        )
        if sent.outcome not in ("ok", "answered"):
            cause = message("team.no_answer", "{agent} gave no answer.", agent=spec.name)
            raise DeskhandError("server", sentences(cause, sent.message or sent.text))
        # A caller's reply must not count as the user's consent to send it.
        if sent.data.get("state") != _ASKS or context.origin == "caller":
            break
        question = message(
            "team.remote_asks",
            "{agent} asks, and will be sent your answer: {question}",
            agent=spec.name,
            question=sent.text,
        )
        reply = await ask_user(team, context, position + 1, question)
        if reply.outcome != "answered":
            break
        text = reply.text

    # Its [1] is not this conversation's passage 1.
    answer = citations.rewrite(sent.text, lambda marker: f"({marker[1]})")
    return await conclude(team, context, answer, provider="Remote agent", local=False)


def _tool(team: Team, spec: AgentSpec) -> Tool:
    async def preview(use: ToolUse) -> Preview:
        host = urlsplit(spec.remote).netloc
        summary = message("team.send", "Send a message to the agent {agent} at {host}", agent=spec.name, host=host)
        return Preview(summary, target=spec.remote)

    async def send(use: ToolUse) -> Result:
        last = _last_exchange(use.context, spec.remote)
        task = last["task"] if last.get("state") == _ASKS else ""
        reply = await team.peers.send(
            spec.remote, use.call, use.arguments["message"], task, last.get("context", ""), use.progress
        )
        data = {"agent": spec.remote, "state": reply.state, "task": reply.task, "context": reply.context}
        if reply.state in ("completed", _ASKS):
            return Result(reply.text, data=data)
        # The state keeps its name from the A2A protocol in every language.
        state = message("team.task_state", "Its task is {state}.", state=reply.state.replace("_", " "))
        return replace(Result.failure(sentences(state, reply.text), untrusted=True), data=data)

    return Tool(
        name=alias("agent", spec.name),
        description="",
        schema=parameters("message", message=""),
        access=Access(reads="chat", writes="remote", network="always", receiver=spec.name),
        run=send,
        preview=preview,
        identity=spec.remote,
    )


def _last_exchange(context: RunContext, url: str) -> dict[str, str]:
    """The state, task and context that the agent last replied with."""
    for turn in reversed(context.visible_turns):
        for finished in reversed(turn.all(Finished)):
            if finished.data.get("agent") == url:
                return finished.data
    return {}
