"""Sampling and drafting in the built-in runtime."""

import json
import random
import threading

import llama_cpp
import numpy as np
import pytest

from deskhand.models.interface import ChatMessage, Request
from deskhand.models.runtime import llama
from deskhand.models.runtime.drafting import Costs, Lookup
from deskhand.models.runtime.model import Model
from deskhand.models.runtime.values import Load
from tests.support import tiny_models

pytestmark = pytest.mark.usefixtures("one_thread")

NEVER = threading.Event()
QUESTION = (ChatMessage("user", "Hello"),)


def load_of(path):
    return Load(str(path), context=2048, projector="", cache_folder=str(path.with_name("cache")), cache_bytes=0)


@pytest.fixture
def tiny(tmp_path):
    """Makes a model whose file recommends that sampling."""

    def make(**sampling):
        return Model(load_of(tiny_models.write(tmp_path / "tiny.gguf", "llama", **sampling)))

    return make


def written(model, limit, messages=QUESTION, **options):
    request = Request(messages, **options)
    with model.prompt(request) as prompt:
        model.read(request, prompt, NEVER)
    return list(model.write(request, limit, NEVER))


def first_tokens(model, **options):
    """Returns the ranks of those that come up, with 0 for the likeliest."""
    found = {token for _ in range(150) for token in written(model, 1, **options)}
    logits = llama_cpp.llama_get_logits_ith(model.context.pointer, -1)[: len(tiny_models.TOKENS)]
    ranking = np.argsort(logits)[::-1].tolist()
    return {ranking.index(token) for token in found}


def test_without_a_recommendation_it_samples_from_the_likeliest_forty(tiny):
    ranks = first_tokens(tiny())
    assert len(ranks) > 10
    assert max(ranks) < 40


@pytest.mark.parametrize(
    ("sampling", "ranks"),
    [
        ({"top_k": 3, "top_p": 1.0, "min_p": 0.0, "temp": 5.0}, {0, 1, 2}),
        ({"temp": 0.0}, {0}),
        ({"top_p": 0.001}, {0}),
        ({"min_p": 1.0}, {0}),
        ({"sequence": "top-k;temp", "top_k": 2, "top_p": 0.001, "temp": 5.0}, {0, 1}),
        ({"top_k": 1, "temp": float("nan"), "top_p": "most", "penalty_repeat": 0.0}, {0}),
    ],
)
def test_it_samples_as_the_file_recommends(tiny, sampling, ranks):
    assert first_tokens(tiny(**sampling)) == ranks


@pytest.mark.parametrize("version", [1, 2])
def test_mirostat_takes_the_place_of_the_other_steps(tiny, version):
    assert len(first_tokens(tiny(mirostat=version, top_k=1))) > 1


def test_the_temperature_of_a_request_overrides_the_files(tiny):
    assert first_tokens(tiny(temp=2.0), temperature=0) == {0}
    assert len(first_tokens(tiny(temp=0.0), temperature=2)) > 10


def test_repeats_are_penalised_only_if_the_file_says_so(tiny):
    model = tiny(temp=0.0)
    plain = written(model, 60)
    assert len(set(plain)) < 50
    written(model, 1)  # back to the end of the prompt
    for token in plain:  # each is the likeliest, however often it came before
        logits = llama_cpp.llama_get_logits_ith(model.context.pointer, -1)[: len(tiny_models.TOKENS)]
        assert logits[token] > max(logits) - 0.01
        model.sequence.step(token, draft=[])
    assert len(set(written(tiny(temp=0.0, penalty_repeat=100.0), 60))) == 60


def test_a_shape_constrains_even_a_random_model_and_its_drafts(tiny, monkeypatch):
    model = tiny()
    monkeypatch.setattr(model.costs, "best_draft", lambda guesses: model.template.tokens('"ye')[1:])
    shape = {"type": "object", "properties": {"sure": {"enum": ["yes", "no"]}}, "required": ["sure"]}
    text = b"".join(map(model.template.piece, written(model, 100, shape=shape, temperature=2)))
    assert json.loads(text) in ({"sure": "yes"}, {"sure": "no"})


def test_a_real_model_writes_the_same_with_drafts_in_far_fewer_steps(gguf, monkeypatch):
    model = Model(load_of(gguf))
    text = "The ferry leaves the north pier at 7:45 on weekdays, and returns from the island before the tide turns. "
    messages = (ChatMessage("user", "Say it again."), ChatMessage("assistant", text * 2)) * 2
    messages += (ChatMessage("user", "Say it again."),)
    steps = []
    monkeypatch.setattr(model.costs, "record", lambda size, seconds: steps.append(size))
    drafted = written(model, 48, messages, temperature=0)
    assert len(steps) < len(drafted) / 3
    monkeypatch.setattr(model.costs, "best_draft", lambda guesses: [])
    assert written(model, 48, messages, temperature=0) == drafted


def speed_up(prompt, answer, cost_of, *, rereads=False):
    """Plays an answer through the drafting, on a computer where a step of each size takes `cost_of(size)`."""
    lookup = Lookup(prompt)
    costs = Costs(rereads=rereads)
    lookup.add(answer[0])
    done = 1
    spent = 0
    while done < len(answer):
        draft = costs.best_draft(lookup.guesses(most=15))
        costs.record(1 + len(draft), cost_of(1 + len(draft)))
        spent += cost_of(1 + len(draft))
        for token, guess in zip(answer[done:], [*draft, None], strict=False):
            lookup.add(token)
            done += 1
            if token != guess:
                break
    return len(answer) / spent


def cheap_batches(size):
    return 1 + 0.3 * (size - 1)


def text_of(seed, length):
    """Some words are far more common than others, as in a language."""
    return random.Random(seed).choices(range(5000), [1 / (rank + 1) for rank in range(5000)], k=length)


def test_a_copy_with_corrections_is_drafted():
    prompt = text_of("prompt", 1000)
    answer = [*prompt[300:350], 9001, *prompt[352:400], 9002, 9003, *prompt[401:460], *prompt[461:500]]
    assert speed_up(prompt, answer, cheap_batches) > 2


@pytest.mark.parametrize("rereads", [False, True])
def test_other_writing_loses_next_to_nothing(rereads):
    assert speed_up(text_of("prompt", 4000), text_of("answer", 500), cheap_batches, rereads=rereads) > 0.99


def test_an_answer_of_short_quotes_learns_to_draft_little():
    prompt = text_of("prompt", 4000)
    chance = random.Random(0)
    starts = [chance.randrange(3900) for _ in range(80)]
    answer = [token for start in starts for token in (*prompt[start : start + 6], *text_of(start, 4))]
    assert speed_up(prompt, answer, cheap_batches) > 0.97


def test_drafting_ends_where_batches_save_nothing():
    prompt = text_of("prompt", 1000)
    assert speed_up(prompt, prompt[100:900], lambda size: size if size == 1 else 1.5 * size) > 0.9


def test_a_draft_never_has_part_of_a_picture():
    lookup = Lookup([1, 2, 3, 4, -7, -7, 5, 1])
    lookup.add(2)
    assert [token for token, _ in lookup.guesses(most=10)] == [3, 4]


def test_measuring_leaves_nothing_behind(tmp_path):
    load = load_of(tiny_models.write(tmp_path / "tiny.gguf", "qwen35"))
    before = written(llama._model(load), 20, temperature=0)
    speed = llama.measure(load)
    assert min(speed.reading, speed.writing) > 0
    assert llama._model(load).sequence.tokens == []
    assert written(llama._model(load), 20, temperature=0) == before
