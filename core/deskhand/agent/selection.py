"""Which of a search's hits the model gets, if any."""

from collections.abc import Sequence

from deskhand.agent import relevance
from deskhand.agent.deciding import decide
from deskhand.agent.relevance import Weighed
from deskhand.library.library import Library
from deskhand.middleware.chain import Model
from deskhand.models.interface import ChatMessage
from deskhand.protocol.base import Value
from deskhand.protocol.library import Hit
from deskhand.system import resources, schemas
from deskhand.system.text import quoted

NEAREST = 3
FEW_PASSAGES = 3  # a model that needs guidance reads slowly, and is misled by more
MARGIN = 3  # in log-odds; such a model gets no passage that is further behind the best
ON_THE_SUBJECT = 0.5  # with this share of its words in one passage, a question is about the files
DECISION_TOKENS = 12

_ABOUT = {"title": "about", **schemas.parameters("about", about={"enum": ["private", "general"]})}


class Selection(Value):
    """With neither `hits` nor `nearest`, the message is not about the files."""

    hits: Sequence[Hit] = ()
    sure: bool = False  # that they hold the answer
    nearest: Sequence[Hit] = ()  # of a question that the files do not answer


async def select(
    library: Library,
    model: Model | None,
    collections: Sequence[str],
    question: str,
    hits: Sequence[Hit],
    *,
    insist: bool,
) -> Selection:
    """`insist` says that the user pointed to these files, so that their best passages are read however weak."""
    if not hits or not model:
        return Selection(hits)
    weighed = await relevance.weigh(library, collections, question, hits)
    level = relevance.level_of(weighed)
    best_first = sorted(weighed, key=lambda one: -one.odds)

    if level == "weak" and not insist and not await _is_about_the_files(model, question, weighed):
        return Selection()
    if not await model.needs_guidance():
        return Selection(hits, sure=level == "sure")
    if level != "sure" and not insist and not await model.calls_tools():
        # Such a model answers from whatever it is given. The user can still ask it to.
        return Selection(nearest=[one.hit for one in best_first[:NEAREST]])
    close = [one.hit for one in best_first if one.odds >= best_first[0].odds - MARGIN]
    if level != "sure":  # then the search's own order is the better guide
        close = list(hits)
    return Selection(close[:FEW_PASSAGES], sure=level == "sure")


async def _is_about_the_files(model: Model, question: str, weighed: Sequence[Weighed]) -> bool:
    """The model gets the question alone, so nothing from the files is sent to find out."""
    if max(one.coverage for one in weighed) > ON_THE_SUBJECT:
        return True
    opening = [ChatMessage("system", resources.prompt("about"))]
    decision = await decide(model, opening=opening, task=quoted(question), shape=_ABOUT, max_tokens=DECISION_TOKENS)
    return not decision or decision["about"] == "private"
