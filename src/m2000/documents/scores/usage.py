"""Tokens and money, by the meter or on the entrant's own word. What is unknown is None, and never 0."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import Field

from m2000.documents.base import Document, OpenPart
from m2000.documents.loader import load_data
from m2000.documents.parsing import parse
from m2000.documents.problems import InputError, Problem, bad_input
from m2000.documents.text import quoted, squashed

Count = Annotated[int, Field(ge=0, le=10**15)]

AMOUNTS = ("input_tokens", "cached_tokens", "output_tokens", "cost_usd")


class Usage(Document, OpenPart):
    """What one phase used. An entrant may leave it in $M2000_ARTIFACTS/usage.json."""

    noun: ClassVar[str] = "usage report"
    own_keys: ClassVar[tuple[str, ...]] = ("inputTokens", "outputTokens", "costUsd")

    input_tokens: Count | None = Field(default=None, description="All that the model read, the cached ones too.")
    cached_tokens: Count | None = None
    output_tokens: Count | None = Field(default=None, description="All that it wrote, its reasoning too.")
    cost_usd: Annotated[float, Field(ge=0, le=10**9)] | None = None
    model: Annotated[str, Field(max_length=200)] | None = None
    partial: bool = Field(default=False, description="Whether more was used than it says.")
    metered: bool = Field(default=False, description="Whether m2000 counted it. An entrant cannot claim that.")

    @property
    def tokens(self) -> int | None:
        counts = [count for count in (self.input_tokens, self.output_tokens) if count is not None]
        return sum(counts) if counts else None


def read_usage(content: bytes, file: str) -> tuple[Usage, list[Problem]]:
    """Each field stands or falls alone, so that a bad count cannot hide a cost. Raises `InputError` without JSON."""
    data, ambiguities = parse(content, file)
    if not isinstance(data, dict):
        raise bad_input(file, f"holds {quoted(data)}", "Write one JSON object, in { }")
    fields: dict[str, Any] = {}
    problems, spoilt = list[Problem](), set[str]()
    for name, field in Usage.model_fields.items():
        keys = [key for key in data if squashed(key) == squashed(name)]
        if not keys or name == "metered":
            continue
        value = data[field.alias if field.alias in keys else keys[0]]
        if name in AMOUNTS and isinstance(value, str) and re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", value):
            value = float(value) if "." in value else int(value)
        try:
            own = [fault for fault in ambiguities if fault.location[0] in keys]
            fields[name] = getattr(load_data({str(field.alias): value}, file, Usage, own), name)
        except InputError as error:
            problems += error.problems
            spoilt.add(name)
    if spoilt & {"input_tokens", "output_tokens"}:  # the other count alone would pass for the total
        fields = {name: value for name, value in fields.items() if not name.endswith("_tokens")}
    return Usage(**fields), problems


def total(usages: Iterable[Usage | None]) -> dict[str, Any]:
    """The fields of a `Usage`, each summed over those that know it."""
    known = [usage for usage in usages if usage]
    amounts = {name: [value for usage in known if (value := getattr(usage, name)) is not None] for name in AMOUNTS}
    models = ", ".join(dict.fromkeys(usage.model for usage in known if usage.model))
    return {name: round(sum(found), 6) if found else None for name, found in amounts.items()} | {
        "model": models[:200] or None,
        "partial": any(usage.partial for usage in known),
        "metered": bool(known) and all(usage.metered for usage in known),
    }


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${cost:.2g}"


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    return f"{seconds:.0f} s" if seconds < 100 else f"{minutes} min" if minutes < 100 else f"{seconds / 3600:.1f} h"
