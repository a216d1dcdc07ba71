"""Naming the kind of a document that was given in the place of another. Higher layers know the kinds."""

from collections.abc import Callable
from typing import Any

NAMERS: list[Callable[[dict[str, Any]], str | None]] = []


def noun_of(data: dict[str, Any]) -> str | None:
    return next(filter(None, (namer(data) for namer in NAMERS)), None)
