"""Whether a statement denies what its source says, or says what its source denies."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from deskhand.checking.words import words
from deskhand.system.terms import fold

SAME_CLAUSE = 0.7  # of a clause's words
_CLAUSE_END = re.compile(r"[;:。()]|,(?!\d)|\b(?:but|and|unless|if|because|although|while|which|when|so)\b|但")
_NEGATION = re.compile(
    r"\b(?:not(?! (?:only|just|to exceed|exceed|(?:more|less|later) than))|no(?! (?:more|less|later|fewer)\b|\.? ?\d)"
    r"|never|cannot|neither|nor|none|nobody|nothing)\b|n['’]t\b"
    r"|不(?:得|能|可以?|会|允许)|不(?![同仅但断过久少错]|超过|低于)|没有?|未(?!来)|无(?![论数线锡])|并非|禁止|严禁|勿"
)
# They deny without a "not", so a writer may put either for the other.
_IMPLIED = re.compile(
    r"\b(?:without|prohibit|forbid|ban(?:s|ned)?\b|exclu|exempt|un(?:able|likely|available|necessary)|fail|lack|avoid"
    r"|instead|rather|free\b|ineligible|impossible|illegal|refus|prevent)|免|拒绝"
)


@dataclass(frozen=True)
class _Clause:
    words: frozenset[str]
    denied: frozenset[str]  # the words that follow a negation
    is_negative: bool


def differs(statement: str, lines: Iterable[str]) -> bool:
    theirs = [clause for line in lines for clause in _clauses(line)]
    for own in _clauses(statement):
        shared = max((len(own.words & clause.words) for clause in theirs), default=0)
        if shared < max(2, SAME_CLAUSE * len(own.words)):
            continue
        closest = [clause for clause in theirs if len(own.words & clause.words) == shared]
        if all(_denies(own, clause) or _denies(clause, own) for clause in closest):
            return True
    return False


def _denies(one: _Clause, other: _Clause) -> bool:
    return bool(one.denied & other.words) and not other.is_negative


def _clauses(text: str) -> list[_Clause]:
    clauses = []
    for part in _CLAUSE_END.split(fold(text)):
        before, *afters = _NEGATION.split(part)
        denied = frozenset(word for after in afters for word in words(after)[:2])
        is_negative = bool(afters or _IMPLIED.search(part))
        clauses.append(_Clause(frozenset(words(" ".join([before, *afters]))), denied, is_negative))
    return clauses
