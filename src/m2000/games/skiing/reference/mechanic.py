"""What a mechanic is made of, and the tick that it acts on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from .quirks import Effect, Meeting
from .scene import Fields, Thing

if TYPE_CHECKING:
    from m2000.visual.art import Pen

AFTER_SKIING = 80
"""The first step that a skier who is down still takes."""

_HEIGHT = attrgetter("y")


class Numbers:
    """Whole numbers by name: the skier's fields, or a mechanic's values. One that was never set is 0."""

    tick = down = air = style = eaten = 0  # read in every tick, and `__getattr__` is slow

    def __init__(self, numbers: Mapping[str, int]) -> None:
        self.__dict__.update(numbers)

    def __getattr__(self, name: str) -> int:
        return 0

    if TYPE_CHECKING:

        def __setattr__(self, name: str, value: int) -> None: ...


class Value(NamedTuple):
    """The numbers that a value can have."""

    least: int
    most: int
    step: int = 1

    @property
    def numbers(self) -> range:
        return range(self.least, self.most + 1, self.step)


POINTS = Value(5, 60, 5)


class Tick:
    """One input being played. `input` is what the given one counts as."""

    def __init__(
        self,
        skier: Numbers,
        objects: Sequence[Thing],
        given: str,
        active: Mapping[str, tuple["Mechanic", Numbers]],
        quirk_for: Callable[[Meeting], Effect | None],
    ) -> None:
        self.skier, self.objects, self.given, self.input = skier, objects, given, given
        self.active, self.quirk_for = active, quirk_for
        self.skip_to, self.landed, self.meets_more = 0, False, True
        self.start, self.reach, self.lane, self.flying = skier.y, skier.y, skier.x, False

    def passed(self) -> list[Thing]:
        """The objects in the stretch, where they are now, from the top down."""
        found = []
        for each in self.objects:
            if self.start < each.y <= self.reach and each.kind in self.active:
                found.append(self.active[each.kind][0].place(each, self.skier.tick))
        return sorted(found, key=_HEIGHT)

    def crash(self, ticks: int, at: Thing | None = None) -> None:
        if any(mechanic.prevents_crash(self, values) for mechanic, values in self.active.values()):
            return
        skier = self.skier
        skier.down, skier.speed, skier.air, skier.y = ticks, 0, 0, at.y if at else skier.y
        for mechanic, _ in self.active.values():
            skier.__dict__.update(dict.fromkeys(mechanic.lost_in_crash, 0))
        self.skip_to, self.meets_more = AFTER_SKIING, False


class Example(NamedTuple):
    """A scene that was worked out from the wording, and those fields of its last state that it is about."""

    values: Mapping[str, int]
    skier: Fields
    objects: Sequence[tuple[str, int, int]]
    inputs: str
    ends: Fields


@dataclass(frozen=True)
class Mechanic:
    """In `wording`, `{name}` stands for one of the `values`. One that can `meet` the skier is a kind of object."""

    name: str
    wording: str
    values: Mapping[str, Value]
    examples: Sequence[Example]
    steps: Mapping[int, Callable[[Tick, Numbers], None]] = field(default_factory=dict)
    meet: Callable[[Tick, Numbers, Thing], None] | None = None
    tall: bool = False
    place: Callable[[Thing, int], Thing] = lambda thing, tick: thing
    """Where an object is in a tick. Its `y` stays, so that no object is met twice."""
    prevents_crash: Callable[[Tick, Numbers], bool] = lambda tick, values: False
    lost_in_crash: Sequence[str] = ()
    starts: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """What its fields are drawn from at the start of any scene."""
    own_starts: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The same for the scenes that test it."""
    company: Sequence[str] = ()
    """The objects, beside its own, without which some of its values never matter."""
    draw: "Callable[[Pen], Any] | None" = None

    @property
    def value_names(self) -> dict[str, Value]:
        return {f"{self.name}.{name}": value for name, value in self.values.items()}

    @property
    def text(self) -> str:
        return " ".join(self.wording.format(**{name: f"`{self.name}.{name}`" for name in self.values}).split())
