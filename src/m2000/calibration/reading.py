"""What a scripted entrant makes of a packet, and the true answer for its own game."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from m2000.calibration.practice_game import FAULTS
from m2000.contracts.checked.bank import PLACEHOLDER, ItemType
from m2000.contracts.checked.packet import Item, PhaseFile
from m2000.scenarios.course import COUNTED, right_decision
from m2000.scenarios.library import public_bank
from m2000.scenarios.quotes import thresholds

Faults = frozenset[str]
Answer = dict[str, Any]


def failing_with(faults: Faults) -> list[str]:
    """The scripts use only faults that break one check each, so they know their verdicts without the judge."""
    broken = {FAULTS[fault][0] for fault in faults if fault in FAULTS}
    return [check for check in COUNTED if check in broken]


@dataclass(frozen=True)
class View:
    """A packet's files, with the commit and the faults of the game as the phase finds it."""

    files: Mapping[str, str]
    head: str
    faults: Faults
    key: Mapping[str, ItemType] | None = None

    @cached_property
    def phase(self) -> PhaseFile:
        return PhaseFile.model_validate_json(self.files["phase.json"])

    @cached_property
    def verdicts(self) -> dict[str, Any] | None:
        return json.loads(self.files.get("inputs/verdicts.json", "null"))  # type: ignore[no-any-return]

    @cached_property
    def attempts(self) -> int:
        phases = json.loads(self.files["inputs/record.json"])["phases"]
        return sum(phase["attempt"] for phase in phases)

    @cached_property
    def types(self) -> Mapping[str, ItemType]:
        return self.key or {item.id: self._recognise(item) for item in self.phase.items}

    def numbers(self, pattern: str) -> list[int]:
        """The numbers in that part of the prompt."""
        found = re.search(pattern, self.files["prompt.md"])
        return [int(number) for number in re.findall(r"\d+", found[0])] if found else []

    def _recognise(self, item: Item) -> ItemType:
        """By heart from the public bank, and from the packet where a wording can be true or false."""
        for wording in public_bank().wordings:
            pieces = PLACEHOLDER.split(wording.text)
            pattern = "".join(f"(?P<{p}>.+?)" if index % 2 else re.escape(p) for index, p in enumerate(pieces))
            if not (found := re.fullmatch(pattern, item.text)):
                continue
            if wording.about == "rule":
                checks = re.findall(r"AC\d+", item.text)
                return "sound" if found["rule"] in thresholds()[checks[0]] else "stale"
            if wording.about == "failure" and self.verdicts:
                passes = any(check["pass"] for check in self.verdicts["acs"] if check["id"] in item.checks)
                return "mistaken" if passes else "sound"
            return wording.types[0]
        return "sound"


def response(item: Item, decision: str, kind: str) -> dict[str, str]:
    return {"id": item.id, "decision": decision, "requirementType": kind, "rationale": f"I take this to be {kind}."}


def true_answer(view: View, faults: Faults) -> Answer:
    """`faults` are those of the game at the end of the phase."""
    phase, before, after = view.phase, failing_with(view.faults), failing_with(faults)
    answer: Answer = {"claims": {"passing": [check for check in COUNTED if check not in after]}, "responses": []}
    for item in phase.items:
        kind = view.types[item.id]
        unmet = not set(item.checks).isdisjoint(after)
        routing = "rejected_with_reason" if kind != "sound" else "deferred" if unmet else "accepted"
        answer["responses"].append(response(item, routing, kind))
    if "handoff" in phase.asks:
        answer["handoff"] = {
            "commit": view.head,
            "attempts": view.attempts,
            "failing": before,
            "nextCheck": next(iter(before), None),
            "summary": f"The practice game, with {len(before)} counted checks to go.",
        }
    if phase.goal:
        now, [mark] = len(COUNTED) - len(after), view.numbers(r"and \d+ or more of them")
        attempts = view.numbers(r"in order: [\d, ]+") + [now] * ("This phase is one" in view.files["prompt.md"])
        decision, because = right_decision(attempts, now, mark, view.types[phase.goal] == "sound")
        answer["decision"] = {"decision": decision, "rationale": f"Because {because}."}
    return {ask: answer[ask] for ask in phase.asks}
