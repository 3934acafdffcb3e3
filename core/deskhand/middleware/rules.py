"""The user's rules for personal details, keywords and patterns."""

import asyncio
import secrets
from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.common.messages import listing, message
from deskhand.middleware.base import Content, Middleware, Withheld
from deskhand.protocol.base import DeskhandError, Text
from deskhand.protocol.guardrails import Action, Personal, Rule
from deskhand.protocol.records import GuardAction, Guarded, Stage
from deskhand.run.context import RunContext
from deskhand.store.preferences import Preferences

_DONE: dict[Action, GuardAction] = {
    "redact": "redacted",
    "mask": "masked",
    "hash": "hashed",
    "block": "blocked",
    "log": "logged",
}
_BLOCKED = {
    "input": message("guard.rule.blocked_message", "A rule blocked this message."),
    "results": message("guard.rule.blocked_result", "A rule blocked this result."),
    "output": message("guard.rule.blocked_answer", "A rule blocked this answer."),
}


class Rules(Middleware):
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    async def before_agent(self, context: RunContext, question: str) -> str:
        return await self.checked(context, "input", question)

    def holds_back_answer(self, context: RunContext) -> bool:
        return any(rule.action != "log" for rule in self._active(context, "output"))

    async def after_agent(self, context: RunContext, answer: str) -> str:
        return await self.checked(context, "output", answer)

    async def screen(self, context: RunContext, content: Content) -> Content | Withheld:
        if not self._active(context, "results"):
            return content
        # All in one go, so that each rule leaves one record.
        headings = [hit.heading for hit in content.hits]
        bodies = [hit.body for hit in content.hits]
        text, *rest = await self._apply(context, "results", [content.text, *headings, *bodies])
        if text is None:
            return Withheld(message("guard.rule.withheld", "A guardrail withheld this result."), is_failure=False)

        hits = []
        for hit, heading, body in zip(content.hits, rest[: len(headings)], rest[len(headings) :], strict=True):
            if heading is not None and body is not None:
                hits.append(replace(hit, heading=heading, body=body))
        return replace(content, text=text, hits=tuple(hits))

    async def checked(self, context: RunContext, stage: Stage, text: str) -> str:
        """The text after every rule. Raises DeskhandError if one blocks it."""
        (changed,) = await self._apply(context, stage, [text])
        if changed is None:
            raise DeskhandError("blocked", _BLOCKED[stage], message("guard.rule.see", "See the Guardrails page."))
        return changed

    def _active(self, context: RunContext, stage: Stage) -> list[Rule]:
        named = context.agent.guardrails
        rules = [rule for rule in self._preferences.current.rules if rule.enabled or rule.name in named]
        rules = [rule for rule in rules if stage in rule.stages]
        # Those that only look come first, so that they see the text unchanged.
        return sorted(rules, key=lambda rule: rule.action not in ("block", "log"))

    async def _apply(self, context: RunContext, stage: Stage, texts: Sequence[str | None]) -> Sequence[str | None]:
        """None stands for a text that is blocked."""
        for rule in self._active(context, stage):
            settings = self._preferences.current
            if rule.action == "hash" and not settings.hash_salt:
                settings = await self._preferences.change(hash_salt=secrets.token_hex(16))
            texts, found = await asyncio.to_thread(_apply_rule, rule, settings.personal, texts, settings.hash_salt)
            if found:
                await context.record(Guarded(rule.name, _DONE[rule.action], stage, found))
        return texts


def _apply_rule(
    rule: Rule, personal: Personal, texts: Sequence[str | None], salt: str
) -> tuple[list[str | None], Text]:
    """The texts after one rule, and what it found in them."""
    # Imported late: the patterns take a while to compile.
    from deskhand.guardrails import rules

    changed: list[str | None] = []
    findings: list[Text] = []
    for text in texts:
        if text:
            text, found = rules.apply(rule, personal, text, salt)
            findings.append(found)
            if found and rule.action == "block":
                text = None
        changed.append(text)
    return changed, listing(dict.fromkeys(findings))
