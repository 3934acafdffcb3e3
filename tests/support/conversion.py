"""Writing models of the Llama architecture as GGUF files, from the safetensors that the hub has."""

import json

import numpy as np

CHAT_FILES = ("*.json", "model.safetensors")


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def read_weights(folder, dtype):
    """Each tensor by its name. Vectors keep 32 bits, as llama.cpp wants them."""
    import safetensors

    weights = {}
    # As bytes, because NumPy has no bfloat16.
    for name, tensor in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        upper_halves = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32)
        values = (upper_halves << 16).view(np.float32).reshape(tensor["shape"])
        weights[name] = values if values.ndim == 1 else values.astype(dtype, copy=False)
    return weights


def write(writer, path, tensors):
    """The file appears only once it is whole."""
    for name, values in tensors.items():
        writer.add_tensor(name, values)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    writer.write_header_to_file(partial)
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(path)


def write_chat_model(path, folder):
    """A SmolLM2 model, at 16 bits."""
    import gguf

    writer = gguf.GGUFWriter(None, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    config = read_json(folder / "config.json")
    add_shape(writer, config)
    add_tokenizer(writer, folder, end="<|im_end|>")
    writer.add_chat_template(read_json(folder / "tokenizer_config.json")["chat_template"])
    write(writer, path, llama_tensors(config, read_weights(folder, np.float16)))


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(writer, folder, end):
    import gguf

    tokenizer = read_json(folder / "tokenizer.json")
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
    writer.add_eos_token_id(ids[end])
    writer.add_add_bos_token(False)


def llama_tensors(config, weights):
    """The weights under llama.cpp's names."""
    import gguf

    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = {}
    for name, values in weights.items():
        layer = name.split(".")[-2]
        if layer in heads:  # llama.cpp pairs the rotated dimensions differently
            values = values.reshape(heads[layer], 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        tensors[names.get_name(name, (".weight",))] = values
    return tensors


def quantize(source, path):
    """To Q4_K_M, which is what most people download."""
    import llama_cpp

    llama_cpp.llama_backend_init()
    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M
    partial = path.with_suffix(".partial")
    if llama_cpp.llama_model_quantize(bytes(source), bytes(partial), options):
        raise RuntimeError(f"llama.cpp could not quantize {source}")
    partial.replace(path)
