"""Tokens and money, on the entrant's own word. What is unknown is None, and never 0."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import Field

from m2000.documents.base import Document, OpenPart

Count = Annotated[int, Field(ge=0, le=10**15)]

AMOUNTS = ("input_tokens", "cached_tokens", "output_tokens", "cost_usd")


class Usage(Document, OpenPart):
    """What one phase used. An entrant may leave it in $M2000_ARTIFACTS/usage.json."""

    noun: ClassVar[str] = "usage report"

    input_tokens: Count | None = Field(default=None, description="All that the model read, the cached ones too.")
    cached_tokens: Count | None = None
    output_tokens: Count | None = Field(default=None, description="All that it wrote, its reasoning too.")
    cost_usd: Annotated[float, Field(ge=0, le=10**9)] | None = None
    model: Annotated[str, Field(max_length=200)] | None = None

    @property
    def tokens(self) -> int | None:
        counts = [count for count in (self.input_tokens, self.output_tokens) if count is not None]
        return sum(counts) if counts else None


def total(usages: Iterable[Usage | None]) -> dict[str, Any]:
    """The fields of a `Usage`, each summed over those that know it."""
    known = [usage for usage in usages if usage]
    amounts = {name: [value for usage in known if (value := getattr(usage, name)) is not None] for name in AMOUNTS}
    models = ", ".join(dict.fromkeys(usage.model for usage in known if usage.model))
    return {name: round(sum(found), 6) if found else None for name, found in amounts.items()} | {
        "model": models[:200] or None
    }


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${cost:.2g}"


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    return f"{seconds:.0f} s" if seconds < 100 else f"{minutes} min" if minutes < 100 else f"{seconds / 3600:.1f} h"
