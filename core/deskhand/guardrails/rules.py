"""Applying the user's rules, which change a text for good."""

import hmac
from collections import Counter

from deskhand.common.messages import listing, message
from deskhand.common.personal import KINDS, SECRET_KINDS
from deskhand.guardrails import finder, personal
from deskhand.protocol.base import Text
from deskhand.protocol.guardrails import Personal, Rule

_NUMBER_KINDS = ("PHONE", "CARD", "IBAN", "RESIDENT_ID", "SSN")
_KEPT_DIGITS = 4  # at the end of those, when they are masked
_MAX_DOTS = 12
_HASH_LENGTH = 10


def apply(rule: Rule, settings: Personal, text: str, salt: str) -> tuple[str, Text]:
    """The text after the rule, and what the rule found: a count for each kind, never a value. Empty if nothing."""
    details = finder.for_rule(rule, settings).find(text)

    def hide(kind: str, value: str) -> str:
        match rule.action:
            case "redact":
                return "[REDACTED]" if kind in finder.USER_KINDS else f"[REDACTED_{kind}]"
            case "mask":
                return _masked(kind, value)
            case "hash":
                return _hashed(kind, value, salt)
        return value

    counts = Counter(detail.kind for detail in details)
    summary = listing(
        message("rule.found", "{kind}: {count}", kind=KINDS[kind], count=count) for kind, count in counts.items()
    )
    return personal.replaced(text, details, hide), summary


def without_secrets(text: str) -> str:
    """With the name of its kind in place of each key or password."""
    details = personal.merged(personal.candidates(personal.plain(text), SECRET_KINDS))
    return personal.replaced(text, details, hide=lambda kind, _: f"[{kind}]")


def _masked(kind: str, value: str) -> str:
    hidden = len(value) - _KEPT_DIGITS if kind in _NUMBER_KINDS else len(value)
    return "•" * min(_MAX_DOTS, hidden) + value[hidden:]


def _hashed(kind: str, value: str, salt: str) -> str:
    """The same for a value however it is spaced, hyphenated or capitalised."""
    normalised = "".join(personal.plain(value).casefold().replace("-", "").split())
    digest = hmac.new(salt.encode(), normalised.encode(), "sha256").hexdigest()
    return f"[{kind}#{digest[:_HASH_LENGTH]}]"
