"""Real encoders, converted and as published."""

import numpy as np

from deskhand.inference import loading
from deskhand.inference.encoders.access import encoder_model
from tests.support import real


async def test_converted_weights_agree_with_the_published_onnx_graph(app, embedder):
    weights = real.hub_folder("sentence-transformers/all-MiniLM-L6-v2", "*.json", "model.safetensors")
    graph = real.hub_folder(embedder, "*.json", "onnx/model_quantized.onnx")
    encoders = app.engine._inference.encoders
    texts = [
        "Dogs and cats are welcome if the landlord agrees in writing.",
        "The tenant transfers 1,450 euros on the first day of each month.",
        "A broken boiler is mended within two working days.",
    ]

    async def embed(folder):
        await encoders.install(str(folder))
        return [np.frombuffer(data, np.float32) for data in await encoders.embed_passages(str(folder), texts)]

    pairs = zip(await embed(weights), await embed(graph), strict=True)
    assert min(converted @ published for converted, published in pairs) > 0.97


def test_an_encoder_that_was_installed_by_an_earlier_release_is_found(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))
    model = encoder_model("Xenova/all-MiniLM-L6-v2")
    assert loading.manifest_path(model) == tmp_path / "deskhand" / "encoders" / "all-MiniLM-L6-v2-6f1b7d47.json"
