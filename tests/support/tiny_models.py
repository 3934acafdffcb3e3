"""Random models of a megabyte, one for each kind of cache. They say nothing, but their logits can be compared."""

import numpy as np

from tests.support import conversion

WIDTH = 64
HEADS = 2
HEAD = WIDTH // HEADS
FEED_FORWARD = 128
LAYERS = 4
WINDOW = 128
KINDS = ("llama", "gemma3", "lfm2", "qwen35", "mamba")

CONTROLS = ("<unk>", "<s>", "<|im_start|>", "<|im_end|>")
TOKENS = (*CONTROLS, *(f"<0x{byte:02X}>" for byte in range(256)), "▁")
# Like those of reasoning models, it opens the reasoning and leaves it out of the turns that are over.
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n{% if enable_thinking %}<think>\n{% endif %}"
)

ATTENTION = {
    "attn_q": (WIDTH, WIDTH),
    "attn_k": (WIDTH, WIDTH),
    "attn_v": (WIDTH, WIDTH),
    "attn_output": (WIDTH, WIDTH),
}
HEAD_NORMS = {"attn_q_norm": (HEAD,), "attn_k_norm": (HEAD,)}
MIXING = {"ffn_gate": (FEED_FORWARD, WIDTH), "ffn_up": (FEED_FORWARD, WIDTH), "ffn_down": (WIDTH, FEED_FORWARD)}


def write(path, kind, long_rope_beyond=None, **sampling):
    """`sampling` becomes the file's `general.sampling` keys."""
    import gguf

    writer = gguf.GGUFWriter(None, kind)
    writer.add_block_count(LAYERS)
    writer.add_context_length(32768)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(FEED_FORWARD)
    writer.add_layer_norm_rms_eps(1e-5)
    for key, value in sampling.items():
        writer.add_key_value(f"general.sampling.{key}", value, gguf.GGUFValueType.get_type(value))

    shapes = {"token_embd": (len(TOKENS), WIDTH), "output": (len(TOKENS), WIDTH)}
    shapes["token_embd_norm" if kind == "lfm2" else "output_norm"] = (WIDTH,)
    for number, layer in enumerate(_LAYERS_OF[kind](writer)):
        shapes |= {f"blk.{number}.{name}": shape for name, shape in (layer | {"attn_norm": (WIDTH,)}).items()}
    _add_tokenizer(writer)
    random = np.random.default_rng(1)
    tensors = {_full_name(name): _values(name, shape, random) for name, shape in shapes.items()}
    if long_rope_beyond:
        writer.add_rope_scaling_type(gguf.RopeScalingType.LONGROPE)
        writer.add_rope_scaling_orig_ctx_len(long_rope_beyond)
        tensors["rope_factors_short.weight"] = np.full(HEAD // 2, 1, np.float32)
        tensors["rope_factors_long.weight"] = np.full(HEAD // 2, 4, np.float32)
    conversion.write(writer, path, tensors)
    return path


def _full_name(name):
    return name if name.endswith((".bias", "ssm_a", "ssm_d")) else f"{name}.weight"


def _values(name, shape, random):
    if name.endswith("norm"):
        return np.ones(shape, np.float32)
    if name.endswith("ssm_a"):  # a slow decay, so that the state remembers far back
        return np.full(shape, -0.02, np.float32)
    return random.normal(0, shape[-1] ** -0.5, shape).astype(np.float32)


def _add_tokenizer(writer):
    """A token for each byte."""
    import gguf

    kinds = gguf.TokenType
    writer.add_tokenizer_model("llama")
    writer.add_token_list(TOKENS)
    writer.add_token_scores([0.0] * len(TOKENS))
    writer.add_token_types([kinds.UNKNOWN, *[kinds.CONTROL] * 3, *[kinds.BYTE] * 256, kinds.NORMAL])
    writer.add_bos_token_id(TOKENS.index("<s>"))
    writer.add_eos_token_id(TOKENS.index("<|im_end|>"))
    writer.add_add_space_prefix(False)
    writer.add_chat_template(TEMPLATE)


def _llama(writer):
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(HEADS)
    return [ATTENTION | MIXING | {"ffn_norm": (WIDTH,)}] * LAYERS


def _gemma3(writer):
    writer.add_sliding_window(WINDOW)
    writer.add_sliding_window_pattern(2)
    norms = HEAD_NORMS | {"post_attention_norm": (WIDTH,), "post_ffw_norm": (WIDTH,)}
    return [layer | norms for layer in _llama(writer)]


def _lfm2(writer):
    writer.add_head_count(HEADS)
    writer.add_head_count_kv([0, HEADS] * (LAYERS // 2))
    writer.add_shortconv_l_cache(3)
    every = MIXING | {"ffn_norm": (WIDTH,)}
    convolution = {
        "shortconv.conv": (WIDTH, 3),
        "shortconv.in_proj": (3 * WIDTH, WIDTH),
        "shortconv.out_proj": (WIDTH, WIDTH),
    }
    return [every | convolution, every | ATTENTION | HEAD_NORMS] * (LAYERS // 2)


def _qwen35(writer):
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(HEADS)
    writer.add_rope_dimension_sections([6, 5, 5, 0])
    writer.add_full_attention_interval(2)
    writer.add_ssm_conv_kernel(4)
    writer.add_ssm_inner_size(WIDTH)
    writer.add_ssm_state_size(HEAD)
    writer.add_ssm_time_step_rank(HEADS)
    writer.add_ssm_group_count(HEADS)
    every = MIXING | {"post_attention_norm": (WIDTH,)}
    delta_net = {
        "attn_qkv": (3 * WIDTH, WIDTH),
        "attn_gate": (WIDTH, WIDTH),
        "ssm_conv1d": (3 * WIDTH, 4),
        "ssm_dt.bias": (HEADS,),
        "ssm_a": (HEADS,),
        "ssm_beta": (HEADS, WIDTH),
        "ssm_alpha": (HEADS, WIDTH),
        "ssm_norm": (HEAD,),
        "ssm_out": (WIDTH, WIDTH),
    }
    gated_attention = ATTENTION | HEAD_NORMS | {"attn_q": (2 * WIDTH, WIDTH)}
    return [every | delta_net, every | gated_attention] * (LAYERS // 2)


def _mamba(writer):
    inner = 2 * WIDTH
    state = 16
    rank = 4
    writer.add_head_count(0)
    writer.add_ssm_conv_kernel(4)
    writer.add_ssm_inner_size(inner)
    writer.add_ssm_state_size(state)
    writer.add_ssm_time_step_rank(rank)
    layer = {
        "ssm_in": (2 * inner, WIDTH),
        "ssm_conv1d": (inner, 4),
        "ssm_conv1d.bias": (inner,),
        "ssm_x": (rank + 2 * state, inner),
        "ssm_dt": (inner, rank),
        "ssm_dt.bias": (inner,),
        "ssm_a": (inner, state),
        "ssm_d": (inner,),
        "ssm_out": (WIDTH, inner),
    }
    return [layer] * LAYERS


_LAYERS_OF = {"llama": _llama, "gemma3": _gemma3, "lfm2": _lfm2, "qwen35": _qwen35, "mamba": _mamba}
