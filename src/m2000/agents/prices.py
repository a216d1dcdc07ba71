"""The cost of tokens at list prices, for tools that report none."""

from m2000.documents.scores.usage import Usage

# Some models cost more in a request above a certain size. A phase's total is many requests, so it is priced in parts.
PART_TOKENS = 100_000


def priced(usage: Usage) -> Usage:
    if usage.cost_usd is not None or not usage.model or usage.input_tokens is None or usage.output_tokens is None:
        return usage
    import genai_prices

    parts = usage.input_tokens // PART_TOKENS + 1
    part = genai_prices.Usage(
        input_tokens=usage.input_tokens // parts,
        cache_read_tokens=min(usage.cached_tokens or 0, usage.input_tokens) // parts,
        output_tokens=usage.output_tokens // parts,
    )
    try:
        price = genai_prices.calc_price(part, model_ref=usage.model.rpartition("/")[2]).total_price
    except (LookupError, ValueError):
        return usage
    return usage.model_copy(update={"cost_usd": min(round(float(price) * parts, 6), 10**9)})
