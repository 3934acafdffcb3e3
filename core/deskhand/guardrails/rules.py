"""Strategies that change text for good."""

import hmac
from collections import Counter

from deskhand.common.personal import KINDS, SECRET_KINDS
from deskhand.guardrails import finder, personal
from deskhand.protocol.guardrails import Personal, Rule

_KEPT_DIGITS = 4


def apply(rule: Rule, own: Personal, text: str, salt: str) -> tuple[str, str]:
    """The text after the rule, and what the rule found, which never names a value."""
    details = finder.for_rule(rule, own).find(text)
    counts = Counter(detail.kind for detail in details)

    def hide(kind: str, value: str) -> str:
        match rule.action:
            case "redact":
                return "[REDACTED]" if kind in finder.OWN_KINDS else f"[REDACTED_{kind}]"
            case "mask":
                kept = _KEPT_DIGITS if kind in ("PHONE", "CARD", "IBAN", "RESIDENT_ID", "SSN") else 0
                return "•" * min(12, len(value) - kept) + value[len(value) - kept :]
            case "hash":
                same = "".join(personal.plain(value).casefold().replace("-", "").split())
                return f"[{kind}#{hmac.new(salt.encode(), same.encode(), 'sha256').hexdigest()[:10]}]"
        return value

    return personal.replaced(text, details, hide), ", ".join(f"{KINDS[kind]}: {n}" for kind, n in counts.items())


def without_secrets(text: str) -> str:
    details = personal.merged(personal.candidates(personal.plain(text), SECRET_KINDS))
    return personal.replaced(text, details, lambda kind, _: f"[{kind}]")
