"""Commands for setting up guardrails and trying them out."""

import asyncio
from collections.abc import Callable

from deskhand.common.personal import KINDS
from deskhand.middleware.base import Scope
from deskhand.middleware.guards import Guards
from deskhand.protocol import guardrails as commands
from deskhand.protocol.base import DeskhandError, Event
from deskhand.protocol.guardrails import Review, Trial
from deskhand.protocol.records import Guarded, Record
from deskhand.protocol.settings import SettingsChanged
from deskhand.store.preferences import Preferences
from deskhand.system.text import storable


class _Notes(Scope):
    def __init__(self) -> None:
        self.notes: list[str] = []

    async def record(self, *records: Record) -> None:
        self.notes += [f"{one.unit}: {one.action}. {one.detail}".strip() for one in records if isinstance(one, Guarded)]


class GuardrailCommands:
    def __init__(self, guards: Guards, preferences: Preferences, emit: Callable[[Event], None]) -> None:
        self._guards, self._preferences, self._emit = guards, preferences, emit

    async def reviews(self, command: commands.ListReviews) -> tuple[Review, ...]:
        return self._guards.reviews.all()

    async def save(self, command: commands.SaveGuardrails) -> None:
        settings = await self._preferences.load()
        own = command.personal or settings.personal
        rules = settings.rules if command.rules is None else command.rules
        reviews = settings.reviews if command.reviews is None else command.reviews
        names = [name.strip().casefold() for name in (*(one.name for one in rules), *(one.name for one in reviews))]
        if "" in names or len(set(names)) < len(names):
            raise DeskhandError("input", "Each rule and review needs a name of its own.")
        for rule in rules:
            if not (rule.stages and (rule.kinds or rule.words or rule.patterns)) or set(rule.kinds) - KINDS.keys():
                raise DeskhandError(
                    "input", f"The rule “{rule.name}” needs something to look for, and somewhere to look."
                )
        if empty := next((review for review in reviews if not review.policy.strip()), None):
            raise DeskhandError("input", f"The review “{empty.name}” needs a policy.")

        def compile_all() -> None:
            from deskhand.guardrails import finder

            finder.for_cloud(own)
            for rule in rules:
                finder.for_rule(rule, own)

        await asyncio.to_thread(compile_all)
        self._emit(SettingsChanged(await self._preferences.change(personal=own, rules=rules, reviews=reviews)))

    async def try_out(self, command: commands.TryGuardrails) -> Trial:
        scope, reviews = _Notes(), self._guards.reviews
        try:
            text = await self._guards.rules.checked(scope, command.stage, storable(command.text))
            if command.with_reviews and command.stage != "results":
                await (reviews.before_agent if command.stage == "input" else reviews.after_agent)(scope, text)
        except DeskhandError as error:
            return Trial(None, "", tuple(scope.notes or [str(error)]))
        return Trial(text, (await self._guards.masking.masked([text]))[0], tuple(scope.notes))
