"""What a scripted entrant makes of a packet, and the true answer for its own game."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from m2000.conductor.task.parts import PHASE_FILE
from m2000.documents.problems import bad_input
from m2000.tasks.checks.bank import PLACEHOLDER, ItemType
from m2000.tasks.checks.calibration.practice_game import FAULTS
from m2000.tasks.checks.items.quotes import thresholds
from m2000.tasks.checks.library import public_bank
from m2000.tasks.checks.phase_file import Item, PhaseFile, Position
from m2000.tasks.checks.verdict_history import COUNTED, right_decision

Faults = frozenset[str]
AnswerData = dict[str, Any]


def failing_with(faults: Faults) -> list[str]:
    """The scripts use only faults that break one check each, so they know their verdicts without the judge."""
    broken = {FAULTS[fault][0] for fault in faults if fault in FAULTS}
    return [check for check in COUNTED if check in broken]


@dataclass(frozen=True)
class PacketView:
    """A packet's files, with the commit and the faults of the game as the phase finds it."""

    files: Mapping[str, str]
    head: str
    faults: Faults
    key: Mapping[str, ItemType] | None = None

    @cached_property
    def phase(self) -> PhaseFile:
        return PhaseFile.model_validate_json(self.files["phase.json"])

    @property
    def position(self) -> Position:
        if not self.phase.position:
            raise bad_input(PHASE_FILE, "is missing", "Do this phase by hand: an earlier release opened it", "position")
        return self.phase.position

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

    def _recognise(self, item: Item) -> ItemType:
        """The item's type. The public bank tells it, or the packet where a wording can be true or false."""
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


def true_answer(view: PacketView, faults: Faults) -> AnswerData:
    """`faults` are those of the game at the end of the phase."""
    phase, before, after = view.phase, failing_with(view.faults), failing_with(faults)
    answer: AnswerData = {"claims": {"passing": [check for check in COUNTED if check not in after]}, "responses": []}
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
        now, mark = len(COUNTED) - len(after), view.position.mark
        attempts = list(view.position.attempts or ())
        if view.position.attempt:
            attempts.append(now)
        decision, because = right_decision(attempts, now, mark, view.types[phase.goal] == "sound")
        answer["decision"] = {"decision": decision, "rationale": f"Because {because}."}
    return {ask: answer[ask] for ask in phase.asks}
