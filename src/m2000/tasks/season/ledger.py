"""What a season's messages mean: the values and requirements that follow from them, and which are unsound."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple

from m2000.tasks.season.game.rules import area_of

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
        """For a limit."""
        return number <= self.number if self.kind == "at-most" else number >= self.number


class CircleError(Exception):
    """Values are defined by one another."""


class Ledger:
    """The sound messages so far. `first` holds the number that each value starts with."""

    def __init__(self, first: Mapping[str, int], areas: Iterable[str]) -> None:
        self.first, self.areas = dict(first), list(areas)
        self._about: dict[str, list[Message]] = defaultdict(list)
        self._limited: dict[str, None] = {}

    def accept(self, message: Message) -> None:
        if message.kind == "add":
            self.areas.append(message.other)
        elif message.kind == "withdraw":
            self.areas.remove(message.other)
        elif message.value:
            self._about[message.value].append(message)
            if message.kind in LIMITS:
                self._limited[message.value] = None

    @contextmanager
    def supposing(self, message: Message) -> Iterator[None]:
        """For a message about a value."""
        self.accept(message)
        try:
            yield
        finally:
            self._about[message.value].pop()

    def standing(self, value: str) -> list[Message]:
        """The messages about a value that are not undone, in order."""
        kept, undone = [], set()
        for message in reversed(self._about[value]):
            if message.id not in undone:
                kept.append(message)
                undone.add(message.other if message.kind == "undo" else "")
        return kept[::-1]

    def deciding(self, value: str, release: int) -> list[Message]:
        """The changes that make a value what it is: the last that replaced it, and the adjustments since."""
        live = [
            message
            for message in self.standing(value)
            if message.kind in CHANGES
            and not (message.kind == "schedule" and message.when > release)
            and not (message.kind == "trial" and message.when < release)
        ]
        live.sort(key=lambda each: (each.when, 0) if each.kind == "schedule" else (each.release, 1))
        return live[max((index for index, each in enumerate(live) if each.kind != "adjust"), default=0) :]

    def number(self, value: str, release: int, through: tuple[str, ...] = ()) -> int:
        if value in through:
            raise CircleError
        number = self.first[value]
        for change in self.deciding(value, release) if self._about[value] else ():
            if change.kind == "link":
                number = self.number(change.other, release, (*through, value)) + change.number
            else:
                number = change.number + (number if change.kind == "adjust" else 0)
        return number

    def numbers(self, release: int) -> dict[str, int]:
        return {value: self.number(value, release) for value in self.first}

    def owner(self, value: str) -> str | None:
        return next((message.other for message in self.standing(value) if message.kind == "owner"), None)

    def limits(self, value: str) -> list[Message]:
        return [message for message in self.standing(value) if message.kind in LIMITS]

    def broken(self, release: int) -> dict[Message, int]:
        """The standing limits that do not hold, with the number that breaks each."""
        found = ((limit, self.number(value, release)) for value in self._limited for limit in self.limits(value))
        return {limit: number for limit, number in found if not limit.allows(number)}

    def undecided(self, value: str) -> list[Message]:
        decided = {message.other for message in self._about[value] if message.kind in ("approve", "drop")}
        return [message for message in self._about[value] if message.kind == "propose" and message.id not in decided]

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
        if any(area_of(name) not in self.areas for name in (value, *[message.other] * (kind == "link"))):
            return True
        if kind in ("approve", "drop"):
            return all(proposal.id != message.other for proposal in self.undecided(value))
        if kind == "undo":
            target = next((each for each in self.standing(value) if each.id == message.other), None)
            return target is None or (target.kind == "trial" and target.when < message.release)
        return kind == "change" and message.when != self.number(value, message.release)
