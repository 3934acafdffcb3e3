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
from deskhand.system.terms import is_foreign, query_terms, stems, terms

Level = Literal["sure", "unsure", "weak"]

# In log-odds that a hit holds the answer.
SURE = 0
WEAK = -5
MISSING_NAME = 2.5

RUNS_PER_HIT = 3
MAX_RUN = 700  # characters
FEW_WORDS = 0.4  # of the question's; a hit that shares fewer was found by its meaning, and is read whole too
# Without a cross-encoder, the share of the question's words stands in for its score.
EVEN_COVERAGE = 0.6
ODDS_PER_COVERAGE = 15

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z\s])|(?<=[。！？；])|\n+")


class Weighed(Value):
    hit: Hit
    odds: float  # as a logarithm
    shared_words: int  # with the question
    coverage: float  # those, as a share of the question's
    best_lines: str
    is_rough: bool  # there was no cross-encoder, so only words were counted


def level_of(weighed: Sequence[Weighed]) -> Level:
    best = max((one.odds for one in weighed), default=WEAK)
    if best >= SURE:
        return "sure"
    return "unsure" if best > WEAK else "weak"


async def weigh(library: Library, collections: Sequence[str], question: str, hits: Sequence[Hit]) -> list[Weighed]:
    """In the order of the hits."""
    asked = set(stems(" ".join(query_terms(question))))
    runs = [_best_runs(hit, asked) for hit in hits]
    texts = [_under_heading(hit, run) for hit, own in zip(hits, runs, strict=True) for run in own]
    scores = await library.odds_of_answering(collections, question, texts)
    is_rough = scores is None
    if scores is None:
        scores = [ODDS_PER_COVERAGE * (_coverage(text, asked) - EVEN_COVERAGE) for text in texts]
    odds = dict(zip(texts, scores, strict=True))
    weighed = []
    for hit, own in zip(hits, runs, strict=True):
        best_odds, best_run = max((odds[_under_heading(hit, run)], run) for run in own)
        if _lacks_a_name(hit, question):
            best_odds -= MISSING_NAME
        shared = len(asked.intersection(stems(terms(hit.text))))
        coverage = shared / max(1, len(asked))
        weighed.append(Weighed(hit, best_odds, shared, coverage, best_run, is_rough=is_rough))
    return weighed


def _lacks_a_name(hit: Hit, question: str) -> bool:
    """A cross-encoder thinks well of the right sort of fact about the wrong place or person."""
    if is_foreign(hit.body):
        return False
    known = set(stems(terms(f"{hit.path} {hit.text}")))
    return any(known.isdisjoint(stems(terms(name))) for name in _NAME.findall(question))


def _best_runs(hit: Hit, asked: set[str]) -> list[str]:
    """The runs of one or two sentences that have most of the question's words."""
    text = with_named_cells(hit.text).removeprefix(_heading(hit))
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    runs = {" ".join(sentences[start : start + length]) for start in range(len(sentences)) for length in (1, 2)}
    best_first = sorted(runs, key=lambda run: (-_coverage(_under_heading(hit, run), asked), len(run), run))
    best = [run[:MAX_RUN] for run in best_first[:RUNS_PER_HIT]]
    if not best or _coverage(_under_heading(hit, best[0]), asked) < FEW_WORDS:
        return [*best[:1], text]
    return best


def _heading(hit: Hit) -> str:
    return hit.heading.partition("\n")[0]


def _under_heading(hit: Hit, run: str) -> str:
    return f"{_heading(hit)}\n{run}".strip()


def _coverage(text: str, asked: set[str]) -> float:
    return len(asked.intersection(stems(terms(text)))) / max(1, len(asked))
