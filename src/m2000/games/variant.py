"""A hidden variant: the text from which every choice of a run is drawn."""

import hashlib
import hmac
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TypeVar

from m2000.documents.digests import digest

T = TypeVar("T")


def commitment(salt: str, text: str) -> str:
    return digest(f"{salt}:{text}")


@dataclass(frozen=True)
class Variant:
    """The source of a run's choices.

    Each is a keyed hash of what it is about. So no choice disturbs another, on any version of Python.
    """

    text: str = field(repr=False)

    def draw(self, *about: object) -> int:
        return int.from_bytes(hmac.digest(self.text.encode(), "\0".join(map(str, about)).encode(), hashlib.sha256)[:8])

    def pick(self, options: Sequence[T], *about: object) -> T:
        return options[self.draw(*about) % len(options)]

    def shuffled(self, options: Iterable[T], *about: object) -> list[T]:
        return sorted(options, key=lambda option: self.draw(*about, option))

    def rounds(self, options: Sequence[T], *about: object) -> Iterator[T]:
        """All the options in some order, again and again."""
        return (option for number in count() for option in self.shuffled(options, *about, number))
