"""The cost of tokens at list prices."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from m2000.documents.scores.usage import Usage

# Some models cost more in a request above a certain size. A total is many requests, so it is priced in parts.
PART_TOKENS = 100_000


def price_of(usage: Any, model: str) -> float | None:
    """What one request costs. `usage` is one of `genai_prices`."""
    import genai_prices

    try:
        return float(genai_prices.calc_price(usage, model_ref=model.rpartition("/")[2]).total_price)
    except (LookupError, ValueError):
        return None


@cache
def has_price(model: str) -> bool:
    return cost_of({"input_tokens": 1, "output_tokens": 1}, model) is not None


def cost_of(amounts: Mapping[str, float], model: str | None, is_one_call: bool = False) -> float | None:
    """The `amounts` are named as in a recipe. What is read from or written to a cache is part of the input."""
    if not model or "input_tokens" not in amounts or "output_tokens" not in amounts:
        return None
    import genai_prices

    read = min(amounts.get("cached_tokens", 0), given := amounts["input_tokens"])
    written = min(amounts.get("cache_write_tokens", 0), given - read)
    counts = {
        "input_tokens": given,
        "output_tokens": amounts["output_tokens"],
        "cache_read_tokens": read,
        "cache_write_tokens": written,
    }
    if for_an_hour := min(amounts.get("hour_cache_write_tokens", 0), written):
        counts["cache_write_1h_tokens"] = for_an_hour
    parts = 1 if is_one_call else int(given // PART_TOKENS) + 1
    price = price_of(genai_prices.Usage(**{name: int(count // parts) for name, count in counts.items()}), model)
    return None if price is None else price * parts


def priced(usage: Usage) -> Usage:
    """A report that names no cost, with that of its tokens."""
    if usage.cost_usd is not None or usage.metered:
        return usage
    cost = cost_of(
        {name: count for name, count in usage if name.endswith("_tokens") and count is not None}, usage.model
    )
    return usage if cost is None else usage.model_copy(update={"cost_usd": min(round(cost, 6), 10**9)})
