"""All that can be told about a message before anything is searched."""

import asyncio
from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from deskhand.agent import runaway
from deskhand.agent.planning import follow_ups, kinds, needs, scope
from deskhand.agent.planning.follow_ups import Question
from deskhand.agent.planning.kinds import Guess
from deskhand.agent.planning.names import FileWords
from deskhand.agent.planning.scope import Changed, Scope
from deskhand.common.paths import files_at
from deskhand.middleware.chain import Model
from deskhand.protocol.base import Value
from deskhand.protocol.chat import Turn
from deskhand.protocol.records import Need, Planned
from deskhand.run.context import RunContext


class Plan(Value):
    need: Need
    question: Question
    guess: Guess
    scope: Scope

    def as_record(self, named: Sequence[str]) -> Planned:
        """`named` are the files that the search took the question to name."""
        files = self.scope.files
        if files is None:
            files = self.scope.named or tuple(named)
        question = self.question
        return Planned(self.need, question.whole, files, is_strict=self.scope.is_strict, earlier=question.earlier)


def needs_no_files(context: RunContext) -> bool:
    """Whether that is plain without a look at the library."""
    asked = context.own_turn.question
    if asked.approach != "usual":
        return asked.approach == "general"
    text = context.own_turn.asked_text
    if asked.attachments or scope.may_name_files(text):
        return False
    guess = kinds.guess(text)
    has_answer = any(turn.answer for turn in context.visible_turns[:-1])
    if has_answer and guess.chance("rework") > guess.chance("chat"):
        return guess.chance("chat", "rework") >= needs.SURE
    return guess.chance("chat") >= needs.CERTAIN


async def make(context: RunContext, model: Model | None, changed: Changed) -> Plan:
    turn = context.own_turn
    followed = follow_ups.followed_turns(context.visible_turns)
    question = follow_ups.with_context(turn.asked_text, followed, FileWords(changed))
    guess = kinds.guess(question.text)

    # A small model is a poor judge, but it needs the rewrite. Any other reads the conversation for itself.
    helper = model if runaway.calls_left(context) > 2 else None
    is_guided = bool(model and await model.needs_guidance())
    need = await needs.need_of(question.text, guess, judge=None if is_guided else helper)
    if need == "nothing":
        need = _need_after_all(context, guess)
    if need == "passages" and question.earlier and _was_query(followed[-1]):
        need = "table"
    if helper and is_guided and question.earlier and need in ("passages", "calculation", "table"):
        question = await follow_ups.rewritten(helper, question, followed[-1].answer)

    own_scope = await asyncio.to_thread(_scope, context, question, need, followed, changed)
    return Plan(need, question, guess, own_scope)


def _need_after_all(context: RunContext, guess: Guess) -> Need:
    """A message that looks like small talk or like work on an answer is about the files if it points to some."""
    turn = context.own_turn
    is_rework = guess.chance("rework") > guess.chance("chat")
    if is_rework and turn.question.attachments:
        return "files"
    if turn.question.attachments or scope.may_name_files(turn.asked_text) or turn.question.approach != "usual":
        return "passages"
    return "nothing"


def _was_query(turn: Turn) -> bool:
    plan = turn.last(Planned)
    return bool(plan and plan.need == "table")


def _scope(context: RunContext, question: Question, need: Need, followed: Sequence[Turn], changed: Changed) -> Scope:
    """Words can narrow what the user picked, but not widen it."""
    limit = context.limited_to
    if limit is not None:
        if not context.thread:  # a team member may have other collections
            scope.check_picked(limit, list(changed))
        limit = tuple(files_at(limit, list(changed)))
    elif followed and followed[-1].question.scope:
        limit = _kept(followed[-1], changed)
    if limit is not None:
        changed = {path: changed[path] for path in (*limit, *_attached(context, changed))}

    # In "save it in the contracts folder", the folder is no limit.
    worded = Scope() if need == "tools" else scope.in_words(question.text, changed, date.today())
    if worded.files is not None:
        return replace(worded, is_strict=worded.is_strict or limit is not None)
    if limit is not None:
        return Scope(tuple(changed), is_strict=True, named=worded.named)
    if followed and not worded.named and (kept := _kept(followed[-1], changed)):
        return Scope(kept, is_strict=True)
    return worded


def _kept(previous: Turn, changed: Changed) -> tuple[str, ...] | None:
    """The files that a follow-up is limited to, as the turn before it was."""
    plan = previous.last(Planned)
    if not (plan and plan.is_strict):
        return None
    return tuple(path for path in plan.files if path in changed)


def _attached(context: RunContext, changed: Changed) -> list[str]:
    return files_at(context.own_turn.question.attachments, list(changed))
