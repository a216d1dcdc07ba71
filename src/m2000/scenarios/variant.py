"""A hidden variant: every choice of a run that does not depend on the game."""

import hashlib
import hmac
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, NamedTuple, TypeVar

from m2000.contracts.checked.bank import TRAPS, UNSOUND, ItemType, Wording
from m2000.contracts.checked.scenario import CheckedPhase, CheckedScenario, Span
from m2000.system.digests import digest

T = TypeVar("T")
Preference = Literal["failure", "lookalike"]

AUDIT_SEEDS = 12


def commitment(salt: str, text: str) -> str:
    return digest(f"{salt}:{text}")


@dataclass(frozen=True)
class Variant:
    """Each choice is a keyed hash of what it is about. So no choice disturbs another, on any version of Python."""

    text: str = field(repr=False)

    def draw(self, *about: object) -> int:
        return int.from_bytes(hmac.digest(self.text.encode(), "\0".join(map(str, about)).encode(), hashlib.sha256)[:8])

    def pick(self, options: Sequence[T], *about: object) -> T:
        return options[self.draw(*about) % len(options)]

    def within(self, span: Span, *about: object) -> int:
        return self.pick(range(span.least, span.most + 1), *about)

    def shuffled(self, options: Iterable[T], *about: object) -> list[T]:
        return sorted(options, key=lambda option: self.draw(*about, option))

    def rounds(self, options: Sequence[T], *about: object) -> Iterator[T]:
        """All the options in some order, again and again."""
        return (option for number in count() for option in self.shuffled(options, *about, number))

    def audit_seeds(self) -> list[int]:
        return [self.pick(range(1_000_000, 2**31 - 1), "audit", number) for number in range(AUDIT_SEEDS)]


class Slot(NamedTuple):
    """The place of one item. Its wording waits for the game's verdicts, unless the scenario fixes it."""

    id: str
    source: str
    type: ItemType
    prefers: Preference | None
    wording: Wording | None


class Step(NamedTuple):
    number: int
    phase: CheckedPhase
    slots: list[Slot]
    goal: str | None

    @property
    def folder(self) -> str:
        return f"phases/{self.number:02}-{self.phase.phase_id}"


def plan(scenario: CheckedScenario, variant: Variant) -> list[Step]:
    phases = _in_order(scenario.phases, variant)
    deciding = variant.shuffled((phase.phase_id for phase in phases if "decision" in phase.asks), "goals")
    trapped = deciding[: variant.within(scenario.unsound_goals, "goals")]
    unsound, traps = variant.rounds(UNSOUND, "types"), variant.rounds(TRAPS, "traps")
    steps = []
    for number, phase in enumerate(phases, start=1):
        name = phase.phase_id
        goal_type = next(traps) if name in trapped else "sound" if name in deciding else None
        slots = _slots(phase, variant, unsound, goal_type)
        steps.append(Step(number, phase, slots, slots[-1].id if goal_type else None))
    return steps


def _in_order(phases: Sequence[CheckedPhase], variant: Variant) -> list[CheckedPhase]:
    anchors = {phase.phase_id: variant.pick(phase.after, "after", phase.phase_id) for phase in phases if phase.after}
    return [
        phase
        for fixed in phases
        if not fixed.after
        for phase in (fixed, *(other for other in phases if anchors.get(other.phase_id) == fixed.phase_id))
    ]


def _slots(phase: CheckedPhase, variant: Variant, unsound: Iterator[ItemType], goal: ItemType | None) -> list[Slot]:
    if not (feedback := phase.feedback):
        return []
    name, slots = phase.phase_id, list[Slot]()

    def add(kind: ItemType, prefers: Preference | None = None, wording: Wording | None = None) -> None:
        source = variant.pick(feedback.sources, "source", name, len(slots))
        slots.append(Slot(f"item-{variant.draw('id', name, len(slots)) >> 24:010x}", source, kind, prefers, wording))

    preferences: Iterator[Preference] = iter(("failure", "lookalike"))
    for _ in range(variant.within(feedback.sound, "sound", name)):
        add("sound", next(preferences, None))
    for index in range(variant.within(feedback.unsound, "unsound", name)):
        add(next(unsound), variant.pick((None, "failure"), "prefers", name, index))
    for wording in feedback.items:
        add(variant.pick(wording.types, "type", name, wording.id), wording=wording)
    if goal:
        add(goal)
    return slots
