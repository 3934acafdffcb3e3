"""Context sizes and prices in US dollars, from the data that comes with `genai-prices`. Nothing is fetched.

The first call loads that data, so call these in a thread. `table` is a provider's id there.
"""

import datetime
import functools
from decimal import Decimal
from typing import TYPE_CHECKING

from deskhand.protocol.guardrails import Price
from deskhand.protocol.records import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, TieredPrices


def context(table: str, model: str) -> int | None:
    entry = _entry(table, model)
    return entry.context_window if entry else None


def price(table: str, model: str) -> Price | None:
    """The price now, for a prompt of the usual length. None for a model that is not paid for by the token."""
    entry = _entry(table, model)
    if entry is None:
        return None
    rates = entry.get_prices(datetime.datetime.now(datetime.UTC))
    prompt = _first_tier(rates.input_mtok)
    if prompt is None:
        return None
    return Price(prompt, completion=_first_tier(rates.output_mtok) or 0, cached=_first_tier(rates.cache_read_mtok))


def cost(table: str, model: str, usage: Usage) -> float:
    """Of one request made now, with the rates for long prompts and for writing to the cache."""
    entry = _entry(table, model)
    if entry is None:
        return 0
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=max(usage.prompt, usage.cached + usage.cache_written),
        cache_read_tokens=usage.cached,
        cache_write_tokens=usage.cache_written,
        output_tokens=usage.completion,
    )
    rates = entry.get_prices(datetime.datetime.now(datetime.UTC))
    return float(rates.calc_price(tokens)["total_price"])


@functools.cache
def _entry(table: str, model: str) -> "ModelInfo | None":
    if not table:
        return None
    from genai_prices.data import providers

    name = model.removeprefix("models/")  # as Gemini lists them
    for provider in providers:
        if provider.id == table:
            return provider.find_model(name, all_providers=providers)
    return None


def _first_tier(rate: "Decimal | TieredPrices | None") -> float | None:
    if rate is None:
        return None
    return float(rate if isinstance(rate, Decimal) else rate.base)
