"""Drawing many numbers quickly from a variant."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

from m2000.games.variant import Variant

T = TypeVar("T")


class Dice:
    """A source of draws. It uses only `random()`, whose sequence is the same in every version of Python."""

    def __init__(self, variant: Variant, *about: object) -> None:
        self._random = Random(variant.draw(*about) << 64 | variant.draw(*about, "more")).random

    def chance(self, share: float) -> bool:
        return self._random() < share

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self._random())
