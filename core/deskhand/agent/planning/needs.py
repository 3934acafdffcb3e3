"""From the chances of a message's kinds to the one that is acted on. In doubt, the files are searched."""

from deskhand.agent.deciding import decide
from deskhand.agent.planning import kinds
from deskhand.agent.planning.kinds import KINDS, Guess, Kind
from deskhand.middleware.chain import Model
from deskhand.models.interface import ChatMessage
from deskhand.protocol.records import Need
from deskhand.system import resources, schemas
from deskhand.system.text import quoted, shorten

# Not searching may miss the answer, and reading whole files is slow and sends much. So both take more than a lead.
SURE = 0.6
CERTAIN = 0.9  # below this, what looks like small talk still gets passages that are sure to answer it
POSSIBLE = 0.35
CONCEIVABLE = 0.1
TABLE_IF_AT_HAND = 0.15  # enough for a query, where the best hit is in a spreadsheet
SET_IF_AT_HAND = 0.2  # enough for reading a set, where files are named for what the question counts
MAX_QUOTED = 1000  # characters
DECISION_TOKENS = 16

NEEDS: dict[Kind, Need] = {
    "chat": "nothing",
    "rework": "nothing",
    "tools": "tools",
    "passages": "passages",
    "calculation": "calculation",
    "table": "table",
    "summary": "files",
    "set": "files",
}
_COSTLY: tuple[Need, ...] = ("nothing", "tools", "files")
_NEED = {"title": "need", **schemas.parameters("need", need={"enum": [*_COSTLY, "passages"]})}


def chance_of(need: Need, guess: Guess) -> float:
    return guess.chance(*(kind for kind in KINDS if NEEDS[kind] == need))


def may_be_order(message: str) -> bool:
    """Such a message keeps its tools whatever it was taken to need, since without them it could not be carried out."""
    return kinds.guess(message).chance("tools") >= CONCEIVABLE


def sure_need(guess: Guess) -> Need | None:
    """None if a need that is costly to get wrong is possible, but not sure."""
    costly = max(_COSTLY, key=lambda need: chance_of(need, guess))
    if chance_of(costly, guess) >= SURE:
        return costly
    is_small_talk = costly == "nothing" and guess.chance("chat") > guess.chance("rework")  # relevance settles that
    if chance_of(costly, guess) >= POSSIBLE and not is_small_talk:
        return None
    if guess.chance("calculation", "table") < SURE:
        return "passages"
    return "table" if guess.chance("table") > guess.chance("calculation") else "calculation"


async def need_of(question: str, guess: Guess, judge: Model | None) -> Need:
    """`judge` is asked where the wording leaves it open. It gets the question alone."""
    if need := sure_need(guess):
        return need
    if judge:
        opening = [ChatMessage("system", resources.prompt("need"))]
        task = quoted(shorten(question, MAX_QUOTED))
        if decision := await decide(judge, opening=opening, task=task, shape=_NEED, max_tokens=DECISION_TOKENS):
            decided: Need = decision["need"]
            return decided
    return "passages"


def given_the_files(need: Need, guess: Guess, *, leads_to_sheet: bool, has_sheet: bool) -> Need:
    """The same words ask for a query over a spreadsheet, but for a figure or a count of files elsewhere."""
    if need == "table" and not has_sheet:
        return "calculation" if guess.chance("calculation") > guess.chance("passages") else "passages"
    is_summary = need == "files" and guess.chance("summary") > guess.chance("set")
    may_be_query = guess.chance("table", "calculation", "set") >= TABLE_IF_AT_HAND
    if leads_to_sheet and may_be_query and need not in ("tools", "nothing") and not is_summary:
        return "table"
    return need
