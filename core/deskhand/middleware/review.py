"""A model checks the question or the answer against a policy. Without a verdict, nothing passes."""

import re

import msgspec

from deskhand.middleware.base import Middleware, Scope
from deskhand.middleware.chain import Chain, Model
from deskhand.models.registry import Models
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Review
from deskhand.protocol.records import Guarded
from deskhand.store.preferences import Preferences
from deskhand.system import resources
from deskhand.system.text import quoted, shorten

_VERDICT = re.compile(r"\W*(?:verdict\W*)?(allow|block)(?:ed)?\b\W*(.*)", re.IGNORECASE | re.DOTALL)


class Reviews(Middleware):
    def __init__(self, preferences: Preferences, models: Models, chain: Chain) -> None:
        self._preferences, self._models, self._chain = preferences, models, chain

    def all(self) -> tuple[Review, ...]:
        shipped = msgspec.convert(resources.toml("policies")["review"], tuple[Review, ...])
        return tuple({review.name: review for review in (*shipped, *self._preferences.current.reviews)}.values())

    async def before_agent(self, scope: Scope, question: str) -> str:
        for review in self._active(scope, "input"):
            await self._check(scope, review, question, "message")
        return question

    def screens(self, scope: Scope) -> bool:
        return bool(self._active(scope, "output"))

    async def after_agent(self, scope: Scope, answer: str) -> str:
        for review in self._active(scope, "output"):
            await self._check(scope, review, answer, "answer")
        return answer

    def _active(self, scope: Scope, stage: str) -> list[Review]:
        if not (self._preferences.current.reviews or scope.guardrails):
            return []
        return [one for one in self.all() if one.stage == stage and (one.enabled or one.name in scope.guardrails)]

    async def _check(self, scope: Scope, review: Review, text: str, what: str) -> None:
        try:
            model = Model(self._chain, await self._models.open(review.model or scope.model), scope)
            reply = await model.complete(resources.prompt("review", policy=review.policy, text=quoted(text)), 120)
            if not (verdict := _VERDICT.match(reply)):
                raise DeskhandError("server", f"It gave no verdict: “{shorten(reply, 100)}”.")
        except DeskhandError as error:
            await scope.record(Guarded(review.name, "failed", review.stage, error.problem.cause, original=text))
            cause = f"The review “{review.name}” failed, so the {what} is held back. {error.problem.cause}"
            raise DeskhandError(
                "blocked", cause, "Retry, or choose another reviewer on the Guardrails page."
            ) from error
        reason = shorten(verdict[2], 300)
        if verdict[1].lower() == "allow":
            return await scope.record(Guarded(review.name, "passed", review.stage, reason))
        await scope.record(Guarded(review.name, "blocked", review.stage, reason, original=text))
        raise DeskhandError(
            "blocked", f"The review “{review.name}” held this {what} back.", "Activity has the verdict."
        )
