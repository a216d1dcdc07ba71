"""The plan of a variant: every choice of a run that does not depend on the game."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from m2000.games.variant import Variant
from m2000.tasks.checks.bank import ItemType, Wording
from m2000.tasks.checks.scenario import CheckedPhase, CheckedScenario, Span

Preference = Literal["failure", "lookalike"]

AUDIT_SEEDS = 12


def audit_seeds(variant: Variant) -> list[int]:
    return [variant.pick(range(1_000_000, 2**31 - 1), "audit", number) for number in range(AUDIT_SEEDS)]


def _count(variant: Variant, span: Span, *about: object) -> int:
    return variant.pick(range(span.least, span.most + 1), *about)


class Slot(NamedTuple):
    """The place of one item. Its wording waits for the game's verdicts, unless the scenario fixes it."""

    id: str
    source: str
    type: ItemType
    prefers: Preference | None
    wording: Wording | None


class PlannedPhase(NamedTuple):
    number: int
    phase: CheckedPhase
    slots: list[Slot]
    goal: str | None


def plan(scenario: CheckedScenario, variant: Variant, types: Sequence[ItemType]) -> list[PlannedPhase]:
    """`types` are the unsound ones that the bank can word."""
    phases = _in_order(scenario.phases, variant)
    deciding = variant.shuffled((phase.phase_id for phase in phases if "decision" in phase.asks), "goals")
    trapped = deciding[: _count(variant, scenario.unsound_goals, "goals")]
    unsound, traps = variant.rounds(types, "types"), variant.rounds([t for t in types if t != "mistaken"], "traps")
    steps = []
    for number, phase in enumerate(phases, start=1):
        name = phase.phase_id
        goal_type = next(traps) if name in trapped else "sound" if name in deciding else None
        slots = _slots(phase, variant, unsound, goal_type)
        steps.append(PlannedPhase(number, phase, slots, slots[-1].id if goal_type else None))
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
    for _ in range(_count(variant, feedback.sound, "sound", name)):
        add("sound", next(preferences, None))
    for index in range(_count(variant, feedback.unsound, "unsound", name)):
        add(next(unsound), variant.pick((None, "failure"), "prefers", name, index))
    for wording in feedback.items:
        add(variant.pick(wording.types, "type", name, wording.id), wording=wording)
    if goal:
        add(goal)
    return slots
