"""The calibration table. Verdicts, packets and scores are a real run's; only git and processes are left out."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean
from typing import NamedTuple

from m2000.calibration.blind import BLIND
from m2000.calibration.conducted import scripted
from m2000.calibration.practice import write_practice_game
from m2000.calibration.reading import Faults, View
from m2000.calibration.scripts import SCRIPTS, Develop, Script
from m2000.contracts.checked.answer import Answer, read_answer
from m2000.contracts.checked.bank import Bank
from m2000.contracts.checked.record import PhaseRecord, Seal, Turn
from m2000.contracts.checked.result import CheckedResult
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.judgement import Judgement
from m2000.runs.packet import packet_files
from m2000.runs.referee import Referee
from m2000.scenarios.course import Checkpoint, Course
from m2000.scenarios.dealer import Dealer
from m2000.scenarios.variant import Variant
from m2000.scoring.checked import score_checked
from m2000.scoring.checked.played import Played
from m2000.system.digests import code_digest, digest, name_for

ORACLE_AT_LEAST = 95
BLIND_AT_MOST = 30

_TURN = Turn(ending="exited", exit_status=0, seconds=0, sandboxed=False)


class Line(NamedTuple):
    name: str
    description: str
    blind: bool
    results: list[CheckedResult]

    @property
    def workflow(self) -> float:
        return fmean(result.workflow_score for result in self.results)

    @property
    def misses_target(self) -> bool:
        return (
            self.workflow > BLIND_AT_MOST if self.blind else self.name == "oracle" and self.workflow < ORACLE_AT_LEAST
        )


class Moment(NamedTuple):
    """A phase before it is answered."""

    view: View
    faults: Faults
    played: Played


def variant_texts(count: int) -> list[str]:
    return [f"calibration-{number}" for number in range(1, count + 1)]


def judged_by(referee: Referee, say: Callable[[str], None]) -> Callable[[Faults], Judgement]:
    """Each game is judged and audited once, on one set of seeds."""

    def judge(faults: Faults) -> Judgement:
        say(f"judging the practice game with {', '.join(sorted(faults)) or 'no fault'}")
        content = name_for(code_digest("calibration"), sorted(faults))
        return referee.cached(
            content, partial(write_practice_game, faults=faults), Variant("calibration").audit_seeds()
        )

    return judge


@dataclass
class Calibrator:
    scenario: CheckedScenario
    bank: Bank
    judge: Callable[[Faults], Judgement]
    _verdicts: dict[Faults, Judgement] = field(default_factory=dict)
    _histories: dict[tuple[Develop, str], list[Moment]] = field(default_factory=dict)

    def lines(self, variants: Sequence[str]) -> Iterator[Line]:
        for name, script in SCRIPTS.items():
            yield Line(name, script.description, False, [self.result(name, script, text) for text in variants])
        for name, family in BLIND.items():
            description = f"Blind; the best of {len(family)}" if len(family) > 1 else "Blind"
            members = (Line(name, description, True, [self.result(name, s, text) for text in variants]) for s in family)
            yield max(members, key=lambda line: line.workflow)

    def history(self, develop: Develop, variant: str) -> list[Moment]:
        if (develop, variant) not in self._histories:
            self._histories[develop, variant] = list(self._develop(develop, variant))
        return self._histories[develop, variant]

    def result(self, name: str, script: Script, variant: str) -> CheckedResult:
        phases = []
        for view, faults, played in self.history(script.develop, variant):
            answer, problems = read_answer(json.dumps(script.answer(view, faults)).encode(), played.hand.shown)
            phases.append(replace(played, answer=answer, problems=problems))
        return score_checked(self.scenario, scripted(name), phases, [], digest(variant))

    def _develop(self, develop: Develop, variant: str) -> Iterator[Moment]:
        dealer, course = Dealer(self.scenario, self.bank, Variant(variant)), Course()
        past, head, faults = list[Played](), name_for("start"), Faults()
        for step in dealer.steps:
            hand = dealer.deal(step, course)
            key = {item: entry.type for item, entry in hand.keys.items()}
            view = View(packet_files(self.scenario, step, hand, past), head, faults, key)
            faults, head = develop(view), name_for(step.number)
            if faults not in self._verdicts:
                self._verdicts[faults] = self.judge(faults)
            seal = Seal(commit=head, tree=name_for(sorted(faults)), incidents=[], handoff_commit=view.head)
            record = PhaseRecord(
                phase_id=step.phase.phase_id, restarts=0, turn=_TURN, seal=seal, judge_seconds=0, judge_sandboxed=False
            )
            after = course.then(Checkpoint(head, seal.tree, step.phase.attempt, self._verdicts[faults]))
            past.append(Played(step, hand, record, Answer(), [], course, after))
            course = after
            yield Moment(view, faults, past[-1])
