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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("pdfs", type=Path)
    arguments, total, missed = parser.parse_args(), 0, []
    for example in map(json.loads, arguments.examples.read_bytes().splitlines()):
        details = personal.find(example["text"])
        for span in (span for span in example["spans"] if span["type"] in TYPES):
            total += 1
            if not any(found.start <= span["start"] and span["end"] <= found.end for found in details):
                missed.append(example["text"][max(0, span["start"] - 25) : span["end"]])
    print(f"recall {1 - len(missed) / total:.3f} of {total}; missed: {missed}")

    pages = [page.get_text() for path in sorted(arguments.pdfs.glob("*.pdf")) for page in pymupdf.open(path)]
    started = time.perf_counter()
    hits = Counter((found.kind, page[found.start : found.end]) for page in pages for found in personal.find(page))
    milliseconds = 1000 * (time.perf_counter() - started) * 10_000 / sum(map(len, pages))
    print(f"{milliseconds:.1f} ms per 10 KB; {hits.total()} hits in {len(pages)} pages, to be judged: {sorted(hits)}")


if __name__ == "__main__":
    main()
