"""Learns the weights that tell what a message needs, and measures them on examples that were held out.

python -m tests.benchmarks.message_kinds [--write]

`--write` replaces resources/message_weights.json with what all the examples give.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from deskhand.agent.planning import kinds, needs
from deskhand.agent.planning.follow_ups import LIKELY
from deskhand.agent.selection import GENERAL
from deskhand.system import resources

IS_GENERAL = {"general": True, "private": False}
FOLDS = 5
STEPS = 200
RATE = 0.5
PENALTY = 0.5  # on the squares of the weights
SET_PHRASE = 4  # words at most
RARE_LABEL = 2.5  # how much more an example counts if it is a follow-up or no plain question, as those are fewer
COMMON = 3  # a word of fewer examples is also learnt as an unknown one


class Example(NamedTuple):
    text: str
    kind: str
    follows_up: bool
    is_general: bool | None  # None where the examples do not say


def examples():
    return [
        Example(text, kind, follows_up=group == "follow_up", is_general=IS_GENERAL.get(group))
        for kind, groups in resources.toml("message_examples").items()
        for group, lines in groups.items()
        for text in lines.strip().splitlines()
    ]


def learn(given):
    """Gradient descent with AdaGrad's step sizes, on each example as it is and without its rare words."""
    all_words = [kinds.words(example.text) for example in given]
    counts = Counter(word for words in all_words for word in set(words))
    common = {word for word, count in counts.items() if count >= COMMON}
    rows = [kinds.features(words, known=counts) for words in all_words]
    for example, words in zip(given, all_words, strict=True):
        # "Cheers" must not teach that a few unknown words are small talk: they are something to search for.
        is_set_phrase = example.kind in ("chat", "rework") and len(words) <= SET_PHRASE
        rows.append(kinds.features(words, known=counts if is_set_phrase else common))
    names = sorted({feature for row in rows for feature in row})
    numbers = {name: number for number, name in enumerate(names)}
    columns = np.array([numbers[feature] for row in rows for feature in row])
    lengths = np.array([len(row) for row in rows])
    labels = [[*(one.kind == kind for kind in kinds.KINDS), one.follows_up, one.is_general] for one in given]
    wanted = np.array(labels * 2, float)  # None becomes NaN, and teaches nothing
    importance = np.ones_like(wanted)
    importance[wanted[:, kinds.KINDS.index("passages")] == 0, :-2] = RARE_LABEL
    importance[wanted[:, -2] == 1, -2] = RARE_LABEL

    weights = np.zeros((len(names), wanted.shape[1]))
    squares = np.full_like(weights, 1e-8)
    for _ in range(STEPS):
        odds = np.exp(np.add.reduceat(weights[columns], lengths.cumsum() - lengths))
        chances = odds / (1 + odds)
        chances[:, :-2] = odds[:, :-2] / odds[:, :-2].sum(axis=1, keepdims=True)
        errors = np.repeat(np.nan_to_num(chances - wanted) * importance, lengths, axis=0)
        gradient = np.stack([np.bincount(columns, error) for error in errors.T], axis=1) + PENALTY * weights
        squares += gradient**2
        weights -= RATE * gradient / np.sqrt(squares)
    return kinds.Weights(dict(zip(names, weights.round(2).tolist(), strict=True)))


def measure(given):
    held_out = []
    for fold in range(FOLDS):
        weights = learn([example for number, example in enumerate(given) if number % FOLDS != fold])
        held_out += [(example, weights.guess(example.text)) for example in given[fold::FOLDS]]

    outcomes = Counter((needs.NEEDS[example.kind], needs.sure_need(guess)) for example, guess in held_out)
    for need in dict.fromkeys(needs.NEEDS.values()):
        print(f"{need}:", {taken or "unsure": count for (right, taken), count in outcomes.items() if right == need})
    follow_ups_right = [(guess.follows_up >= LIKELY) == example.follows_up for example, guess in held_out]
    print(f"follow-up or not: {np.mean(follow_ups_right):.2f} right, of {len(held_out)}")
    for group, is_general in IS_GENERAL.items():
        taken = [guess.is_general >= GENERAL for example, guess in held_out if example.is_general is is_general]
        print(f"{group} questions taken for general knowledge: {sum(taken)} of {len(taken)}")
    for low, high in ((0, 0.6), (0.6, 0.9), (0.9, 1)):
        best = [(max(guess.chances.values()), guess.chances[example.kind]) for example, guess in held_out]
        right = [top == own for top, own in best if low < top <= high]
        print(f"chance {low} to {high}: {np.mean(right):.2f} right, of {len(right)}")


def write(weights):
    """A feature a line, so that a change can be read."""
    lines = [
        f"{json.dumps(name, ensure_ascii=False)}:{json.dumps(row, separators=(',', ':'))}"
        for name, row in weights.by_feature.items()
    ]
    path = Path(__file__).parents[2] / "resources" / kinds.WEIGHTS_FILE
    path.write_text('{"by_feature":{\n' + ",\n".join(lines) + "\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    if parser.parse_args().write:
        write(learn(examples()))
    else:
        measure(examples())
