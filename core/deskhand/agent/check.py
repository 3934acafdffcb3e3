"""The last stage: what a model, a graph or a remote agent wrote is checked before it counts as an answer."""

from collections.abc import Mapping

from msgspec.structs import replace

from deskhand.agent import citations
from deskhand.middleware.guards import Guards
from deskhand.protocol.records import Answered, Passage
from deskhand.run.context import RunContext


async def check_answer(
    guards: Guards, context: RunContext, answered: Answered, passages: Mapping[int, Passage]
) -> Answered:
    """The answer as it is to be stored. `passages` are all that its writer was given, by number."""
    if answered.text:
        context.working("reviewing" if answered.screened else "thinking")
        answered = replace(answered, text=await guards.after_agent(context, answered.text))
    return with_citations(answered, passages)


def with_citations(answered: Answered, passages: Mapping[int, Passage]) -> Answered:
    """The part of the check that takes no time, and so is also done on an answer that was stopped."""
    text, cited = citations.checked(answered.text.strip(), passages)
    return replace(answered, text=text, citations=cited)
