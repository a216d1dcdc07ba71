"""The grammar of quirks: an effect on meeting an object, when one to three conditions hold."""

from typing import Any, NamedTuple


class Meeting(NamedTuple):
    """What a condition can ask about, at the moment before the object's own rule."""

    kind: str
    input: str
    speed: int
    lane: int
    y: int
    size: int


class Condition(NamedTuple):
    subject: str
    test: str
    operand: Any = None

    def holds(self, meeting: Meeting) -> bool:
        found = getattr(meeting, self.subject)
        if self.test in ("even", "odd"):
            return bool(found % 2 == (self.test == "odd"))
        return bool(found == self.operand if self.test == "=" else (found >= self.operand) == (self.test == ">="))

    @property
    def group(self) -> tuple[str, bool]:
        """No quirk has two conditions of one group."""
        return self.subject, self.test in ("even", "odd")

    def __str__(self) -> str:
        return (
            f"{self.subject} is {self.test}" if self.operand is None else f"{self.subject} {self.test} {self.operand}"
        )


class Effect(NamedTuple):
    field: str
    amount: int

    def __str__(self) -> str:
        return f"{self.field} {self.amount:+}"


class Quirk(NamedTuple):
    kind: str
    conditions: tuple[Condition, ...]
    effect: Effect

    def applies(self, meeting: Meeting) -> bool:
        return all(condition.holds(meeting) for condition in self.conditions)

    @classmethod
    def from_json(cls, data: Any) -> "Quirk":
        kind, conditions, effect = data
        return cls(kind, tuple(Condition(*condition) for condition in conditions), Effect(*effect))

    def __str__(self) -> str:
        return f"{self.kind}: {self.effect} when {' and '.join(map(str, self.conditions))}"


_THRESHOLDS = {"speed": (3, 4, 5, 6, 7), "lane": (3, 4, 5, 6), "y": (500, 1000, 1500), "size": (2, 3)}

CONDITIONS = (
    *(Condition("input", "=", name) for name in ("left", "right", "tuck", "brake", "coast")),
    *(Condition(subject, test, at) for subject, ats in _THRESHOLDS.items() for test in ("<", ">=") for at in ats),
    *(Condition(subject, test) for subject in ("lane", "y") for test in ("even", "odd")),
)
EFFECTS = tuple(
    Effect(field, sign * amount)
    for field, amounts in {"style": (5, 10, 15, 20), "speed": (1, 2), "x": (1,)}.items()
    for amount in amounts
    for sign in (1, -1)
)
