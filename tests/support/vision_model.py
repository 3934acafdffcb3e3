"""A real vision model for tests: SmolVLM, which the hub has only as safetensors, written as two GGUF files."""

import json

import numpy as np

from tests.support import real

REPOSITORY = "HuggingFaceTB/SmolVLM-256M-Instruct"


def gguf():
    model = real.CACHE / "vision-f32" / "SmolVLM-256M.gguf"
    projector = model.with_name("mmproj-SmolVLM-256M.gguf")
    if not projector.exists():
        folder = real.hub_folder(REPOSITORY, "*.json", "model.safetensors")
        config = json.loads((folder / "config.json").read_text())
        weights = dict(_weights(folder / "model.safetensors"))
        model.parent.mkdir(parents=True, exist_ok=True)
        _text_model(model, folder, config["text_config"], weights)
        _projector(projector, config, weights)
    return model


def _weights(path):
    import safetensors

    for name, tensor in safetensors.deserialize(path.read_bytes()):  # as bytes, because NumPy has no bfloat16
        upper_halves = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32)
        yield name, (upper_halves << 16).view(np.float32).reshape(tensor["shape"])


def _write(writer, path, tensors):
    for name, values in tensors:
        writer.add_tensor(name, values)  # as 32-bit floats: conda's llama.cpp has no instructions for 16-bit ones
    partial = path.with_suffix(".partial")
    writer.write_header_to_file(partial)
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.rename(path)


def _text_model(path, folder, config, weights):
    import gguf

    writer = gguf.GGUFWriter(None, "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = []
    for name, values in weights.items():
        if "text_model" not in name and "lm_head" not in name:
            continue
        *_, layer, _ = name.split(".")
        if layer in heads:  # llama.cpp pairs the rotated dimensions differently
            values = values.reshape(heads[layer], 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        tensors.append((names.get_name(name.replace("text_model.", ""), (".weight",)), values))
    _write(writer, path, tensors)


def _add_tokenizer(writer, folder):
    import gguf

    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in added else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(ids["<|im_start|>"])
    writer.add_eos_token_id(ids["<end_of_utterance>"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads((folder / "chat_template.json").read_text())["chat_template"])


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
    tensors = [
        (names.get_name(name, (".weight", ".bias")), values)
        for name, values in weights.items()
        if "vision_model" in name or "connector" in name
    ]
    _write(writer, path, tensors)
