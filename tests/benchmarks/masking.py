"""Recall, hits in ordinary documents, and speed of the personal-detail finder.

uv run python -m tests.benchmarks.masking EXAMPLES.jsonl PDF_FOLDER

Each example has `text` and `spans`, each span a `type`, `start` and `end`, as in Presidio's synthetic set.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import pymupdf

from deskhand.guardrails import personal

TYPES = {"EMAIL_ADDRESS", "PHONE_NUMBER", "CREDIT_CARD", "IBAN_CODE", "US_SSN", "IP_ADDRESS"}
CONTEXT = 25  # characters shown before a detail that was missed


def report_recall(examples):
    total = 0
    missed = []
    for line in examples.read_bytes().splitlines():
        example = json.loads(line)
        details = personal.find(example["text"])
        for span in example["spans"]:
            if span["type"] not in TYPES:
                continue
            total += 1
            if not any(detail.start <= span["start"] and span["end"] <= detail.end for detail in details):
                missed.append(example["text"][max(0, span["start"] - CONTEXT) : span["end"]])
    print(f"recall {1 - len(missed) / total:.3f} of {total}; missed: {missed}")


def report_hits_and_speed(folder):
    pages = []
    for path in sorted(folder.glob("*.pdf")):
        pages += [page.get_text() for page in pymupdf.open(path)]
    hits = Counter()
    started = time.perf_counter()
    for page in pages:
        hits.update((detail.kind, page[detail.start : detail.end]) for detail in personal.find(page))
    seconds = time.perf_counter() - started
    milliseconds = 1000 * seconds * 10_000 / sum(len(page) for page in pages)
    print(f"{milliseconds:.1f} ms per 10 KB; {hits.total()} hits in {len(pages)} pages, to be judged: {sorted(hits)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("pdfs", type=Path)
    arguments = parser.parse_args()
    report_recall(arguments.examples)
    report_hits_and_speed(arguments.pdfs)


if __name__ == "__main__":
    main()
