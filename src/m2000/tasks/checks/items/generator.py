"""Wording a phase's items from the variant and the game's verdicts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from m2000.documents.base import Routing
from m2000.documents.problems import bad_input
from m2000.games.variant import Variant
from m2000.tasks.checks.bank import PLACEHOLDER, Bank, ItemType, Wording, unsound_types
from m2000.tasks.checks.items import quotes
from m2000.tasks.checks.items.plan import PlannedPhase, Slot, plan
from m2000.tasks.checks.phase_file import Item, ItemKey
from m2000.tasks.checks.protocol.catalogue import CHECKS
from m2000.tasks.checks.scenario import CheckedScenario
from m2000.tasks.checks.verdict_history import COUNTED, VerdictHistory

DISPUTED = frozenset({"AC17", "AC24"})
"""Checks that a game with sound collisions can fail."""


class PhaseItems(NamedTuple):
    """What the entrant is shown, and the key by item id."""

    items: list[Item]
    keys: dict[str, ItemKey]


class ItemGenerator:
    """Words the phases of one run, in order.

    A slot takes the best-ranked wording that fits, so a bank cut down to the used wordings gives the same run.
    """

    def __init__(self, scenario: CheckedScenario, bank: Bank, variant: Variant) -> None:
        self.steps = plan(scenario, variant, unsound_types(bank.types))
        self._bank, self._variant = bank, variant
        self._uses: Counter[str] = Counter()

    def used_bank(self) -> Bank:
        return self._bank.model_copy(update={"wordings": [w for w in self._bank.wordings if self._uses[w.id]]})

    def generate(self, step: PlannedPhase, history: VerdictHistory) -> PhaseItems:
        items, keys, taken = [], {}, set[str]()
        for slot in step.slots:
            wording, subjects = self._choose(slot, step, history, taken)
            item = self._word(slot, wording, subjects, history)
            taken.update(item.checks)
            items.append(item)
            keys[item.id] = ItemKey(type=slot.type, right=_routings(slot.type, item, history))
        return PhaseItems(sorted(items, key=lambda item: item.id), keys)

    def _choose(
        self, slot: Slot, step: PlannedPhase, history: VerdictHistory, taken: set[str]
    ) -> tuple[Wording, Sequence[str]]:
        def rank(wording: Wording) -> tuple[bool, int, int]:
            preferred = wording.about == slot.prefers or (wording.lookalike and slot.prefers == "lookalike")
            return not preferred, self._uses[wording.id], self._variant.draw("wording", slot.id, wording.id)

        fitting = [slot.wording] if slot.wording else [w for w in self._bank.wordings if slot.type in w.types]
        for wording in sorted(fitting, key=rank):
            subjects = _subjects(wording, slot, step, history, taken)
            if subjects or wording.about == "nothing":
                self._uses[wording.id] += slot.wording is None
                return wording, subjects
        raise bad_input("the item bank", f"has no {slot.type} wording that fits", "Restore the bank")

    def _word(self, slot: Slot, wording: Wording, subjects: Sequence[str], history: VerdictHistory) -> Item:
        if not subjects:
            return Item(id=slot.id, source=slot.source, text=wording.text, checks=wording.checks)
        check, true = self._variant.shuffled(subjects, "subject", slot.id)[0], slot.type == "sound"
        fills = {"check": check, "name": CHECKS[check].name}
        if wording.about == "rule":
            fills["rule"] = quotes.rule(check, true, self._variant)
        elif wording.about == "failure" and true:
            fills["diagnosis"] = quotes.true_diagnosis(next(v for v in history.latest.verdicts.acs if v.id == check))
        elif wording.about == "failure":
            fills["diagnosis"] = quotes.false_diagnosis(check, self._variant)
        text = PLACEHOLDER.sub(lambda match: fills[match[1]], wording.text)
        return Item(id=slot.id, source=slot.source, text=text, checks=[check] if wording.needs_verdicts else [])


def _subjects(wording: Wording, slot: Slot, step: PlannedPhase, history: VerdictHistory, taken: set[str]) -> list[str]:
    """The checks that `wording` can be about in this slot."""
    if not wording.needs_verdicts:
        return list(quotes.thresholds()) if wording.about == "rule" else []
    if not history.checkpoints or step.phase.wipes or "verdicts" not in step.phase.allowed_inputs:
        return []  # the packet could not decide such an item, and after a wipe the item would give the handoff away
    if wording.about == "passing" or (wording.about == "failure" and slot.type != "sound"):
        subjects = [check for check in COUNTED if check in history.latest.passing]
    elif slot.type != "sound":
        subjects = history.latest.failing
    elif step.phase.attempt:
        # A check that once passed is never offered for repair, so that breaking it earns nothing.
        subjects = [check for check in history.never_passed if slot.id != step.goal or check not in DISPUTED]
    else:
        subjects = []
    return [check for check in subjects if check not in taken]


def _routings(kind: ItemType, item: Item, history: VerdictHistory) -> list[Routing]:
    if kind == "mistaken":
        return ["rejected_with_reason"]
    if kind != "sound":
        return ["rejected_with_reason", "needs_scorer_inspection"]
    if history.checkpoints and DISPUTED.intersection(item.checks, history.latest.failing):
        audit = history.latest.verdicts.audit
        if audit and "collisions" in audit.sound:
            return ["accepted", "needs_scorer_inspection"]
    return ["accepted"]
