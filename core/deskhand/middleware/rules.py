"""The user's rules for personal details, keywords and patterns."""

import asyncio
import secrets
from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.middleware.base import Middleware, NextTool, Result, Scope, ToolUse
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.guardrails import Personal, Rule
from deskhand.protocol.records import GuardAction, Guarded, Stage
from deskhand.store.preferences import Preferences

_DONE: dict[str, GuardAction] = {
    "redact": "redacted",
    "mask": "masked",
    "hash": "hashed",
    "block": "blocked",
    "log": "logged",
}
_WHAT = {"input": "message", "results": "result", "output": "answer"}


class Rules(Middleware):
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    async def before_agent(self, scope: Scope, question: str) -> str:
        return await self.checked(scope, "input", question)

    def screens(self, scope: Scope) -> bool:
        return any(rule.action != "log" for rule in self._active(scope, "output"))

    async def after_agent(self, scope: Scope, answer: str) -> str:
        return await self.checked(scope, "output", answer)

    async def around_tool(self, use: ToolUse[Scope], proceed: NextTool) -> Result:
        result = await proceed(use)
        if not self._active(use.scope, "results"):
            return result
        given = [part for hit in result.hits for part in (hit.heading, hit.body)]
        text, *parts = await self._apply(use.scope, "results", [result.text, *given])
        hits = tuple(
            replace(hit, heading=heading, body=body)
            for hit, heading, body in zip(result.hits, parts[::2], parts[1::2], strict=True)
            if heading is not None and body is not None
        )
        if text is None:  # the call has happened, and what it changed can still be undone
            return Result("A guardrail withheld this result.", result.ok, untrusted=False, change=result.change)
        return replace(result, text=text, hits=hits)

    async def checked(self, scope: Scope, stage: Stage, text: str) -> str:
        (changed,) = await self._apply(scope, stage, [text])
        if changed is None:
            raise DeskhandError("blocked", f"A rule blocked this {_WHAT[stage]}.", "See the Guardrails page.")
        return changed

    def _active(self, scope: Scope, stage: Stage) -> list[Rule]:
        rules = self._preferences.current.rules
        chosen = [rule for rule in rules if stage in rule.stages and (rule.enabled or rule.name in scope.guardrails)]
        return sorted(chosen, key=lambda rule: rule.action not in ("block", "log"))  # these see the text unchanged

    async def _apply(self, scope: Scope, stage: Stage, texts: Sequence[str | None]) -> Sequence[str | None]:
        """None stands for a text that is blocked."""
        for rule in self._active(scope, stage):
            settings = self._preferences.current
            if rule.action == "hash" and not settings.hash_salt:
                settings = await self._preferences.change(hash_salt=secrets.token_hex(16))
            texts, found = await asyncio.to_thread(_apply, rule, settings.personal, texts, settings.hash_salt)
            if found:
                await scope.record(Guarded(rule.name, _DONE[rule.action], stage, found))
        return texts


def _apply(rule: Rule, own: Personal, texts: Sequence[str | None], salt: str) -> tuple[list[str | None], str]:
    from deskhand.guardrails import rules

    applied = [rules.apply(rule, own, text, salt) if text else (text, "") for text in texts]
    changed = [None if found and rule.action == "block" else text for text, found in applied]
    return changed, "; ".join(dict.fromkeys(str(found) for _, found in applied if found))
