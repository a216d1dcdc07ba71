"""The game's numbers. Each has a constant in the code, and a phrase by which the team speaks of it."""

from typing import NamedTuple

BASE = "base"


class ObjectKind(NamedTuple):
    """`sign` says whether meeting it gives style or takes it. `effects` are what else it does to the skier."""

    sign: int
    effects: tuple[str, ...] = ()


OBJECT_KINDS = {
    "tree": ObjectKind(-1, ("down",)),
    "rock": ObjectKind(-1, ("down",)),
    "mogul": ObjectKind(1, ("slow",)),
    "ramp": ObjectKind(1, ("push", "air")),
    "dog": ObjectKind(-1, ("slow",)),
    "coin": ObjectKind(1, ("push",)),
    "cocoa": ObjectKind(1, ("push",)),
    "ice": ObjectKind(-1, ("push", "slide")),
    "gate": ObjectKind(1),
    "snowman": ObjectKind(1, ("slow",)),
    "powder": ObjectKind(1, ("slow",)),
    "boarder": ObjectKind(-1, ("down",)),
    "rail": ObjectKind(1, ("air",)),
    "lift": ObjectKind(-1, ("carry",)),
    "rocket": ObjectKind(1, ("push", "air")),
    "shield": ObjectKind(1, ("shields",)),
}
ALWAYS_THERE = ("tree", "rock", "mogul", "ramp")
NEW_KINDS = ("flag", "bell", "igloo", "marmot", "pretzel", "banner", "lantern", "balloon", "penguin", "cowbell")
"""The objects that a request may add. Each gives style."""


class WayOfMeeting(NamedTuple):
    """A way of meeting an object for which it can give or take extra style."""

    phrase: str
    code: str
    clause: str


CONDITIONS = {
    "big": WayOfMeeting("big {kind}", "thing.size == 3", "when it's a big one (size 3)"),
    "small": WayOfMeeting("small {kind}", "thing.size == 1", "when it's a small one (size 1)"),
    "tuck": WayOfMeeting("{kind} tuck", 'move == "tuck"', "when you take it in a tuck"),
    "brake": WayOfMeeting("{kind} braking", 'move == "brake"', "when you take it while braking"),
    "edge": WayOfMeeting("{kind} edge", "thing.x in EDGE_LANES", "when it's in one of the two edge lanes"),
    "fast": WayOfMeeting("{kind} high-speed", "skier.speed >= HIGH_SPEED", "when you take it at speed 10 or more"),
    "summit": WayOfMeeting("{kind} summit", "thing.y < SUMMIT_ENDS", "when it's on the summit (the first 200 m)"),
    "valley": WayOfMeeting("{kind} valley", "thing.y >= VALLEY_BEGINS", "when it's in the valley (from 1500 m on)"),
}


class SideEffect(NamedTuple):
    """`code` has `{}` in the place of its number."""

    phrase: str
    numbers: range
    code: str


EFFECTS = {
    "down": SideEffect("down time", range(1, 7), "skier.crash({}, thing)"),
    "slow": SideEffect("slowdown", range(1, 6), "skier.speed -= {}"),
    "push": SideEffect("speed boost", range(1, 6), "skier.speed += {}"),
    "air": SideEffect("air time", range(1, 7), "skier.air = {}"),
    "slide": SideEffect("slide time", range(1, 7), "skier.slide = {}"),
    "carry": SideEffect("carry distance", range(10, 45, 5), "skier.y = thing.y + {}"),
    "shields": SideEffect("stack limit", range(1, 6), "skier.shields = min(skier.shields + 1, {})"),
}


class GameValue(NamedTuple):
    """`aspect` is `BASE` or a condition for an amount of style, and otherwise an effect."""

    kind: str
    aspect: str

    @classmethod
    def named(cls, name: str) -> "GameValue":
        kind, _, aspect = name.partition(".")
        return cls(kind, aspect)

    @property
    def name(self) -> str:
        return f"{self.kind}.{self.aspect}"

    @property
    def is_style(self) -> bool:
        return self.aspect not in EFFECTS

    @property
    def sign(self) -> int:
        return OBJECT_KINDS[self.kind].sign if self.kind in OBJECT_KINDS else 1

    @property
    def words(self) -> str:
        if not self.is_style:
            return f"{self.kind} {EFFECTS[self.aspect].phrase}"
        subject = CONDITIONS[self.aspect].phrase if self.aspect in CONDITIONS else "{kind} base"
        return f"{subject.format(kind=self.kind)} {'bonus' if self.sign > 0 else 'penalty'}"

    @property
    def constant(self) -> str:
        return self.words.upper().replace(" ", "_").replace("-", "_")

    def __str__(self) -> str:
        return f"the {self.words}"
