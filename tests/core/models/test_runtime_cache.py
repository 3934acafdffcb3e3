"""Whatever came before, a prompt gets the logits that it gets from a model which has read nothing else."""

import base64
import io
import random
import threading

import llama_cpp
import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image as Pillow

from deskhand.models import prompt_cache
from deskhand.models.interface import ChatMessage, Request
from deskhand.models.runtime.context import LlamaError
from deskhand.models.runtime.drafting import SIZES
from deskhand.models.runtime.model import Model
from deskhand.models.runtime.values import Load
from deskhand.protocol.records import Image
from deskhand.store.conversations import TEMPORARY
from tests.support import llama_source, tiny_models

pytestmark = pytest.mark.usefixtures("one_thread")

NEVER = threading.Event()
# The cache has 16 bits, and sums are taken in another order. A wrong state is off by about 1.
TOLERANCE = 0.02


def words(seed, length=200):
    return "".join(random.Random(seed).choices("abcdefghijklmnopqrstuvwxyz", k=length))


def chat(*texts, owner="a Assistant"):
    """Questions and answers in turn."""
    messages = [ChatMessage("assistant" if index % 2 else "user", text) for index, text in enumerate(texts)]
    return Request((ChatMessage("system", words("system", 150)), *messages), owner=owner, shared=1, temperature=0)


def turns(count, **options):
    return chat(*(words(number) for number in range(2 * count - 1)), **options)


def logits(model):
    pointer = llama_cpp.llama_get_logits_ith(model.context.pointer, -1)
    return np.array(pointer[: len(tiny_models.TOKENS)])


class Runtime:
    """A model that checks each prompt against a cold read."""

    def __init__(self, path, folder):
        self.folder = folder
        self.load = Load(str(path), context=8192, projector="", cache_folder=str(folder), cache_bytes=10**9)
        self.model = Model(self.load)
        self._cold = Model(replace(self.load, cache_folder=str(folder.with_name("none")), cache_bytes=0))

    def restart(self):
        self.model.states.save()
        self.model = Model(self.load)

    def tokens(self, request):
        return self.model.template.tokens(self.model.template.text(request))

    def cold_logits(self, tokens):
        self._cold.sequence.clear()
        self._cold.sequence.read(tokens, NEVER)
        return logits(self._cold)

    def read(self, request, stop=NEVER):
        """Returns the number of cached tokens."""
        with self.model.prompt(request) as prompt:
            cached = self.model.read(request, prompt, stop)
        assert np.abs(logits(self.model) - self.cold_logits(prompt.tokens)).max() < TOLERANCE
        return cached

    def ask(self, request, limit=20):
        cached = self.read(request)
        self.written = list(self.model.write(request, limit, NEVER))
        return cached

    def files(self):
        return {path.parent.name: path for path in self.folder.rglob("*") if path.is_file()}


@pytest.fixture(params=tiny_models.KINDS)
def runtime(request, tmp_path):
    return Runtime(tiny_models.write(tmp_path / "模型.gguf", request.param), tmp_path / "缓存")


@pytest.fixture
def hybrid(tmp_path):
    return Runtime(tiny_models.write(tmp_path / "hybrid.gguf", "qwen35"), tmp_path / "cache")


def up_to_the_answer(runtime, request):
    return len(runtime.tokens(replace(request, think=False)))


@pytest.mark.parametrize("between", ["nothing", "another chat", "a side request", "a restart"])
def test_each_turn_reads_only_what_is_new_though_the_last_answer_is_rewritten(runtime, between):
    assert runtime.ask(turns(1), limit=200) == 0
    for count in (2, 3, 4):  # the last of these makes the context grow
        if between == "another chat":
            runtime.ask(chat(words("other"), owner="b Assistant"))
        elif between == "a side request":
            runtime.ask(Request((ChatMessage("user", words("title")),)))
        elif between == "a restart":
            runtime.restart()
        assert runtime.ask(turns(count), limit=200) >= up_to_the_answer(runtime, turns(count - 1))


@pytest.mark.parametrize("restarts", [False, True])
def test_a_retry_and_edits_go_back_no_further_than_their_turn(runtime, restarts):
    for count in (1, 2, 3):
        runtime.ask(turns(count), limit=150)
    texts = [message.content for message in turns(3).messages[1:]]
    for request, unchanged in [
        (turns(3), up_to_the_answer(runtime, turns(3))),
        (chat(*texts[:4], texts[4][:190] + "edited"), len(runtime.tokens(turns(2))) + 190),
        (chat(*texts[:2], "edited"), len(runtime.tokens(turns(1))) + 190),
        (chat("edited"), 150),
    ]:
        if restarts:
            runtime.restart()
        assert runtime.ask(request) >= unchanged


def test_a_prompt_that_parts_anywhere_from_a_saved_state_is_read_rightly(runtime):
    question = words("long", 700)
    for length in (699, 690, 600, 571, 300, 1):
        runtime.ask(chat(question))
        runtime.restart()
        assert runtime.ask(chat(question[:length] + "!")) >= 150


def test_reading_ahead_leaves_only_the_question_to_read(runtime):
    runtime.ask(turns(1))
    runtime.read(replace(chat(words(0), words(1), ""), max_tokens=0))
    assert runtime.ask(turns(2)) >= up_to_the_answer(runtime, chat(words(0), words(1), "")) - len("<>\n<>assistant\n")


def test_the_steps_of_a_turn_and_the_next_question_are_cached_when_reasoning_lasts_for_a_turn(tmp_path, monkeypatch):
    template = (
        "{% for message in messages %}<|im_start|>{{ message.role }}\n"
        "{% if message.role == 'assistant' and not messages[loop.index:] | selectattr('role', 'eq', 'user') | list %}"
        "<think>\n</think>{% endif %}{{ message.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n<think>\n"
    )
    monkeypatch.setattr(tiny_models, "TEMPLATE", template)
    monkeypatch.setattr("deskhand.models.runtime.sequence.MOST_CHECKPOINTS", 1)
    runtime = Runtime(tiny_models.write(tmp_path / "hybrid.gguf", "qwen35"), tmp_path / "cache")
    first = request = turns(1)
    runtime.ask(request)
    for step in range(3):
        earlier = len(runtime.tokens(request))
        more = (ChatMessage("assistant", words(f"call {step}")), ChatMessage("tool", words(f"result {step}")))
        request = replace(request, messages=(*request.messages, *more))
        assert runtime.ask(request) >= earlier - 8
    more = (ChatMessage("assistant", "Done."), ChatMessage("user", "Thanks."))
    assert runtime.ask(replace(request, messages=(*request.messages, *more))) >= len(runtime.tokens(first)) - 8


@pytest.mark.parametrize("think", [True, False])
@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("qwen35", "Qwen3.5-4B"),
        ("lfm2", "LFM2.5-8B-A1B"),
        ("gemma3", "google-gemma-4-31B-it"),
        ("gemma3", "openai-gpt-oss-120b"),
    ],
)
def test_earlier_turns_come_from_the_cache_with_the_real_templates(tmp_path, monkeypatch, kind, template, think):
    monkeypatch.setattr(tiny_models, "TEMPLATE", llama_source.template(template))
    runtime = Runtime(tiny_models.write(tmp_path / "tiny.gguf", kind), tmp_path / "cache")
    earlier = 0
    for count in (1, 2, 3):
        request = replace(turns(count), think=think)
        assert runtime.ask(request) >= 0.9 * earlier
        earlier = len(runtime.tokens(request))
        runtime.restart()


def test_a_picture_comes_from_the_cache_and_another_picture_does_not(vision_gguf, tmp_path):
    def asking(colour, question):
        file = io.BytesIO()
        Pillow.new("RGB", (64, 64), colour).save(file, "JPEG")
        image = Image(base64.b64encode(file.getvalue()).decode())
        return Request((ChatMessage("user", question, images=(image,)),), owner="a Assistant")

    def read(model, request):
        with model.prompt(request) as prompt:
            return model.read(request, prompt, NEVER), logits(model)

    projector = str(next(vision_gguf.parent.glob("mmproj*")))
    load = Load(str(vision_gguf), context=1024, projector=projector, cache_folder=str(tmp_path), cache_bytes=10**9)
    model = Model(load)
    _, cold = read(model, asking("red", "What colour is it?"))
    model.states.save()
    assert read(model, asking("blue", "What colour is it?"))[0] < 10
    cached, restored = read(model, asking("red", "What colour is it?"))
    assert cached > 64
    assert np.abs(restored - cold).max() < 5 * TOLERANCE  # its logits are ten times as large


class StopAfter(threading.Event):
    """It is set once it has been asked that often, which llama.cpp does after each of its operations."""

    def __init__(self, questions):
        super().__init__()
        self._left = questions

    def is_set(self):
        self._left -= 1
        return self._left < 0


@pytest.mark.parametrize("operations", [1, 25, 50, 170, 230])
def test_a_stop_in_the_middle_of_a_batch_spoils_nothing(runtime, operations):
    runtime.ask(turns(1))
    request = chat(words(0), words(1), words("long", 1500))
    with pytest.raises(LlamaError):
        runtime.read(request, StopAfter(operations))
    kept = len(runtime.model.sequence.tokens)
    runtime.restart()
    assert runtime.ask(request) >= kept >= up_to_the_answer(runtime, turns(1))


def test_rejected_drafts_change_neither_the_answer_nor_the_state(runtime, monkeypatch):
    request = turns(2)
    monkeypatch.setattr(runtime.model.costs, "best_draft", lambda guesses: [])
    runtime.ask(request, limit=600)
    plain = runtime.written
    start = len(runtime.tokens(request))
    chance = random.Random(0)
    drafted = []

    def partly_right(guesses):
        done = len(runtime.model.sequence.tokens) - start + 1
        size = chance.choice(SIZES)
        draft = plain[done : done + size - 1] if done + size < len(plain) else []
        if draft and chance.random() < 0.7:
            draft[chance.randrange(len(draft))] = 0
        drafted.extend(draft)
        return draft

    monkeypatch.setattr(runtime.model.costs, "best_draft", partly_right)
    runtime.ask(request, limit=600)
    assert runtime.written == plain
    assert drafted.count(0) > 3
    sequence = runtime.model.sequence
    sequence.read([50], NEVER)
    assert np.abs(logits(runtime.model) - runtime.cold_logits(sequence.tokens)).max() < TOLERANCE


def test_a_temporary_chat_is_cached_in_memory_only_until_it_is_forgotten(runtime):
    owner = prompt_cache.owner(f"{TEMPORARY}1", "Assistant")
    runtime.ask(turns(1, owner=owner), limit=200)
    runtime.ask(chat(words("other")))
    assert runtime.ask(turns(2, owner=owner)) >= up_to_the_answer(runtime, turns(1))
    runtime.model.states.save()
    assert set(runtime.files()) == {"shared", "a"}
    runtime.model.states.forget(f"{TEMPORARY}1")
    assert runtime.ask(turns(2, owner=owner)) < 200


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:100] + data[200:],
        lambda data: bytes(64) + data[64:],
        lambda data: data[:-12] + b"\xff" * 4 + data[-8:],
    ],
)
def test_a_damaged_state_is_read_again_and_replaced(hybrid, damage):
    hybrid.ask(turns(2))
    hybrid.restart()
    for path in hybrid.files().values():
        path.write_bytes(damage(path.read_bytes()))
    assert hybrid.ask(turns(3)) == 0
    hybrid.restart()
    assert hybrid.ask(turns(4)) >= up_to_the_answer(hybrid, turns(3))


def test_states_in_the_format_of_0_2_0_are_not_used_and_are_removed(hybrid):
    hybrid.ask(turns(1))
    hybrid.model.states.save()
    saved = hybrid.files()["a"]
    tokens = hybrid.model.sequence.tokens
    listed = (llama_cpp.llama_token * len(tokens))(*tokens)
    old = saved.with_suffix("")
    for path in (old, saved):
        assert llama_cpp.llama_state_seq_save_file(hybrid.model.context.pointer, bytes(path), 0, listed, len(tokens))
    hybrid.restart()
    assert hybrid.ask(turns(2)) < 200
    hybrid.restart()
    assert not old.exists()


def test_a_state_that_is_longer_than_a_lowered_context_is_not_used(hybrid):
    hybrid.ask(turns(4))
    hybrid.load = replace(hybrid.load, context=1024)
    hybrid.restart()
    hybrid.ask(turns(1))
    assert llama_cpp.llama_n_ctx(hybrid.model.context.pointer) == 1024


def test_a_model_that_encodes_positions_by_the_size_of_its_context_keeps_to_one_encoding(tmp_path):
    runtime = Runtime(tiny_models.write(tmp_path / "long.gguf", "llama", long_rope_beyond=1024), tmp_path / "cache")
    runtime.ask(turns(1))
    assert runtime.ask(turns(4)) >= up_to_the_answer(runtime, turns(1))


def test_the_context_grows_with_an_answer_and_changes_nothing_in_it(runtime):
    request = chat(words("long", 500))
    runtime.ask(request, limit=1)
    assert llama_cpp.llama_n_ctx(runtime.model.context.pointer) == 1024
    sequence = runtime.model.sequence
    for token in runtime.tokens(turns(1)):
        sequence.step(token, draft=[])
    assert llama_cpp.llama_n_ctx(runtime.model.context.pointer) == 2048
    assert np.abs(logits(runtime.model) - runtime.cold_logits(sequence.tokens)).max() < TOLERANCE
