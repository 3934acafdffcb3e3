"""The estimate of a model's cache, beside what llama.cpp keeps."""

import threading

import pytest

from deskhand.models import fit, gguf
from deskhand.models.layers import Layers
from deskhand.models.runtime.model import Model
from deskhand.models.runtime.values import Load
from deskhand.protocol.model_store import Hardware
from tests.support import tiny_models

pytestmark = pytest.mark.usefixtures("one_thread")


@pytest.mark.parametrize("kind", tiny_models.KINDS)
def test_the_header_gives_the_size_of_a_state_and_of_a_checkpoint(tmp_path, kind):
    path = str(tiny_models.write(tmp_path / "tiny.gguf", kind))
    shape = gguf.read_file(path)
    model = Model(Load(path, context=1024, projector="", cache_folder=str(tmp_path), cache_bytes=0))
    model.sequence.read([7] * 1000, threading.Event())
    checkpoint = shape.window * shape.window_cache_per_token + shape.recurrent_bytes
    bookkeeping = {"rel": 0.05, "abs": 100}
    assert model.context.state_size(partial=True) == pytest.approx(checkpoint, **bookkeeping)
    assert model.context.state_size() == pytest.approx(1000 * shape.cache_per_token + checkpoint, **bookkeeping)


def test_a_sliding_window_layer_needs_room_for_its_window_and_a_batch_only(tmp_path):
    shape = gguf.read_file(str(tiny_models.write(tmp_path / "tiny.gguf", "gemma3")))
    two_layers = 2 * 2 * tiny_models.WIDTH * 2  # keys and values, at two bytes a number
    caches = [fit.estimate(shape, context, Hardware(10**10)).cache_bytes for context in (512, 32768)]
    assert caches == [two_layers * (512 + 512), two_layers * (32768 + 768)]


def test_layers_follow_the_architectures_own_pattern_where_the_file_has_none():
    settings = {"block_count": 24, "embedding_length": 512, "attention.head_count": 8, "attention.sliding_window": 128}
    one_layer = 2 * 512 * 2
    windowed = [Layers(name, settings).cache_per_token(windowed=True) for name in ("gemma3", "gpt-oss", "llama")]
    assert windowed == [20 * one_layer, 12 * one_layer, 0]


def test_layers_that_share_a_cache_or_have_smaller_heads_count_as_such():
    settings = {
        "block_count": 6,
        "embedding_length": 512,
        "attention.head_count": 8,
        "attention.head_count_kv": [2, 2, 1, 2, 2, 1],
        "attention.sliding_window": 512,
        "attention.sliding_window_pattern": [True, True, False] * 2,
        "attention.shared_kv_layers": 3,
        "attention.key_length": 512,
        "attention.value_length": 512,
        "attention.key_length_swa": 256,
        "attention.value_length_swa": 256,
    }
    layers = Layers("gemma4", settings)
    assert layers.cache_per_token(windowed=False) == 1 * 1024 * 2
    assert layers.cache_per_token(windowed=True) == 4 * 512 * 2
