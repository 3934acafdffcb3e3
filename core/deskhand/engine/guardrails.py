"""Commands for setting up guardrails and trying them out."""

import asyncio
from collections.abc import Callable, Sequence

from deskhand.common import guard_actions
from deskhand.common.messages import message, problem_text
from deskhand.common.personal import KINDS
from deskhand.middleware.guards import Guards
from deskhand.protocol import guardrails as commands
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.guardrails import Personal, Review, Rule, Trial
from deskhand.protocol.records import Guarded
from deskhand.protocol.settings import SettingsChanged
from deskhand.run.context import new_context
from deskhand.run.recorder import Recorder
from deskhand.store.collections import Collections
from deskhand.store.preferences import Preferences
from deskhand.system.text import storable


class GuardrailCommands:
    def __init__(
        self, guards: Guards, collections: Collections, preferences: Preferences, emit: Callable[[Event], None]
    ) -> None:
        self._guards = guards
        self._collections = collections
        self._preferences = preferences
        self._emit = emit

    async def reviews(self, command: commands.ListReviews) -> tuple[Review, ...]:
        return self._guards.reviews.all()

    async def save(self, command: commands.SaveGuardrails) -> None:
        settings = await self._preferences.load()
        personal = command.personal or settings.personal
        rules = settings.rules if command.rules is None else command.rules
        reviews = settings.reviews if command.reviews is None else command.reviews
        _check(rules, reviews)
        await asyncio.to_thread(_compile_patterns, personal, rules)
        self._emit(SettingsChanged(await self._preferences.change(personal=personal, rules=rules, reviews=reviews)))

    async def try_out(self, command: commands.TryGuardrails) -> Trial:
        context = await new_context(self._collections, Recorder.in_memory())
        try:
            text = await self._guards.rules.checked(context, command.stage, storable(command.text))
            if command.with_reviews and command.stage == "input":
                await self._guards.reviews.before_agent(context, text)
            if command.with_reviews and command.stage == "output":
                await self._guards.reviews.after_agent(context, text)
        except DeskhandError as error:
            notes = tuple(map(guard_actions.describe, context.turn.all(Guarded)))
            return Trial(text=None, to_cloud="", notes=notes or (problem_text(error.problem),))
        (to_cloud,) = await self._guards.masking.masked([text])
        return Trial(text=text, to_cloud=to_cloud, notes=tuple(map(guard_actions.describe, context.turn.all(Guarded))))


def _check(rules: Sequence[Rule], reviews: Sequence[Review]) -> None:
    names = [rule.name for rule in rules] + [review.name for review in reviews]
    folded = [name.strip().casefold() for name in names]
    if "" in folded or len(set(folded)) < len(folded):
        raise DeskhandError("input", message("guard.needs_name", "Each rule and review needs a name of its own."))

    for rule in rules:
        looks_for_something = rule.kinds or rule.words or rule.patterns
        if not (rule.stages and looks_for_something and set(rule.kinds) <= KINDS.keys()):
            cause = message(
                "guard.rule.incomplete",
                "The rule “{name}” needs something to look for, and somewhere to look.",
                name=rule.name,
            )
            raise DeskhandError("input", cause)

    for review in reviews:
        if not review.policy.strip():
            cause = message("guard.review.needs_policy", "The review “{name}” needs a policy.", name=review.name)
            raise DeskhandError("input", cause)


def _compile_patterns(personal: Personal, rules: Sequence[Rule]) -> None:
    """Raises DeskhandError for a pattern that is not valid."""
    from deskhand.guardrails import finder

    finder.for_cloud(personal)
    for rule in rules:
        finder.for_rule(rule, personal)
