"""A model checks the question or the answer against a policy. Without a verdict, nothing passes."""

import re

import msgspec

from deskhand.common.messages import message, sentences
from deskhand.middleware.base import Middleware
from deskhand.middleware.chain import Chain, Model
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError, Message, Text
from deskhand.protocol.guardrails import Review
from deskhand.protocol.records import Guarded, Stage
from deskhand.run.context import RunContext
from deskhand.store.preferences import Preferences
from deskhand.system import resources
from deskhand.system.text import quoted, shorten

VERDICT_TOKENS = 120
REASON_LENGTH = 300
# Of the reviews in resources/policies.toml. The user's own keep their names in every language.
_SHIPPED_NAMES = {
    "Medical advice": message("guard.review.medical", "Medical advice"),
    "Financial advice": message("guard.review.financial", "Financial advice"),
}
_VERDICT = re.compile(r"\W*(?:verdict\W*)?(?P<word>allow|block)(?:ed)?\b\W*(?P<reason>.*)", re.IGNORECASE | re.DOTALL)


class Reviews(Middleware):
    def __init__(self, preferences: Preferences, models: Models, chain: Chain) -> None:
        self._preferences = preferences
        self._models = models
        self._chain = chain

    def all(self) -> tuple[Review, ...]:
        """The user's review replaces the shipped one of the same name."""
        shipped = msgspec.convert(resources.toml("policies")["review"], tuple[Review, ...])
        by_name = {review.name: review for review in (*shipped, *self._preferences.current.reviews)}
        return tuple(by_name.values())

    async def before_agent(self, context: RunContext, question: str) -> str:
        for review in self._active(context, "input"):
            await self._check(context, review, question)
        return question

    def holds_back_answer(self, context: RunContext) -> bool:
        return bool(self._active(context, "output"))

    async def after_agent(self, context: RunContext, answer: str) -> str:
        for review in self._active(context, "output"):
            await self._check(context, review, answer)
        return answer

    def _active(self, context: RunContext, stage: Stage) -> list[Review]:
        named = context.agent.guardrails
        if not (self._preferences.current.reviews or named):  # the shipped ones are off, so they need not be read
            return []
        return [review for review in self.all() if review.stage == stage and (review.enabled or review.name in named)]

    async def _check(self, context: RunContext, review: Review, text: str) -> None:
        try:
            allowed, reason = await self._ask_reviewer(context, review, text)
        except DeskhandError as error:
            await context.record(Guarded(_name(review), "failed", review.stage, error.problem.cause, original=text))
            advice = message("guard.review.retry", "Retry, or choose another reviewer on the Guardrails page.")
            raise DeskhandError("blocked", sentences(_failed(review), error.problem.cause), advice) from error

        if allowed:
            await context.record(Guarded(_name(review), "passed", review.stage, reason))
            return
        await context.record(Guarded(_name(review), "blocked", review.stage, reason, original=text))
        raise DeskhandError("blocked", _blocked(review), message("guard.review.see", "Activity has the verdict."))

    async def _ask_reviewer(self, context: RunContext, review: Review, text: str) -> tuple[bool, str]:
        """Whether the text is allowed, and the reviewer's reason."""
        model = Model(self._chain, await self._models.open(review.model or context.agent.model), context)
        prompt = resources.prompt("review", policy=review.policy, text=quoted(text))
        reply = await model.complete(prompt, VERDICT_TOKENS)
        verdict = _VERDICT.match(reply)
        if not verdict:
            cause = message("guard.review.no_verdict", "It gave no verdict: “{reply}”.", reply=shorten(reply, 100))
            raise DeskhandError("server", cause)
        return verdict["word"].lower() == "allow", shorten(verdict["reason"], REASON_LENGTH)


def _name(review: Review) -> Text:
    return _SHIPPED_NAMES.get(review.name, review.name)


def _failed(review: Review) -> Message:
    if review.stage == "input":
        return message(
            "guard.review.failed_on_message",
            "The review “{name}” failed, so the message is held back.",
            name=_name(review),
        )
    return message(
        "guard.review.failed_on_answer", "The review “{name}” failed, so the answer is held back.", name=_name(review)
    )


def _blocked(review: Review) -> Message:
    if review.stage == "input":
        return message("guard.review.held_message", "The review “{name}” held this message back.", name=_name(review))
    return message("guard.review.held_answer", "The review “{name}” held this answer back.", name=_name(review))
