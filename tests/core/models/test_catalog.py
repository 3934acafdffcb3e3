"""The catalog, and looking up a repository's files."""

import struct

import pytest

from deskhand.models import catalog
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.model_store import Hardware, InspectRepository, ListOffers
from tests.support.hub import Hub

GIGABYTE = 10**9


def header(metadata, tensors=1, size=0):
    """A GGUF file with these texts and numbers, padded to `size` bytes."""

    def text(value):
        return struct.pack("<Q", len(value)) + value.encode()

    data = b"GGUF" + struct.pack("<IQQ", 3, tensors, len(metadata))
    for key, value in metadata.items():
        data += text(key)
        data += struct.pack("<I", 8) + text(value) if isinstance(value, str) else struct.pack("<II", 4, value)
    return data.ljust(size, b"\0")


def model(size, architecture="llama", tensors=1):
    sizes = {"block_count": 2, "embedding_length": 64, "attention.head_count": 2, "attention.head_count_kv": 2}
    metadata = {"general.architecture": architecture, "general.type": "model"}
    metadata |= {f"{architecture}.{key}": value for key, value in sizes.items()}
    return header(metadata, tensors=tensors, size=size)


IMATRIX = header({"general.type": "imatrix", "imatrix.chunk_count": 9})
ADAPTER = header({"general.architecture": "llama", "general.type": "adapter", "adapter.type": "lora"})


@pytest.fixture
def hub():
    server = Hub({})
    yield server
    server.close()


async def file_names(app, hub, repository="some/model"):
    found = await app.call(InspectRepository(repository, hub.address))
    return [file.name for file in found.files]


@pytest.mark.parametrize(
    ("machine", "name"),
    [
        (Hardware(2 * GIGABYTE), "Qwen3.5 2B"),
        (Hardware(8 * GIGABYTE), "Qwen3.5 4B"),
        (Hardware(64 * GIGABYTE), "Qwen3.5 4B"),
        (Hardware(32 * GIGABYTE, "Iris Xe", offloads=True, integrated=True), "Qwen3.5 4B"),
        (Hardware(16 * GIGABYTE, "GPU", gpu_memory=12 * GIGABYTE, offloads=True), "Qwen3.5 9B"),
        (Hardware(32 * GIGABYTE, "Apple", offloads=True), "Qwen3.5 9B"),
    ],
)
def test_the_recommendation_follows_the_hardware(machine, name):
    assert catalog.offers(machine, 8192).recommended.name == name


async def test_the_catalog_needs_no_hub_and_a_look_up_finds_the_files_that_it_estimated(app, hub):
    await app.set(hub_url=hub.address)
    offered = (await app.call(ListOffers())).recommended
    assert hub.paths == []
    assert not offered.is_looked_up

    hub.files = {"new-Q3_K_M.gguf": model(3000), "new-UD-Q4_K_M.gguf": model(4000), "new-Q8_0.gguf": model(8000)}
    hub.files["mmproj-F16.gguf"] = model(500, "clip")
    found = await app.call(InspectRepository(offered.repository))
    best = found.files[found.best]
    assert (found.name, found.licence) == (offered.name, offered.licence)
    assert (best.name, best.bytes, found.projector.name) == ("new-UD-Q4_K_M.gguf", 4000, "mmproj-F16.gguf")


async def test_files_that_are_no_models_are_left_out_by_name(app, hub):
    models = ["Flora-imatrix-IQ4_XS.gguf", "Flora-MTP-Q8_0.gguf"]
    others = ["imatrix_maker.gguf", "Flora.imatrix.gguf", "mtp-Flora-Q8_0.gguf", "Flora-DRAFT-Q4_0.gguf"]
    others += ["eagle3-Flora-BF16.gguf", "Flora-LoRA-F16.gguf", "ggml-vocab-flora.gguf"]
    hub.files = dict.fromkeys(models + others, model(1000))
    assert await file_names(app, hub, "some/Flora-MTP-GGUF") == models


async def test_files_that_are_no_models_are_left_out_by_header(app, hub):
    hub.files = {
        "calibration.gguf": IMATRIX,
        "style-F16.gguf": ADAPTER,
        "words.gguf": model(1000, tensors=0),
        "quick-Q8_0.gguf": model(2000, "dflash"),
        "big-Q4_K_M-00001-of-00002.gguf": model(1000, tensors=0),
        "big-Q4_K_M-00002-of-00002.gguf": bytes(8000),
    }
    assert await file_names(app, hub) == ["big-Q4_K_M-00001-of-00002.gguf"]


async def test_a_merged_adapter_is_a_model_and_an_adapter_alone_is_not(app, hub):
    hub.files = {"chat-lora-merged-Q4_K_M.gguf": model(1000)}
    assert await file_names(app, hub) == list(hub.files)
    hub.files = {"chat-lora-F16.gguf": ADAPTER}
    with pytest.raises(DeskhandError, match="No GGUF file of some/model is a chat model"):
        await file_names(app, hub)
