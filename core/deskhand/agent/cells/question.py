"""A question, as far as it can be read without knowing the table."""

import re
from collections.abc import Collection

from deskhand.agent.cells.words import Word, words_in
from deskhand.protocol.base import Value
from deskhand.system.terms import fold

MAX_WORDS = 40  # a longer message asks for more than a figure

# These ask for a reason, a meaning or a guess, though all their other words may name a cell.
_WANTS_WORDS = re.compile(
    r"\b(?:why|explain|describe|reasons?|caus\w+|drove|drivers?|factors?|consists?|comprises?|includes?|(?:is|was|are"
    r"|were) included|means?(?! of)|refers?|defined?|where|will|would|should|if|how (?:is|are|was|were))\b|due to\W*$"
    r"|为什么|为何|原因|如何|怎么|包[括含]|意思|含义|如果|假如|是否"
)
_WANTS_A_NAME = re.compile(r"\b(?:which|who|when)\b|哪|谁|什么时候")
_WANTS_AMOUNT = re.compile(r"\b(?:how (?:much|many)|amount|value|total)\b|多少|几")


class Question(Value):
    text: str  # folded, as the words' positions count it
    words: tuple[Word, ...]

    @property
    def wants_a_name(self) -> bool:
        return bool(_WANTS_A_NAME.search(self.text))

    @property
    def wants_amount(self) -> bool:
        return bool(_WANTS_AMOUNT.search(self.text))


def read_question(text: str, file_names: Collection[str]) -> Question | None:
    """None if it plainly asks for something other than a figure. The names of files are no part of what it asks."""
    folded = fold(text)
    for name in file_names:
        folded = folded.replace(fold(name), " ")
    words = words_in(folded)
    if _WANTS_WORDS.search(folded) or len(words) > MAX_WORDS:
        return None
    return Question(folded, tuple(words))
