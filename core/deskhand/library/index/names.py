"""Which files a question names: by file or folder name, title, or whom and which year a document is about."""

import heapq
import math
import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePath

from deskhand.library.index.name_words import Candidates, candidates, squashed, without, words
from deskhand.library.rows import Steering
from deskhand.protocol.base import Value
from deskhand.system.terms import FUNCTION_WORDS, fold

Mentions = Callable[[str], list[int]]  # the file of each of the passages that use some words most

SUBJECT_WEIGHT = 0.7  # a guess from the text counts for less than the name that the user gave the file
FOLDER_WEIGHT = 0.7
FOLDER_LEVELS = 2
YEAR_CERTAINTY = 0.4  # also the least certainty at which a word counts as a name
CERTAINTY_SCALE = 1.25  # a name is certain once four in five of its mentions are in the files that bear it
EARLIER_YEAR_WEIGHT = 0.5
MIN_WORTH = 0.15  # even an ordinary word tells two files of one company apart
MIN_STRENGTH = 0.1
NAMED_STRENGTH = 0.8  # with more, the question is plainly about the file
MAX_WORDS = 8
MAX_FILES = 100
_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")


class _Profile(Value):
    word_weights: dict[str, float]
    whole_names: tuple[str, ...]


class _Clue(Value):
    """A word of the question that may name files."""

    parts: tuple[str, ...]  # the words that it was joined from
    certainty: float

    @property
    def is_name(self) -> bool:
        return self.certainty >= YEAR_CERTAINTY


@lru_cache(maxsize=200_000)
def _profile(path: str, title: str, subjects: str) -> _Profile:
    file = PurePath(path)
    weights = dict.fromkeys(words(" ".join(file.parent.parts[-FOLDER_LEVELS:])), FOLDER_WEIGHT)
    weights |= dict.fromkeys(words(subjects), SUBJECT_WEIGHT)
    weights |= dict.fromkeys(words(f"{file.stem} {_CAMEL_CASE_BREAK.sub(' ', file.stem)}"), 1.0)
    whole_names = [squashed(name) for name in (file.name, file.stem, title)]
    return _Profile(weights, tuple(name for name in whole_names if name))


class FileNames:
    """Kept in step with the catalog, which another process may be changing."""

    def __init__(self, catalog: str) -> None:
        self.paths: dict[int, str] = {}
        self._connection = sqlite3.connect(catalog, timeout=30, check_same_thread=False)
        self._refreshing = threading.Lock()
        self._data_version: int | None = None
        self._weights_by_word: dict[str, dict[int, float]] = {}
        self._files_by_whole_name: dict[str, list[int]] = {}
        self._certainties: dict[str, float] = {}

    def refresh(self) -> None:
        with self._refreshing:
            (data_version,) = self._connection.execute("PRAGMA data_version").fetchone()
            if data_version == self._data_version:
                return
            rows = self._connection.execute("SELECT id, path, title, subjects FROM files WHERE passages").fetchall()
            paths = {}
            weights_by_word: dict[str, dict[int, float]] = defaultdict(dict)
            files_by_whole_name: dict[str, list[int]] = defaultdict(list)
            for file, path, title, subjects in rows:
                paths[file] = path
                profile = _profile(path, title, subjects)
                for word, weight in profile.word_weights.items():
                    weights_by_word[word][file] = weight
                for name in profile.whole_names:
                    files_by_whole_name[name].append(file)
            self.paths = paths
            self._weights_by_word = dict(weights_by_word)
            self._files_by_whole_name = dict(files_by_whole_name)
            self._certainties = {}
            self._data_version = data_version

    def steer(self, question: str, earlier: str, mentions: Mentions) -> Steering:
        clues = self._clues(question, earlier, mentions)
        strengths = self._strengths(clues)
        paths = {file: PurePath(self.paths.get(file, "")) for file in strengths}
        folded = fold(question)
        spelled_out = [file for file, path in paths.items() if path.suffix and fold(path.name) in folded]
        question_words = FUNCTION_WORDS.union(words(question))
        all_words_said = [file for file, path in paths.items() if question_words.issuperset(words(path.stem))]
        strong = [file for file, strength in strengths.items() if strength > NAMED_STRENGTH]
        name_words: set[str] = set()
        for clue in clues.values():
            if clue.is_name:
                name_words.update(clue.parts)
        strengths = {file: strength for file, strength in strengths.items() if strength > MIN_STRENGTH}
        return Steering(
            strength=strengths | dict.fromkeys(spelled_out, 1.0),
            rest=without(question, name_words),
            exact=tuple(self._files_by_whole_name.get(squashed(question), ())),
            named=tuple(str(paths[file]) for file in spelled_out or all_words_said or strong),
        )

    def _clues(self, question: str, earlier: str, mentions: Mentions) -> dict[str, _Clue]:
        clues = {}
        for word, parts in self._rarest(candidates(question)).items():
            clues[word] = _Clue(parts, self._certainty(word, parts, mentions))
        # A follow-up keeps the company and changes the year, or the other way round.
        has_year = any(clue.is_name and word.isdigit() for word, clue in clues.items())
        has_name = any(clue.is_name and not word.isdigit() for word, clue in clues.items())
        for word, parts in self._rarest(candidates(earlier)).items():
            replaced = has_year if word.isdigit() else has_name
            if not replaced and word not in clues:
                clues[word] = _Clue(parts, self._certainty(word, parts, mentions))
        return clues

    def _strengths(self, clues: dict[str, _Clue]) -> dict[int, float]:
        """For the best files, best first: how well each matches, times the certainty of its surest clue."""
        scores: dict[int, float] = defaultdict(float)
        year_scores: dict[int, float] = defaultdict(float)
        certainties: dict[int, float] = defaultdict(float)
        latest_year = max((word for word in clues if word.isdigit()), key=int, default="")
        for word, clue in clues.items():
            worth = self._rarity(word) * max(clue.certainty, MIN_WORTH)
            for file, weight in self._weights_by_word.get(word, {}).items():
                certainties[file] = max(certainties[file], clue.certainty)
                if word.isdigit():  # years do not add up: a report covers those before its own
                    recency = 1 if word == latest_year else EARLIER_YEAR_WEIGHT
                    year_scores[file] = max(year_scores[file], worth * weight * recency)
                else:
                    scores[file] += worth * weight
        for file, score in year_scores.items():
            scores[file] += score
        best_score = max(scores.values(), default=0)
        best_files = heapq.nlargest(MAX_FILES, scores, key=lambda file: scores[file])
        return {file: certainties[file] * (scores[file] / best_score) ** 2 for file in best_files}

    def _rarest(self, asked: Candidates) -> Candidates:
        telling = [word for word in asked if self._rarity(word)]
        return {word: asked[word] for word in heapq.nlargest(MAX_WORDS, telling, key=self._rarity)}

    def _certainty(self, word: str, parts: tuple[str, ...], mentions: Mentions) -> float:
        """How surely a word is a name. "Boeing" is mostly found in the files named so; "string" is found all over."""
        if word.isdigit():
            return YEAR_CERTAINTY if len(word) == 4 else 0
        if word not in self._certainties:
            files = mentions(" ".join(parts))
            bearers = self._weights_by_word.get(word, {})
            in_bearers = [file for file in files if file in bearers]
            self._certainties[word] = min(1, CERTAINTY_SCALE * len(in_bearers) / len(files)) if files else 1
        return self._certainties[word]

    def _rarity(self, word: str) -> float:
        """1 for a word that singles out a file, 0 for one that all files have, or none."""
        count = len(self._weights_by_word.get(word, ()))
        total = len(self.paths)
        return math.log(total / count) / math.log(total) if 0 < count < total else 0


@lru_cache(maxsize=32)
def _cached(catalog: str) -> FileNames:
    return FileNames(catalog)


def file_names(catalog: str) -> FileNames:
    names = _cached(catalog)
    names.refresh()
    return names


def forget_names() -> None:
    _cached.cache_clear()
    _profile.cache_clear()
