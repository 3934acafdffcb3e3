"""What a guardrail did, in words."""

from deskhand.common.messages import message, sentences
from deskhand.protocol.base import Text
from deskhand.protocol.records import GuardAction, Guarded

GUARD_ACTIONS: dict[GuardAction, Text] = {
    "redacted": message("guard.action.redacted", "redacted"),
    "masked": message("guard.action.masked", "masked"),
    "hashed": message("guard.action.hashed", "hashed"),
    "logged": message("guard.action.logged", "logged"),
    "blocked": message("guard.action.blocked", "blocked"),
    "passed": message("guard.action.passed", "passed"),
    "failed": message("guard.action.failed", "failed"),
    "changed": message("guard.action.changed", "changed"),
    "retried": message("guard.action.retried", "retried"),
    "switched": message("guard.action.switched", "switched"),
    "withheld": message("guard.action.withheld", "withheld"),
    "marked": message("guard.action.marked", "marked"),
}


def describe(record: Guarded) -> Text:
    what = message("guard.did", "{unit}: {action}.", unit=record.unit, action=GUARD_ACTIONS[record.action])
    return sentences(what, record.detail)
