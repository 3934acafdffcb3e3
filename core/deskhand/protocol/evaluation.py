"""Measuring retrieval and answers."""

from deskhand.protocol.base import Command, Event, Text, Value
from deskhand.protocol.library import DEFAULT_COLLECTION, Method


class Setting(Value):
    name: str
    method: Method = Method()
    embedder: str | None = None  # another than the collection's: the files are indexed again, in a scratch copy


class Scores(Value):
    setting: str
    metrics: dict[str, float]  # means, by name: "NDCG@10"
    milliseconds: float  # for one search


class Report(Value):
    questions: int
    scores: tuple[Scores, ...]


class Evaluate(Command[Report]):
    """On a BEIR-style folder, or on a collection with `questions`: one a line, as "question | file | page"."""

    settings: tuple[Setting, ...]
    dataset: str | None = None
    collection: str = DEFAULT_COLLECTION
    questions: str = ""
    k: int = 10
    limit: int = 300  # questions; more are sampled, the same ones each time
    faithfulness: bool = False
    model: str | None = None


class WriteQuestions(Command[str]):
    """Have the model write questions about sampled passages, in the form that Evaluate takes."""

    collection: str = DEFAULT_COLLECTION
    count: int = 20
    model: str | None = None


class EvaluationProgress(Event):
    step: Text
    done: int
    total: int
