"""What each layer of a model keeps in memory, worked out from its GGUF header as llama.cpp does."""

from typing import Any

MAX_LAYERS = 4096
CACHE_NUMBER = 2  # bytes
STATE_NUMBER = 4

# Every nth layer attends to the whole context, and the others to a window. llama.cpp knows n for each architecture,
# so most files do not say it. In any other architecture it ignores a window that has no pattern.
_FULL_ATTENTION_EVERY = {
    "afmoe": 4,
    "cohere2": 4,
    "exaone-moe": 4,
    "exaone4": 4,
    "gemma2": 2,
    "gemma3": 6,
    "gemma3n": 5,
    "gpt-oss": 2,
    "llama4": 4,
    "olmo2": 4,
    "plamo3": 8,
}
# The same, where the other layers are recurrent.
_ATTENTION_EVERY = {"qwen35": 4, "qwen35moe": 4, "qwen3next": 4}


class Layers:
    def __init__(self, architecture: str, settings: dict[str, Any]) -> None:
        """`settings` has the header's keys, without the architecture's name before them."""
        self._architecture = architecture
        self._settings = settings
        self._count = int(settings["block_count"])
        if self._count > MAX_LAYERS:
            raise ValueError(self._count)
        self.window = int(settings.get("attention.sliding_window", 0))
        self._heads = self.each("attention.head_count", 0)
        self._cached_heads = self.each("attention.head_count_kv", self._heads)
        # The last layers may use the cache of earlier ones, or only predict further tokens and not be loaded.
        without_cache = settings.get("attention.shared_kv_layers", 0) + settings.get("nextn_predict_layers", 0)
        self._own = range(self._count - without_cache)

    def each(self, key: str, default: int | list[int]) -> list[int]:
        """A setting for each layer."""
        value = self._settings.get(key, default)
        return value if isinstance(value, list) else [value] * self._count

    def cache_per_token(self, *, windowed: bool) -> int:
        """In bytes, of the layers with a sliding window or of those without."""
        layers = [layer for layer in self._own if self._attends(layer) and self._is_windowed(layer) == windowed]
        length = self._length("attention.key_length", windowed)
        if "attention.key_length_mla" not in self._settings:  # latent attention keeps no values apart from its keys
            length += self._length("attention.value_length", windowed)
        return int(CACHE_NUMBER * length * sum(self._cached_heads[layer] for layer in layers))

    def recurrent_bytes(self) -> int:
        layers = [layer for layer in self._own if not self._attends(layer)]
        # Where every layer attends and there is a state too, each layer does both.
        return int(STATE_NUMBER * self._state_numbers() * len(layers or self._own))

    def _attends(self, layer: int) -> bool:
        if "attention.recurrent_layers" in self._settings:
            return not self.each("attention.recurrent_layers", 0)[layer]
        every = self._settings.get("full_attention_interval", _ATTENTION_EVERY.get(self._architecture, 1))
        return self._cached_heads[layer] > 0 and _is_nth(layer, every)

    def _is_windowed(self, layer: int) -> bool:
        if not self.window:
            return False
        usual = _FULL_ATTENTION_EVERY.get(self._architecture, 1)
        pattern = self._settings.get("attention.sliding_window_pattern", usual)
        if isinstance(pattern, list):
            return bool(pattern[layer])
        return not _is_nth(layer, pattern)

    def _length(self, key: str, windowed: bool) -> int:
        """Of one head's keys or values."""
        if windowed and f"{key}_swa" in self._settings:
            return int(self._settings[f"{key}_swa"])
        most_heads = max(self._heads)
        usual = self._settings["embedding_length"] // most_heads if most_heads else 0
        return int(self._settings.get(key, usual))

    def _state_numbers(self) -> int:
        """In one recurrent layer."""
        settings = self._settings
        width = settings["embedding_length"]
        if "wkv.head_size" in settings:
            return int(width * (settings.get("token_shift_count", 2) + settings["wkv.head_size"]))
        if "shortconv.l_cache" in settings:
            return int(width * (settings["shortconv.l_cache"] - 1))
        inner = settings.get("ssm.inner_size", 0)
        state = settings.get("ssm.state_size", 0)
        channels = inner + 2 * settings.get("ssm.group_count", 0) * state
        return int((settings.get("ssm.conv_kernel", 1) - 1) * channels + state * inner)


def _is_nth(layer: int, every: int) -> bool:
    return every > 0 and (layer + 1) % every == 0
