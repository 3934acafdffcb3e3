"""How likely it is that passages hold the answer to a question.

A search's scores only order its hits. Here a cross-encoder reads the question with each hit's best lines, which tells
an answer from a passage that is merely on the subject far better than the whole passage does.
"""

import re
from collections.abc import Sequence
from typing import Literal

from deskhand.common.passage_tables import with_named_cells
from deskhand.library.library import Library
from deskhand.protocol.base import Value
from deskhand.protocol.library import Hit
from deskhand.system.terms import query_terms, stems, terms

Level = Literal["sure", "unsure", "weak"]

# In log-odds that a hit holds the answer.
SURE = 0
WEAK = -5

WINDOWS_PER_HIT = 3
MAX_WINDOW = 700  # characters
FEW_WORDS = 0.4  # of the question's; a hit that shares fewer was found by its meaning, and is read whole too
# Without a cross-encoder, the share of the question's words stands in for its score.
EVEN_COVERAGE = 0.6
ODDS_PER_COVERAGE = 15

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z\s])|(?<=[。！？；])|\n+")


class Weighed(Value):
    hit: Hit
    odds: float  # as a logarithm
    coverage: float  # the share of the question's words that the hit has


def level_of(weighed: Sequence[Weighed]) -> Level:
    best = max((one.odds for one in weighed), default=WEAK)
    if best >= SURE:
        return "sure"
    return "unsure" if best > WEAK else "weak"


async def weigh(library: Library, collections: Sequence[str], question: str, hits: Sequence[Hit]) -> list[Weighed]:
    """In the order of the hits."""
    asked = set(stems(" ".join(query_terms(question))))
    windows = [_best_windows(hit, asked) for hit in hits]
    texts = [text for own in windows for text in own]
    scores = await library.odds_of_answering(collections, question, texts)
    if scores is None:
        scores = [ODDS_PER_COVERAGE * (_coverage(text, asked) - EVEN_COVERAGE) for text in texts]
    odds = dict(zip(texts, scores, strict=True))
    return [
        Weighed(hit, odds=max(odds[text] for text in own), coverage=_coverage(hit.text, asked))
        for hit, own in zip(hits, windows, strict=True)
    ]


def _best_windows(hit: Hit, asked: set[str]) -> list[str]:
    """Runs of one or two sentences that have most of the question's words, each under the passage's heading."""
    text = with_named_cells(hit.text)
    heading = hit.heading.partition("\n")[0]
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(text.removeprefix(heading)) if sentence.strip()]
    runs = {" ".join(sentences[start : start + length]) for start in range(len(sentences)) for length in (1, 2)}
    best_first = sorted(runs, key=lambda run: (-_coverage(run, asked), len(run), run))
    windows = [f"{heading}\n{run[:MAX_WINDOW]}".strip() for run in best_first[:WINDOWS_PER_HIT]]
    if not windows or _coverage(windows[0], asked) < FEW_WORDS:
        return [*windows[:1], hit.text]
    return windows


def _coverage(text: str, asked: set[str]) -> float:
    return len(asked.intersection(stems(terms(text)))) / max(1, len(asked))
