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

from deskhand.library.rows import Steer
from deskhand.system.terms import FUNCTION_WORDS, fold
from deskhand.system.text import CJK

SUBJECT_WEIGHT = 0.7  # a guess from the text counts for less than the name that the user gave the file
FOLDER_WEIGHT = 0.7
YEAR_CERTAINTY = 0.4
EARLIER_YEAR = 0.5
MIN_WORTH = 0.15  # even an ordinary word tells two files of one company apart
MAX_WORDS, MAX_FILES = 8, 100
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_WORD = re.compile(f"[{CJK}]+|[^\\W_{CJK}]+")
_LATIN_WORD = re.compile(f"[^\\W_{CJK}]+(?:['’]s)?")
_CJK_START = re.compile(f"[{CJK}]")
_DATED = re.compile(r"^([a-z]*|q[1-4])((?:19|20)\d\d)([a-z]+|[qh][1-4]|\d{2}|\d{4})?$")
_FISCAL_YEAR = re.compile(r"\bfy ?'?(\d\d)\b")


def words(text: str) -> list[str]:
    found = []
    for word in _WORD.findall(_FISCAL_YEAR.sub(r"20\1", fold(text))):
        if _CJK_START.match(word):
            found += [word[at : at + 2] for at in range(max(1, len(word) - 1))]
        elif dated := _DATED.match(word):
            found += filter(None, dated.groups())
        else:
            found.append(word)
    return found


def _squashed(text: str) -> str:
    return "".join(_WORD.findall(fold(text)))


@lru_cache(maxsize=200_000)
def _profile(path: str, title: str, subjects: str) -> tuple[dict[str, float], tuple[str, ...]]:
    """A file's words with their weights, and the ways of writing its whole name."""
    file = PurePath(path)
    weights = dict.fromkeys(words(" ".join(file.parent.parts[-2:])), FOLDER_WEIGHT)
    weights |= dict.fromkeys(words(subjects), SUBJECT_WEIGHT)
    weights |= dict.fromkeys(words(f"{file.stem} {_CAMEL.sub(' ', file.stem)}"), 1.0)
    return weights, tuple(filter(None, map(_squashed, (file.name, file.stem, title))))


class Names:
    """Kept in step with the catalog, which another process may be changing."""

    def __init__(self, catalog: str) -> None:
        self._connection = sqlite3.connect(catalog, timeout=30, check_same_thread=False)
        self._lock, self._version = threading.Lock(), -1
        self.paths: dict[int, str] = {}
        self._by_word: dict[str, dict[int, float]] = {}
        self._by_name: dict[str, list[int]] = {}
        self._certain: dict[str, float] = {}

    def refresh(self) -> None:
        with self._lock:
            version = self._connection.execute("PRAGMA data_version").fetchone()[0]
            if version == self._version:
                return
            rows = self._connection.execute("SELECT id, path, title, subjects FROM files WHERE passages").fetchall()
            by_word: dict[str, dict[int, float]] = defaultdict(dict)
            by_name: dict[str, list[int]] = defaultdict(list)
            for file, *fields in rows:
                weights, names = _profile(*fields)
                for word, weight in weights.items():
                    by_word[word][file] = weight
                for name in names:
                    by_name[name].append(file)
            self.paths = {row[0]: row[1] for row in rows}
            self._by_word, self._by_name, self._certain, self._version = dict(by_word), dict(by_name), {}, version

    def steer(self, question: str, earlier: str, mentions: Callable[[str], list[int]]) -> Steer:
        """`mentions` gives the file of each of the passages that use some words most."""
        asked = {word: parts for word, parts in _candidates(question).items() if self._rarity(word)}
        certainty = {word: self._certainty(word, parts, mentions) for word, parts in self._rarest(asked).items()}
        # A follow-up keeps the company and changes the year, or the other way round.
        renewed = {word.isdigit() for word, value in certainty.items() if value >= YEAR_CERTAINTY}
        for word, parts in self._rarest(_candidates(earlier)).items():
            if word.isdigit() not in renewed and word not in certainty:
                asked[word], certainty[word] = parts, self._certainty(word, parts, mentions)
        scores: dict[int, float] = defaultdict(float)
        leads: dict[int, float] = defaultdict(float)
        dates: dict[int, float] = defaultdict(float)
        latest = max((word for word in certainty if word.isdigit()), key=int, default="")
        for word, value in certainty.items():
            worth = self._rarity(word) * max(value, MIN_WORTH)
            for file, weight in self._by_word.get(word, {}).items():
                leads[file] = max(leads[file], value)
                if word.isdigit():  # years do not add up: a report covers those before its own
                    dates[file] = max(dates[file], worth * weight * (1 if word == latest else EARLIER_YEAR))
                else:
                    scores[file] += worth * weight
        for file, worth in dates.items():
            scores[file] += worth
        whole, said = _squashed(question), set(words(question))
        best = max(scores.values(), default=0)
        leaders = heapq.nlargest(MAX_FILES, scores, key=scores.__getitem__)
        strength = {file: leads[file] * (scores[file] / best) ** 2 for file in leaders}
        files = {file: PurePath(self.paths.get(file, "")) for file in leaders}
        spelled = [file for file, path in files.items() if path.suffix and fold(path.name) in fold(question)]
        named = spelled or [file for file, path in files.items() if set(words(path.stem)) - FUNCTION_WORDS <= said]
        names = {part for word, value in certainty.items() if value >= YEAR_CERTAINTY for part in asked[word]}
        return Steer(
            {file: value for file, value in strength.items() if value > 0.1} | dict.fromkeys(spelled, 1.0),
            _without(question, names),
            tuple(self._by_name.get(whole, ())),
            tuple(str(files[file]) for file in named or [file for file in leaders if strength[file] > 0.8]),
        )

    def _rarest(self, asked: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {word: asked[word] for word in heapq.nlargest(MAX_WORDS, filter(self._rarity, asked), key=self._rarity)}

    def _certainty(self, word: str, parts: tuple[str, ...], mentions: Callable[[str], list[int]]) -> float:
        """How surely a word is a name. "Boeing" is mostly found in the files named so; "string" is found all over."""
        if word.isdigit():
            return YEAR_CERTAINTY if len(word) == 4 else 0
        if word not in self._certain:
            files, bearers = mentions(" ".join(parts)), self._by_word.get(word, {})
            self._certain[word] = min(1, 1.25 * sum(file in bearers for file in files) / len(files)) if files else 1
        return self._certain[word]

    def _rarity(self, word: str) -> float:
        """1 for a word that singles out a file, 0 for one that all files have, or none."""
        count, total = len(self._by_word.get(word, ())), len(self.paths)
        return math.log(total / count) / math.log(total) if 0 < count < total else 0


def _without(question: str, names: set[str]) -> str:
    def rest(word: re.Match[str]) -> str:
        return "" if names.intersection(words(word[0])) else word[0]

    question = _LATIN_WORD.sub(rest, fold(question))
    for name in names:
        question = question.replace(name, " ") if _CJK_START.match(name) else question
    return " ".join(question.split())


def _candidates(question: str) -> dict[str, tuple[str, ...]]:
    """The question's words, and neighbours joined up: "Best Buy" names BESTBUY_2023.pdf."""
    found = words(question)[:400]
    singles = {word: (word,) for word in found if word not in FUNCTION_WORDS and len(word) > 1}
    joined = {
        "".join(found[at : at + size]): tuple(found[at : at + size]) for size in (2, 3) for at in range(len(found))
    }
    return {word: parts for word, parts in joined.items() if len(parts) > 1} | singles


@lru_cache(maxsize=32)
def _names(catalog: str) -> Names:
    return Names(catalog)


def names(catalog: str) -> Names:
    (found := _names(catalog)).refresh()
    return found


def forget_names() -> None:
    _names.cache_clear()
    _profile.cache_clear()
