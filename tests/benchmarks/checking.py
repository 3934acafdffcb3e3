"""How many true statements the check marks, how many planted changes it marks, and how long it takes.

uv run python -m tests.benchmarks.checking CONVERSATIONS_FOLDER CMRC_FOLDER [--half tuning] [--show]

The first folder has MTRAG's `conversations.jsonl` and `passages.jsonl`; every statement of a recorded answer counts as
true. The second has CMRC 2018 as `corpus.jsonl`, `queries.jsonl` and `qrels.tsv`; a true statement is a question with
its answer in place of its question word. Changes are planted with patterns of this file's own, not the check's.
"""

import argparse
import json
import random
import re
import statistics
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from deskhand.checking.answer import Grounds, check
from deskhand.protocol.library import Hit
from deskhand.protocol.records import Passage

MONTHS = "January February March April June July August September October November December".split()
PATTERNS = {
    "figure": re.compile(r"(?<![\dA-Za-z.,/-])(?!(?:1[5-9]|20)\d\d\b)\d+(?:,\d{3})*(?:\.\d+)?(?![\dA-Za-z年月日)])"),
    "date": re.compile(rf"(?<![\d,.$])(?:1[5-9]|20)\d\d(?![\d,])|\b(?:{'|'.join(MONTHS)})\b|\d+(?=[月日])"),
    "name": re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}\b"),
}
QUESTION_WORD = re.compile("什么时候|什么地方|哪一?年|何时|哪里|哪儿|谁|多少|什么")
CHINESE_QUESTIONS = 600


@dataclass
class Case:
    question: str
    answer: str
    passages: list[str]
    name: str = ""  # a Chinese name in the answer, which no pattern could find
    names_nearby: tuple[str, ...] = ()

    def checked(self, answer):
        hits = [Hit(f"{chr(97 + index % 26)}.txt", None, text, 1) for index, text in enumerate(self.passages)]
        passages = {number: Passage(number, hit) for number, hit in enumerate(hits, 1)}
        return check(answer, Grounds(passages, self.question, said=self.question))


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def english_cases(folder):
    texts = {passage["_id"]: passage["text"] for passage in records(folder / "passages.jsonl")}
    return [
        Case(one["turns"][-1], one["answer"], [texts[key] for key in one["passages"]])
        for one in records(folder / "conversations.jsonl")
        if one["passages"] and one["answerability"] in ("answerable", "partial")
    ]


def chinese_cases(folder):
    texts = {passage["_id"]: f"{passage['title']}\n{passage['text']}" for passage in records(folder / "corpus.jsonl")}
    relevant = dict(line.split("\t")[:2] for line in (folder / "qrels.tsv").read_text("utf-8").splitlines())
    queries = [query for query in records(folder / "queries.jsonl") if len(QUESTION_WORD.findall(query["text"])) == 1]
    names = defaultdict(dict)
    for query in queries:
        if "谁" in query["text"] and re.fullmatch("[\u4e00-\u9fff·]{2,10}", str(query["answers"][0])):
            names[relevant[query["_id"]]][query["_id"]] = query["answers"][0]

    draw = random.Random(0)
    others = list(texts.values())
    cases = []
    for query in draw.sample(queries, min(len(queries), 2 * CHINESE_QUESTIONS)):
        key = relevant[query["_id"]]
        before, after = QUESTION_WORD.split(query["text"].rstrip("？? "))
        given = str(query["answers"][0]).rstrip("。")
        answer = f"{before}{given}{'' if given.endswith(after) else after}。"
        name = names[key].get(query["_id"], "")
        cases.append(Case(query["text"], answer, [texts[key], *draw.sample(others, 2)], name, (*names[key].values(),)))
    return cases


def form(value):
    """A month is changed to a month, and a year to a year."""
    return value in MONTHS, len(value) == 4 and value.isdigit()


def changes(case, statement, pools, draw):
    """For each kind of value, the statement with one from elsewhere, and with another from its own passage."""
    passage = next(text for text in case.passages if statement.quotes[0].text in text)
    everything = " ".join([case.question, *case.passages])
    for kind, pattern in PATTERNS.items():
        matches = list(pattern.finditer(statement.text))
        nearby = pattern.findall(passage)
        if kind == "name" and case.name:
            matches = list(re.finditer(re.escape(case.name), statement.text))
            nearby = case.names_nearby
        if not matches:
            continue
        old = draw.choice(matches)
        sources = {
            "new": [value for value in pools[kind] if value not in everything],
            "same passage": [value for value in nearby if value not in statement.text],
        }
        for origin, values in sources.items():
            fitting = [one for one in values if form(one) == form(old[0]) and one.isascii() == old[0].isascii()]
            if fitting:
                yield origin, kind, statement.text[: old.start()] + draw.choice(fitting) + statement.text[old.end() :]


def report(title, cases, *, show):
    draw = random.Random(1)
    pools = {
        kind: [one for case in cases for one in pattern.findall(case.answer)] for kind, pattern in PATTERNS.items()
    }
    pools["name"] += [case.name for case in cases if case.name]
    marked = defaultdict(list)
    seconds = []
    for case, unrelated in zip(cases, reversed(cases), strict=True):
        astray = Case(case.question, case.answer, unrelated.passages).checked(case.answer).statements
        marked["statements given another question's passages"] += [one.support == "missing" for one in astray]
        began = time.perf_counter()
        checked = case.checked(case.answer)
        seconds.append(time.perf_counter() - began)
        for statement in checked.statements:
            marked["true statements"].append(statement.support == "missing")
            if statement.support == "missing":
                if show:
                    print(f"  MARKED {statement.text[:150]} => {statement.finding}")
                continue
            for origin, kind, changed in changes(case, statement, pools, draw):
                caught = any(one.support == "missing" for one in case.checked(changed).statements)
                marked[f"planted, {origin}"].append(caught)
                marked[f"planted, {origin}: {kind}"].append(caught)
                if show and not caught:
                    print(f"  MISSED {origin} {kind}: {changed[:150]} <= {statement.text[:150]}")

    print(f"{title}: {len(cases)} answers, median {statistics.median(seconds) * 1000:.0f} ms, at most", end=" ")
    print(f"{max(seconds) * 1000:.0f} ms")
    for label, marks in sorted(marked.items()):
        print(f"  {label}: {sum(marks)} of {len(marks)} marked ({statistics.fmean(marks):.1%})")


def report_growth(cases):
    """One long answer over many passages, and one that is ten times as long over ten times as many."""
    seconds = []
    for count in (50, 500):
        passages = [text for case in cases for text in case.passages][:count]
        answer = "\n\n".join(case.answer for case in cases[: count // 5])
        began = time.perf_counter()
        statements = Case("Summarise the files.", answer, passages).checked(answer).statements
        seconds.append(time.perf_counter() - began)
        print(f"{len(statements)} statements over {len(passages)} passages: {seconds[-1]:.2f} s")
    print(f"Ratio: {seconds[1] / seconds[0]:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("cmrc", type=Path)
    parser.add_argument("--half", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--show", action="store_true", help="print each mistake")
    args = parser.parse_args()
    half = slice(0 if args.half == "tuning" else 1, None, 2)
    english = english_cases(args.conversations)
    report("English", english[half], show=args.show)
    report("Chinese", chinese_cases(args.cmrc)[half], show=args.show)
    if args.half == "held-out":
        report_growth(english)
