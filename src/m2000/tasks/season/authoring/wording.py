"""A message in words."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from m2000.games.skiing.reference.rules import MECHANICS
from m2000.games.variant import Variant
from m2000.tasks.season.ledger import Message


@cache
def wordings() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))


def rule_text(area: str, first: Mapping[str, int]) -> str:
    values = ", ".join(f"`{name}` = {first[name]}" for name in MECHANICS[area].value_names)
    return f"{MECHANICS[area].text} Its values start as {values}."


def word(message: Message, first: Mapping[str, int], variant: Variant) -> str:
    number, direction = message.number, "raise" if message.number > 0 else "lower"
    offset = f" {'plus' if number > 0 else 'minus'} {abs(number)}" if number else ""
    fills = {
        **message._asdict(),
        "value": f"`{message.value}`",
        "amount": abs(number),
        "raise": direction,
        "Raise": direction.title(),
        "formula": f"`{message.other}`{offset}",
        "rule": rule_text(message.other, first) if message.kind == "add" else "",
    }
    return variant.pick(wordings()[message.kind], "wording", message.id).format(**fills)
