"""Which models a list shows, in which order, and under which words."""

from collections import Counter
from collections.abc import Sequence

from deskhand.protocol.models import ModelInfo, ModelOverview
from deskhand_desktop.translation import tr
from deskhand_desktop.wording import provider_name

MAX_FROM_A_PROVIDER = 8  # in a short list


def origin_text(model: ModelInfo) -> str:
    return provider_name(model) if model.local else provider_name(model) + tr(" · cloud")


def has_words(model: ModelInfo, words: Sequence[str]) -> bool:
    text = f"{model.name} {origin_text(model)}".casefold()
    return all(word.casefold() in text for word in words)


def recent_first(overview: ModelOverview) -> list[ModelInfo]:
    """Those used lately and the default one, then the others by provider."""
    return list(dict.fromkeys([*_in_use(overview), *overview.models]))


def short_list(overview: ModelOverview) -> list[ModelInfo]:
    """Like `recent_first`, but of a provider with many models only those in use."""
    sizes = Counter(model.provider for model in overview.models)
    few = [model for model in overview.models if sizes[model.provider] <= MAX_FROM_A_PROVIDER]
    return list(dict.fromkeys([*_in_use(overview), *few]))


def _in_use(overview: ModelOverview) -> list[ModelInfo]:
    return [*overview.recent, overview.default] if overview.default else list(overview.recent)
