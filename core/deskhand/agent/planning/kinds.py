"""What kind of message this is, by logistic regression over its words and pairs of words.

It takes under a millisecond, where a model call would delay every answer. The weights are learnt from
resources/message_examples.toml by tests/benchmarks/message_kinds.py, which also measures them.
"""

import math
import re
from collections.abc import Container, Sequence
from functools import cache
from itertools import pairwise
from typing import Literal, get_args

import msgspec

from deskhand.protocol.base import Value
from deskhand.system import resources
from deskhand.system.terms import fold
from deskhand.system.text import CJK
from deskhand.tools.tables.names import SPREADSHEET_SUFFIXES

Kind = Literal[
    "chat",  # small talk, writing or code
    "rework",  # of an earlier answer
    "tools",
    "passages",  # any plain question: its wording does not tell whether the files answer it
    "calculation",
    "table",
    "summary",  # or anything else that takes a file from start to end
    "set",  # every file of some sort
]
KINDS: tuple[Kind, ...] = get_args(Kind)

WEIGHTS_FILE = "message_weights.json"
UNKNOWN = "<unknown>"
ENDS = 150  # characters at each end of a long message; the middle is pasted material
LENGTHS = (2, 4, 7, 12, 20)  # in words
FILE_NAME = re.compile(r"[\w-]{1,80}\.[A-Za-z][A-Za-z0-9]{1,4}(?![A-Za-z0-9])")
YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d(?!\d)")
_WORD = re.compile(rf"<[a-z]+>|[{CJK}]|\d[\d,.]*|[^\W\d_{CJK}]+|[*+/=%:]")


class Guess(Value):
    chances: dict[Kind, float]
    follows_up: float  # the chance that it leans on the conversation
    is_general: float  # the chance that a plain question asks for common knowledge, should no passage answer it

    def chance(self, *kinds: Kind) -> float:
        return sum(self.chances[kind] for kind in kinds)


class Weights(Value):
    by_feature: dict[str, list[float]]  # one for each kind, then for following up and for being general

    def guess(self, message: str) -> Guess:
        own = features(words(message), known=self.by_feature)
        rows = [self.by_feature[feature] for feature in own if feature in self.by_feature]
        *scores, follow_up_score, general_score = map(sum, zip(*rows, strict=True))
        odds = [math.exp(score - max(scores)) for score in scores]
        chances = {kind: one / sum(odds) for kind, one in zip(KINDS, odds, strict=True)}
        return Guess(chances, follows_up=_logistic(follow_up_score), is_general=_logistic(general_score))


def guess(message: str) -> Guess:
    return _weights().guess(message)


def words(message: str) -> list[str]:
    """Chinese comes as single characters. Files, years and numbers are told only by their sort."""
    if len(message) > 2 * ENDS:
        message = f"{message[:ENDS]} {message[-ENDS:]}"
    text = YEAR.sub(" <year> ", FILE_NAME.sub(_sort_of_file, fold(message)))
    return ["<number>" if word[0].isdigit() else word for word in _WORD.findall(text)]


def features(message_words: Sequence[str], known: Container[str]) -> list[str]:
    kept = [word if word in known else UNKNOWN for word in message_words]
    pairs = [f"{first} {second}" for first, second in pairwise(["<start>", *kept, "<end>"])]
    length = sum(len(kept) > limit for limit in LENGTHS)
    return list(dict.fromkeys(["<any>", f"<length {length}>", *kept, *pairs]))


def _logistic(score: float) -> float:
    return 1 / (1 + math.exp(-score))


def _sort_of_file(name: re.Match[str]) -> str:
    sort = "<sheet>" if name[0].endswith(SPREADSHEET_SUFFIXES) else "<file>"
    chinese = "".join(re.findall(f"[{CJK}]", name[0]))  # has no spaces, so it may be the sentence and not the name
    return f" {chinese} {sort} "


@cache
def _weights() -> Weights:
    return msgspec.json.decode(resources.folder(WEIGHTS_FILE).read_bytes(), type=Weights)
