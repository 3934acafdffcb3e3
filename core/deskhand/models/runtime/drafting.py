"""Guessing the next tokens from earlier text, for answers that copy from their prompt.

A batch of tokens costs less than as many single ones. The model reads a draft in one batch and samples at each of its
positions as it always would. The draft counts only as far as it agrees with what was sampled, so it changes the speed
and not the answer.
"""

import math
import statistics
from collections import defaultdict, deque
from typing import NamedTuple

from deskhand.models.runtime.context import MOST_OUTPUTS

# Of a step: one sure token and its draft. llama.cpp's fast kernels for the processor take four rows at a time.
SIZES = (4, 8, MOST_OUTPUTS)
LEAST_GAIN = 1.15  # an expected speed-up that is smaller may be only noise

LONGEST_MATCH = 32  # tokens; a longer one is no surer
MOST_CANDIDATES = 32  # earlier places that are compared
# A copy often goes on after a small change, such as a corrected word. A match there is trusted as a longer one.
SOUND_MATCH = 8
LONGEST_CHANGE = 5  # tokens
GUESSES_IN_PRIOR = 6  # how much the expected hit rate weighs against the observed one
MEMORY = 0.97  # of each earlier guess at the next, since an answer can turn from quoting to its own words

USUAL_EXPONENT = 0.7  # on a processor, 16 tokens at once cost about as much as 7 single ones
KEPT_TIMINGS = 5


class _Break(NamedTuple):
    source: int  # the position of the wrong guess
    length: int  # of the text, at that time


class Lookup:
    """Finds where the text's ending has occurred before, and learns how often what came next there comes again."""

    def __init__(self, tokens: list[int]) -> None:
        self._tokens: list[int] = []
        self._after_pair: dict[tuple[int, int], list[int]] = defaultdict(list)  # the positions that follow each pair
        self._source = 0  # the position of the guess for the next token
        self._match = 0  # how many tokens before it agree with the text's ending
        self._break: _Break | None = None
        self._hits: dict[int, float] = defaultdict(float)  # by class of match
        self._guesses: dict[int, float] = defaultdict(float)
        for token in tokens:
            self._append(token)

    def add(self, token: int) -> None:
        """A token that the model wrote. Each one tests a guess, so learning costs no batch."""
        hit = self._match > 0 and self._tokens[self._source] == token
        if self._match:
            kind = _class_of(self._match)
            self._guesses[kind] = MEMORY * self._guesses[kind] + 1
            self._hits[kind] = MEMORY * self._hits[kind] + int(hit)
        self._append(token)
        if hit:
            self._source += 1
            self._match += 1
        else:
            if self._match > SOUND_MATCH:
                self._break = _Break(source=self._source, length=len(self._tokens))
            self._match = 0
        if self._match < SOUND_MATCH:
            self._resume_copy()
        if self._match < LONGEST_MATCH:
            self._find_longer_match()

    def guesses(self, most: int) -> list[tuple[int, float]]:
        """The next tokens, each with the chance that it and all before it are right."""
        found: list[tuple[int, float]] = []
        if not self._match:
            return found
        chance = 1.0
        for token in self._tokens[self._source : self._source + most]:
            if token < 0:  # a picture
                break
            chance *= self._hit_rate(self._match + len(found))
            found.append((token, chance))
        return found

    def _append(self, token: int) -> None:
        if len(self._tokens) >= 2:
            self._after_pair[self._tokens[-2], self._tokens[-1]].append(len(self._tokens))
        self._tokens.append(token)

    def _resume_copy(self) -> None:
        """If the last token comes soon after the place where a long match broke off."""
        if not self._break or len(self._tokens) - self._break.length > LONGEST_CHANGE:
            return
        start = self._break.source
        nearby = self._tokens[start : min(start + LONGEST_CHANGE, len(self._tokens) - 1)]
        if self._tokens[-1] in nearby:
            self._source = start + nearby.index(self._tokens[-1]) + 1
            self._match = SOUND_MATCH
            self._break = None

    def _find_longer_match(self) -> None:
        if len(self._tokens) < 2:
            return
        candidates = self._after_pair.get((self._tokens[-2], self._tokens[-1]), [])
        for position in reversed(candidates[-MOST_CANDIDATES:]):
            length = self._match_before(position)
            if length > self._match:
                self._source = position
                self._match = length

    def _match_before(self, position: int) -> int:
        most = min(position, LONGEST_MATCH)
        length = 0
        while length < most and self._tokens[position - 1 - length] == self._tokens[-1 - length]:
            length += 1
        return length

    def _hit_rate(self, match: int) -> float:
        kind = _class_of(match)
        expected = 1 - 1 / min(match, LONGEST_MATCH)  # a copy that has run long is likely to go on
        return (self._hits[kind] + GUESSES_IN_PRIOR * expected) / (self._guesses[kind] + GUESSES_IN_PRIOR)


def _class_of(match: int) -> int:
    """2 is one class, 3 and 4 the next, then 5 to 8, and so on."""
    return (min(match, LONGEST_MATCH) - 1).bit_length()


class Costs:
    """What a step takes on this model and computer: as long as `size ** exponent` single tokens.

    The exponent is near 0 on a GPU, and 1 where batches save nothing. One number for all sizes is learnt from few
    steps, and no size is shunned for one slow run.
    """

    def __init__(self, *, rereads: bool) -> None:
        self._rereads = rereads  # after a wrong guess, the model has to read the right ones again
        self._single_seconds: deque[float] = deque(maxlen=KEPT_TIMINGS)
        self._exponents = deque([USUAL_EXPONENT] * 2, maxlen=KEPT_TIMINGS)

    def reconsider(self) -> None:
        """Before each answer. Drafts that were slow on a busy computer would else never be tried again."""
        if statistics.median(self._exponents) > USUAL_EXPONENT:
            self._exponents.append(USUAL_EXPONENT)

    def record(self, size: int, seconds: float) -> None:
        if size == 1:
            self._single_seconds.append(seconds)
        elif self._single_seconds:
            self._exponents.append(math.log(seconds / statistics.median(self._single_seconds), size))

    def best_draft(self, guesses: list[tuple[int, float]]) -> list[int]:
        """As many of the guesses as promise the most tokens a second. Often none."""
        chances = [chance for _, chance in guesses]
        gains = {size: self._gain(chances[: size - 1]) for size in SIZES if size - 1 <= len(chances)}
        best = max(gains, key=gains.__getitem__, default=None)
        if best is None or gains[best] < LEAST_GAIN:
            return []
        return [token for token, _ in guesses[: best - 1]]

    def _gain(self, chances: list[float]) -> float:
        size = len(chances) + 1
        exponent = statistics.median(self._exponents)
        cost = math.pow(size, exponent)
        if self._rereads:
            chance_of_a_wrong_guess = 1 - chances[-1]
            cost += chance_of_a_wrong_guess * math.pow(size / 2, exponent)
        return (1 + sum(chances)) / cost
