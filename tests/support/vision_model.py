"""A real vision model for tests: SmolVLM, which the hub has only as safetensors, written as two GGUF files."""

import numpy as np

from tests.support import conversion, real

REPOSITORY = "HuggingFaceTB/SmolVLM-256M-Instruct"


def gguf():
    model = real.CACHE / "vision-f32" / "SmolVLM-256M.gguf"
    projector = model.with_name("mmproj-SmolVLM-256M.gguf")
    if not projector.exists():
        folder = real.hub_folder(REPOSITORY, *conversion.CHAT_FILES)
        config = conversion.read_json(folder / "config.json")
        weights = conversion.read_weights(folder, np.float32)  # conda's llama.cpp has no instructions for 16 bits
        _text_model(model, folder, config["text_config"], weights)
        _projector(projector, config, weights)
    return model


def _text_model(path, folder, config, weights):
    import gguf

    writer = gguf.GGUFWriter(None, "llama")
    conversion.add_shape(writer, config)
    conversion.add_tokenizer(writer, folder, end="<end_of_utterance>")
    writer.add_chat_template(conversion.read_json(folder / "chat_template.json")["chat_template"])
    of_text = {
        name.replace("text_model.", ""): values
        for name, values in weights.items()
        if "text_model" in name or "lm_head" in name
    }
    conversion.write(writer, path, conversion.llama_tensors(config, of_text))


def _projector(path, config, weights):
    import gguf

    writer = gguf.GGUFWriter(None, "clip")
    vision = config["vision_config"]
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type("idefics3")
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_size(vision["image_size"])
    writer.add_vision_preproc_image_size(vision["image_size"])  # one tile, which is quick
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])
    tensors = {
        names.get_name(name, (".weight", ".bias")): values
        for name, values in weights.items()
        if "vision_model" in name or "connector" in name
    }
    conversion.write(writer, path, tensors)
