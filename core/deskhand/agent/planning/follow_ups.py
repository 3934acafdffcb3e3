"""Turns a message that leans on the conversation into a question that stands alone."""

import re
from collections.abc import Sequence

from deskhand.agent.deciding import decide
from deskhand.agent.planning import kinds
from deskhand.agent.planning.kinds import FILE_NAME, YEAR
from deskhand.agent.planning.names import NAME, FileWords, names_in
from deskhand.common.notation import MONTHS
from deskhand.middleware.chain import Model
from deskhand.models.interface import ChatMessage
from deskhand.protocol.base import Value
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Planned
from deskhand.system import resources, schemas
from deskhand.system.terms import stems, terms
from deskhand.system.text import CJK, quoted, shorten

LIKELY = 0.5
MAX_QUOTED = 300  # characters of an earlier question or answer
MAX_FOLLOW_UP = 300  # characters; a longer message brings its own subject
REWRITE_TOKENS = 80
# A rewrite drops these, as it says what they stand for.
POINTING_WORDS = "he she him his her one ones same else also too now more 呢 吗"

_MONTH = re.compile(rf"\b(?:{'|'.join(MONTHS).title()})\b")
_QUARTER = re.compile(r"\bQ[1-4]\b")
_LEAD_IN = r"(?:and|but|so|ok|okay|now|then|what about|how about|same|for|in|of|at)\b[ ,]*|那么|那"
_FRAGMENT = re.compile(rf"(?:{_LEAD_IN})*\s*(.*?)\s*年?的?呢?[?？.。!\s]*", re.IGNORECASE | re.DOTALL)
_OWNER = re.compile(rf"\b[a-z]{{3,}}(?=['’]s\b)|^[{CJK}]{{2,8}}?(?=的|在?\s?\d{{4}})")
_CONTRACTED = frozenset("what that there who where how when here let".split())
_REWRITE = {"title": "standalone", **schemas.parameters("question", question="")}


class Question(Value):
    text: str
    earlier: str = ""  # the questions that it still leans on

    @property
    def whole(self) -> str:
        return f"{self.earlier} {self.text}".strip()


def is_follow_up(message: str) -> bool:
    return len(message) <= MAX_FOLLOW_UP and kinds.guess(message).follows_up >= LIKELY


def followed_turns(turns: Sequence[Turn]) -> list[Turn]:
    """The turns that the last one leans on, from the one that began the subject. Empty for a new subject."""
    *earlier, current = turns
    if not is_follow_up(current.asked_text):
        return []
    followed: list[Turn] = []
    for turn in reversed(earlier):
        if _is_aside(turn, current):
            continue
        followed.insert(0, turn)
        plan = turn.last(Planned)
        leans = bool(plan.earlier) if plan else is_follow_up(turn.asked_text)
        if not leans:
            break
    return followed


def with_context(message: str, followed: Sequence[Turn], file_words: FileWords) -> Question:
    """Without a model: the last question with a name or year swapped, or else the message after what it leans on."""
    if not followed:
        return Question(message)
    if swapped := _swapped(_question_of(followed[-1]), message, file_words):
        return Question(swapped)
    questions = [_question_of(followed[0])]
    if len(followed) > 1:
        questions.append(followed[-1].asked_text)
    earlier = " ".join(shorten(question, MAX_QUOTED) for question in questions)
    if YEAR.search(message):  # the newest year wins
        earlier = YEAR.sub("", earlier)
    return Question(message, earlier)


async def rewritten(model: Model, question: Question, last_answer: str) -> Question:
    """As the model rewrites it, if that can be trusted."""
    answer = shorten(last_answer, MAX_QUOTED)
    task = resources.prompt(
        "standalone_task", earlier=quoted(question.earlier), answer=quoted(answer), message=quoted(question.text)
    )
    opening = [ChatMessage("system", resources.prompt("standalone"))]
    decision = await decide(model, opening=opening, task=task, shape=_REWRITE, max_tokens=REWRITE_TOKENS)
    if decision and is_faithful(decision["question"], question, answer):
        return Question(decision["question"].strip())
    return question


def is_faithful(rewrite: str, question: Question, last_answer: str) -> bool:
    """Whether it keeps all that the message asks, adds something from the conversation, and invents nothing."""
    written = _content(rewrite)
    asked = _content(question.text) - _content(POINTING_WORDS)
    said_before = _content(f"{question.earlier} {last_answer}")
    added = written - _content(question.text)
    is_repetition = written == _content(question.earlier)
    return asked <= written and bool(added) and added <= said_before and not is_repetition


def _swapped(previous: str, message: str, file_words: FileWords) -> str | None:
    """For a message such as "And Borealis in 2022?". None unless it is plain what each part takes the place of."""
    fragment = _FRAGMENT.fullmatch(message)
    assert fragment
    subject = fragment[1]
    question = previous
    for pattern in (FILE_NAME, YEAR, _MONTH, _QUARTER):
        new = pattern.findall(subject)
        if not new:
            continue
        old = set(pattern.findall(question))
        if len(new) > 1 or len(old) != 1:
            return None
        question = question.replace(old.pop(), new[0])
        subject = re.sub(rf"(\b(in|for) )?{re.escape(new[0])}年?", "", subject).strip()

    subject = re.sub(r"['’]s$", "", subject)
    if subject:
        old_name = _only_name(question, file_words)
        if not (old_name and _is_same_sort(subject, old_name, file_words)):
            return None
        question = question.replace(old_name, subject)
    return question if question != previous else None


def _only_name(question: str, file_words: FileWords) -> str | None:
    """Whom the question is about, if that is one party."""
    text = _QUARTER.sub("…", _MONTH.sub("…", FILE_NAME.sub("…", question)))
    names = names_in(text)
    candidates = (
        [name for name in names if re.search(f"{re.escape(name)}['’]s", text)]
        or [name for name in names if name in file_words]
        or [name for name in names if re.search(rf"\b(for|of|by|at|from|to) {re.escape(name)}", text)]
        or names
        or [owner for owner in _OWNER.findall(text) if owner not in _CONTRACTED]
    )
    return candidates[0] if len(set(candidates)) == 1 else None


def _is_same_sort(new: str, old: str, file_words: FileWords) -> bool:
    """Borealis can take Acme's place, but EBITDA or "rent" cannot."""
    if new in file_words:
        return not new.islower() or old.islower()
    return bool(NAME.fullmatch(new)) and old not in file_words and new.isupper() == old.isupper()


def _is_aside(turn: Turn, current: Turn) -> bool:
    """Small talk, a question that a guardrail stopped, or the first try of a question that is being asked again."""
    plan = turn.last(Planned)
    was_blocked = bool(turn.ended and turn.ended.problem and turn.ended.problem.kind == "blocked")
    is_first_try = current.question.approach != "usual" and turn.asked_text == current.asked_text
    return was_blocked or is_first_try or bool(plan and plan.need == "nothing")


def _question_of(turn: Turn) -> str:
    plan = turn.last(Planned)
    return plan.question if plan else turn.asked_text


def _content(text: str) -> set[str]:
    """The stems of the words that say something. Chinese counts by character, as a rewrite makes new pairs."""
    return {stem.removesuffix("s") for stem in stems(terms(text)) if not re.fullmatch(f"[{CJK}]{{2}}", stem)}
