"""Which of a search's hits the model gets, if any."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.agent import relevance
from deskhand.agent.deciding import decide
from deskhand.agent.planning import kinds
from deskhand.agent.relevance import Weighed
from deskhand.common.table_text import is_row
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
# Chances, by its wording, that a question is general. Between the plain cases a capable model is asked.
PLAINLY_PRIVATE = 0.1
GENERAL = 0.8
PLAINLY_GENERAL = 0.9
SIGN_OF_THE_SUBJECT = 2  # words
WHOLE_THOUGHT = 250  # characters of a paragraph that can stand alone
ANCHOR = 30
DECISION_TOKENS = 12

_ABOUT = {"title": "about", **schemas.parameters("about", about={"enum": ["private", "general"]})}


class Selection(Value):
    """With neither `hits` nor `nearest`, the message is not about the files."""

    hits: Sequence[Hit] = ()
    sure: bool = False  # that they hold the answer
    best_lines: str = ""  # to point a small model to
    nearest: Sequence[Hit] = ()  # of a question that the files do not answer


async def select(
    library: Library,
    model: Model | None,
    collections: Sequence[str],
    question: str,
    hits: Sequence[Hit],
    *,
    is_pointed_to: bool,
    insist: bool,
) -> Selection:
    """`is_pointed_to` says that the user named or picked these files. With `insist`, even weak hits are given."""
    if not hits or not model:
        return Selection(hits)
    weighed = await relevance.weigh(library, collections, question, hits)
    level = relevance.level_of(weighed)
    best_first = sorted(weighed, key=lambda one: -one.odds)

    if level != "sure" and not (insist or is_pointed_to) and not await _is_about_the_files(model, question, weighed):
        return Selection()
    if not await model.needs_guidance():
        return Selection(hits, sure=level == "sure")
    if level == "unsure":
        is_worth_a_try = is_pointed_to or weighed[0].is_rough
    else:  # a cross-encoder underrates tables
        is_worth_a_try = is_pointed_to and any(map(_has_table, hits))
    if level != "sure" and not (insist or is_worth_a_try) and not await model.calls_tools():
        # Such a model answers from whatever it is given. The user can still ask it to.
        return Selection(nearest=[one.hit for one in best_first[:NEAREST]])
    if level != "sure":  # then the search's own order is the better guide
        return Selection(hits[:FEW_PASSAGES])
    best = best_first[0]
    close = [one for one in best_first[:FEW_PASSAGES] if one.odds >= best.odds - MARGIN]
    if len(best.best_lines) > relevance.MAX_RUN:
        return Selection([one.hit for one in close], sure=True)
    return Selection([_without_other_subjects(one) for one in close], sure=True, best_lines=best.best_lines)


def _without_other_subjects(weighed: Weighed) -> Hit:
    """A passage of long paragraphs, cut down to those with its best lines. Short ones and tables lean on each other."""
    hit = weighed.hit
    paragraphs = hit.body.split("\n\n")
    ends = (weighed.best_lines[:ANCHOR], weighed.best_lines[-ANCHOR:])
    holding = [index for index, text in enumerate(paragraphs) if any(end in text for end in ends)]
    if not holding or _has_table(hit):
        return hit
    first = holding[0]
    last = holding[-1]
    if len("".join(paragraphs[first : last + 1])) < WHOLE_THOUGHT:
        return hit
    while first > 0 and len(paragraphs[first - 1]) < WHOLE_THOUGHT:
        first -= 1
    while last + 1 < len(paragraphs) and len(paragraphs[last + 1]) < WHOLE_THOUGHT:
        last += 1
    return replace(hit, body="\n\n".join(paragraphs[first : last + 1]))


def _has_table(hit: Hit) -> bool:
    return any(map(is_row, hit.text.split("\n")))


async def _is_about_the_files(model: Model, question: str, weighed: Sequence[Weighed]) -> bool:
    """The model gets the question alone, so nothing from the files is sent to find out."""
    if max(one.coverage for one in weighed) > ON_THE_SUBJECT:
        return True
    chance = kinds.guess(question).is_general
    if not await model.calls_tools():  # such a model calls everything general, and then makes up an answer
        return chance < GENERAL or max(one.shared_words for one in weighed) >= SIGN_OF_THE_SUBJECT
    if chance >= PLAINLY_GENERAL:
        return False
    if chance <= PLAINLY_PRIVATE or relevance.level_of(weighed) == "unsure":
        return True
    opening = [ChatMessage("system", resources.prompt("about"))]
    decision = await decide(model, opening=opening, task=quoted(question), shape=_ABOUT, max_tokens=DECISION_TOKENS)
    return not decision or decision["about"] == "private"
