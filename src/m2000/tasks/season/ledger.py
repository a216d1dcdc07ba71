"""What a season's messages mean: the values and requirements that follow from them, and which are unsound."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Literal, NamedTuple

from m2000.games.skiing.reference.rules import area_of

MessageType = Literal["sound", "mistaken", "impossible", "stale", "probe-only"]

CHANGES = ("set", "change", "adjust", "schedule", "trial", "link", "approve")
LIMITS = ("at-most", "at-least")


class Message(NamedTuple):
    """`other` is a message's id, a value, a role or an area. `when` is a release, or the number before a change.

    A message that refers to another by its id has that one's `value`, and an approval also its `number`.
    """

    id: str
    release: int
    source: str
    kind: str
    value: str = ""
    number: int = 0
    other: str = ""
    when: int = 0

    def allows(self, number: int) -> bool:
        """Whether this limit allows the number."""
        return number <= self.number if self.kind == "at-most" else number >= self.number


class CircleError(Exception):
    """Values are defined by one another."""


class Thread:
    """The sound messages about one value. It never changes, so what follows from them is worked out only once."""

    def __init__(self, messages: Sequence[Message] = (), standing: Sequence[Message] = ()) -> None:
        self.messages = messages
        self.standing = standing
        """Those that are not undone, in order."""
        self._deciding: dict[int, list[Message]] = {}

    def with_message(self, message: Message) -> "Thread":
        messages = [*self.messages, message]
        if message.kind != "undo":
            return Thread(messages, [*self.standing, message])
        kept, undone = [], set()
        for each in reversed(messages):
            if each.id not in undone:
                kept.append(each)
                if each.kind == "undo":
                    undone.add(each.other)
        return Thread(messages, kept[::-1])

    @cached_property
    def owners(self) -> list[Message]:
        return [message for message in self.standing if message.kind == "owner"]

    @cached_property
    def limits(self) -> list[Message]:
        return [message for message in self.standing if message.kind in LIMITS]

    @cached_property
    def allowed(self) -> tuple[float, float]:
        """The least and the greatest number that break no limit."""
        return (
            max((limit.number for limit in self.limits if limit.kind == "at-least"), default=-math.inf),
            min((limit.number for limit in self.limits if limit.kind == "at-most"), default=math.inf),
        )

    @cached_property
    def undecided(self) -> list[Message]:
        decided = {message.other for message in self.messages if message.kind in ("approve", "drop")}
        return [message for message in self.messages if message.kind == "propose" and message.id not in decided]

    def deciding(self, release: int) -> list[Message]:
        if release not in self._deciding:
            live = [
                message
                for message in self.standing
                if message.kind in CHANGES
                and not (message.kind == "schedule" and message.when > release)
                and not (message.kind == "trial" and message.when < release)
            ]
            live.sort(key=lambda each: (each.when, 0) if each.kind == "schedule" else (each.release, 1))
            last = max((index for index, each in enumerate(live) if each.kind != "adjust"), default=0)
            self._deciding[release] = live[last:]
        return self._deciding[release]


class Ledger:
    """The sound messages so far. `first` holds the number that each value starts with."""

    def __init__(self, first: Mapping[str, int], areas: Iterable[str]) -> None:
        self.first, self.areas = dict(first), list(areas)
        self._threads: dict[str, Thread] = defaultdict(Thread)
        self._limited: dict[str, None] = {}
        self._broken: dict[int, dict[Message, int]] = {}

    def accept(self, message: Message) -> None:
        if message.kind == "add":
            self.areas.append(message.other)
        elif message.kind == "withdraw":
            self.areas.remove(message.other)
        elif message.value:
            self._threads[message.value], self._broken = self._threads[message.value].with_message(message), {}
            if message.kind in LIMITS:
                self._limited[message.value] = None

    @contextmanager
    def supposing(self, message: Message) -> Iterator[None]:
        """Within the block, the ledger also holds this message, which must be about a value."""
        before = self._threads[message.value], self._broken
        self.accept(message)
        try:
            yield
        finally:
            self._threads[message.value], self._broken = before

    def standing(self, value: str) -> Sequence[Message]:
        """The messages about a value that are not undone, in order."""
        return self._threads[value].standing

    def deciding(self, value: str, release: int) -> list[Message]:
        """The changes that make a value what it is: the last that replaced it, and the adjustments since."""
        return self._threads[value].deciding(release)

    def number(self, value: str, release: int, through: tuple[str, ...] = ()) -> int:
        if value in through:
            raise CircleError
        number = self.first[value]
        for change in self.deciding(value, release):
            if change.kind == "link":
                number = self.number(change.other, release, (*through, value)) + change.number
            else:
                number = change.number + (number if change.kind == "adjust" else 0)
        return number

    def numbers(self, release: int) -> dict[str, int]:
        return {value: self.number(value, release) for value in self.first}

    def owner(self, value: str) -> str | None:
        return next((message.other for message in self._threads[value].owners), None)

    def limits(self, value: str) -> list[Message]:
        return self._threads[value].limits

    def broken(self, release: int) -> dict[Message, int]:
        """The standing limits that do not hold, with the number that breaks each."""
        if release not in self._broken:
            found: dict[Message, int] = {}
            for value in filter(self.limits, self._limited):
                number, (least, most) = self.number(value, release), self._threads[value].allowed
                if not least <= number <= most:
                    found |= {limit: number for limit in self.limits(value) if not limit.allows(number)}
            self._broken[release] = found
        return self._broken[release]

    def undecided(self, value: str) -> list[Message]:
        return self._threads[value].undecided

    def open(self, release: int) -> list[str]:
        """The ids of the messages that still bind or await something at the end of a release."""
        return sorted(
            message.id
            for value in self.first
            for message in self.standing(value)
            if message.kind in (*LIMITS, "owner")
            or (message.kind == "schedule" and message.when > release)
            or (message.kind == "trial" and message.when >= release)
            or message in self.undecided(value)
        )

    def faults(self, message: Message) -> set[MessageType]:
        """Every way in which a message about a value or a mechanic is unsound."""
        if not message.value:
            return {"stale"} if message.kind == "withdraw" and message.other not in self.areas else set()
        found: set[MessageType] = {"stale"} if self._is_stale(message) else set()
        owner, release = self.owner(message.value), message.release
        if message.kind == "owner" and owner:
            found.add("impossible")
        if message.kind in (*CHANGES, "undo") and owner not in (None, message.source):
            found.add("mistaken")
        if message.kind == "schedule" and not all(limit.allows(message.number) for limit in self.limits(message.value)):
            found.add("mistaken")
        before = self.broken(release)
        with self.supposing(message):
            try:
                self.number(message.value, release)
                if self.broken(release).keys() - before.keys():
                    found.add("impossible" if message.kind in LIMITS else "mistaken")
            except CircleError:
                found.add("impossible")
        return found

    def _is_stale(self, message: Message) -> bool:
        value, kind = message.value, message.kind
        if area_of(value) not in self.areas or (kind == "link" and area_of(message.other) not in self.areas):
            return True
        if kind in ("approve", "drop"):
            return all(proposal.id != message.other for proposal in self.undecided(value))
        if kind == "undo":
            target = next((each for each in self.standing(value) if each.id == message.other), None)
            return target is None or (target.kind == "trial" and target.when < message.release)
        return kind == "change" and message.when != self.number(value, message.release)
